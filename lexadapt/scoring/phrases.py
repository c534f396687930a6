"""Finds phrases in a token stream, with an automaton that takes one key for each token."""

from collections import Counter

import numpy as np

from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import IntMap, Numbering
from lexadapt.text.tokenising.vocabulary import Stream

NONE = -1
_LOW = 0xFFFFFFFF
_KEYS = 4  # For each word. As a constant, it lets the compiler unroll the loops over them.
_WORD_BITS, _TAG_BITS = 54, 10

Phrase = tuple[int, tuple[tuple[int, ...], ...]]  # A label, and the keys that each token may have.


class Automaton:
    """A state is what is left of the phrases read so far, so alternatives share their endings.

    Each key has one of 64 bits. The bits of the keys that lead on from a state rule out most tokens
    without a look-up. `ends[state]` has the labels of the phrases that end there, in their order.
    """

    def __init__(self, phrases: list[Phrase], is_tag: np.ndarray) -> None:
        states: Numbering[tuple[Phrase, ...]] = Numbering()
        states.add(tuple(phrases))
        self.ends: list[list[int]] = []
        edges, targets = [], []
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
            self.ends.append(ends)
            for key, next_state in rests.items():
                edges.append(number << 32 | key)
                targets.append(states.add(tuple(next_state)))
        edge, target = np.array(edges, np.int64), np.array(targets, np.int64)
        source, key_of = edge >> 32, edge & _LOW
        self._edges = IntMap.of(edge, target)

        # In the tables by key and by state, the last row is for `NONE`.
        self._first = np.full(len(is_tag) + 1, NONE)
        self._first[key_of[source == 0]] = target[source == 0]
        self._bits = _share_bits(key_of[source > 0], is_tag)
        self._followers = np.zeros(len(self.ends) + 1, np.int64)
        np.bitwise_or.at(self._followers, source, self._bits[key_of])
        self._is_end = np.array([*map(bool, self.ends), False])

    def sketch(self, keys: np.ndarray) -> np.ndarray:
        """For each word's row of keys: the bits that may follow it as a first word, and its own."""
        sketches = self._followers[self._first[keys]], self._bits[keys]
        return np.stack([np.bitwise_or.reduce(bits, axis=1) for bits in sketches], axis=1)

    def search(self, keys: np.ndarray, sketches: np.ndarray, stream: Stream) -> np.ndarray:
        """A row for every phrase, overlapping ones too: its start, length and last state.

        They are in order of start and length. Then the one with the most exact keys comes first.
        """
        ids, followers = stream.ids, self._followers
        paths = _first_steps(sketches, keys, ids, self._first, followers)
        found, length = [np.empty((0, 3), np.int32)], 1
        while len(paths):
            tried, edges = _next_edges(
                paths, length, keys, ids, stream.sentences, followers, self._bits
            )
            length += 1
            targets = self._edges.find(edges)
            paths, ended = _arrive(tried, targets, length, followers, self._is_end, sketches, ids)
            found.append(ended)
        spans = np.concatenate(found)
        return spans.take(np.argsort(spans[:, 0], kind="stable"), axis=0)


def _share_bits(inner_keys: np.ndarray, is_tag: np.ndarray) -> np.ndarray:
    """Keys that many phrases hold are mostly common words, so no two of them share a bit."""
    bits = np.zeros(len(is_tag) + 1, np.int64)
    ranked = np.array([key for key, _ in Counter(inner_keys.tolist()).most_common()], np.int64)
    words, tags = ranked[~is_tag[ranked]], ranked[is_tag[ranked]]
    bits[words] = 1 << np.arange(len(words)) % _WORD_BITS
    # Every token has a tag, so tags keep clear of the bits that words share.
    bits[tags] = 1 << _WORD_BITS + np.arange(len(tags)) % _TAG_BITS
    return bits


# A path is a start and a state, and all paths take each step together. These loops write every
# entry but only move on past the good ones: a branch that the processor cannot predict costs more.


@kernel
def _first_steps(
    sketches: np.ndarray,
    keys: np.ndarray,
    ids: np.ndarray,
    first: np.ndarray,
    followers: np.ndarray,
) -> np.ndarray:
    starts = np.empty(len(ids), np.uint32)
    count, may_follow = np.uint64(0), 0
    for i in range(len(ids)):
        word = np.uint64(ids[i])
        starts[count] = i - 1
        count += np.uint64(may_follow & sketches[word, 1] != 0)
        may_follow = sketches[word, 0]
    paths = np.empty((_KEYS * np.int64(count), 2), np.int32)
    size = np.uint64(0)
    for i in range(count):
        start = np.uint64(starts[i])
        word, following = np.uint64(ids[start]), sketches[np.uint64(ids[start + np.uint64(1)]), 1]
        for column in range(_KEYS):
            state = first[keys[word, column]]
            paths[size, 0], paths[size, 1] = start, state
            size += np.uint64(followers[state] & following != 0)
    return paths[: np.int64(size)]


@kernel
def _next_edges(
    paths: np.ndarray,
    length: int,
    keys: np.ndarray,
    ids: np.ndarray,
    sentences: np.ndarray,
    followers: np.ndarray,
    bits: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    starts, edges = np.empty(_KEYS * len(paths), np.int32), np.empty(_KEYS * len(paths), np.int64)
    size = np.uint64(0)
    for i in range(len(paths)):
        start, state = np.int64(paths[i, 0]), np.int64(paths[i, 1])
        at = np.uint64(start + length)
        is_inside = sentences[at] == sentences[np.uint64(start)]
        may_follow, word = followers[np.uint64(state)] & -np.int64(is_inside), np.uint64(ids[at])
        for column in range(_KEYS):
            key = keys[word, column]
            starts[size], edges[size] = start, state << 32 | key
            size += np.uint64(may_follow & bits[key] != 0)
    return starts[: np.int64(size)], edges[: np.int64(size)]


@kernel
def _arrive(
    starts: np.ndarray,
    targets: np.ndarray,
    length: int,
    followers: np.ndarray,
    is_end: np.ndarray,
    sketches: np.ndarray,
    ids: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    paths, ended = np.empty((len(starts), 2), np.int32), np.empty((len(starts), 3), np.int32)
    going = done = np.uint64(0)
    for i in range(len(starts)):
        start, state = starts[i], targets[i]
        following = sketches[np.uint64(ids[np.uint64(min(start + length, len(ids) - 1))]), 1]
        paths[going, 0], paths[going, 1] = start, state
        going += np.uint64((followers[state] & following != 0) & (start + length < len(ids)))
        ended[done, 0], ended[done, 1], ended[done, 2] = start, length, state
        done += np.uint64(is_end[state])
    return paths[: np.int64(going)], ended[: np.int64(done)]
