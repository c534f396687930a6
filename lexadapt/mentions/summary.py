"""Mentions summed up for each review, and for each aspect of a whole input."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

_SHOWN_REASONS = 5
_PILED_ROWS = 200_000
_BUCKETS = 1 << 16
_ROW_GROUP = 4_000
_BUCKET = "bucket of the keys"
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
        return cls(keys, totals, reasons)


def by_aspect(shards: Iterable[AspectCounts]) -> pl.DataFrame:
    """A row for each aspect, the one with most complaints first, and then the kept columns."""
    with TemporaryDirectory(prefix="lexadapt-") as folder:
        spill = _Spill(Path(folder))
        for pile in _piles(shards):
            spill.add(keys := pile.keys, pile.totals, pile.reasons)
        parts = (AspectCounts.add([AspectCounts(keys, *tables)]) for tables in spill.parts())
        rows = pl.concat(map(_with_reasons, parts))
    *kept, _ = keys
    return rows.select(*ASPECT_COLUMNS, *kept).sort(
        *kept, -pl.col("negative"), -pl.col("mentions"), "aspect"
    )


class _Spill:
    """Tables with the same keys, kept on disk to be grouped a part at a time.

    New aspects and opinions never stop coming. DuckDB groups them no faster, in more memory.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: list[list[Path]] = []

    def add(self, keys: Sequence[str], *tables: pl.DataFrame) -> None:
        files = [self._folder / f"{len(self._files)}-{at}.parquet" for at in range(len(tables))]
        bucket = (pl.struct(keys).hash() % _BUCKETS).alias(_BUCKET)
        for table, file in zip(tables, files, strict=True):
            ordered = table.with_columns(bucket).sort(_BUCKET)
            ordered.write_parquet(file, compression="lz4", row_group_size=_ROW_GROUP)
        self._files.append(files)

    def parts(self) -> Iterator[list[pl.DataFrame]]:
        """The tables, in as many parts as were added. Rows with the same keys are in one part."""
        count = len(self._files)
        for part in range(count):
            bounds = part * _BUCKETS // count, (part + 1) * _BUCKETS // count
            yield [
                pl.scan_parquet(list(files), glob=False, hive_partitioning=False)
                .filter(pl.col(_BUCKET).is_between(*bounds, closed="left"))
                .drop(_BUCKET)
                .collect()
                for files in zip(*self._files, strict=True)
            ]


def _piles(shards: Iterable[AspectCounts]) -> Iterator[AspectCounts]:
    """The shards, added up a few at a time."""
    parts: list[AspectCounts] = []
    for counts in shards:
        if sum(len(part.totals) + len(part.reasons) for part in parts) > _PILED_ROWS:
            yield AspectCounts.add(parts)
            parts = []
        parts.append(counts)
    yield AspectCounts.add(parts)


def _with_reasons(counts: AspectCounts) -> pl.DataFrame:
    keys = counts.keys
    term, opinion = pl.col("term"), pl.col("opinion")
    is_plain = (term == pl.col("aspect")) | opinion.str.contains(term, literal=True)
    reason = pl.when(is_plain).then(opinion).otherwise(term + ": " + opinion)
    reasons = (
        counts.reasons.sort(-pl.col("weight"), "term", "opinion")
        .filter(pl.int_range(pl.len()).over(*keys, "sentiment") < _SHOWN_REASONS)
        .group_by(keys)
        .agg(
            reason.filter(pl.col("sentiment") == side).str.join("; ").replace("", None).alias(name)
            for side, name in (("pos", "praise"), ("neg", "complaints"))
        )
    )
    totals = counts.totals.with_columns(_SCORE / 1000)
    rows = _divided(totals, pl.col("positive") + pl.col("negative"))
    return rows.join(reasons, on=keys, how="left", nulls_equal=True)


def _divided(sums: pl.DataFrame, count: pl.Expr) -> pl.DataFrame:
    score = (_SCORE.round(6) / count.clip(lower_bound=1)).round(4)
    return sums.with_columns(score=score).with_columns(sentiment=_SENTIMENT)
