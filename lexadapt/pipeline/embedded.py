"""Scoring inside Polars and DuckDB queries, on the engine that `score` uses.

Both give a struct of the result columns of `score`.
"""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Unpack

import polars as pl

from lexadapt.lexicon.file import LexiconLike
from lexadapt.scoring.plan import Scoring, ScoringOptions, plan_scoring
from lexadapt.scoring.scores import RESULTS, score_reviews
from lexadapt.text.tagging.texts import tag_texts

if TYPE_CHECKING:
    import duckdb

_DUCKDB_TYPES = {pl.Float64(): "double", pl.String(): "varchar", pl.UInt32(): "uinteger"}


def sentiment(
    text: str | pl.Expr, lexicon: LexiconLike = "general", **options: Unpack[ScoringOptions]
) -> pl.Expr:
    """A Polars expression, named `sentiment`, that scores a column of texts."""
    column = pl.col(text) if isinstance(text, str) else text
    work = partial(_score_texts, plan_scoring(lexicon, **options))
    scores = column.cast(pl.String).map_batches(work, pl.Struct(RESULTS), is_elementwise=True)
    return scores.alias("sentiment")


def register_duckdb(
    connection: "duckdb.DuckDBPyConnection",
    lexicon: LexiconLike = "general",
    name: str = "sentiment",
    **options: Unpack[ScoringOptions],
) -> None:
    """Add the vectorised SQL function `name(text)` to a DuckDB connection, or replace it."""
    from duckdb import InvalidInputException, func, sqltype, struct_type

    scoring = plan_scoring(lexicon, **options)
    with suppress(InvalidInputException):
        connection.remove_function(name)
    connection.create_function(
        name,
        lambda texts: _score_texts(scoring, pl.Series(texts)).to_arrow(),
        [sqltype("varchar")],
        struct_type({field: _DUCKDB_TYPES[kind] for field, kind in RESULTS.items()}),
        type=func.ARROW,
        null_handling=func.SPECIAL,
    )


def _score_texts(scoring: Scoring, texts: pl.Series) -> pl.Series:
    # The query engine owns the threads here, so the work stays on the one that called.
    return score_reviews(tag_texts(texts, scoring.tagging), len(texts), scoring).to_struct()
