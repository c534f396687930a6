"""Targets and opinions as the reviewer typed them."""

import numpy as np
import polars as pl
import pyarrow as pa

from lexadapt.mentions.opinions import Opinions
from lexadapt.mentions.pairing import MAX_QUOTED
from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.shifters import Shifter
from lexadapt.scoring.units import Units

_LEAST_SHARE = 0.4  # Of the weightiest opinion's, for another to be quoted beside it.
_MAX_SHIFTER_DISTANCE = 8
_MAX_MISSING = 3
_MAX_CLITIC_HOST = 8  # Letters, as in "should|n't".
_SEPARATOR = np.frombuffer(b", ", np.uint8)
_IS_LETTER = np.array([bytes([byte]).isalpha() for byte in range(256)])
# The shifters that change an opinion's side, and the marks of their causes before and after it.
_CAUSES = np.array(
    [
        (Shifter.NEGATION, Mark.NEGATOR, Mark.TRAILING_NEGATOR),
        (Shifter.WISH, Mark.WISH, Mark.TRAILING_WISH),
        (Shifter.REMEDY, Mark.REMEDY, Mark.TRAILING_REMEDY),
    ]
)


def choose_quotes(
    quoted: np.ndarray,
    shares: np.ndarray,
    signs: np.ndarray,
    opinions: Opinions,
    units: Units,
    sentences: np.ndarray,
) -> np.ndarray:
    """Rows of mention, first token and last token. The opinion that decides a mention is first."""
    spans = _with_shifters(opinions.start, opinions.end, opinions.shifters, units, sentences)
    return _choose(quoted, shares, signs, spans)


@kernel
def _choose(
    quoted: np.ndarray, shares: np.ndarray, signs: np.ndarray, spans: np.ndarray
) -> np.ndarray:
    quotes = np.empty((quoted.size, 3), np.int64)
    left, count = np.empty(MAX_QUOTED), 0
    for mention in range(len(quoted)):
        own, sign, most = count, signs[mention], 0.0
        for slot in range(MAX_QUOTED):
            most = max(most, shares[mention, slot] * sign)
        for slot in range(MAX_QUOTED):
            share = shares[mention, slot] * sign
            left[slot] = np.inf if share == most else abs(share)
        while most > 0:
            slot = 0
            for other in range(1, MAX_QUOTED):
                slot = other if left[other] > left[slot] else slot
            if left[slot] < _LEAST_SHARE * most:
                break
            left[slot] = 0
            first, last = spans[quoted[mention, slot], 0], spans[quoted[mention, slot], 1]
            for other in range(own, count):
                if first <= quotes[other, 2] + 1 and last >= quotes[other, 1] - 1:
                    quotes[other, 1] = min(first, quotes[other, 1])
                    quotes[other, 2] = max(last, quotes[other, 2])
                    break
            else:
                quotes[count, 0], quotes[count, 1], quotes[count, 2] = mention, first, last
                count += 1
    return quotes[:count]


@kernel
def _with_shifters(
    start: np.ndarray, end: np.ndarray, shifters: np.ndarray, units: Units, sentences: np.ndarray
) -> np.ndarray:
    """Each opinion's first and last token, with the words that turn it or strengthen it."""
    spans, starts, ends, marks = (
        np.empty((len(start), 2), np.int64),
        units.start,
        units.end,
        units.marks,
    )
    ids, word_marks, unit = units.ids, units.words.marks, 0
    for i in range(len(start)):
        while starts[unit + 1] <= start[i]:
            unit += 1
        first, last = unit, end[i] - 1
        if marks[unit] & Mark.NEGATOR and last == start[i]:  # A bare "no" needs what is missing.
            for at in range(last + 1, min(last + _MAX_MISSING + 1, len(ids))):
                if not word_marks[ids[at]] & Mark.WORD or sentences[at] != sentences[last]:
                    break
                if word_marks[ids[at]] & (Mark.NOUN | Mark.VERB):
                    last = at
                    break
        for shifter, leading, trailing in _CAUSES:
            if shifters[i] & shifter and not marks[unit] & (leading | trailing):
                before = _nearest(starts, marks, unit, -1, leading)
                after = _nearest(starts, marks, unit, 1, trailing) if before == unit else unit
                first, last = min(first, before), max(last, ends[after] - 1)
        while unit - first < _MAX_SHIFTER_DISTANCE and not marks[first] & Mark.SENTENCE_START:
            if ends[first - 1] != starts[first] or not marks[first - 1] & Mark.INTENSIFIES_NEXT:
                break
            first -= 1
        spans[i, 0], spans[i, 1] = starts[first], last
    return spans


@kernel
def _nearest(starts: np.ndarray, marks: np.ndarray, unit: int, step: int, mark: int) -> int:
    """The nearest unit on one side that has the mark, or `unit` if there is none close by."""
    other = unit
    while not marks[max(other, other + step)] & Mark.SENTENCE_START:
        other += step
        if abs(starts[other] - starts[unit]) > _MAX_SHIFTER_DISTANCE:
            break
        if marks[other] & mark:
            return other
    return unit


class Excerpts:
    """Cuts pieces out of some reviews."""

    def __init__(self, texts: pl.Series) -> None:
        array = texts.fill_null("").rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
        _, bounds, data = array.buffers()
        self._data = np.frombuffer(data, np.uint8)
        self._bounds = np.frombuffer(bounds, np.int64, len(array) + 1)

    def join(
        self, size: int, row: np.ndarray, review: np.ndarray, edges: np.ndarray, whole_words: bool
    ) -> pl.Series:
        """`size` texts, each made of the pieces that name it as their `row`.

        `edges` holds the pieces' starts and their ends, in bytes.
        """
        floor = self._bounds.take(review)
        start, end = floor + edges
        if whole_words:
            _back_to_word(self._data, start, floor)
        buffers = _join(self._data, size, row, start, np.maximum(start, end))
        return pl.Series(pa.LargeStringArray.from_buffers(size, *map(pa.py_buffer, buffers)))


@kernel
def _back_to_word(data: np.ndarray, start: np.ndarray, floor: np.ndarray) -> None:
    """A negator may be the tail of a word, which is no quotation without its head."""
    for i in range(len(start)):
        limit = max(floor[i], start[i] - _MAX_CLITIC_HOST)
        while start[i] > limit and _IS_LETTER[data[start[i] - 1]] & _IS_LETTER[data[start[i]]]:
            start[i] -= 1


@kernel
def _join(
    data: np.ndarray, size: int, row: np.ndarray, start: np.ndarray, end: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    room = (end - start).sum() + len(row) * len(_SEPARATOR)
    joined, offsets = np.empty(room, np.uint8), np.zeros(size + 1, np.int64)
    count = piece = 0
    for each in range(size):
        while piece < len(row) and row[piece] == each:
            if count > offsets[each]:
                for byte in _SEPARATOR:
                    joined[count], count = byte, count + 1
            for at in range(start[piece], end[piece]):
                joined[np.uint64(count)], count = data[np.uint64(at)], count + 1
            piece += 1
        offsets[each + 1] = count
    return offsets, joined[:count]
