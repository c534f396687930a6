"""Scoring inside Polars and DuckDB queries, on the engine that `score` uses.

Both give a struct of `score`, `sentiment`, `probability` and `matches`. Their `options` are
`scorer`, `without`, `neutral`, `tagger` and `lang`, as in `score`.
"""

from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl

from lexadapt.lexicon.file import LexiconLike
from lexadapt.pipeline.batches import Batch
from lexadapt.scoring.scores import Scoring, plan_scoring, score_reviews
from lexadapt.text.tagging.texts import tag_texts

if TYPE_CHECKING:
    import duckdb

_POLARS_TYPE = pl.Struct(
    {"score": pl.Float64, "sentiment": pl.String, "probability": pl.Float64, "matches": pl.UInt32}
)
_DUCKDB_TYPE = "struct(score double, sentiment varchar, probability double, matches uinteger)"


def sentiment(text: str | pl.Expr, lexicon: LexiconLike = "general", **options: Any) -> pl.Expr:
    """A Polars expression, named `sentiment`, that scores a column of texts."""
    column = pl.col(text) if isinstance(text, str) else text
    work = partial(_score_texts, plan_scoring(lexicon, **options))
    scores = column.cast(pl.String).map_batches(work, _POLARS_TYPE, is_elementwise=True)
    return scores.alias("sentiment")


def register_duckdb(
    connection: "duckdb.DuckDBPyConnection",
    lexicon: LexiconLike = "general",
    name: str = "sentiment",
    **options: Any,
) -> None:
    """Add the vectorised SQL function `name(text)` to a DuckDB connection."""
    from duckdb import func, sqltype

    scoring = plan_scoring(lexicon, **options)
    connection.create_function(
        name,
        lambda texts: _score_texts(scoring, pl.Series(texts)).to_arrow(),
        [sqltype("varchar")],
        sqltype(_DUCKDB_TYPE),
        type=func.ARROW,
        null_handling=func.SPECIAL,
    )


def _score_texts(scoring: Scoring, texts: pl.Series) -> pl.Series:
    # The query engine owns the threads here, so the work stays on the one that called.
    batch = Batch(
        0, texts.to_frame("id"), tag_texts(texts, scoring.tagging), scoring.tagging.tagger
    )
    return score_reviews(batch, scoring).frame.drop("id").to_struct()
