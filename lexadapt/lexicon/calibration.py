"""From a score to a probability and to stars."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Calibration:
    """The defaults suit `general`. An adapted lexicon has its own, fitted on held-out reviews."""

    slope: float = 0.35
    length_power: float = 0.5
    star_slope: float = 0.9
    star_power: float = 0.0
    star_cuts: Sequence[float] = (-2.4, -0.6, 0.2, 2.2)  # Where 2, 3, 4 and 5 stars begin.
    star_lean: float = 0.0  # How far more matches lean to more stars, whatever they say.
    # What the curve misses, at even steps of probability from 0 to 1.
    star_corrections: Sequence[float] = (0.0, 0.0)
    silent_stars: float | None = None  # The mean rating of the reviews with no opinion.

    def __post_init__(self) -> None:
        object.__setattr__(self, "star_cuts", tuple(self.star_cuts))
        object.__setattr__(self, "star_corrections", tuple(self.star_corrections))

    def log_odds(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        return self.slope * scores * np.maximum(matches, 1.0) ** self.length_power

    def probability(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        """The chance of being positive were both classes equally common: on the score's side."""
        return _logistic(self.log_odds(scores, matches))

    def stars(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        """The expected rating: one star, and the chance of reaching each further one."""
        count, log_odds = np.maximum(matches, 1.0), self.log_odds(scores, matches)
        strength = log_odds * count**self.star_power + self.star_lean * np.log(count)
        beyond = strength - np.array(self.star_cuts)[:, None]
        stars = 1 + _logistic(self.star_slope * beyond).sum(axis=0)
        if any(self.star_corrections):
            steps = np.linspace(0, 1, len(self.star_corrections))
            stars += np.interp(_logistic(log_odds), steps, self.star_corrections)
            stars = stars.clip(1, 5)
        return stars if self.silent_stars is None else np.where(matches, stars, self.silent_stars)


def _logistic(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
