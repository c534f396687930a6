"""Finds phrases in a token stream, with an automaton that takes one key for each token."""

import numpy as np

from lexadapt.kernels import kernel
from lexadapt.lexicon.terms import MAX_TOKENS
from lexadapt.memo import IntMap, Numbering, find
from lexadapt.tokenising.vocabulary import Stream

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
            end, rests = NONE, {}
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
        source, key = edge >> 32, edge & _LOW
        self._edges = IntMap.of(edge, target)

        # In the tables by key and by state, the last row is for `NONE`.
        self._first = np.full(len(is_tag) + 1, NONE)
        self._first[key[source == 0]] = target[source == 0]
        # Every token has a tag, so tags keep clear of the bits that words share.
        bit = np.where(is_tag, 63 - is_tag.cumsum() % 10, np.arange(len(is_tag)) % 54)
        self._bits = np.zeros(len(is_tag) + 1, np.int64)
        self._bits[key[source > 0]] = 1 << bit[key[source > 0]]
        self._states = np.array([[*ends, NONE], np.zeros(len(ends) + 1)], np.int64).T.copy()
        np.bitwise_or.at(self._states[:, 1], source, self._bits[key])

    def sketch(self, keys: np.ndarray) -> np.ndarray:
        """For each word's row of keys: the bits that may follow it as a first word, and its own."""
        sketches = self._states[self._first[keys], 1], self._bits[keys]
        return np.stack([np.bitwise_or.reduce(bits, axis=1) for bits in sketches], axis=1)

    def search(self, keys: np.ndarray, sketches: np.ndarray, stream: Stream) -> np.ndarray:
        """The start, length and term of every phrase, overlapping ones too, in order of start."""
        starts = _possible_starts(sketches, stream.ids)
        tables = self._first, self._bits, self._states, self._edges.slots
        return _walk(starts, keys, stream.ids, stream.sentences, *tables).T


@kernel
def _possible_starts(sketches: np.ndarray, ids: np.ndarray) -> np.ndarray:
    starts = np.empty(len(ids), np.int64)
    count = 0
    for i in range(len(ids) - 1):
        # Always writing is cheaper than a branch that the processor cannot predict.
        starts[np.uint64(count)] = i
        count += sketches[np.uint64(ids[i]), 0] & sketches[np.uint64(ids[i + 1]), 1] != 0
    return starts[:count]


@kernel
def _walk(
    starts: np.ndarray,
    keys: np.ndarray,
    ids: np.ndarray,
    sentences: np.ndarray,
    first: np.ndarray,
    bits: np.ndarray,
    states: np.ndarray,
    edges: np.ndarray,
) -> np.ndarray:
    found = []
    stack = np.empty((_KEYS * MAX_TOKENS + 1, 2), np.int64)
    for i in range(len(starts)):
        start, depth, word = starts[i], 0, np.uint64(ids[np.uint64(starts[i])])
        # The vaguest key is stacked first, so that the exact spelling is followed first.
        for column in range(_KEYS - 1, -1, -1):
            state = first[keys[word, column]]
            stack[np.uint64(depth), 0], stack[np.uint64(depth), 1] = state, start + 1
            depth += state != NONE
        while depth:
            depth -= 1
            state, at = stack[np.uint64(depth), 0], stack[np.uint64(depth), 1]
            term, followers = states[np.uint64(state), 0], states[np.uint64(state), 1]
            if term != NONE:
                found.append((start, at - start, term))
            if followers and at < len(ids) and sentences[np.uint64(at)] == sentences[start]:
                word = np.uint64(ids[np.uint64(at)])
                for column in range(_KEYS - 1, -1, -1):
                    if followers & bits[keys[word, column]]:
                        target = find(edges, state << 32 | keys[word, column])
                        stack[np.uint64(depth), 0], stack[np.uint64(depth), 1] = target, at + 1
                        depth += target != NONE
    spans = np.empty((len(found), 3), np.int64)
    for i in range(len(found)):
        spans[i, 0], spans[i, 1], spans[i, 2] = found[i]
    return spans
