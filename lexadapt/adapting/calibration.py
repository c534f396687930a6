"""From scores to probabilities: Platt scaling on reviews that the polarities have not seen."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from lexadapt.lexicon.file import Calibration

_LENGTH_POWERS = (0.0, 0.25, 0.5, -0.25)
# Another length power must gain this much log-likelihood, which a few reviews cannot by chance.
_MIN_GAIN = 2.0


def balancing_weights(is_positive: np.ndarray) -> np.ndarray:
    """Weights with a mean of 1 that give both classes the same total."""
    return 0.5 / np.where(is_positive, is_positive.mean(), 1 - is_positive.mean())


def calibrate(
    scores: np.ndarray, matches: np.ndarray, is_positive: np.ndarray, share_positive: float
) -> Calibration:
    """The calibration for reviews of which `share_positive` are positive."""
    mix = 2 * np.where(is_positive, share_positive, 1 - share_positive)
    weights = balancing_weights(is_positive) * mix
    # Platt's targets stop short of 0 and 1, so that a clean split does not mean certainty.
    doubt = 1 / (2 + np.where(is_positive, is_positive.sum(), (~is_positive).sum()))
    targets = np.where(is_positive, 1 - doubt, doubt)

    def fit(length_power: float) -> tuple[float, Calibration]:
        evidence = scores * np.maximum(matches, 1) ** length_power
        unit = float(np.abs(evidence).mean()) or 1.0
        columns = np.stack([evidence / unit, np.ones(len(scores))])

        def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
            log_odds = line @ columns
            total = weights @ (np.logaddexp(0, log_odds) - targets * log_odds)
            return total, columns @ (weights * (expit(log_odds) - targets))

        best = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.01, None), (None, None)])
        slope, intercept = (float(f"{value:.6g}") for value in best.x / [unit, 1])
        return best.fun + _MIN_GAIN * (length_power != 0), Calibration(
            slope, intercept, length_power
        )

    return min(map(fit, _LENGTH_POWERS), key=lambda found: found[0])[1]
