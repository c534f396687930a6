"""A seeded, uniform sample of labelled reviews as lists of lemmas, for the SVM."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lexadapt.text.tagging.tokens import Tokens

MAX_REVIEWS = 10_000
LEMMA_SAMPLE = pl.Schema(
    {
        "label": pl.String(),
        "sentiment": pl.String(),
        "draw": pl.Float64(),
        "lemmas": pl.List(pl.String()),
    }
)


def draw_lemmas(scores: pl.DataFrame, chunks: Iterable[Tokens], seed: int) -> pl.DataFrame:
    """A shard's labelled reviews, each with a random `draw`."""
    draws = np.random.default_rng([0, seed]).random(len(scores))
    none = pl.DataFrame(schema={"row": pl.UInt32, "lemmas": pl.List(pl.String)})
    return (
        scores.select("label", "sentiment", draw=pl.Series(draws))
        .with_row_index("row")
        .drop_nulls("label")
        .join(pl.concat([none, *map(_lemmas, chunks)]), on="row", how="left")
        .drop("row")
    )


def merge_samples(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """The lowest draws are a uniform sample of both."""
    return pl.concat([first, second]).sort("draw").head(MAX_REVIEWS)


def _lemmas(tokens: Tokens) -> pl.DataFrame:
    used, word = tokens.used_words()
    lemmas = pl.Series([each.lemma.lower() for each in used], dtype=pl.String)
    rows = pl.Series(tokens.rows[tokens.stream.reviews()], dtype=pl.UInt32)
    return pl.DataFrame({"row": rows, "lemmas": lemmas.gather(word)}).group_by("row").agg("lemmas")
