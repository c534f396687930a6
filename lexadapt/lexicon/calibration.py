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
    star_range: Sequence[float] = (1.0, 5.0)  # Even the plainest texts get the odd wrong rating.
    silent_stars: float | None = None  # The mean rating of the reviews with no opinion.

    def __post_init__(self) -> None:
        object.__setattr__(self, "star_cuts", tuple(self.star_cuts))
        object.__setattr__(self, "star_range", tuple(self.star_range))

    def log_odds(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        return self.slope * scores * np.maximum(matches, 1.0) ** self.length_power

    def probability(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        """The chance of being positive were both classes equally common: on the score's side."""
        return _logistic(self.log_odds(scores, matches))

    def stars(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        """The expected rating: one star, and the chance of reaching each further one."""
        count, (least, most) = np.maximum(matches, 1.0), self.star_range
        strength = self.log_odds(scores, matches) * count**self.star_power
        strength += self.star_lean * np.log(count)
        beyond = strength - np.array(self.star_cuts)[:, None]
        stars = least + (most - least) / 4 * _logistic(self.star_slope * beyond).sum(axis=0)
        return stars if self.silent_stars is None else np.where(matches, stars, self.silent_stars)


def _logistic(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
