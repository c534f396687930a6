"""Turns pieces of text into one language's numbered forms, grouped in sentences."""

from dataclasses import dataclass

import numpy as np

from lexadapt.languages.cleaning import BREAK
from lexadapt.languages.packs import Pack
from lexadapt.runtime.growing import GrowingTable
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import IntMap
from lexadapt.runtime.ragged import offsets_of, take_runs
from lexadapt.text.tokenising.pieces import EMPTY_HASH, Pieces

_PLAIN, _STOP, _CLOSER, _ABBREVIATION, _BREAK = range(5)
_CLOSERS = dict.fromkeys(")”»」", _CLOSER)
_STOPS = ".!?。।؟"
# An entry is a form's number, with its kind in the low bits. So the first form, a break, gives:
BREAK_ENTRY, KIND_BITS = _BREAK, 3
# A piece maps to a run of entries: its start is in the high half, and its length in the low.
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
        self.forms = [BREAK]
        self._entry_of = {BREAK: BREAK_ENTRY}
        abbreviations = [row["abbreviation"] for row in pack.rows("abbreviations.tsv")]
        self._known_kinds = _CLOSERS | dict.fromkeys(abbreviations, _ABBREVIATION)
        self._runs = IntMap()
        self._runs.get(np.array([EMPTY_HASH]), lambda _: [0])
        self._entries: list[int] = []
        self.entries = GrowingTable(self._entries, lambda new: np.array(new, np.int32))
        self._characters = 0

    def estimated_bytes(self) -> int:
        """Roughly the memory held here and in the tables with a row for each form."""
        return 900 * len(self.forms) + 20 * len(self._entries) + 3 * self._characters

    def split(self, pieces: Pieces) -> Stream:
        origin = self.look_up(pieces)
        return Stream(*_expand(origin.runs, pieces.offsets, self.entries.rows()), origin)

    def look_up(self, pieces: Pieces) -> Origin:
        runs = self._runs.get(pieces.hashes, lambda new: self._add(pieces.texts(new)))
        if len(tails := _possible_tails(runs)):
            for width in (1, 2):
                self._rejoin(pieces, runs, tails, width)
        return Origin(self, pieces, runs)

    def _add(self, texts: list[str]) -> list[int]:
        forms, ends = self._splitter.split_each(texts)
        entry_of, known = self._entry_of, self._known_kinds.get
        for form in forms:
            if form not in entry_of:
                kind = _STOP if form[0] in _STOPS else known(form.lower(), _PLAIN)
                entry_of[form] = len(self.forms) << KIND_BITS | kind
                self.forms.append(form)
        edges = len(self._entries) + np.array([0, *ends])
        self._entries += list(map(entry_of.__getitem__, forms))
        self._characters += sum(map(len, texts))
        is_tail = np.fromiter(map(self._splitter.apostrophes.match_tail, texts), bool, len(texts))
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


@kernel
def _possible_tails(runs: np.ndarray) -> np.ndarray:
    tails, count = np.empty(len(runs), np.int32), 0
    for piece in range(len(runs)):
        if runs[piece] & _MAY_BE_A_TAIL:
            tails[count] = piece
            count += 1
    return tails[:count]


@kernel
def _expand(
    runs: np.ndarray, piece_offsets: np.ndarray, entries: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size = 0
    for piece in range(len(runs)):
        size += runs[piece] & LENGTH_BITS
    forms, sentences = np.empty(size, np.int32), np.empty(size, np.int32)
    offsets = np.zeros(len(piece_offsets), np.int64)
    count, sentence, one = np.uint64(0), -1, np.uint64(1)
    for review in range(len(offsets) - 1):
        has_ended, previous = True, _BREAK
        for piece in range(np.uint64(piece_offsets[review]), np.uint64(piece_offsets[review + 1])):
            at, left = np.uint64(runs[piece] >> 32), runs[piece] & LENGTH_BITS
            while left:
                form, kind = entries[at] >> KIND_BITS, entries[at] & (1 << KIND_BITS) - 1
                at, left = at + one, left - 1
                if kind == _PLAIN:
                    sentence, has_ended = sentence + has_ended, False
                elif kind == _BREAK:
                    has_ended, previous = True, kind
                    continue
                else:
                    # More stops and closing brackets trail the sentence that has just ended.
                    if has_ended and (kind == _ABBREVIATION or previous == _BREAK):
                        sentence, has_ended = sentence + 1, False
                    has_ended |= kind == _STOP and previous != _ABBREVIATION
                forms[count], sentences[count], previous = form, sentence, kind
                count += one
        offsets[review + 1] = count
    return forms[: np.int64(count)], sentences[: np.int64(count)], offsets
