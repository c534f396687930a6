"""Finds phrases in a token stream, with an automaton that takes one key for each token."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import Numbering
from lexadapt.text.tokenising.vocabulary import Stream

NONE = -1
_KEYS = 4  # For each word. As a constant, it lets the compiler unroll the loops over them.
_WORD_BITS, _TAG_BITS = 54, 10
# A sketch has the bits of the second words, of those that end a phrase, of the third, and its own.
_OWN = 3

Phrase = tuple[int, tuple[tuple[int, ...], ...]]  # A label, and the keys that each token may have.


class _Tables(NamedTuple):
    """The edge from a state by a key, if it has one, is at `edges[bases[state] + key]`."""

    bases: np.ndarray
    edges: np.ndarray  # The source is in the high half, and the target in the low.
    followers: np.ndarray  # The bits of the keys that lead on from each state.
    is_end: np.ndarray


class Automaton:
    """A state is what is left of the phrases read so far, so alternatives share their endings.

    Each key has one of 64 bits, and these rule out most tokens without a look-up.
    `ends[state]` has the labels of the phrases that end there, in their order.
    """

    def __init__(self, phrases: list[Phrase], is_tag: np.ndarray) -> None:
        self.ends, edges = _build(phrases)
        source, key, target = np.array(edges, np.int32).reshape(-1, 3).T.copy()
        self._bits = bits = _share_bits(key[source > 0], is_tag)
        is_end = np.array(list(map(bool, self.ends)))
        followers, closers, thirds = by_state = np.zeros((3, len(is_end)), np.int64)
        np.bitwise_or.at(followers, source, bits[key])
        np.bitwise_or.at(closers, source, bits[key] * is_end[target])
        np.bitwise_or.at(thirds, source, followers[target])
        self._tables = _Tables(
            *_interleave(source, key, target, len(is_end), len(bits)), followers, is_end
        )

        # In the tables by key, the last row is for `NONE`.
        self._sketches = np.zeros((len(bits), 4), np.int64)
        self._sketches[key[source == 0], :_OWN] = by_state.T[target[source == 0]]
        self._sketches[:, _OWN] = bits

    def sketch(self, keys: np.ndarray) -> np.ndarray:
        """For each word's row of keys: the bits that may follow it as a first word, and its own."""
        return np.bitwise_or.reduce(self._sketches[keys.T])

    def search(self, keys: np.ndarray, sketches: np.ndarray, stream: Stream) -> np.ndarray:
        """A row for every phrase, overlapping ones too: its start, length and last state.

        They are in order of start and length. Then the one with the most exact keys comes first.
        """
        spans = _search(keys, sketches, stream.ids, stream.sentences, self._tables)
        return spans.take(np.argsort(spans[:, 0], kind="stable"), axis=0)


def _build(phrases: list[Phrase]) -> tuple[list[list[int]], list[tuple[int, int, int]]]:
    """The labels that end in each state, and the edges as source, key and target."""
    states: Numbering[tuple[Phrase, ...]] = Numbering()
    states.add(tuple(phrases))
    all_ends, edges = [], []
    for number, state in enumerate(states.values):  # It grows as it is walked.
        ends = []
        rests: dict[int, list[Phrase]] = {}
        for label, slots in state:
            if slots:
                rest = label, slots[1:]
                for key in slots[0]:
                    rests.setdefault(key, []).append(rest)
            else:
                ends.append(label)
        all_ends.append(ends)
        edges += [(number, key, states.add(tuple(rest))) for key, rest in rests.items()]
    return all_ends, edges


def _share_bits(inner_keys: np.ndarray, is_tag: np.ndarray) -> np.ndarray:
    """Keys that many phrases hold are mostly common words, so no two of them share a bit."""
    bits = np.zeros(len(is_tag) + 1, np.int64)
    ranked = np.array([key for key, _ in Counter(inner_keys.tolist()).most_common()], np.int64)
    words, tags = ranked[~is_tag[ranked]], ranked[is_tag[ranked]]
    bits[words] = 1 << np.arange(len(words)) % _WORD_BITS
    # Every token has a tag, so tags keep clear of the bits that words share.
    bits[tags] = 1 << _WORD_BITS + np.arange(len(tags)) % _TAG_BITS
    return bits


@kernel
def _interleave(
    source: np.ndarray, key: np.ndarray, target: np.ndarray, count_states: int, count_keys: int
) -> tuple[np.ndarray, np.ndarray]:
    """Lay the states' sparse rows of edges over each other, each shifted until none collide."""
    bases, edges = np.ones(count_states, np.int32), np.full(2 * count_keys, NONE)
    base = last = 0
    while last < len(source):
        first = last
        while last < len(source) and source[last] == source[first]:
            last += 1
        tried, base = first, base + 1
        while tried < last:
            if base + count_keys > len(edges):
                edges = np.concatenate((edges, np.full_like(edges, NONE)))
            is_taken = edges[base + key[tried]] != NONE
            tried, base = first if is_taken else tried + 1, base + is_taken
        bases[source[first]] = base
        for edge in range(first, last):
            edges[base + key[edge]] = np.int64(source[edge]) << 32 | target[edge]
    return bases, edges


# A path is a start and a state, and all paths take each step together. These loops write every
# entry but only move on past the good ones: a branch that the processor cannot predict costs more.


@kernel
def _search(
    keys: np.ndarray, sketches: np.ndarray, ids: np.ndarray, sentences: np.ndarray, tables: _Tables
) -> np.ndarray:
    starts = _likely_starts(sketches, ids)
    states, found, length = np.zeros_like(starts), np.empty(0, np.int32), 0
    while len(starts):
        starts, states = _step(starts, states, length, keys, ids, tables)
        length += 1
        found = np.concatenate((found, _ended(starts, states, length, tables.is_end)))
        starts = _going_on(starts, states, length, sketches, ids, sentences, tables.followers)
    return found.reshape(-1, 3)


@kernel
def _likely_starts(sketches: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """The tokens that, by the bits of the next two, may start a phrase."""
    is_likely, cells = np.empty(len(ids) + 2, np.bool_), sketches.ravel()
    seconds = closers = next_thirds = thirds = 0
    is_pair = goes_on = False
    for token in range(len(ids)):
        row = np.uint64(ids[token]) * np.uint64(4)
        own = cells[row + np.uint64(_OWN)]
        is_likely[token] = is_pair | goes_on & (thirds & own != 0)  # For the token two before.
        is_pair, goes_on, thirds = closers & own != 0, seconds & own != 0, next_thirds
        seconds, closers = cells[row], cells[row + np.uint64(1)]
        next_thirds = cells[row + np.uint64(2)]
    is_likely[len(ids)], is_likely[len(ids) + 1] = is_pair, False
    starts, count = np.empty(len(ids), np.int32), np.uint64(0)
    for token in range(len(ids)):
        starts[count] = token
        count += np.uint64(is_likely[token + 2])
    return starts[: np.int64(count)]


@kernel
def _step(
    starts: np.ndarray,
    states: np.ndarray,
    length: int,
    keys: np.ndarray,
    ids: np.ndarray,
    tables: _Tables,
) -> tuple[np.ndarray, np.ndarray]:
    """Each path, taken one token further by each of that token's keys that has an edge."""
    new_starts, targets = np.empty((2, _KEYS * len(starts)), np.int32)
    all_keys, size = keys.ravel(), np.uint64(0)
    for path in range(len(starts)):
        start, state = starts[path], np.int64(states[path])
        row = np.uint64(ids[np.uint64(start + length)]) * np.uint64(_KEYS)
        base = tables.bases[np.uint64(state)]
        for column in range(_KEYS):
            edge = tables.edges[np.uint64(base + all_keys[row + np.uint64(column)])]
            new_starts[size], targets[size] = start, np.int32(edge)
            size += np.uint64(edge >> 32 == state)
    return new_starts[: np.int64(size)], targets[: np.int64(size)]


@kernel
def _ended(starts: np.ndarray, states: np.ndarray, length: int, is_end: np.ndarray) -> np.ndarray:
    ended, count = np.empty((len(starts), 3), np.int32), np.uint64(0)
    for path in range(len(starts)):
        ended[count, 0], ended[count, 1], ended[count, 2] = starts[path], length, states[path]
        count += np.uint64(is_end[np.uint64(states[path])])
    return ended[: np.int64(count)].ravel()


@kernel
def _going_on(
    starts: np.ndarray,
    states: np.ndarray,
    length: int,
    sketches: np.ndarray,
    ids: np.ndarray,
    sentences: np.ndarray,
    followers: np.ndarray,
) -> np.ndarray:
    """Move to the front the paths that the next token may carry on, and give their starts."""
    count = np.uint64(0)
    for path in range(len(starts)):
        start, state = starts[path], states[path]
        after = np.uint64(start + length)
        if after == len(ids):
            continue
        is_inside = sentences[after] == sentences[np.uint64(start)]
        may_follow = followers[np.uint64(state)] & sketches[np.uint64(ids[after]), _OWN] != 0
        starts[count], states[count] = start, state
        count += np.uint64(is_inside & may_follow)
    return starts[: np.int64(count)]
