"""From scores to probabilities: Platt scaling on reviews that the polarities have not seen."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lexadapt.lexicon.calibration import Calibration

_LENGTH_POWERS = (0.0, 0.25, 0.5)


def balancing_weights(is_positive: np.ndarray) -> np.ndarray:
    """Weights with a mean of 1 that give both classes the same total."""
    return 0.5 / np.where(is_positive, is_positive.mean(), 1 - is_positive.mean())


def calibrate(
    scores: np.ndarray, matches: np.ndarray | None, is_positive: np.ndarray, share_positive: float
) -> Calibration:
    """The calibration for reviews of which `share_positive` are positive.

    `matches` is for scores that are means, and so say nothing of how much evidence there is.
    """
    columns = {0.0: scores}
    if matches is not None:
        columns = {power: scores * np.maximum(matches, 1) ** power for power in _LENGTH_POWERS}
    (_, slope, intercept), power = min(
        (fit_line(column, is_positive, share_positive), power) for power, column in columns.items()
    )
    return Calibration(slope, intercept, power)


def fit_line(
    scores: np.ndarray, is_positive: np.ndarray, share_positive: float = 0.5
) -> tuple[float, float, float]:
    """The log loss, the slope and the intercept of the best line from scores to log odds."""
    mix = 2 * np.where(is_positive, share_positive, 1 - share_positive)
    weights = balancing_weights(is_positive) * mix
    # Platt's targets stop short of 0 and 1, so that a clean split does not mean certainty.
    doubt = 1 / (2 + np.where(is_positive, is_positive.sum(), (~is_positive).sum()))
    targets = np.where(is_positive, 1 - doubt, doubt)
    unit = float(np.abs(scores).mean()) or 1.0
    columns = np.stack([scores / unit, np.ones(len(scores))])

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = line @ columns
        total = weights @ (np.logaddexp(0, log_odds) - targets * log_odds)
        return total, columns @ (weights * (expit(log_odds) - targets))

    best = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.01, None), (None, None)])
    slope, intercept = (float(f"{value:.5g}") for value in best.x / [unit, 1])
    return best.fun, slope, intercept
