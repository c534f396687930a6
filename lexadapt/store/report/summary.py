"""What the report keeps of each shard: counts and sums by day and item, which add up."""

from datetime import date

import polars as pl

from lexadapt.store.deriving import OpenShard, derive
from lexadapt.store.folder import Store
from lexadapt.store.records import StoredShard

_QUOTED_REVIEWS = 100_000
_QUOTED_SHARDS = 100


def refresh_days(store: Store, cluster: str | None) -> None:
    derive(store, "days", store.manifest.shards[0].made_from["scores"], _days_of, cluster)


def _days_of(shard: OpenShard) -> dict[str, pl.DataFrame]:
    return {"days": count_by_day(shard.reviews.with_columns(shard.read("scores")["sentiment"]))}


def count_by_day(reviews: pl.DataFrame) -> pl.DataFrame:
    """The reviewer's own verdict counts before that of the text."""
    rating, side = pl.col("rating").cast(pl.Float64), pl.coalesce("label", "sentiment")
    return reviews.group_by(pl.col("date").alias("day"), "item").agg(
        count_reviews=pl.len(),
        count_rated=rating.count(),
        sum_ratings=rating.sum(),
        sum_squares=(rating * rating).sum(),
        count_pos=(side == "pos").sum(),
        count_neg=(side == "neg").sum(),
    )


def latest_shards(store: Store, last: date | None) -> list[StoredShard]:
    """The shards to quote from: those with the latest reviews, or else the last to be stored."""
    day = pl.col("day")
    summary = {
        "last": day.filter(day <= pl.lit(last, pl.Date)).max(),
        "count": pl.sum("count_reviews"),
    }
    each = [store.read(file).select(**summary) for file in store.shard_files("days")]
    latest = (
        pl.concat(each).with_row_index().sort("last", "index", descending=True, nulls_last=True)
    )
    wanted = latest.filter(pl.col("count").cum_sum() - pl.col("count") < _QUOTED_REVIEWS)
    return [store.manifest.shards[at] for at in wanted.collect()["index"].head(_QUOTED_SHARDS)]
