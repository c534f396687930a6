"""From a score to a probability and to stars."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Calibration:
    """A review's log odds of being positive are slope · score · matches^length_power."""

    slope: float = 0.5
    intercept: float = 0.0  # The log odds of the real mix of ratings.
    length_power: float = 0.5

    def probability(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        """The chance of being positive were both classes equally common: on the score's side."""
        return _logistic(self._log_odds(scores, matches))

    def stars(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        """The expected rating, from 1 to 5."""
        return 1 + 4 * _logistic((self._log_odds(scores, matches) + self.intercept) / 2)

    def _log_odds(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        return self.slope * scores * np.maximum(matches, 1) ** self.length_power


def _logistic(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
