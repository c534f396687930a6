"""Tokens put together from chunks, or in another order."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lexadapt.runtime.kernels import gather, kernel
from lexadapt.runtime.ragged import offsets_of, take_runs
from lexadapt.text.tagging.tokens import Tokens, Word, Words
from lexadapt.text.tokenising.vocabulary import Stream


def languages_of(chunks: list[Tokens], size: int) -> pl.Series:
    """The language of each of a shard's `size` reviews, or null for one that is in no chunk."""
    languages = pl.repeat(None, size, dtype=pl.String, eager=True)
    for chunk in chunks:
        languages.scatter(chunk.rows, chunk.language)
    return languages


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
        concatenate(gather(renumbered[chunk.words], chunk.stream.ids) for chunk in chunks),
        concatenate(chunk.stream.sentences for chunk in chunks),
        concatenate(np.diff(chunk.stream.offsets) for chunk in chunks),
    )
    return Tokens(joined, stream, concatenate(chunk.rows for chunk in chunks))


def take_reviews(tokens: Tokens, order: np.ndarray) -> Tokens:
    """The reviews at the places `order`, as rows 0, 1, 2 and so on."""
    old = tokens.stream
    lengths = old.offsets[order + 1] - old.offsets[order]
    runs = old.offsets[order], offsets_of(lengths)
    stream = _stream(take_runs(old.ids, *runs), take_runs(old.sentences, *runs), lengths)
    return Tokens(tokens.words, stream, np.arange(len(order)))


def _stream(ids: np.ndarray, sentences: np.ndarray, lengths: np.ndarray) -> Stream:
    """Reviews put side by side, with their sentences numbered anew."""
    offsets = offsets_of(lengths)
    return Stream(ids, _renumber(sentences, offsets), offsets)


@kernel
def _renumber(sentences: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    numbers, count = np.empty(len(sentences), np.int32), 0
    for review in range(len(offsets) - 1):
        last = -1
        for token in range(np.uint64(offsets[review]), np.uint64(offsets[review + 1])):
            count += sentences[token] != last
            numbers[token], last = count, sentences[token]
    return numbers
