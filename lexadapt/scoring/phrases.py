"""Finds phrases in a token stream, with an automaton that takes one key for each token."""

from collections import Counter

import numpy as np

from lexadapt.runtime.growing import Columns, Numbering
from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.paths import OWN, SKETCH_SIZE, Tables, follow_paths
from lexadapt.text.tokenising.vocabulary import Stream

NONE = -1
_WORD_BITS, _TAG_BITS = 54, 10

Phrase = tuple[int, tuple[tuple[int, ...], ...]]  # A label, and the keys that each token may have.


class Automaton:
    """A state is what is left of the phrases read so far, so alternatives share their endings.

    Each key has one of 64 bits, and these rule out most tokens without a look-up.
    `ends[state]` has the labels of the phrases that end there, in their order.
    """

    def __init__(self, phrases: list[Phrase], is_tag: np.ndarray) -> None:
        self.ends, edges = _build(phrases)
        source, key, target = np.array(edges, np.int32).reshape(-1, 3).T.copy()
        # Its own numbers for the keys, the commonest first, keep the tables small.
        used = np.argsort(-np.bincount(key), kind="stable")[: len(np.unique(key))]
        self._numbers = np.full(len(is_tag) + 1, NONE, np.int32)
        self._numbers[used] = np.arange(len(used))
        key = self._numbers[key]
        bits = _share_bits(key[source > 0], is_tag[used])
        is_end = np.array(list(map(bool, self.ends)))
        followers, closers, thirds = by_state = np.zeros((3, len(is_end)), np.int64)
        np.bitwise_or.at(followers, source, bits[key])
        np.bitwise_or.at(closers, source, bits[key] * is_end[target])
        np.bitwise_or.at(thirds, source, followers[target])
        self._tables = Tables(
            *_interleave(source, key, target, len(is_end), len(bits)), followers, is_end
        )

        # In the tables by key, the last row is for `NONE`.
        self._sketches = np.zeros((len(bits), SKETCH_SIZE), np.int64)
        self._sketches[key[source == 0], :OWN] = by_state.T[target[source == 0]]
        self._sketches[:, OWN] = bits

    def describe(self, keys: np.ndarray) -> Columns:
        """What `search` needs of each word's row of keys.

        Its sketch has the bits that may follow it as a first word, and its own.
        """
        own = self._numbers[keys]
        return {"keys": own, "sketches": np.bitwise_or.reduce(self._sketches[own.T])}

    def search(self, keys: np.ndarray, sketches: np.ndarray, stream: Stream) -> np.ndarray:
        """A row for every phrase, overlapping ones too: its start, length and last state.

        They are in order of start and length. Then the one with the most exact keys comes first.
        """
        return follow_paths(keys, sketches, stream.ids, stream.sentences, self._tables)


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
