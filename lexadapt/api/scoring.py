"""`score` and `explain`."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, Unpack, get_args, overload

import polars as pl

from lexadapt.api.frames import to_pandas
from lexadapt.io.options import ColumnOptions, Source, read_options
from lexadapt.lexicon.file import LexiconLike
from lexadapt.pipeline.batches import map_batches
from lexadapt.pipeline.scoring import Unit, report_foreign, score_batch
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.explanation import explain_reviews
from lexadapt.scoring.plan import RuleOptions, ScoringOptions, plan_scoring
from lexadapt.text.tagging.texts import tag_texts

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


class ScoreOptions(ScoringOptions, ColumnOptions, total=False):
    by: Unit
    keep: str | Sequence[str] | None
    translate: bool
    cluster: str | None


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
    source: Source,
    lexicon: LexiconLike = "general",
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
) -> Iterator[pl.DataFrame]:
    """The rows of `score` a shard at a time, in flat memory."""
    if by not in get_args(Unit):
        raise InputError(f"--by is review, sentence or term, not {by!r}.")
    scoring = plan_scoring(lexicon, scorer, without, neutral, tagger, lang, translate)
    options = read_options(keep=keep, **columns)
    work = partial(score_batch, scoring=scoring, keep=options.keep, by=by)
    reviews = foreign = 0
    for scored in map_batches(work, source, options, scoring.tagging, cluster):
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
