"""Runs a phrase automaton over tokens.

A path is a start and a state, and all paths take each step together. The loops write every entry
but only move on past the good ones: a branch that the processor cannot predict costs more.
"""

from typing import NamedTuple

import numpy as np

from lexadapt.runtime.kernels import ahead, kernel, prefetch

_KEYS = 4  # For each word. As a constant, it lets the compiler unroll the loops over them.
# A word's sketch has the bits of the keys that may come second after it, of those that end a
# phrase there, of those that may come third, and of its own keys.
SECONDS, CLOSERS, THIRDS, OWN = range(4)
SKETCH_SIZE = 4


class Tables(NamedTuple):
    """The edge from a state by a key, if it has one, is at `edges[bases[state] + key]`."""

    bases: np.ndarray
    edges: np.ndarray  # The source is in the high half, and the target in the low.
    followers: np.ndarray  # The bits of the keys that lead on from each state.
    is_end: np.ndarray


@kernel
def follow_paths(
    keys: np.ndarray, sketches: np.ndarray, ids: np.ndarray, sentences: np.ndarray, tables: Tables
) -> np.ndarray:
    """A row for each phrase, by start and then length: its start, length and last state."""
    starts = _likely_starts(sketches, ids)
    states, by_length = np.zeros_like(starts), [np.empty((0, 3), np.int32)]
    while len(starts):
        length = len(by_length)
        starts, states = _step(starts, states, length - 1, keys, ids, tables)
        by_length.append(_ended(starts, states, length, tables.is_end))
        starts = _going_on(starts, states, length, sketches, ids, sentences, tables.followers)
    found = by_length.pop()
    while len(by_length):
        found = _merged(by_length.pop(), found)
    return found


@kernel
def _likely_starts(sketches: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """The tokens that, by the bits of the next two, may start a phrase."""
    is_likely, cells = np.empty(len(ids) + 2, np.bool_), sketches.ravel()
    seconds = closers = next_thirds = thirds = 0
    is_pair = goes_on = False
    for token in range(len(ids)):
        prefetch(cells, ahead(ids, token) * np.uint64(SKETCH_SIZE))
        row = np.uint64(ids[token]) * np.uint64(SKETCH_SIZE)
        own = cells[row + np.uint64(OWN)]
        is_likely[token] = is_pair | goes_on & (thirds & own != 0)  # For the token two before.
        is_pair, goes_on, thirds = closers & own != 0, seconds & own != 0, next_thirds
        seconds, closers = cells[row + np.uint64(SECONDS)], cells[row + np.uint64(CLOSERS)]
        next_thirds = cells[row + np.uint64(THIRDS)]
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
    tables: Tables,
) -> tuple[np.ndarray, np.ndarray]:
    """Each path, taken one token further by each of that token's keys that has an edge."""
    new_starts, targets = np.empty((2, _KEYS * len(starts)), np.int32)
    all_keys, size = keys.ravel(), np.uint64(0)
    for path in range(len(starts)):
        prefetch(
            all_keys, np.uint64(ids[ahead(starts, path) + np.uint64(length)]) * np.uint64(_KEYS)
        )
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
    return ended[: np.int64(count)]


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
        coming = min(ahead(starts, path) + np.uint64(length), np.uint64(len(ids) - 1))
        prefetch(sketches, np.uint64(ids[coming]) * np.uint64(SKETCH_SIZE))
        start, state = starts[path], states[path]
        after = np.uint64(start + length)
        if after == len(ids):
            continue
        is_inside = sentences[after] == sentences[np.uint64(start)]
        may_follow = followers[np.uint64(state)] & sketches[np.uint64(ids[after]), OWN] != 0
        starts[count], states[count] = start, state
        count += np.uint64(is_inside & may_follow)
    return starts[: np.int64(count)]


@kernel
def _merged(shorter: np.ndarray, longer: np.ndarray) -> np.ndarray:
    if not len(shorter):
        return longer
    rows, one = np.empty((len(shorter) + len(longer), 3), np.int32), np.uint64(1)
    short = long = np.uint64(0)
    for row in range(len(rows)):
        if long == len(longer) or (short < len(shorter) and shorter[short, 0] <= longer[long, 0]):
            start, length, state = shorter[short, 0], shorter[short, 1], shorter[short, 2]
            short += one
        else:
            start, length, state = longer[long, 0], longer[long, 1], longer[long, 2]
            long += one
        rows[row, 0], rows[row, 1], rows[row, 2] = start, length, state
    return rows
