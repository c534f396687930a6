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

    def __post_init__(self) -> None:
        object.__setattr__(self, "star_cuts", tuple(self.star_cuts))

    def log_odds(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        return self.slope * scores * np.maximum(matches, 1.0) ** self.length_power

    def probability(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        """The chance of being positive were both classes equally common: on the score's side."""
        return _logistic(self.log_odds(scores, matches))

    def stars(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        """The expected rating: one star, and the chance of reaching each further one."""
        strength = self.log_odds(scores, matches) * np.maximum(matches, 1.0) ** self.star_power
        beyond = strength - np.array(self.star_cuts)[:, None]
        return 1 + _logistic(self.star_slope * beyond).sum(axis=0)


def _logistic(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
