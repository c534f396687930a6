"""Logistic regression with a prior and bounds for each weight, solved to convergence."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_array
from scipy.special import expit

_CURVATURE = 0.05  # Of a typical review's loss.
_OPTIONS = {"maxcor": 6, "ftol": 1e-13, "gtol": 1e-4, "maxiter": 2_000}


@dataclass(frozen=True)
class Regression:
    """A review's log odds are `offset + matrix @ weights`. Each weight has a normal prior."""

    matrix: csr_array
    offset: np.ndarray
    is_positive: np.ndarray
    review_weights: np.ndarray
    prior: np.ndarray
    spread: np.ndarray

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log posterior, and its gradient."""
        log_odds = self.offset + self.matrix @ weights
        total, errors = log_loss(log_odds, self.is_positive, self.review_weights)
        moves = (weights - self.prior) / self.spread
        return total + moves @ moves / 2, errors @ self.matrix + moves / self.spread

    def solve(self, lower: np.ndarray, upper: np.ndarray, start: np.ndarray) -> np.ndarray:
        if not len(self.prior):
            return self.prior
        curvatures = _CURVATURE * (self.review_weights @ self.matrix.power(2)) + self.spread**-2
        return minimise(self.loss, start, lower, upper, curvatures**-0.5)


def log_loss(
    log_odds: np.ndarray, is_positive: np.ndarray, review_weights: np.ndarray
) -> tuple[float, np.ndarray]:
    """The reviews' total, and its gradient."""
    misfits = np.logaddexp(0, log_odds) - is_positive * log_odds
    # Not a dot product, for which BLAS would wake its threads at every step.
    return (review_weights * misfits).sum(), review_weights * (expit(log_odds) - is_positive)


def minimise(
    loss: Callable[[np.ndarray], tuple[float, np.ndarray]],
    start: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    units: np.ndarray,
) -> np.ndarray:
    """The solver needs far fewer steps if the loss curves alike over each of the `units`."""

    def scaled_loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = loss(point * units)
        return total, gradient * units

    start, bounds = start.clip(lower, upper) / units, Bounds(lower / units, upper / units)
    best = minimize(
        scaled_loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=_OPTIONS
    )
    return best.x * units
