"""Turns pieces of text into one language's numbered forms, grouped in sentences."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from lexadapt.languages.cleaning import BREAK
from lexadapt.languages.packs import Pack
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import GrowingTable, IntMap
from lexadapt.text.tokenising.pieces import Pieces, offsets_of, take_runs

_PLAIN, _STOP, _CLOSER, _ABBREVIATION, _BREAK = range(5)
_MARK_KINDS = {BREAK: _BREAK} | dict.fromkeys(")”»」", _CLOSER)
_STOPS = ".!?。।؟"
# A piece maps to a run of form numbers: its start is in the high half, and its length in the low.
LENGTH_BITS = 0x7FFFFFFF
_MAY_BE_A_TAIL = LENGTH_BITS + 1  # As the "t" of "don t" is.


@dataclass(frozen=True)
class Origin:
    """What a stream was split from. Offsets are traced through it."""

    vocabulary: "Vocabulary"
    pieces: Pieces
    runs: np.ndarray

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()  # It means nothing in another process.


@dataclass(frozen=True)
class Stream:
    """Consecutive reviews as one column of integers, an entry per token."""

    ids: np.ndarray
    sentences: np.ndarray  # Never decreases, and no two reviews share a number.
    offsets: np.ndarray  # Review `r` has the tokens from `offsets[r]` to `offsets[r + 1]`.
    origin: Origin | None = None  # Only while the tokens are all there, and as they were split.

    def filter(self, is_kept: np.ndarray) -> "Stream":
        """The reviews that `is_kept` marks."""
        if is_kept.all():
            return self
        firsts, offsets = self.offsets[:-1][is_kept], offsets_of(np.diff(self.offsets)[is_kept])
        ids, sentences = (take_runs(each, firsts, offsets) for each in (self.ids, self.sentences))
        return Stream(ids, sentences, offsets)

    def reviews(self) -> np.ndarray:
        """The review of each token."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))

    def sentence_starts(self) -> np.ndarray:
        """The first token of each sentence."""
        is_start = np.ones(len(self.ids), bool)
        np.not_equal(self.sentences[1:], self.sentences[:-1], out=is_start[1:])
        return np.flatnonzero(is_start)


class Vocabulary:
    """The forms of one language seen so far. Each distinct piece of text is tokenised once."""

    def __init__(self, pack: Pack) -> None:
        self._splitter = pack.splitter
        self.forms: list[str] = []
        self._numbers: dict[str, int] = {}
        abbreviations = [row["abbreviation"] for row in pack.rows("abbreviations.tsv")]
        self._known_kinds = _MARK_KINDS | dict.fromkeys(abbreviations, _ABBREVIATION)
        self._kinds = GrowingTable(self.forms, self._kinds_of)
        self._runs = IntMap()
        self._run_list: list[int] = []
        self._run_array = GrowingTable(self._run_list, lambda new: np.array(new, np.int32))
        self._characters = 0

    def estimated_bytes(self) -> int:
        """Roughly the memory held here and in the tables with a row for each form."""
        return 900 * len(self.forms) + 40 * len(self._run_list) + 3 * self._characters

    def split(self, pieces: Pieces) -> Stream:
        origin = self.look_up(pieces)
        columns = _expand(origin.runs, pieces.offsets, self._run_array.rows(), self._kinds.rows())
        return Stream(*columns, origin)

    def look_up(self, pieces: Pieces) -> Origin:
        runs = self._runs.get(pieces.hashes, lambda new: self._add(pieces.texts(new)))
        if len(tails := _possible_tails(runs)):
            for width in (1, 2):
                self._rejoin(pieces, runs, tails, width)
        return Origin(self, pieces, runs)

    def run_forms(self) -> tuple[np.ndarray, np.ndarray]:
        """The form numbers that runs point into, and which forms are tokens and not breaks."""
        return self._run_array.rows(), self._kinds.rows() != _BREAK

    def _add(self, texts: list[str]) -> list[int]:
        forms, ends = self._splitter.split_each(texts)
        new = [form for form in dict.fromkeys(forms) if form not in self._numbers]
        self._numbers.update(zip(new, count(len(self.forms))))
        self.forms += new
        edges = len(self._run_list) + np.array([0, *ends])
        self._run_list += list(map(self._numbers.__getitem__, forms))
        self._characters += sum(map(len, texts))
        tails = map(self._splitter.apostrophes.match_tail, texts)
        is_tail = np.array([tail is not None for tail in tails], np.int64)
        return (edges[:-1] << 32 | np.diff(edges) | is_tail * _MAY_BE_A_TAIL).tolist()

    def _rejoin(self, pieces: Pieces, runs: np.ndarray, tails: np.ndarray, width: int) -> None:
        """Read "don t" (`width` 1) and "don ? t" (2) as one word, across their pieces."""
        firsts = pieces.offsets[np.searchsorted(pieces.offsets, tails, "right") - 1]
        parts = tails[tails - width >= firsts, None] + np.arange(-width, 1)

        def add_joined(new: np.ndarray) -> list[int]:
            groups = zip(*(pieces.texts(column) for column in parts[new].T), strict=True)
            return self._add([self._splitter.apostrophes.rejoined(group) for group in groups])

        keys = pieces.hashes[parts] @ np.array([3, 5, 7][: width + 1])
        joined = self._runs.get(keys, add_joined) & ~_MAY_BE_A_TAIL
        parts, joined = parts[joined & LENGTH_BITS > 0], joined[joined & LENGTH_BITS > 0]
        # The first piece and the last share the forms, so that each form keeps its place.
        own = np.minimum(runs[parts[:, 0]] & LENGTH_BITS, joined & LENGTH_BITS)
        runs[parts] = 0
        runs[parts[:, 0]] = joined & ~LENGTH_BITS | own
        runs[parts[:, -1]] = joined + (own << 32) - own

    def _kinds_of(self, forms: list[str]) -> np.ndarray:
        known = self._known_kinds.get
        kinds = [_STOP if form[0] in _STOPS else known(form.lower(), _PLAIN) for form in forms]
        return np.array(kinds, np.uint8)


@kernel
def _possible_tails(runs: np.ndarray) -> np.ndarray:
    tails, count = np.empty(len(runs), np.int64), 0
    for piece in range(len(runs)):
        if runs[piece] & _MAY_BE_A_TAIL:
            tails[count] = piece
            count += 1
    return tails[:count]


@kernel
def _expand(
    runs: np.ndarray, piece_offsets: np.ndarray, run_forms: np.ndarray, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size = 0
    for piece in range(len(runs)):
        size += runs[piece] & LENGTH_BITS
    forms, sentences = np.empty(size, np.int32), np.empty(size, np.int32)
    offsets = np.zeros(len(piece_offsets), np.int64)
    count, sentence = 0, -1
    for review in range(len(offsets) - 1):
        has_ended, previous = True, _BREAK
        for run in runs[piece_offsets[review] : piece_offsets[review + 1]]:
            at, end = run >> 32, (run >> 32) + (run & LENGTH_BITS)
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
