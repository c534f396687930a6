"""`score` and `explain`."""

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, Unpack, overload

import polars as pl

from lexadapt.api.frames import to_pandas
from lexadapt.io.options import Source
from lexadapt.lexicon.file import LexiconLike
from lexadapt.pipeline.scoring import ScoreOptions, plan_score_job, report_foreign
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.explanation import explain_reviews
from lexadapt.scoring.plan import RuleOptions, plan_scoring
from lexadapt.text.tagging.texts import tag_texts

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


@overload
def score(
    source: Source,
    lexicon: LexiconLike = ...,
    *,
    as_pandas: Literal[False] = ...,
    **options: Unpack[ScoreOptions],
) -> pl.DataFrame: ...


@overload
def score(
    source: Source,
    lexicon: LexiconLike = ...,
    *,
    as_pandas: Literal[True],
    **options: Unpack[ScoreOptions],
) -> "pd.DataFrame": ...


def score(
    source: Source,
    lexicon: LexiconLike = "general",
    *,
    as_pandas: bool = False,
    **options: Unpack[ScoreOptions],
) -> "pl.DataFrame | pd.DataFrame":
    """A row for each review, in input order.

    It holds `id`, `score`, `sentiment`, `probability`, `matches`, `language` and `stars`.
    """
    rows = pl.concat(score_batches(source, lexicon, **options))
    is_by_review = options.get("by", "review") == "review"
    return to_pandas(rows, source if is_by_review else None) if as_pandas else rows


def score_batches(
    source: Source, lexicon: LexiconLike = "general", **options: Unpack[ScoreOptions]
) -> Iterator[pl.DataFrame]:
    """The rows of `score` a shard at a time, in flat memory."""
    job = plan_score_job(lexicon, **options)
    reviews = foreign = 0
    for scored in job.scores(source):
        reviews, foreign = reviews + scored.count_reviews, foreign + scored.count_foreign
        yield scored.frame
    log.info(f"Scored {reviews - foreign:,} of {reviews:,} reviews.")
    report_foreign(foreign)


@overload
def explain(
    text: str,
    lexicon: LexiconLike = ...,
    *,
    as_pandas: Literal[False] = ...,
    **options: Unpack[RuleOptions],
) -> pl.DataFrame: ...


@overload
def explain(
    text: str,
    lexicon: LexiconLike = ...,
    *,
    as_pandas: Literal[True],
    **options: Unpack[RuleOptions],
) -> "pd.DataFrame": ...


def explain(
    text: str,
    lexicon: LexiconLike = "general",
    *,
    as_pandas: bool = False,
    **options: Unpack[RuleOptions],
) -> "pl.DataFrame | pd.DataFrame":
    """A row for each term found in `text`. The `contribution` column adds up to its score."""
    if not isinstance(text, str):
        raise InputError(
            f"explain takes one text, not a {type(text).__name__}. "
            'For many reviews, use score(reviews, by="term").'
        )
    scoring = plan_scoring(lexicon, **options)
    # A shell can pass bytes that are not text.
    texts = pl.Series([text.encode(errors="replace").decode()])
    chunks = list(scoring.readable(tag_texts(texts, scoring.tagging)))
    report_foreign(0 if chunks else 1)
    rows = explain_reviews(chunks, texts, scoring).drop("review")
    return to_pandas(rows) if as_pandas else rows
