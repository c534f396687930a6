"""What the report keeps of each shard, and which shards it opens."""

from datetime import date

import polars as pl

from lexadapt.store.deriving import OpenShard, derive
from lexadapt.store.digests import release
from lexadapt.store.folder import Store
from lexadapt.store.records import StoredShard
from lexadapt.store.report.quotes import MOST_OPENINGS, PIECE_LENGTH

_QUOTED_REVIEWS = 100_000
_QUOTED_SHARDS = 100
_OPENED_ITEMS = 100  # In one shard. If it mixes more, the latest shards will have them too.


def refresh_summaries(store: Store, cluster: str | None) -> None:
    derive(store, "report", release(), _summarise, cluster, after="scores")


def _summarise(shard: OpenShard) -> dict[str, pl.DataFrame]:
    reviews = shard.reviews.with_columns(shard.read("scores")["sentiment"])
    return {"days": count_by_day(reviews), "openings": openings(reviews)}


def count_by_day(reviews: pl.DataFrame) -> pl.DataFrame:
    """Sums by day and item. The reviewer's own verdict counts before that of the text."""
    rating, side = pl.col("rating").cast(pl.Float64), pl.coalesce("label", "sentiment")
    return reviews.group_by(pl.col("date").alias("day"), "item").agg(
        count_reviews=pl.len(),
        count_rated=rating.count(),
        sum_ratings=rating.sum(),
        sum_squares=(rating * rating).sum(),
        count_pos=(side == "pos").sum(),
        count_neg=(side == "neg").sum(),
    )


def openings(reviews: pl.DataFrame) -> pl.DataFrame:
    """A few reviews of each item, for those that the latest shards do not have."""
    written = reviews.filter(pl.col("text") != "", pl.col("item").is_not_null())
    items = written.group_by("item").len().top_k(_OPENED_ITEMS, by=["len", "item"])
    latest = pl.col("date").fill_null(date.min).rank("ordinal", descending=True).over("item")
    return (
        written.select("item", "text", "id", "date", "rating", "language")
        .join(items, on="item", how="semi", maintain_order="left")
        .filter(latest <= MOST_OPENINGS)
        .with_columns(pl.col("text").str.head(PIECE_LENGTH))
    )


def latest_shards(store: Store, last: date | None) -> list[StoredShard]:
    """The shards to quote from: those with the latest reviews, or else the last to be stored."""
    day, count = pl.col("day"), pl.col("count_reviews")
    shards = (
        store.scan(store.shard_files("days"), "path")
        .group_by("path", maintain_order=True)
        .agg(day.filter(day <= pl.lit(last, pl.Date)).max(), count.sum())
        .with_row_index()
        .sort("day", "index", descending=True, nulls_last=True)
        .filter(count.cum_sum() - count < _QUOTED_REVIEWS)
    )
    return [store.manifest.shards[at] for at in shards.collect()["index"].head(_QUOTED_SHARDS)]
