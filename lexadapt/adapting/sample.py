"""The labelled reviews that are kept whole: a bounded sample, the same in any order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexadapt.runtime import database
from lexadapt.text.tagging.joining import join_tokens, take_reviews
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tokenising.pieces import chunk_spans

SAMPLE_PER_CLASS = 6_000
# Or else one text that is there a million times, such as "Good", could be the whole sample.
_MAX_COPIES = 3
_CHUNK_TOKENS = 50_000
_ORDER = ("key", "label", "rating")


def review_keys(texts: pl.Series) -> pl.Series:
    return database.run("adapt/review_keys", texts=texts.to_frame("text"))["key"]


def draw_sample(reviews: pl.DataFrame, size: int = SAMPLE_PER_CLASS) -> pl.DataFrame:
    """The reviews with the smallest `key` for each `language` and `label`.

    Drawing from the samples of several frames gives the sample of them all.
    """
    place = pl.int_range(pl.len())
    return (
        reviews.drop_nulls(["language", "label"])
        .sort(_ORDER)
        .filter(place.over("language", "label", "key") < _MAX_COPIES)
        .filter(place.over("language", "label") < size)
    )


@dataclass(frozen=True)
class Sample:
    """Reviews of one language (`key`, `label`, `rating`), and their tokens in the same order."""

    reviews: pl.DataFrame
    tokens: Tokens

    @classmethod
    def of(cls, reviews: pl.DataFrame, chunks: Iterable[Tokens], language: str) -> "Sample":
        """The labelled reviews that have tokens in `language`, in order of their keys."""
        tokens = join_tokens([chunk for chunk in chunks if chunk.language == language], language)
        ordered = (
            reviews.select(_ORDER)[tokens.rows]
            .with_row_index()
            .filter(np.diff(tokens.stream.offsets) > 0)
            .drop_nulls("label")
            .sort(_ORDER)
        )
        return cls(ordered.drop("index"), take_reviews(tokens, ordered["index"].to_numpy()))

    @property
    def is_positive(self) -> np.ndarray:
        return (self.reviews["label"] == "pos").to_numpy()

    def folds(self, count: int) -> np.ndarray:
        """A fold for each review. Each has its share of both classes, and copies stay together."""
        return self.reviews.select(pl.col("key").rank("dense").over("label") % count)[
            "key"
        ].to_numpy()

    def chunks(self) -> Iterator[Tokens]:
        """Consecutive parts that fit the processor's cache."""
        for span in chunk_spans(self.tokens.stream.offsets, _CHUNK_TOKENS):
            rows = np.arange(*span)
            yield replace(take_reviews(self.tokens, rows), rows=rows)

    def filter(self, is_kept: np.ndarray) -> "Sample":
        return Sample(
            self.reviews.filter(is_kept), take_reviews(self.tokens, np.flatnonzero(is_kept))
        )
