"""The scorer's own matches as a matrix, so that what is fitted is what will be scored."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from lexadapt.adapting.sample import Sample
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.calculator import Calculator
from lexadapt.text.tagging.tokens import Tokens


@dataclass(frozen=True)
class MatchMatrix:
    """An entry for each match in a sample, with what it adds to its review's score."""

    review: np.ndarray
    row: np.ndarray
    shifters: np.ndarray
    contribution: np.ndarray
    shape: tuple[int, int]  # The numbers of reviews and rows.

    @classmethod
    def of(cls, calculator: Calculator, sample: Sample, by_length: bool = True) -> "MatchMatrix":
        """Without `by_length`, values are not divided by the length of their review."""

        def entries(tokens: Tokens) -> tuple[np.ndarray, ...]:
            matches = calculator.matches(tokens)
            added = matches.contribution if by_length else matches.value
            columns = tokens.rows[matches.review], matches.row, matches.shifters, added
            return tuple(column[matches.value != 0] for column in columns)

        review, row, shifters, contribution = (
            np.concatenate(parts)
            for parts in zip(*map_ordered(entries, sample.chunks()), strict=True)
        )
        shape = len(sample.reviews), len(calculator.lexicon.table)
        return cls(review, row, shifters, contribution, shape)

    def times(self, factors: np.ndarray) -> "MatchMatrix":
        return replace(self, contribution=self.contribution * factors)

    def sparse(self) -> csr_array:
        return csr_array((self.contribution, (self.review, self.row)), self.shape)

    def scores(self, strengths: np.ndarray) -> np.ndarray:
        """Each review's score, with each row's polarity times its strength."""
        return np.bincount(self.review, self.contribution * strengths[self.row], self.shape[0])

    def counts(self, strengths: np.ndarray) -> np.ndarray:
        """Each review's number of matches, without those of the rows that have no strength."""
        return np.bincount(self.review, strengths[self.row] != 0, self.shape[0])
