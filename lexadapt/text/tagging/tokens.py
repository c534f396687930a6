"""The token table in memory: one integer per token, pointing into a list of distinct words."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import NamedTuple

import numpy as np
import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.languages.splitting import written_out
from lexadapt.runtime.kernels import kernel
from lexadapt.text.tokenising.pieces import eight_bytes_from, text_bytes
from lexadapt.text.tokenising.vocabulary import Stream

_SPACE = ord(" ")
_FIRST_OF_THREE_BYTES = 0xE0  # In UTF-8, which every unspaced script needs.
_adding = threading.Lock()  # Not one for each `Words`, which are sent to other processes.


class Word(NamedTuple):
    form: str  # As typed.
    spelling: str  # Standard and in lower case: "GOOOOD" is "good".
    lemma: str
    tag: str
    mood: str | None


class Words:
    """The distinct tagged words of one language."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.values: list[Word] = []
        self._form_bytes = np.zeros(16, np.uint8), np.zeros(1, np.int64)

    def form_bytes(self) -> tuple[np.ndarray, np.ndarray]:
        """The `text_bytes` of all the forms."""
        data, bounds = self._form_bytes
        if new := [word.form for word in self.values[len(bounds) - 1 :]]:
            more, ends = text_bytes(pl.Series(new))
            data, bounds = (
                np.append(data[: bounds[-1]], more),
                np.append(bounds, bounds[-1] + ends[1:]),
            )
            self._form_bytes = data, bounds
        return data, bounds

    def add(
        self,
        forms: list[str],
        tags: list[str],
        moods: Sequence[str | None],
        spellings: list[str] | None = None,
        lemmas: list[str] | None = None,
    ) -> list[int]:
        """Append words and return their numbers. What is not given is worked out."""
        morphology = load_pack(self.language).morphology
        spellings = spellings or morphology.spellings(forms)
        lemmas = lemmas or morphology.lemmas(spellings, tags)
        rows = zip(forms, spellings, lemmas, tags, moods, strict=True)
        new = list(map(tuple.__new__, repeat(Word), rows))  # Twice as fast as `Word`.
        with _adding:
            self.values += new
            return list(range(len(self.values) - len(new), len(self.values)))


@dataclass(frozen=True)
class Tokens:
    """The tokens of some reviews in one language. `stream.ids` point into `words.values`."""

    words: Words
    stream: Stream
    rows: np.ndarray  # Which rows of their shard the reviews are.

    @property
    def language(self) -> str:
        return self.words.language

    def filter(self, is_kept: np.ndarray) -> "Tokens":
        """The reviews that `is_kept` marks."""
        return Tokens(self.words, self.stream.filter(is_kept), self.rows[is_kept])

    def without_origin(self) -> "Tokens":
        """The tokens alone. Their origin would keep the texts in memory."""
        return replace(self, stream=replace(self.stream, origin=None))

    def by_sentence(self) -> "Tokens":
        """The same tokens, with each sentence as a review of its own."""
        starts = self.stream.sentence_starts()
        stream = replace(self.stream, offsets=np.append(starts, len(self.stream.ids)))
        reviews = np.searchsorted(self.stream.offsets, starts, "right") - 1
        return Tokens(self.words, stream, self.rows[reviews])

    def used_words(self) -> tuple[list[Word], np.ndarray]:
        """The distinct words that occur here, and each token's place among them."""
        is_used = np.zeros(len(self.words.values), bool)
        is_used[self.stream.ids] = True
        used = [self.words.values[word] for word in np.flatnonzero(is_used).tolist()]
        return used, (is_used.cumsum() - 1).take(self.stream.ids)

    def texts(self) -> pl.Series:
        """Each review's forms, with spaces between them."""
        import pyarrow as pa

        data, bounds = self.words.form_bytes()
        joined, edges = _join(eight_bytes_from(data), bounds, self.stream.ids, self.stream.offsets)
        buffers = pa.py_buffer(edges), pa.py_buffer(joined)
        texts = pl.Series(pa.LargeStringArray.from_buffers(len(edges) - 1, *buffers))
        wide = np.flatnonzero(joined >= _FIRST_OF_THREE_BYTES)
        rows = np.unique(np.searchsorted(edges, wide, "right") - 1)
        return texts.scatter(rows, written_out(texts.gather(rows)))


@kernel
def _join(
    forms: np.ndarray, bounds: np.ndarray, ids: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of the reviews' texts, and where each starts. `forms` is `eight_bytes_from`."""
    size, one, eight = len(ids), np.uint64(1), np.uint64(8)
    for word in ids:
        size += bounds[np.uint64(word) + one] - bounds[np.uint64(word)]
    joined, edges = np.empty(size + 16, np.uint8), np.zeros(len(offsets), np.int64)
    blocks = np.lib.stride_tricks.as_strided(joined[:8].view(np.uint64), (size + 9,), (1,))
    at = np.uint64(0)
    for review in range(len(offsets) - 1):
        for word in ids[offsets[review] : offsets[review + 1]]:
            row = np.uint64(word)
            start, end = np.uint64(bounds[row]), np.uint64(bounds[row + one])
            # Copying past a form's end does no harm, and spares most forms the loop.
            blocks[at], blocks[at + eight] = forms[start], forms[start + eight]
            for step in range(eight + eight, end - start, eight):
                blocks[at + step] = forms[start + step]
            at += end - start + one
            joined[at - one] = _SPACE
        at -= np.uint64(offsets[review] < offsets[review + 1])
        edges[review + 1] = at
    return joined[: np.int64(at)], edges
