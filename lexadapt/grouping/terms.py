"""A term is one sense, or two. A mention has a few, from the weightiest of its words."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import IntMap

_NEAR = 0.65  # What a word counts for outside the phrase, in the rest of its clause.
_LEADING = 3
# Places among a mention's leading senses, the likeliest term first. One alone is its own pair.
_CHOICES = np.array([(0, 1), (0, 2), (0, 0), (1, 2), (1, 1), (2, 2)])


class Terms:
    """Numbers the senses of a `SENSES_SCHEMA` table, and the terms that they can make."""

    def __init__(self, senses: pl.DataFrame) -> None:
        self.senses = senses.unique("sense", keep="first").sort("sense")
        self.size = len(self.senses)
        self.weights = self.senses["weight"].to_numpy()
        self.is_broad = self.senses["is_broad"].to_numpy()
        self._words = IntMap()
        self._words.get(_keys(senses["language"], senses["word"]), np.ndarray.tolist)
        self._numbers = np.append(senses["sense"].rank("dense").to_numpy().astype(np.int32) - 1, -1)

    def numbers(self, senses: pl.Series, others: pl.Series) -> np.ndarray:
        pairs = [self.senses["sense"].search_sorted(each).to_numpy() for each in (senses, others)]
        return np.min(pairs, 0).astype(np.int64) * self.size + np.max(pairs, 0)

    def parts(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of each term's two senses."""
        return np.divmod(terms, max(self.size, 1))

    def matrix(self, mentions: pl.DataFrame) -> csr_array:
        """Each sense's weight in each mention."""
        counts = mentions["near"].list.len().to_numpy()
        words = _keys(mentions["language"], mentions["near"].explode(), counts)
        own = mentions["own_first"].to_numpy(), mentions["own_count"].to_numpy()
        cells = _cells(self._numbers.take(self._words.find(words)[0]), counts, *own)
        matrix = csr_array(cells, (len(mentions), self.size))
        matrix.sort_indices()  # Ties then go the same way in any order of words.
        matrix.data *= self.weights[matrix.indices]
        return matrix

    def is_quoted(self, matrix: csr_array, rows: np.ndarray, senses: np.ndarray) -> np.ndarray:
        """Whether each of these mentions has that sense in its phrase, and not just near it."""
        return matrix[rows, senses] > 0.99 * self.weights[senses]

    def choices(self, matrix: csr_array) -> np.ndarray:
        """The numbers of each mention's terms, the likeliest first. A missing one is negative."""
        pairs = _leading(matrix.indptr, matrix.indices, matrix.data)[:, _CHOICES]
        first, second = pairs[..., 0], pairs[..., 1]
        return np.minimum(first, second) * self.size + np.maximum(first, second) - (second < 0)


def choose(choices: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """The place in `terms` of each mention's likeliest term that is there, or -1."""
    places = IntMap()
    places.get(terms, np.ndarray.tolist)
    found = places.find(choices.ravel())[0].reshape(choices.shape)
    return found[np.arange(len(found)), (found >= 0).argmax(axis=1)]


def _keys(languages: pl.Series, words: pl.Series, counts: np.ndarray | int = 1) -> np.ndarray:
    """A number for each word in its language, where each of `languages` has so many words."""
    hashes = np.repeat(languages.hash(1).to_numpy(), counts) + words.hash().to_numpy()
    return (hashes >> 1).view(np.int64)


@kernel
def _cells(
    senses: np.ndarray, counts: np.ndarray, own_firsts: np.ndarray, own_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's distinct senses, in CSR form: 1 for one among its own words, or else `_NEAR`."""
    values, columns = np.zeros(len(senses), np.float32), np.empty(len(senses), np.int32)
    offsets, count, first = np.zeros(len(counts) + 1, np.int32), 0, 0
    for row, size in enumerate(counts):
        for place, sense in enumerate(senses[first : first + size]):
            if sense < 0:
                continue
            cell = offsets[row]
            while cell < count and columns[cell] != sense:
                cell += 1
            columns[cell] = sense
            count += cell == count
            is_own = 0 <= place - own_firsts[row] < own_counts[row]
            values[cell] = max(values[cell], 1.0 if is_own else _NEAR)
        offsets[row + 1] = count
        first += size
    return values[:count], columns[:count], offsets


@kernel
def _leading(offsets: np.ndarray, senses: np.ndarray, weights: np.ndarray) -> np.ndarray:
    leading = np.full((len(offsets) - 1, _LEADING), -1, np.int64)
    left = weights.copy()
    for mention in range(len(leading)):
        first, end = offsets[mention], offsets[mention + 1]
        for place in range(min(_LEADING, end - first)):
            best = first + left[first:end].argmax()
            leading[mention, place], left[best] = senses[best], -1
    return leading
