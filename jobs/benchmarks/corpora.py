"""The labelled corpora, each a NAME-train.parquet and a NAME-test.parquet, and accuracy on them."""

from pathlib import Path
from typing import Any

import polars as pl

import lexadapt
from lexadapt.io.options import Source
from lexadapt.lexicon.file import LexiconLike

ENGLISH_AND_SPANISH = (
    *("en-hotels", "en-movies", "en-imdb", "en-electronics", "en-apps"),
    *("es-movies", "es-hotels", "es-apps"),
)
OTHER_PACKS = (
    *("fr-books", "fr-insurance", "de-dvd", "de-apps"),
    *("pt-products", "pt-books", "it-mixed"),
)
WITHOUT_PACK = ("ja-books", "ru-bank", "id-products", "tr-products")


def read_corpus(folder: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet(folder / f"{name}.parquet")


def percent_right(test: Source, lexicon: LexiconLike, **options: Any) -> float:
    return 100 * lexadapt.evaluate(test, lexicon, **options)["accuracy"]


def count_agreeing(guesses: Any, labels: pl.Series) -> int:
    """A missing guess is a miss."""
    return int(pl.Series(guesses).eq_missing(labels).sum())
