"""Where tokens lie in their reviews as typed.

Tokens carry no offsets, so that those who do not ask pay nothing. To find them takes a pass over
the whole chunk, and stored tokens are cut again.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import IntMap
from lexadapt.runtime.ragged import offsets_of
from lexadapt.text.tagging.cache import current_cache
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tagging.translations import one_version
from lexadapt.text.tokenising.pieces import cut_pieces, text_bytes
from lexadapt.text.tokenising.vocabulary import (
    BREAK_ENTRY,
    KIND_BITS,
    LENGTH_BITS,
    Origin,
    Vocabulary,
)

_LOOK_AHEAD = 8
_BLOCK = 128
_NOWHERE = -1  # The place of a token whose review has no tokens today.
# For each place in a vocabulary's entries: its form's first byte in the piece (high half) and end.
_spans_in_pieces: WeakKeyDictionary[Vocabulary, IntMap] = WeakKeyDictionary()


def token_spans(
    tokens: Tokens, positions: np.ndarray, texts: pl.Series
) -> tuple[np.ndarray, np.ndarray]:
    """The start and end, in code points, of the tokens at `positions` of `tokens.stream`.

    `texts` is the column that `tokens.rows` point into.
    """
    rows = tokens.rows[np.searchsorted(tokens.stream.offsets, positions, "right") - 1]
    places = np.concatenate(TokenBytes(tokens, texts)(positions))
    starts, ends = np.split(to_code_points(texts, np.tile(rows, 2), places), 2)
    return starts, ends


class TokenBytes:
    """As `token_spans`, but in bytes of UTF-8, and for several questions about one chunk."""

    def __init__(self, tokens: Tokens, texts: pl.Series) -> None:
        self._tokens, self._texts = tokens, texts

    @cached_property
    def _traced(self) -> tuple[Origin, Sequence[np.ndarray]]:
        origin = self._tokens.stream.origin
        if origin:
            return origin, _trace_origin(origin)[:3]
        return _split_again(self._tokens, self._texts)

    def __call__(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not len(positions):
            return np.zeros(0, np.int64), np.zeros(0, np.int64)
        origin, (piece_of, place_of, first_of) = self._traced
        places = place_of.take(positions).astype(np.int64)

        def work_out(new: np.ndarray) -> list[int]:
            pieces = piece_of[positions[new]]
            numbers = places[new] - (origin.runs[pieces] >> 32)
            return _measure(origin, pieces, numbers.tolist(), self._tokens.language)

        if origin.vocabulary not in _spans_in_pieces:
            known = IntMap()
            known.get(np.array([_NOWHERE]), lambda _: [0])
            _spans_in_pieces[origin.vocabulary] = known
        spans = _spans_in_pieces[origin.vocabulary].get(places, work_out)
        firsts = first_of.take(positions)
        return firsts + (spans >> 32), firsts + (spans & 0xFFFFFFFF)


def to_code_points(texts: pl.Series, rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Byte offsets into the texts at `rows`, as code points."""
    is_used = np.bincount(rows, minlength=len(texts)) > 0
    data, bounds = text_bytes(texts.filter(is_used))
    numbers = (is_used.cumsum() - 1).take(rows)
    return _count_characters(data, bounds, numbers, places.astype(np.int64))


def _trace_origin(origin: Origin) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    pieces, entries = origin.pieces, origin.vocabulary.entries.rows()
    return _trace(origin.runs, pieces.offsets, pieces.starts, pieces.review_starts, entries)


def _split_again(tokens: Tokens, texts: pl.Series) -> tuple[Origin, list[np.ndarray]]:
    """The origin of tokens that were stored or filtered, and `_trace`'s columns for them."""
    # After `by_sentence`, a review is several entries with one row.
    is_first = np.diff(tokens.rows.astype(np.int64), prepend=-1) != 0
    offsets = tokens.stream.offsets[np.append(is_first, True)]
    vocabulary = current_cache().vocabulary(tokens.language)
    own_texts, _ = one_version(texts.gather(tokens.rows[is_first]), [tokens.language])
    origin = vocabulary.look_up(cut_pieces(own_texts))
    piece_of, place_of, first_of, new_offsets = _trace_origin(origin)
    if (offsets == new_offsets).all():
        return origin, [piece_of, place_of, first_of]
    # Tokens that an older release stored, or that were translated, may differ from today's.
    at = np.arange(offsets[-1]) + np.repeat((new_offsets - offsets)[:-1], np.diff(offsets))
    entries = vocabulary.entries.rows()
    for review in np.flatnonzero(np.diff(offsets) != np.diff(new_offsets)).tolist():
        own, first = slice(*offsets[review : review + 2]), new_offsets[review]
        old = [tokens.words.values[word].form for word in tokens.stream.ids[own].tolist()]
        forms = (entries[place_of[first : new_offsets[review + 1]]] >> KIND_BITS).tolist()
        at[own] = first + _align(old, [vocabulary.forms[form] for form in forms]) if forms else -1
    lasts = zip((piece_of, place_of, first_of), (0, _NOWHERE, 0), strict=True)
    return origin, [np.append(column, last)[at] for column, last in lasts]


def _measure(origin: Origin, which: np.ndarray, numbers: list[int], language: str) -> list[int]:
    """The packed span of one form, by its number, in each of the pieces `which`."""
    splitter, vocabulary = load_pack(language).splitter, origin.vocabulary

    def spans(text: str, forms: list[str]) -> list[int]:
        # Most forms stand in their piece as they are, so it need not be split again.
        typed, end, found = text.encode(), 0, []
        for form in map(str.encode, forms):
            start = typed.find(form, end)
            if not form or start < 0 or typed[end:start] not in (b"", b"-"):
                break
            found.append(start << 32 | (end := start + len(form)))
        if len(found) == len(forms) and end == len(typed):
            return found
        bytes_before = [0, *accumulate(len(letter.encode()) for letter in text)]
        return [
            bytes_before[start] << 32 | bytes_before[end] for start, end in splitter.spans(text)
        ]

    distinct, places = np.unique(which, return_inverse=True)
    counts, firsts = origin.runs[distinct] & LENGTH_BITS, origin.runs[distinct] >> 32
    offsets = offsets_of(counts)
    at = np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], counts)
    entries = vocabulary.entries.rows().take(at).tolist()
    forms = ["" if e == BREAK_ENTRY else vocabulary.forms[e >> KIND_BITS] for e in entries]
    own = (forms[first:end] for first, end in pairwise(offsets.tolist()))
    measured = list(map(spans, origin.pieces.texts(distinct), own))
    found = map(measured.__getitem__, places.tolist())
    # A word that was rejoined across pieces may leave its last piece with fewer forms.
    return [each[min(number, len(each) - 1)] for each, number in zip(found, numbers, strict=True)]


def _align(old: list[str], new: list[str]) -> np.ndarray:
    """For each old form, the place of the new form that it most likely is."""
    matches, next_new = np.zeros(len(old), np.int64), 0
    for place, form in enumerate(old):
        if form in (ahead := new[next_new : next_new + _LOOK_AHEAD]):
            skipped = ahead.index(form)
            # A common word further on is a coincidence, unless the next word agrees too.
            after = next_new + skipped + 1
            if not skipped or old[place + 1 : place + 2] == new[after : after + 1]:
                matches[place], next_new = after - 1, after
                continue
        matches[place] = min(next_new, len(new) - 1)
    return matches


@kernel
def _trace(
    runs: np.ndarray,
    piece_offsets: np.ndarray,
    piece_starts: np.ndarray,
    review_starts: np.ndarray,
    entries: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each token's piece, place in `entries` and piece's first byte; and each review's offset."""
    size = 0
    for run in runs:
        size += run & LENGTH_BITS
    pieces, places, firsts = np.empty((3, size), np.int32)
    offsets, count = np.zeros(len(piece_offsets), np.int64), np.uint64(0)
    for review in range(len(offsets) - 1):
        for piece in range(np.uint64(piece_offsets[review]), np.uint64(piece_offsets[review + 1])):
            place, left = np.uint64(runs[piece] >> 32), runs[piece] & LENGTH_BITS
            while left:
                pieces[count], places[count] = piece, place
                firsts[count] = piece_starts[piece] - review_starts[review]
                count += np.uint64(entries[place] != BREAK_ENTRY)
                place, left = place + np.uint64(1), left - 1
        offsets[review + 1] = count
    return pieces[:count], places[:count], firsts[:count], offsets


@kernel
def _count_characters(
    data: np.ndarray, bounds: np.ndarray, texts: np.ndarray, places: np.ndarray
) -> np.ndarray:
    # Every byte of a character but its first starts with the bits 10.
    before_block = np.zeros(len(data) // _BLOCK + 2, np.int64)
    for block in range(len(before_block) - 1):
        count = 0
        for i in range(np.uint64(block * _BLOCK), np.uint64(min((block + 1) * _BLOCK, len(data)))):
            count += data[i] >> 6 == 2
        before_block[block + 1] = before_block[block] + count
    points = places.copy()
    for each in range(len(places)):
        for at, sign in ((bounds[texts[each]], 1), (bounds[texts[each]] + places[each], -1)):
            block = at // _BLOCK
            points[each] += sign * before_block[block]
            if before_block[block + 1] > before_block[block]:
                for i in range(block * _BLOCK, at):
                    points[each] += sign * (data[i] >> 6 == 2)
    return points
