"""Targets and opinions as the reviewer typed them."""

import numpy as np
import polars as pl
import pyarrow as pa

from lexadapt.mentions.pairing import MAX_QUOTED, Verdicts
from lexadapt.runtime.kernels import kernel

_LEAST_SHARE = 0.4  # Of the weightiest opinion's, for another to be quoted beside it.
_MAX_CLITIC_HOST = 8  # Letters, as in "should|n't".
_SEPARATOR = np.frombuffer(b", ", np.uint8)
_IS_LETTER = np.array([bytes([byte]).isalpha() for byte in range(256)])
_IN_WORD = _IS_LETTER | np.isin(np.arange(256), [ord("'"), "’".encode()[0]])


@kernel
def choose_quotes(
    targets: np.ndarray, signs: np.ndarray, verdicts: Verdicts, opinions: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each quotation's place in `targets`, its first token and its end. The deciding one leads."""
    quoted, shares = verdicts.quoted, verdicts.shares
    places, firsts, ends = np.empty((3, len(targets) * MAX_QUOTED), np.int64)
    left, count = np.empty(MAX_QUOTED), 0
    for place, target in enumerate(targets):
        own, sign, most = count, signs[place], 0.0
        for slot in range(MAX_QUOTED):
            most = max(most, shares[target, slot] * sign)
        for slot in range(MAX_QUOTED):
            share = shares[target, slot] * sign
            left[slot] = np.inf if share == most else abs(share)
        while most > 0:
            slot = 0
            for other in range(1, MAX_QUOTED):
                slot = other if left[other] > left[slot] else slot
            if left[slot] < _LEAST_SHARE * most:
                break
            left[slot], opinion = 0, opinions[quoted[target, slot]]
            first, end = opinion["quote_start"], opinion["quote_end"]
            for other in range(own, count):
                if first <= ends[other] and end >= firsts[other]:
                    firsts[other], ends[other] = min(first, firsts[other]), max(end, ends[other])
                    break
            else:
                places[count], firsts[count], ends[count] = place, first, end
                count += 1
    return places[:count], firsts[:count], ends[:count]


class Excerpts:
    """Cuts pieces out of some reviews. `edges` are the pieces' starts and their ends, in bytes."""

    def __init__(self, texts: pl.Series) -> None:
        array = texts.fill_null("").rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())
        _, bounds, data = array.buffers()
        self._data = np.frombuffer(data, np.uint8)
        self._bounds = np.frombuffer(bounds, np.int64, len(array) + 1)

    def whole_words(self, review: np.ndarray, edges: np.ndarray) -> np.ndarray:
        """A piece that starts with "n't" or "'s" is no quotation without the head of its word."""
        floor = self._bounds.take(review)
        start = floor + edges[0]
        _back_to_word(self._data, start, floor)
        return np.stack([start - floor, edges[1]]).astype(edges.dtype)

    def join(self, size: int, row: np.ndarray, review: np.ndarray, edges: np.ndarray) -> pl.Series:
        """`size` texts, each made of the pieces that name it as their `row`."""
        start, end = self._bounds.take(review) + edges
        buffers = _join(self._data, size, row, start, np.maximum(start, end))
        return pl.Series(pa.LargeStringArray.from_buffers(size, *map(pa.py_buffer, buffers)))


@kernel
def _back_to_word(data: np.ndarray, start: np.ndarray, floor: np.ndarray) -> None:
    for i in range(len(start)):
        limit = max(floor[i], start[i] - _MAX_CLITIC_HOST)
        while start[i] > limit and _IS_LETTER[data[start[i] - 1]] & _IN_WORD[data[start[i]]]:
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
