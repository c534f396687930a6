"""A shard's mentions, beside its reviews' ids and kept columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import polars as pl

from lexadapt.mentions.rows import SCHEMA, find_mentions
from lexadapt.mentions.sets import AspectSet
from lexadapt.mentions.summary import ASPECT_COLUMNS, AspectCounts, by_review
from lexadapt.pipeline.batches import Batch
from lexadapt.pipeline.scoring import with_reviews
from lexadapt.scoring.plan import Scoring

Level = Literal["mention", "review", "aspect"]
Rows = TypeVar("Rows", pl.DataFrame, AspectCounts)


@dataclass(frozen=True)
class Mentioned(Generic[Rows]):
    rows: Rows
    count_reviews: int
    count_foreign: int  # Those left unread because of their language.
    count_mentions: int


def list_mentions(
    batch: Batch, scoring: Scoring, aspects: AspectSet, keep: Sequence[str], by: Level
) -> Mentioned[pl.DataFrame]:
    mentions, foreign = _mentions(batch, scoring, aspects)
    rows = by_review(mentions) if by == "review" else mentions.drop("term")
    rows = with_reviews(rows.rename({"row": "review"}), batch.reviews, keep)
    return Mentioned(rows, len(batch.reviews), foreign, len(mentions))


def count_mentions(
    batch: Batch, scoring: Scoring, aspects: AspectSet, keep: Sequence[str]
) -> Mentioned[AspectCounts]:
    mentions, foreign = _mentions(batch, scoring, aspects)
    mentions = mentions.select("row", "aspect", "opinion", "score", "sentiment", "term")
    taken = {*mentions.columns, *ASPECT_COLUMNS}
    names = {name: f"input_{name}" if name in taken else name for name in keep}
    kept = [batch.reviews[old].gather(mentions["row"]).alias(new) for old, new in names.items()]
    counts = AspectCounts.of(mentions.with_columns(kept), list(names.values()))
    return Mentioned(counts, len(batch.reviews), foreign, len(mentions))


def _mentions(batch: Batch, scoring: Scoring, aspects: AspectSet) -> tuple[pl.DataFrame, int]:
    """The shard's mentions in review order, and how many of its reviews could not be read."""
    frames, foreign = [SCHEMA.to_frame()], len(batch.reviews)
    for tokens in scoring.readable(batch.tokens):
        calculator = scoring.calculator(tokens.language)
        frames.append(find_mentions(tokens, batch.reviews["text"], calculator, aspects))
        foreign -= len(tokens.rows)
    rows = pl.concat(frames)
    return rows if rows["row"].is_sorted() else rows.sort("row", maintain_order=True), foreign
