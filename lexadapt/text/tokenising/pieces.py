"""Cuts raw bytes into hashed pieces, only at places where no token can be harmed.

A piece is mostly one word or one mark. A language's pack decides which tokens it holds.
"""

import string
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap

import numpy as np
import polars as pl

from lexadapt.runtime.kernels import kernel

# The arrays made from this much text stay in the processor's cache.
CHUNK_BYTES = 2 << 20

_SPACE, _WORD, _MARK, _OTHER, _SLASH, _URL, _ANGLE, _TAG = range(8)
_CUT = 8
_LETTERS = frozenset([*string.ascii_letters.encode(), *range(128, 256)])


def _step(state: int, byte: int) -> int:
    """The state after `byte`, plus `_CUT` where a new piece starts with it."""
    is_letter = byte in _LETTERS
    if state == _TAG or (state == _ANGLE and (is_letter or byte in b"/")):
        return _MARK if byte in b">" else _TAG
    if byte in b" \t\r":
        return _SPACE
    if state == _URL or (state == _SLASH and byte in b"/"):
        return _URL
    if is_letter:
        return _WORD + _CUT * (state in (_SPACE, _MARK))
    if byte in b'.,!?()"\n<':
        return (_ANGLE if byte in b"<" else _MARK) + _CUT * (state in (_SPACE, _WORD))
    return (_SLASH if byte in b"/" else _OTHER) + _CUT * (state == _SPACE)


_STEPS = np.array([_step(state, byte) for state in range(8) for byte in range(256)], np.uint8)
_KEEP = np.array([-1, 0])
_MULTIPLIER = 0x2545F4914F6CDD1D


@dataclass(frozen=True)
class Pieces:
    """The pieces of consecutive reviews. Review `r` has those from `offsets[r]` to the next."""

    data: bytes
    hashes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    offsets: np.ndarray

    def texts(self, positions: np.ndarray) -> list[str]:
        spans = zip(self.starts[positions].tolist(), self.ends[positions].tolist(), strict=True)
        return [self.data[start:end].decode().rstrip(" \t\r") for start, end in spans]

    def take(self, reviews: np.ndarray) -> "Pieces":
        """The pieces of some of the reviews, which are in order."""
        if len(reviews) == len(self.offsets) - 1:
            return self
        offsets = offsets_of(np.diff(self.offsets)[reviews])
        hashes, starts, ends = (
            take_runs(column, self.offsets[reviews], offsets)
            for column in (self.hashes, self.starts, self.ends)
        )
        return Pieces(self.data, hashes, starts, ends, offsets)


def cut_pieces(texts: pl.Series) -> Pieces:
    """The pieces of all texts. A null is an empty text."""
    array = texts.fill_null("").to_arrow(compat_level=pl.CompatLevel.oldest())
    _, bounds, buffer = array.buffers()
    bounds, data = np.frombuffer(bounds, np.int64, len(array) + 1), buffer.to_pybytes()
    hashes, starts, offsets = _cut(np.frombuffer(data, np.uint8), bounds, _STEPS)
    return Pieces(data, hashes, starts[:-1], starts[1:], offsets)


def text_chunks(texts: pl.Series) -> Iterator[slice]:
    """Runs of texts that are small enough for the processor's cache."""
    edges = offsets_of(texts.str.len_bytes().fill_null(0).to_numpy())
    return starmap(slice, chunk_spans(edges, CHUNK_BYTES))


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


@kernel
def take_runs(values: np.ndarray, firsts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The runs of `values` that start at `firsts`, laid end to end at `offsets`."""
    taken = np.empty(offsets[-1], values.dtype)
    for run in range(len(firsts)):
        source, target = np.uint64(firsts[run]), np.uint64(offsets[run])
        for step in range(np.uint64(offsets[run + 1] - offsets[run])):
            taken[target + step] = values[source + step]
    return taken


def chunk_spans(edges: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
    """Runs of whole reviews that each just reach `size`. Review `r` lies from `edges[r]` on."""
    first = 0
    while first < len(edges) - 1:
        last = min(int(np.searchsorted(edges, edges[first] + size)), len(edges) - 1)
        yield first, last
        first = last


@kernel
def _cut(
    data: np.ndarray, bounds: np.ndarray, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # Words end at places that a processor cannot predict, so this loop has no branch: it stores
    # at every byte, and only moves on at a cut.
    hashes = np.empty(len(data) + 1, np.int64)
    starts = np.empty(len(data) + 2, np.uint32)
    offsets = np.zeros(len(bounds), np.int64)
    count, digest = np.uint64(0), 0
    for review in range(len(bounds) - 1):
        state = np.uint64(_SPACE)
        for i in range(np.uint64(bounds[review]), np.uint64(bounds[review + 1])):
            byte = np.uint64(data[i])
            step = np.uint64(steps[state << np.uint64(8) | byte])
            state, is_cut = step & np.uint64(7), step >> np.uint64(3)
            starts[count + np.uint64(1)] = i
            count += is_cut
            digest = ((digest & _KEEP[is_cut]) ^ (np.int64(byte) + 1)) * _MULTIPLIER
            hashes[count * np.uint64(state != _SPACE)] = digest
        offsets[review + 1] = count
    end = np.int64(count) + 1
    starts[end] = len(data)
    return hashes[1:end], starts[1 : end + 1], offsets
