"""Turns pieces of text into numbered forms, grouped in sentences."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from lexadapt.languages.forms import BREAK, split_forms
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import GrowingTable, IntMap, Numbering
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.text.tokenising.pieces import Pieces, cut_pieces

_PLAIN, _STOP, _CLOSER, _ABBREVIATION, _BREAK = range(5)
_KINDS = {BREAK: _BREAK, ")": _CLOSER, "”": _CLOSER, "»": _CLOSER} | {
    row["abbreviation"]: _ABBREVIATION
    for path in DATA.glob("*/abbreviations.tsv")
    for row in read_list(path)
}


@dataclass(frozen=True)
class Stream:
    """Consecutive reviews as one column of integers, an entry per token."""

    ids: np.ndarray
    sentences: np.ndarray  # Never decreases, and no two reviews share a number.
    offsets: np.ndarray  # Review `r` has the tokens from `offsets[r]` to `offsets[r + 1]`.

    def filter(self, is_kept: np.ndarray) -> "Stream":
        """The reviews that `is_kept` marks."""
        if is_kept.all():
            return self
        lengths = np.diff(self.offsets)
        tokens = np.repeat(is_kept, lengths)
        return Stream(self.ids[tokens], self.sentences[tokens], offsets_of(lengths[is_kept]))

    def reviews(self) -> np.ndarray:
        """The review of each token."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))

    def sentence_starts(self) -> np.ndarray:
        """The first token of each sentence."""
        is_start = np.ones(len(self.ids), bool)
        np.not_equal(self.sentences[1:], self.sentences[:-1], out=is_start[1:])
        return np.flatnonzero(is_start)


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


class Vocabulary:
    """The forms seen so far. Each distinct piece of text is tokenised once."""

    def __init__(self) -> None:
        self._forms: Numbering[str] = Numbering()
        self.forms = self._forms.values
        self._kinds = GrowingTable(self.forms, _kinds)
        # A piece maps to a run of form numbers, as its start in the high bits and its length.
        self._runs = IntMap()
        self._run_list: list[int] = []
        self._run_array = GrowingTable(self._run_list, lambda new: np.array(new, np.int32))
        self._characters = 0

    def estimated_bytes(self) -> int:
        """Roughly the memory held here and in the tables with a row for each form."""
        return 800 * len(self.forms) + 40 * len(self._run_list) + 3 * self._characters

    def split(self, pieces: Pieces) -> Stream:
        runs = self._runs.get(pieces.hashes, lambda new: [*map(self._add, pieces.texts(new))])
        return Stream(*_expand(runs, pieces.offsets, self._run_array.rows(), self._kinds.rows()))

    def _add(self, piece: str) -> int:
        start = len(self._run_list)
        self._characters += len(piece)
        self._run_list.extend(map(self._forms.add, split_forms(piece)))
        return start << 32 | len(self._run_list) - start


def split_sentences(texts: list[str]) -> list[list[list[str]]]:
    """Each text as sentences of forms, for taggers that take Python lists."""
    vocabulary = Vocabulary()
    reviews: list[list[list[str]]] = []
    for pieces in cut_pieces(pl.Series(texts, dtype=pl.String)):
        stream = vocabulary.split(pieces)
        forms = [vocabulary.forms[form] for form in stream.ids.tolist()]
        starts = stream.sentence_starts()
        sentences = [forms[start:end] for start, end in pairwise([*starts, len(forms)])]
        reviews += [sentences[a:b] for a, b in pairwise(np.searchsorted(starts, stream.offsets))]
    return reviews


def _kinds(forms: list[str]) -> np.ndarray:
    kinds = [_STOP if form[0] in ".!?" else _KINDS.get(form.lower(), _PLAIN) for form in forms]
    return np.array(kinds, np.uint8)


@kernel
def _expand(
    runs: np.ndarray, piece_offsets: np.ndarray, run_forms: np.ndarray, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size = 0
    for piece in range(len(runs)):
        size += runs[piece] & 0xFFFFFFFF
    forms, sentences = np.empty(size, np.int32), np.empty(size, np.int32)
    offsets = np.zeros(len(piece_offsets), np.int64)
    count, sentence = 0, -1
    for review in range(len(offsets) - 1):
        has_ended, previous = True, _BREAK
        for run in runs[piece_offsets[review] : piece_offsets[review + 1]]:
            at, end = run >> 32, (run >> 32) + (run & 0xFFFFFFFF)
            while at < end:
                form = run_forms[np.uint64(at)]
                kind = kinds[np.uint64(form)]
                is_trailing = ((kind == _STOP) | (kind == _CLOSER)) & (previous != _BREAK)
                is_first = has_ended & ~is_trailing & (kind != _BREAK)
                sentence += is_first
                forms[np.uint64(count)], sentences[np.uint64(count)] = form, sentence
                count += kind != _BREAK
                is_last = (kind == _BREAK) | ((kind == _STOP) & (previous != _ABBREVIATION))
                has_ended = (has_ended & ~is_first) | is_last
                previous = kind
                at += 1
        offsets[review + 1] = count
    return forms[:count], sentences[:count], offsets
