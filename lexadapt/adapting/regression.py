"""Logistic regression that starts from a prior and leans on naive Bayes.

A design matrix has two columns for each term: first all the terms as they are, then all of them
negated. A weight is `trust · prior + change`, and a term's change also acts on its negated column.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from lexadapt.adapting.calibration import balancing_weights

# What is expected of the weights on the prior's score and on the naive Bayes score, and how far
# off that may be.
_EXPECTED = np.array([2.0, 0.15])
_SPREAD = np.array([0.5, 0.2])
_MIN_REVIEWS = 2
_MAX_STEPS = 30


@dataclass(frozen=True)
class Solution:
    trust: float
    changes: np.ndarray
    reviews: np.ndarray  # How many hold each column, with both classes weighing the same.


class Regression:
    def __init__(
        self, design: csr_array, is_positive: np.ndarray, prior: np.ndarray, negation: float
    ) -> None:
        self._design, self._is_positive, self._negation = design, is_positive, negation
        self._weights = balancing_weights(is_positive)
        presence = design.sign()
        self._is_free = np.bincount(design.indices, minlength=len(prior)) >= _MIN_REVIEWS
        positive, negative = (
            presence.T @ (self._weights * own).astype(np.float32) * self._is_free
            for own in (is_positive, ~is_positive)
        )
        self._reviews = positive + negative
        tilt = np.log(positive.sum() + self._is_free.sum() + 1)
        tilt -= np.log(negative.sum() + self._is_free.sum() + 1)

        def ratios(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
            return (np.log1p(positive.clip(0)) - np.log1p(negative.clip(0)) - tilt) * self._is_free

        self._ratios = ratios(positive, negative)
        # Each review is scored without its own counts, or naive Bayes would look far too good.
        bayes = np.where(
            is_positive,
            self._scores(ratios(positive - self._weights[is_positive][0], negative)),
            self._scores(ratios(positive, negative - self._weights[~is_positive][0])),
        )
        self._summaries = np.stack([design @ prior.astype(np.float32), bayes], axis=1)

    def solve(self, freedom: float) -> Solution:
        """`freedom` is the variance of a change: the smaller, the nearer to the prior."""
        free = np.flatnonzero(self._is_free)
        # A term that splits the classes may move further (Wang and Manning 2012).
        scales = np.sqrt(freedom * np.abs(self._ratios[free]))
        # The two dense columns are far steeper than the others, which would slow the solver.
        steepness = np.sqrt(1 + 0.02 * ((self._summaries * _SPREAD) ** 2).sum(axis=0))

        def unpack(point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            changes = np.zeros(len(self._ratios))
            changes[free] = point[2:] * scales
            return _EXPECTED + _SPREAD * point[:2] / steepness, changes

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            blend, changes = unpack(point)
            log_odds = self._summaries @ blend + self._scores(changes)
            misfit = self._weights @ (np.logaddexp(0, log_odds) - self._is_positive * log_odds)
            errors = self._weights * (expit(log_odds) - self._is_positive)
            pull = np.concatenate([point[:2] / steepness**2, point[2:]])
            slopes = errors @ self._summaries * _SPREAD / steepness
            slopes = np.concatenate([slopes, self._slopes(errors)[free] * scales])
            return misfit + point @ pull / 2, slopes + pull

        options = {"maxiter": _MAX_STEPS, "maxcor": 4, "ftol": 1e-4}
        best = minimize(loss, np.zeros(2 + len(free)), jac=True, method="L-BFGS-B", options=options)
        (trust, bayes), changes = unpack(best.x)
        return Solution(trust, changes + bayes * self._ratios, self._reviews)

    def _scores(self, changes: np.ndarray) -> np.ndarray:
        plain, negated = np.split(changes.astype(np.float32), 2)
        return self._design @ np.concatenate([plain, negated + self._negation * plain])

    def _slopes(self, errors: np.ndarray) -> np.ndarray:
        plain, negated = np.split(self._design.T @ errors.astype(np.float32), 2)
        return np.concatenate([plain + self._negation * negated, negated])
