"""Mentions summed up for each review, and for each aspect of a whole input."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

_SHOWN_REASONS = 5
_MAX_REASONS = 100_000  # More would cost memory, and the rarest are never shown.
_PENDING_ROWS = 100_000
_PLAIN_VERDICT = 1000  # In thousandths. A fainter mention counts for less among the reasons.
_SCORE = pl.col("score")
_SENTIMENT = (
    pl.when(_SCORE > 0)
    .then(pl.lit("pos"))
    .when(_SCORE < 0)
    .then(pl.lit("neg"))
    .otherwise(pl.lit("neutral"))
)
ASPECT_COLUMNS = (
    "aspect",
    "score",
    "sentiment",
    "mentions",
    "reviews",
    "positive",
    "negative",
    "praise",
    "complaints",
)


def by_review(mentions: pl.DataFrame) -> pl.DataFrame:
    """A row for each `row` and aspect. Its score follows the stars that reviewers give an aspect.

    The score is the balance of praise and blame, from -5 to 5. One complaint lowers the stars more
    than one word of praise lifts them, and the number of mentions says more than their strength.
    """
    weighed = _SCORE.abs().sqrt() * pl.when(_SCORE < 0).then(-2).otherwise(1)
    sums = (
        mentions.select("row", "aspect", score=5 * weighed, evidence=weighed.abs())
        .group_by("row", "aspect", maintain_order=True)
        .agg(pl.col("score", "evidence").sum(), mentions=pl.len())
    )
    rows = _divided(sums, pl.col("evidence") + 1)
    return rows.select("row", "aspect", "score", "sentiment", "mentions")


@dataclass(frozen=True)
class AspectCounts:
    """Sums that can be added up over shards. `keys` are the aspect and any kept columns."""

    keys: tuple[str, ...]
    totals: pl.DataFrame
    reasons: pl.DataFrame

    @classmethod
    def of(cls, mentions: pl.DataFrame, kept: Sequence[str]) -> "AspectCounts":
        keys = (*kept, "aspect")
        # Whole numbers add up to the same in any order.
        mentions = mentions.with_columns((_SCORE * 1000).round().cast(pl.Int64))
        sums = mentions.group_by("row", *keys).agg(
            _SCORE.sum(),
            mentions=pl.len().cast(pl.Int64),
            positive=(_SCORE > 0).sum().cast(pl.Int64),
            negative=(_SCORE < 0).sum().cast(pl.Int64),
        )
        totals = sums.drop("row").with_columns(reviews=pl.lit(1, pl.Int64))
        reasons = mentions.filter(_SCORE != 0).select(
            *keys,
            "sentiment",
            "term",
            pl.col("opinion").str.splitn(", ", 2).struct[0].alias("opinion").str.to_lowercase(),
            weight=_SCORE.abs().clip(upper_bound=_PLAIN_VERDICT),
        )
        return cls.add([cls(keys, totals, reasons)])

    @classmethod
    def add(cls, parts: Sequence["AspectCounts"]) -> "AspectCounts":
        keys = parts[0].keys
        totals = pl.concat(part.totals for part in parts).group_by(keys).sum()
        reasons = pl.concat(part.reasons for part in parts)
        reasons = reasons.group_by(*keys, "sentiment", "term", "opinion").sum()
        if len(reasons) > _MAX_REASONS:
            reasons = _commonest(reasons, keys, 4 * _SHOWN_REASONS)
        return cls(keys, totals, reasons)


def by_aspect(shards: Iterable[AspectCounts]) -> pl.DataFrame:
    """A row for each aspect, the one with most complaints first, and then the kept columns."""
    parts: list[AspectCounts] = []
    for counts in shards:
        parts.append(counts)
        if sum(len(part.reasons) for part in parts[1:]) > max(_PENDING_ROWS, len(parts[0].reasons)):
            parts = [AspectCounts.add(parts)]
    counts = AspectCounts.add(parts)
    *kept, _ = keys = counts.keys
    term, opinion = pl.col("term"), pl.col("opinion")
    is_plain = (term == pl.col("aspect")) | opinion.str.contains(term, literal=True)
    reason = pl.when(is_plain).then(opinion).otherwise(term + ": " + opinion)
    reasons = (
        _commonest(counts.reasons, keys, _SHOWN_REASONS)
        .group_by(keys)
        .agg(
            reason.filter(pl.col("sentiment") == side).str.join("; ").replace("", None).alias(name)
            for side, name in (("pos", "praise"), ("neg", "complaints"))
        )
    )
    totals = counts.totals.with_columns(_SCORE / 1000)
    return (
        _divided(totals, pl.col("positive") + pl.col("negative"))
        .join(reasons, on=keys, how="left", nulls_equal=True)
        .sort(*kept, -pl.col("negative"), -pl.col("mentions"), "aspect")
        .select(*ASPECT_COLUMNS, *kept)
    )


def _commonest(reasons: pl.DataFrame, keys: Sequence[str], count: int) -> pl.DataFrame:
    ranked = reasons.sort(-pl.col("weight"), "term", "opinion")
    return ranked.filter(pl.int_range(pl.len()).over(*keys, "sentiment") < count)


def _divided(sums: pl.DataFrame, count: pl.Expr) -> pl.DataFrame:
    score = (_SCORE.round(6) / count.clip(lower_bound=1)).round(4)
    return sums.with_columns(score=score).with_columns(sentiment=_SENTIMENT)
