"""Ragged arrays: runs of values laid end to end, such as the tokens of consecutive reviews."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil

import numpy as np

from lexadapt.runtime.kernels import kernel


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
    """Even runs of whole reviews, of up to about `size`. Review `r` lies from `edges[r]` on."""
    marks = np.linspace(edges[0], edges[-1], ceil((edges[-1] - edges[0]) / size) + 1)[1:-1]
    return pairwise(sorted({0, *np.searchsorted(edges, marks).tolist(), len(edges) - 1}))
