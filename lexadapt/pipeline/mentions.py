"""A shard's mentions, beside its reviews' ids and kept columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import numpy as np
import polars as pl

from lexadapt.mentions.extraction import ASPECT_SCHEMA, Extraction
from lexadapt.mentions.sets import AspectSet
from lexadapt.mentions.summary import ASPECT_COLUMNS, AspectCounts, by_review
from lexadapt.pipeline.batches import Batch
from lexadapt.pipeline.scoring import with_reviews
from lexadapt.runtime.memory import release_memory
from lexadapt.scoring.plan import Scoring
from lexadapt.scoring.scores import CountedChunks

Level = Literal["mention", "review", "aspect"]
Part = TypeVar("Part")
_FRAME_ROWS = 50_000


@dataclass(frozen=True)
class Listed:
    """A shard has many more mentions than reviews, so they stay narrow until they are written."""

    parts: list[pl.DataFrame]
    reviews: pl.DataFrame
    keep: Sequence[str]

    def frames(self) -> Iterator[pl.DataFrame]:
        rows = pl.concat(self.parts).rename({"row": "review"})
        # The chunks of different languages come in any order.
        order = np.argsort(rows["review"].to_numpy(), kind="stable")
        for start in range(0, max(len(rows), 1), _FRAME_ROWS):
            part = rows[order[start : start + _FRAME_ROWS]].cast({"sentiment": pl.String})
            yield with_reviews(part, self.reviews, self.keep)


Rows = TypeVar("Rows", Listed, AspectCounts)


@dataclass(frozen=True)
class Mentioned(Generic[Rows]):
    rows: Rows
    count_reviews: int
    count_foreign: int  # Those left unread because of their language.
    count_mentions: int


def list_mentions(
    batch: Batch, scoring: Scoring, aspects: AspectSet, keep: Sequence[str], by: Level
) -> Mentioned[Listed]:
    def narrow(mentions: pl.DataFrame) -> pl.DataFrame:
        rows = by_review(mentions) if by == "review" else mentions.drop("term")
        return rows.cast({"sentiment": pl.Enum(["neg", "neutral", "pos"])})

    parts, *counts = _mentions(batch, scoring, aspects, narrow)
    reviews = batch.reviews[list(dict.fromkeys(["id", *keep]))]
    return Mentioned(Listed(parts, reviews, keep), *counts)


def count_mentions(
    batch: Batch, scoring: Scoring, aspects: AspectSet, keep: Sequence[str]
) -> Mentioned[AspectCounts]:
    taken = {*ASPECT_SCHEMA, *ASPECT_COLUMNS, "weight"}
    names = {name: f"input_{name}" if name in taken else name for name in keep}

    def count(mentions: pl.DataFrame) -> AspectCounts:
        kept = [batch.reviews[old].gather(mentions["row"]).alias(new) for old, new in names.items()]
        return AspectCounts.of(mentions.with_columns(kept), list(names.values()))

    parts, *counts = _mentions(batch, scoring, aspects, count)
    return Mentioned(AspectCounts.add(parts), *counts)


def _mentions(
    batch: Batch, scoring: Scoring, aspects: AspectSet, reduce: Callable[[pl.DataFrame], Part]
) -> tuple[list[Part], int, int, int]:
    """Each chunk's mentions, reduced, and the three counts of `Mentioned`."""
    parts, found = [reduce(ASPECT_SCHEMA.to_frame())], 0
    chunks = CountedChunks(batch.tokens, len(batch.reviews), scoring)
    for tokens in scoring.readable(chunks):
        calculator = scoring.calculator(tokens.language)
        mentions = Extraction(tokens, batch.reviews["text"], calculator, aspects).aspects()
        parts.append(reduce(mentions))
        found += len(mentions)
    release_memory()
    return parts, len(batch.reviews), chunks.count_foreign, found
