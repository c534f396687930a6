"""The labelled reviews that are kept whole: a bounded sample, the same in any order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexadapt import database
from lexadapt.tagging.tokens import Tokens, Word, Words
from lexadapt.tokenising.vocabulary import Stream, offsets_of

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
        return cls(ordered.drop("index"), _take(tokens, ordered["index"].to_numpy()))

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
        offsets = self.tokens.stream.offsets
        firsts = np.unique(offsets[:-1] // _CHUNK_TOKENS, return_index=True)[1]
        for rows in np.split(np.arange(len(self.reviews)), firsts[1:]):
            yield replace(_take(self.tokens, rows), rows=rows)

    def filter(self, is_kept: np.ndarray) -> "Sample":
        return Sample(self.reviews.filter(is_kept), _take(self.tokens, np.flatnonzero(is_kept)))


def join_tokens(chunks: list[Tokens], language: str) -> Tokens:
    """The chunks as one, with a list of only the words that they use."""
    numbers: dict[Word, int] = {}
    renumbered = {}
    for words in {chunk.words: None for chunk in chunks}:
        is_used = np.zeros(len(words.values), bool)
        for chunk in chunks:
            if chunk.words is words:
                is_used[chunk.stream.ids] = True
        renumbered[words] = np.zeros(len(is_used), np.int32)
        renumbered[words][is_used] = [
            numbers.setdefault(words.values[used], len(numbers))
            for used in np.flatnonzero(is_used).tolist()
        ]
    joined = Words(language)
    joined.values.extend(numbers)

    def concatenate(parts: Iterable[np.ndarray]) -> np.ndarray:
        return np.concatenate([np.empty(0, np.int32), *parts])

    stream = _stream(
        concatenate(renumbered[chunk.words][chunk.stream.ids] for chunk in chunks),
        concatenate(chunk.stream.sentences for chunk in chunks),
        concatenate(np.diff(chunk.stream.offsets) for chunk in chunks),
    )
    return Tokens(joined, stream, concatenate(chunk.rows for chunk in chunks))


def _take(tokens: Tokens, order: np.ndarray) -> Tokens:
    old = tokens.stream
    lengths = old.offsets[order + 1] - old.offsets[order]
    at = np.repeat(old.offsets[order] - offsets_of(lengths)[:-1], lengths)
    at += np.arange(len(at))
    stream = _stream(old.ids[at], old.sentences[at], lengths)
    return Tokens(tokens.words, stream, np.arange(len(order)))


def _stream(ids: np.ndarray, sentences: np.ndarray, lengths: np.ndarray) -> Stream:
    """Reviews put side by side, with their sentences numbered anew."""
    offsets = offsets_of(lengths)
    is_start = np.diff(sentences, prepend=np.int32(-1)) != 0
    is_start[offsets[:-1][lengths > 0]] = True
    return Stream(ids, np.cumsum(is_start, dtype=np.int32), offsets)
