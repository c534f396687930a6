"""Finds phrases in a token stream, with an automaton that takes one key for each token."""

import numpy as np

from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import IntMap, Numbering
from lexadapt.text.tokenising.vocabulary import Stream

NONE = -1
_LOW = 0xFFFFFFFF
_KEYS = 4  # For each word. As a constant, it lets the compiler unroll the loops over them.

Phrase = tuple[int, tuple[tuple[int, ...], ...]]  # A term, and the keys that each token may have.


class Automaton:
    """A state is what is left of the phrases read so far, so alternatives share their endings.

    Each key has one of 64 bits. The bits of the keys that lead on from a state rule out most tokens
    without a look-up.
    """

    def __init__(self, phrases: list[Phrase], is_tag: np.ndarray) -> None:
        states: Numbering[tuple[Phrase, ...]] = Numbering()
        states.add(tuple(phrases))
        ends, edges, targets = [], [], []
        for number, state in enumerate(states.values):  # It grows as it is walked.
            end = NONE
            rests: dict[int, list[Phrase]] = {}
            for term, slots in state:
                if slots:
                    rest = term, slots[1:]
                    for key in slots[0]:
                        rests.setdefault(key, []).append(rest)
                elif end == NONE:
                    end = term
            ends.append(end)
            for key, next_state in rests.items():
                edges.append(number << 32 | key)
                targets.append(states.add(tuple(next_state)))
        edge, target = np.array(edges, np.int64), np.array(targets, np.int64)
        source, label = edge >> 32, edge & _LOW
        self._edges = IntMap.of(edge, target)

        # In the tables by key and by state, the last row is for `NONE`.
        self._first = np.full(len(is_tag) + 1, NONE)
        self._first[label[source == 0]] = target[source == 0]
        # Every token has a tag, so tags keep clear of the bits that words share.
        bit = np.where(is_tag, 63 - is_tag.cumsum() % 10, np.arange(len(is_tag)) % 54)
        self._bits = np.zeros(len(is_tag) + 1, np.int64)
        self._bits[label[source > 0]] = 1 << bit[label[source > 0]]
        self._states = np.array([[*ends, NONE], np.zeros(len(ends) + 1)], np.int64).T.copy()
        np.bitwise_or.at(self._states[:, 1], source, self._bits[label])

    def sketch(self, keys: np.ndarray) -> np.ndarray:
        """For each word's row of keys: the bits that may follow it as a first word, and its own."""
        sketches = self._states[self._first[keys], 1], self._bits[keys]
        return np.stack([np.bitwise_or.reduce(bits, axis=1) for bits in sketches], axis=1)

    def search(self, keys: np.ndarray, sketches: np.ndarray, stream: Stream) -> np.ndarray:
        """The start, length and term of every phrase, overlapping ones too, in order of start.

        Of phrases with the same words, the one with the most exact keys comes first.
        """
        paths = _first_steps(sketches, keys, stream.ids, self._first)
        found, length = [np.empty((0, 3), np.int32)], 1
        while len(paths):
            tried, edges = _next_edges(
                paths, length, keys, stream.ids, stream.sentences, self._states, self._bits
            )
            length += 1
            paths, ended = _arrive(tried, self._edges.find(edges), length, self._states)
            found.append(ended)
        spans = np.concatenate(found)
        return spans.take(np.argsort(spans[:, 0], kind="stable"), axis=0).T.astype(np.int64, "C")


# A path is a start and a state, and all paths take each step together. These loops write every
# entry but only move on past the good ones: a branch that the processor cannot predict costs more.


@kernel
def _first_steps(
    sketches: np.ndarray, keys: np.ndarray, ids: np.ndarray, first: np.ndarray
) -> np.ndarray:
    starts = np.empty(len(ids), np.uint32)
    count = np.uint64(0)
    for i in range(len(ids) - 1):
        starts[count] = i
        may_go_on = sketches[np.uint64(ids[i]), 0] & sketches[np.uint64(ids[i + 1]), 1]
        count += np.uint64(may_go_on != 0)
    paths = np.empty((_KEYS * np.int64(count), 2), np.int32)
    size = np.uint64(0)
    for i in range(count):
        word = np.uint64(ids[starts[i]])
        for column in range(_KEYS):
            state = first[keys[word, column]]
            paths[size, 0], paths[size, 1] = starts[i], state
            size += np.uint64(state != NONE)
    return paths[: np.int64(size)]


@kernel
def _next_edges(
    paths: np.ndarray,
    length: int,
    keys: np.ndarray,
    ids: np.ndarray,
    sentences: np.ndarray,
    states: np.ndarray,
    bits: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    starts, edges = np.empty(_KEYS * len(paths), np.int32), np.empty(_KEYS * len(paths), np.int64)
    size = np.uint64(0)
    for i in range(len(paths)):
        start, state = np.int64(paths[i, 0]), np.int64(paths[i, 1])
        is_inside = start + length < len(ids)
        at = np.uint64(start + length * is_inside)
        is_inside &= sentences[at] == sentences[np.uint64(start)]
        followers, word = states[np.uint64(state), 1] & -np.int64(is_inside), np.uint64(ids[at])
        for column in range(_KEYS):
            key = keys[word, column]
            starts[size], edges[size] = start, state << 32 | key
            size += np.uint64(followers & bits[key] != 0)
    return starts[: np.int64(size)], edges[: np.int64(size)]


@kernel
def _arrive(
    starts: np.ndarray, targets: np.ndarray, length: int, states: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    paths, ended = np.empty((len(starts), 2), np.int32), np.empty((len(starts), 3), np.int32)
    going = done = np.uint64(0)
    for i in range(len(starts)):
        term, followers = states[targets[i], 0], states[targets[i], 1]
        paths[going, 0], paths[going, 1] = starts[i], targets[i]
        going += np.uint64(followers != 0)
        ended[done, 0], ended[done, 1], ended[done, 2] = starts[i], length, term
        done += np.uint64(term != NONE)
    return paths[: np.int64(going)], ended[: np.int64(done)]
