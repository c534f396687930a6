"""A row for each topic and kind, from sums that add up over shards."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from lexadapt.grouping.examples import count_phrases, find_examples, is_read
from lexadapt.languages.cleaning import clean
from lexadapt.runtime.memory import copied

TOPIC_COLUMNS = ("topic", "kind", "count_reviews", "share", "stars_at_stake", "phrases", "examples")
CONTRAST_COLUMNS = ("share_elsewhere", "q_value")

_TOPIC = ("topic", "kind")
_SHOWN_PHRASES, _KEPT_PHRASES, _SHOWN_EXAMPLES = 5, 40, 3
# As if each complaint had also been made in this many reviews at no cost.
_RIDGE = 1.0
_ADDED_AT_ONCE = 8
_LEAST_EXPECTED = 5  # A value is listed for a topic that it lacks, where so many were expected.


class TopicSums(NamedTuple):
    """Every table but `pairs` starts with `group`, which numbers or names the kept values."""

    totals: pl.DataFrame  # `count_reviews`, `count_rated` and `sum_ratings` of all reviews.
    counts: pl.DataFrame  # The same for each topic and kind.
    pairs: pl.DataFrame  # How many rated reviews have both of two complaints or requests.
    phrases: pl.DataFrame
    examples: pl.DataFrame

    @classmethod
    def of(cls, mentions: pl.DataFrame, reviews: pl.DataFrame) -> "TopicSums":
        """`mentions` have a `topic`, and point into `reviews`: `text`, `rating` and `group`."""
        rating = pl.col("rating").cast(pl.Float64)
        sums = {
            "count_reviews": pl.len().cast(pl.Int64),
            "count_rated": rating.count().cast(pl.Int64),
            "sum_ratings": rating.sum(),
        }
        keys = ["group", *_TOPIC]
        cells = mentions.select("row", "lot", *_TOPIC).with_row_index("at").drop_nulls("topic")
        cells = cells.hstack(reviews["group", "rating"][cells["row"]])
        cells = cells.with_columns(cell=cells[keys].hash_rows())
        told = cells.filter((pl.col("cell") + pl.col("row")).is_first_distinct())
        read = cells.filter(is_read())
        read = mentions[read["at"]].hstack(read["group", "rating", "cell"])
        costs = told.drop_nulls("rating").filter(_is_costly()).select("row", *_TOPIC)
        parts = cls(
            reviews.group_by("group").agg(**sums),
            told.group_by("cell").agg(pl.col(keys).first(), **sums).drop("cell"),
            costs.join(costs, on="row").drop("row").with_columns(count=pl.lit(1, pl.Int64)),
            count_phrases(read, keys),
            find_examples(read, reviews["text"], keys),
        )
        return cls._add([parts])

    @classmethod
    def total(cls, shards: Iterable["TopicSums"]) -> "TopicSums":
        parts: list[TopicSums] = []
        for shard in shards:
            if len(parts) > _ADDED_AT_ONCE:
                parts = [cls(*map(copied, cls._add(parts)))]
            parts.append(shard)
        return cls._add(parts)

    @classmethod
    def unpack(cls, packed: pl.DataFrame) -> "TopicSums":
        return cls(*(packed[name].explode().struct.unnest() for name in cls._fields))

    def pack(self) -> pl.DataFrame:
        """One row, with a list of records for each table. By topic, they compress better."""
        tables = self._replace(
            pairs=self.pairs.sort(pl.all()), phrases=self.phrases.sort(_TOPIC, maintain_order=True)
        )
        return pl.DataFrame([t.to_struct(name).implode() for name, t in tables._asdict().items()])

    @classmethod
    def _add(cls, parts: Sequence["TopicSums"]) -> "TopicSums":
        totals, counts, pairs, phrases, examples = map(pl.concat, zip(*parts, strict=True))
        phrases = phrases.group_by("group", *_TOPIC, "gist", "phrase").sum()
        letters = pl.col("example").str.to_lowercase().str.replace_all(r"\W", "")
        examples = examples.sort(-pl.col("merit"), "example")
        examples = examples.filter(pl.struct("group", *_TOPIC, letters).is_first_distinct())
        return cls(
            totals.group_by("group").sum(),
            counts.group_by("group", *_TOPIC).sum(),
            pairs.group_by(pl.exclude("count")).sum(),
            _first(phrases, _KEPT_PHRASES, -pl.col("count"), _length("phrase"), "phrase", "gist"),
            _first(examples, _SHOWN_EXAMPLES, -pl.col("merit"), "example"),
        )


def by_topic(sums: TopicSums, is_contrasted: bool = False) -> pl.DataFrame:
    """`TOPIC_COLUMNS`, `stars_per_review`, perhaps `CONTRAST_COLUMNS`, and `group`."""
    keys, count = ["group", *_TOPIC], pl.col("count_reviews")
    counts = _contrasted(sums) if is_contrasted else sums.counts
    # "Room was small" and "small rooms" are shown once.
    gists = sums.phrases.group_by(*keys, "gist", maintain_order=True)
    phrases = gists.agg(pl.col("phrase").first(), pl.col("count").sum())
    phrases = phrases.filter((pl.col("count") > 0) | (pl.col("count").max().over(keys) == 0))
    phrases = _first(
        phrases.unique([*keys, "phrase"], maintain_order=True),
        _SHOWN_PHRASES,
        -pl.col("count"),
        _length("phrase"),
        "phrase",
    )
    phrases = phrases.group_by(keys).agg(phrases=pl.col("phrase").str.join("; "))
    examples = sums.examples.group_by(keys).agg(examples=pl.col("example").str.join(" | "))
    rows = counts.join(sums.totals, on="group", suffix="_in_all")
    rows = rows.join(_stars_per_review(sums), on=_TOPIC, how="left")
    stars = pl.col("stars_per_review") * pl.col("count_rated") / pl.col("count_rated_in_all")
    return (
        rows.join(phrases, on=keys, how="left")
        .join(examples, on=keys, how="left")
        .with_columns(
            pl.col("stars_per_review").round(4),
            pl.col("phrases", "examples").map_elements(_readable, pl.String),
            share=count / pl.col("count_reviews_in_all"),
            stars_at_stake=stars.fill_nan(None).round(4),
        )
        .select(*TOPIC_COLUMNS, "stars_per_review", *CONTRAST_COLUMNS * is_contrasted, "group")
    )


def in_order(rows: pl.DataFrame, kept: Sequence[str] = ()) -> pl.DataFrame:
    """Complaints first, and the commonest on top."""
    return rows.sort(*kept, "kind", -pl.col("count_reviews"), "topic").cast({"kind": pl.String})


def _stars_per_review(sums: TopicSums) -> pl.DataFrame:
    """What each complaint and request takes off a rating, by one regression on them all."""
    counts = sums.counts.filter(_is_costly(), pl.col("count_rated") > 0).drop("group")
    counts = counts.group_by(_TOPIC).sum().sort(_TOPIC).with_row_index("at")
    places = counts.select(*_TOPIC, "at")
    pairs = sums.pairs.join(places, on=_TOPIC)
    pairs = pairs.join(places, left_on=["topic_right", "kind_right"], right_on=_TOPIC)
    together = np.zeros((len(counts), len(counts)))
    together[pairs["at"].to_numpy(), pairs["at_right"].to_numpy()] = pairs["count"].to_numpy()
    rated, ratings = counts["count_rated"].to_numpy(), counts["sum_ratings"].to_numpy()
    total = max(sums.totals["count_rated"].sum(), 1)
    # Centring stands in for the intercept.
    covariance = together - np.outer(rated, rated) / total + _RIDGE * np.eye(len(counts))
    effects = np.linalg.solve(
        covariance, ratings - rated * sums.totals["sum_ratings"].sum() / total
    )
    return counts.select(*_TOPIC, stars_per_review=pl.Series((-effects).clip(min=0) + 0.0))


def _contrasted(sums: TopicSums) -> pl.DataFrame:
    """The counts, with Fisher's exact test of each group against the rest."""
    from scipy.stats import false_discovery_control, hypergeom  # Slow to load.

    topics = sums.counts.group_by(_TOPIC).agg(in_topic=pl.col("count_reviews").sum())
    groups = sums.totals.select("group", in_group="count_reviews")
    total = int(groups["in_group"].sum())
    in_topic, in_group = pl.col("in_topic"), pl.col("in_group")
    expected = topics.join_where(groups, in_topic * in_group >= _LEAST_EXPECTED * total)
    keys = ["group", *_TOPIC]
    cells = sums.counts.join(expected[keys], on=keys, how="full", coalesce=True)
    cells = cells.with_columns(pl.col("count_reviews", "count_rated").fill_null(0))
    cells = cells.join(topics, on=_TOPIC).join(groups, on="group")
    count, *margins = (cells[name].to_numpy() for name in ("count_reviews", "in_topic", "in_group"))
    tails = hypergeom.cdf(count, total, *margins), hypergeom.sf(count - 1, total, *margins)
    # Hundreds of tiny groups would drown the few that can show a difference, so each test gets
    # a share of the false discoveries that grows with its size. Unlisted cells were tested too.
    roots = np.sqrt(topics["in_topic"].to_numpy()), np.sqrt(groups["in_group"].to_numpy())
    shares = np.sqrt(margins[0] * margins[1]) / (roots[0].sum() * roots[1].sum())
    q_values = false_discovery_control((2 * np.minimum(*tails) / shares / len(cells)).clip(0, 1))
    has_rest = in_group < total
    return cells.with_columns(
        share_elsewhere=pl.when(has_rest).then(
            (in_topic - pl.col("count_reviews")) / (total - in_group)
        ),
        q_value=pl.when(has_rest).then(pl.Series(q_values, dtype=pl.Float64)),
    )


def _readable(text: str) -> str:
    """Without the HTML and the garbled letters of an export."""
    return " ".join(clean(text).split())


def _is_costly() -> pl.Expr:
    return pl.col("kind").is_in(["complaint", "request"])


def _length(name: str) -> pl.Expr:
    return pl.col(name).str.len_chars()


def _first(rows: pl.DataFrame, count: int, *order: pl.Expr | str) -> pl.DataFrame:
    rows = rows.sort(*order)
    cells = rows["group", *_TOPIC].hash_rows()
    return rows.filter(pl.int_range(pl.len()).over(pl.lit(cells)) < count)
