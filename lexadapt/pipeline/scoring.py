"""A shard's scores, beside its reviews' ids and kept columns."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

from lexadapt.pipeline.batches import Batch
from lexadapt.runtime.memory import release_memory
from lexadapt.scoring.explanation import explain_reviews
from lexadapt.scoring.plan import Scoring
from lexadapt.scoring.scores import score_reviews, score_sentences
from lexadapt.text.tagging.tokens import Tokens

log = logging.getLogger(__name__)

Unit = Literal["review", "sentence", "term"]
# Kept columns stand before these, where programs that read by position expect them.
_LAST = ("language", "stars")


@dataclass(frozen=True)
class Scored:
    frame: pl.DataFrame
    count_reviews: int
    count_foreign: int  # Those left unscored because of their language.


def score_batch(
    batch: Batch, scoring: Scoring, keep: Sequence[str] = (), by: Unit = "review"
) -> Scored:
    read: list[int] = []

    def chunks() -> Iterator[Tokens]:
        for tokens in batch.tokens:
            read.append(len(tokens.rows) * scoring.can_score(tokens.language))
            yield tokens

    size = len(batch.reviews)
    if by == "review":
        rows = score_reviews(chunks(), size, scoring)
    elif by == "sentence":
        rows = score_sentences(chunks(), size, scoring)
    else:
        rows = explain_reviews(chunks(), batch.reviews["text"], scoring)
    if by != "review":
        release_memory()
    frame = with_reviews(rows, batch.reviews, keep)
    last = [name for name in _LAST if name in rows.columns]
    return Scored(frame.select(pl.exclude(last), *last), size, size - sum(read))


def report_foreign(count: int) -> None:
    if count:
        log.warning(
            f"No score for {count:,} review{'s' * (count > 1)} in a language with no lexicon. "
            "`lexadapt adapt --lang CODE` learns one from ratings."
        )


def with_reviews(rows: pl.DataFrame, reviews: pl.DataFrame, keep: Sequence[str]) -> pl.DataFrame:
    """`rows` between the `id` and the kept columns of their reviews.

    There is a row for each review, or else the column `review` points into them.
    """
    reviews = reviews[list(dict.fromkeys(["id", *keep]))]
    if "review" in rows.columns:
        reviews, rows = reviews[rows["review"]], rows.drop("review")
    ids, *kept = reviews
    # Store exports often call the star rating "score".
    kept = [each.alias(f"input_{each.name}") if each.name in rows else each for each in kept]
    return pl.DataFrame([ids, *rows, *kept])
