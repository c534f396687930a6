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
from lexadapt.text.tokenising.vocabulary import Stream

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
        return Tokens(self.words, stream, self.rows[self.stream.reviews()[starts]])

    def used_words(self) -> tuple[list[Word], np.ndarray]:
        """The distinct words that occur here, and each token's place among them."""
        is_used = np.zeros(len(self.words.values), bool)
        is_used[self.stream.ids] = True
        used = [self.words.values[word] for word in np.flatnonzero(is_used).tolist()]
        return used, (is_used.cumsum() - 1).take(self.stream.ids)

    def texts(self) -> pl.Series:
        """Each review's forms, with spaces between them."""
        import pyarrow as pa

        used, forms = self.used_words()
        distinct = pa.array([word.form for word in used], pa.string())
        lists = pa.LargeListArray.from_arrays(self.stream.offsets, distinct.take(forms))
        return written_out(pl.Series(lists).list.join(" "))
