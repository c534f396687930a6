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
        self._words = senses.select("language", "word", number=pl.col("sense").rank("dense") - 1)

    def numbers(self, senses: pl.Series, others: pl.Series) -> np.ndarray:
        pairs = [self.senses["sense"].search_sorted(each).to_numpy() for each in (senses, others)]
        return np.min(pairs, 0).astype(np.int64) * self.size + np.max(pairs, 0)

    def parts(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of each term's two senses."""
        return np.divmod(terms, max(self.size, 1))

    def matrix(self, mentions: pl.DataFrame) -> csr_array:
        """Each sense's weight in each mention."""
        own, near = (self._uses(mentions, column) for column in ("own", "near"))
        matrix = csr_array(own * (1 - _NEAR) + near * _NEAR)
        matrix.data *= self.weights[matrix.indices]
        return matrix

    def choices(self, matrix: csr_array) -> np.ndarray:
        """The numbers of each mention's terms, the likeliest first. A missing one is negative."""
        pairs = _leading(matrix.indptr, matrix.indices, matrix.data)[:, _CHOICES]
        first, second = pairs[..., 0], pairs[..., 1]
        return np.minimum(first, second) * self.size + np.maximum(first, second) - (second < 0)

    def _uses(self, mentions: pl.DataFrame, column: str) -> csr_array:
        words = mentions.select("language", word=column).with_row_index("at").explode("word")
        uses = words.join(self._words, on=["language", "word"])
        places = uses["at"].to_numpy(), uses["number"].to_numpy()
        found = csr_array((np.ones(len(uses), bool), places), (len(mentions), self.size))
        return found.astype(np.float32)


def choose(choices: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """The place in `terms` of each mention's likeliest term that is there, or -1."""
    places = IntMap()
    places.get(terms, np.ndarray.tolist)
    found = places.find(choices.ravel())[0].reshape(choices.shape)
    return found[np.arange(len(found)), (found >= 0).argmax(axis=1)]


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
