"""A shard's scores, beside its reviews' ids and kept columns."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Unpack, get_args

import polars as pl

from lexadapt.io.options import ColumnOptions, ReadOptions, Source, read_options
from lexadapt.lexicon.file import LexiconLike
from lexadapt.pipeline.batches import Batch, Result, map_batches
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.memory import release_memory
from lexadapt.scoring.explanation import explain_reviews
from lexadapt.scoring.plan import Scoring, ScoringOptions, plan_scoring
from lexadapt.scoring.scores import CountedChunks, score_reviews, score_sentences
from lexadapt.text.tagging.tokens import Tokens

log = logging.getLogger(__name__)

Unit = Literal["review", "sentence", "term"]
# The fewer the rows, the more memory there is to spend on speed.
_CHUNK_BYTES = {"review": 9_000_000, "sentence": 2_500_000, "term": 1_500_000}


class ScoreOptions(ScoringOptions, ColumnOptions, total=False):
    by: Unit
    keep: str | Sequence[str] | None
    translate: bool
    cluster: str | None


@dataclass(frozen=True)
class Scored:
    frame: pl.DataFrame
    count_reviews: int
    count_foreign: int  # Those left unscored because of their language.


@dataclass(frozen=True)
class ScoreJob:
    """All that the keywords of `score` settle."""

    scoring: Scoring
    reading: ReadOptions
    by: Unit
    cluster: str | None

    def map(self, work: Callable[[Batch], Result], source: Source) -> Iterator[Result]:
        return map_batches(work, source, self.reading, self.scoring.tagging, self.cluster)

    def scores(self, source: Source) -> Iterator[Scored]:
        needs_text = self.by == "term" or self.scoring.tagging.translates
        job = replace(self, reading=replace(self.reading, needs_text=needs_text))
        return job.map(self.score, source)

    def score(self, batch: Batch) -> Scored:
        size, scoring = len(batch.reviews), self.scoring
        tokens = batch.tokens if self.by == "term" else map(Tokens.without_origin, batch.tokens)
        chunks = CountedChunks(tokens, size, scoring)
        if self.by == "review":
            rows = score_reviews(chunks, size, scoring)
        elif self.by == "sentence":
            rows = score_sentences(chunks, size, scoring)
        else:
            rows = explain_reviews(chunks, batch.reviews["text"], scoring)
        if self.by != "review":
            release_memory()
        frame = with_reviews(rows, batch.reviews, self.reading.keep)
        return Scored(frame, size, chunks.count_foreign)


def plan_score_job(
    lexicon: LexiconLike,
    *,
    scorer: str | None = None,
    by: Unit = "review",
    keep: str | Sequence[str] | None = None,
    neutral: float = 0.0,
    without: Sequence[str] = (),
    translate: bool = False,
    tagger: str | None = None,
    lang: str | None = None,
    cluster: str | None = None,
    **columns: Unpack[ColumnOptions],
) -> ScoreJob:
    if by not in get_args(Unit):
        raise InputError(f"--by is review, sentence or term, not {by!r}.")
    scoring = plan_scoring(lexicon, scorer, without, neutral, tagger, lang, translate)
    scoring = replace(scoring, tagging=replace(scoring.tagging, chunk_bytes=_CHUNK_BYTES[by]))
    return ScoreJob(scoring, read_options(keep=keep, **columns), by, cluster)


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
