"""Cuts raw bytes into hashed pieces, only at places where no token can be harmed.

A piece is mostly one word or one mark. A language's pack decides which tokens it holds.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, starmap

import numpy as np
import polars as pl

from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.ragged import chunk_spans, offsets_of, take_runs

_SPACE, _TAB, _RETURN, _SLASH, _TAG_START, _TAG_END = b" \t\r/<>"
_MARKS = tuple(b'.,!?()"\n')
_BYTES_PER_TEXT = 100  # What even an empty text costs, such as its points for each language.
_PADDING = "\0" * 16
# The bits of each half of sixteen bytes, by how many of those belong to a piece.
_FIRST_BYTES = np.array([(1 << 8 * min(count, 8)) - 1 for count in range(17)], np.uint64)
_SECOND_BYTES = np.array([(1 << 8 * max(count - 8, 0)) - 1 for count in range(17)], np.uint64)
_MULTIPLIER = np.uint64(0x2545F4914F6CDD1D)
EMPTY_HASH = 0


@dataclass(frozen=True)
class Pieces:
    """The pieces of consecutive reviews. Review `r` has those from `offsets[r]` to the next."""

    data: np.ndarray
    review_starts: np.ndarray  # Like `starts` and `ends`, these are places in `data`.
    hashes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    offsets: np.ndarray

    def texts(self, positions: np.ndarray) -> list[str]:
        starts = self.starts[positions]
        offsets = offsets_of(self.ends[positions] - starts)
        data = take_runs(self.data, starts, offsets).tobytes()
        return [
            data[start:end].decode().rstrip(" \t\r") for start, end in pairwise(offsets.tolist())
        ]

    def keep(self, reviews: np.ndarray) -> "Pieces":
        """Some of the reviews, in order. The others' pieces are emptied in place, not moved."""
        is_dropped = np.ones(len(self.offsets) - 1, bool)
        is_dropped[reviews] = False
        _empty(self.hashes, self.offsets, np.flatnonzero(is_dropped))
        offsets = np.append(self.offsets[reviews], self.offsets[-1])
        return replace(self, review_starts=self.review_starts[reviews], offsets=offsets)


def cut_pieces(texts: pl.Series) -> Pieces:
    """The pieces of all texts. A null is an empty text."""
    data, bounds = text_bytes(texts)
    starts, offsets = _cut(data, bounds)
    hashes = _hash(data, eight_bytes_from(data), starts)
    return Pieces(data, bounds[:-1], hashes, starts[:-1], starts[1:], offsets)


def text_bytes(texts: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """The texts in a row, with padding for kernels that read ahead, and where each one starts."""
    padded = texts.fill_null("").extend_constant(_PADDING, 1)
    _, bounds, data = padded.to_arrow(compat_level=pl.CompatLevel.oldest()).buffers()
    bounds = np.frombuffer(bounds, np.int64, len(padded) + 1)
    return np.frombuffer(data, np.uint8, bounds[-1]), bounds[:-1]


def eight_bytes_from(data: np.ndarray) -> np.ndarray:
    """At each place of `data`, its next eight bytes as one number."""
    return np.ndarray(len(data) - 7, np.uint64, data, strides=(1,))


def text_chunks(texts: pl.Series, size: int) -> Iterator[slice]:
    """Runs of texts of up to about `size` bytes."""
    edges = offsets_of(texts.str.len_bytes().fill_null(0).to_numpy() + _BYTES_PER_TEXT)
    return starmap(slice, chunk_spans(edges, size))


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
    starts = np.empty(_count(is_cut) + 1, np.uint32)
    offsets = np.zeros(len(bounds), np.int64)
    count = np.uint64(0)
    for review in range(len(bounds) - 1):
        for i in range(np.uint64(bounds[review]), np.uint64(bounds[review + 1])):
            starts[count] = i
            count += np.uint64(is_cut[i])
        offsets[review + 1] = count
    starts[count] = bounds[-1]
    return starts[: count + one], offsets


@kernel
def _empty(hashes: np.ndarray, offsets: np.ndarray, reviews: np.ndarray) -> None:
    for review in reviews:
        hashes[offsets[review] : offsets[review + 1]] = EMPTY_HASH


@kernel
def _count(flags: np.ndarray) -> np.uint32:
    total = np.uint32(0)
    for i in range(len(flags)):
        total = np.uint32(total + flags[i])
    return total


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
def _hash(text: np.ndarray, blocks: np.ndarray, starts: np.ndarray) -> np.ndarray:
    hashes, eight = np.empty(len(starts) - 1, np.int64), np.uint64(8)
    for piece in range(len(hashes)):
        at, end = np.uint64(starts[piece]), np.uint64(starts[piece + 1])
        end -= np.uint64(text[end - np.uint64(1)] == _SPACE)
        size = end - at
        # Two rounds hold nearly every word, so the loop for the rest is seldom entered.
        held = min(size, np.uint64(16))
        digest = (blocks[at] & _FIRST_BYTES[held]) * _MULTIPLIER
        digest = _mixed(digest, blocks[at + eight] & _SECOND_BYTES[held])
        while at + eight + eight < end:
            at += eight
            digest = _mixed(
                digest, blocks[at + eight] & _SECOND_BYTES[min(end - at, np.uint64(16))]
            )
        hashes[piece] = digest + size
    return hashes


@kernel
def _mixed(digest: np.uint64, block: np.uint64) -> np.uint64:
    return (digest ^ (digest >> np.uint64(32)) ^ block) * _MULTIPLIER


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
