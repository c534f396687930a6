"""Cuts raw bytes into hashed pieces, only at places where no token can be harmed.

A piece is mostly one word or one mark. A language's pack decides which tokens it holds.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import starmap

import numpy as np
import polars as pl

from lexadapt.runtime.kernels import kernel

# The arrays made from this much text stay in the processor's cache.
CHUNK_BYTES = 2 << 20

_SPACE, _TAB, _RETURN, _SLASH, _TAG_START, _TAG_END = b" \t\r/<>"
_MARKS = tuple(b'.,!?()"\n')
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_MULTIPLIER = np.uint64(0x2545F4914F6CDD1D)


@dataclass(frozen=True)
class Pieces:
    """The pieces of consecutive reviews. Review `r` has those from `offsets[r]` to the next."""

    data: bytes
    review_starts: np.ndarray  # Like `starts` and `ends`, these are places in `data`.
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
        return Pieces(self.data, self.review_starts[reviews], hashes, starts, ends, offsets)


def cut_pieces(texts: pl.Series) -> Pieces:
    """The pieces of all texts. A null is an empty text."""
    data, bounds = text_bytes(texts)
    text = np.frombuffer(data, np.uint8)
    starts, offsets = _cut(text, bounds)
    eight_bytes_from = np.ndarray(len(data) - 7, np.uint64, data, strides=(1,))
    hashes = _hash(text, eight_bytes_from, starts)
    return Pieces(data, bounds[:-1], hashes, starts[:-1], starts[1:], offsets)


def text_bytes(texts: pl.Series) -> tuple[bytes, np.ndarray]:
    """The texts in a row, with padding for kernels that read ahead, and where each one starts."""
    array = texts.fill_null("").to_arrow(compat_level=pl.CompatLevel.oldest())
    _, bounds, buffer = array.buffers()
    bounds = np.frombuffer(bounds, np.int64, len(array) + 1)
    return b"".join([memoryview(buffer)[: bounds[-1]], bytes(16)]), bounds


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
def _cut(text: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each piece starts, and each review's first piece."""
    # Words end at places that a processor cannot predict, so the loops here have no branch.
    is_cut, one = np.zeros(len(text), np.uint8), np.uint64(1)
    for i in range(one, np.uint64(len(text))):
        byte, last = text[i], text[i - one]
        is_cut[i] = (
            (_is_space(last) & ~_is_space(byte))
            | (_is_mark(last) & _is_letter(byte))
            | (_is_letter(last) & (_is_mark(byte) | (byte == _TAG_START)))
        )
    starts, offsets = np.empty(len(text), np.uint32), np.zeros(len(bounds), np.int64)
    count = np.uint64(0)
    for review in range(len(bounds) - 1):
        start, end = np.uint64(bounds[review]), np.uint64(bounds[review + 1])
        is_cut[start] = not _is_space(text[start])
        has_markup = False
        for i in range(start, end):
            has_markup |= (text[i] == _TAG_START) | (
                (text[i] == _SLASH) & (text[i + one] == _SLASH)
            )
        if has_markup:
            _keep_markup_whole(text[start:end], is_cut[start:end])
        for i in range(start, end):
            starts[count] = i
            count += np.uint64(is_cut[i])
        offsets[review + 1] = count
    starts[count] = bounds[-1]
    return starts[: count + one], offsets


@kernel
def _keep_markup_whole(text: np.ndarray, is_cut: np.ndarray) -> None:
    """Undo the cuts inside HTML tags and links."""
    is_in_tag = is_in_link = False
    for i in range(1, len(text)):
        byte, last = text[i], text[i - 1]
        if is_in_tag and last == _TAG_END:
            is_in_tag, is_cut[i] = False, _is_letter(byte)
        elif last == _TAG_START and (_is_letter(byte) or byte == _SLASH):
            is_in_tag = True
        elif is_in_link or (last == _SLASH and byte == _SLASH):
            is_in_link = not _is_space(byte)
        if is_in_tag or is_in_link:
            is_cut[i] = False


@kernel
def _hash(text: np.ndarray, eight_bytes_from: np.ndarray, starts: np.ndarray) -> np.ndarray:
    hashes, eight = np.empty(len(starts) - 1, np.int64), np.uint64(8)
    for piece in range(len(hashes)):
        at, end = np.uint64(starts[piece]), np.uint64(starts[piece + 1])
        end -= np.uint64(text[end - np.uint64(1)] == _SPACE)
        size = end - at
        digest = (eight_bytes_from[at] & _LOW_BYTES[min(size, eight)]) * _MULTIPLIER
        # Always a second round, so that the branch is the same for nearly every word.
        while True:
            at += eight
            block = eight_bytes_from[at] & _LOW_BYTES[min(max(end, at) - at, eight)]
            digest = (digest ^ (digest >> np.uint64(32)) ^ block) * _MULTIPLIER
            if at + eight >= end:
                break
        hashes[piece] = digest + size
    return hashes


@kernel
def _is_space(byte: np.uint8) -> bool:
    return (byte == _SPACE) | (byte == _TAB) | (byte == _RETURN)


@kernel
def _is_letter(byte: np.uint8) -> np.bool_:
    """An ASCII letter, or any byte of another character."""
    return (np.uint8((byte | 32) - 97) < 26) | (byte >= 128)


@kernel
def _is_mark(byte: np.uint8) -> bool:
    found = False
    for mark in _MARKS:
        found |= byte == mark
    return found
