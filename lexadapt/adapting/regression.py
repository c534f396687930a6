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
# A term in this share of the reviews must have this log ratio between the classes, or it stays 0.
_COMMON, _MIN_RATIO = 0.02, 0.5
_CURVATURE = 0.01  # Of a typical review's loss.
_MAX_STEPS = 12


@dataclass(frozen=True)
class Solution:
    trust: float
    changes: np.ndarray
    reviews: np.ndarray  # How many hold each column, with both classes weighing the same.


class Regression:
    def __init__(
        self,
        design: csr_array,
        is_positive: np.ndarray,
        prior: np.ndarray,
        may_change: np.ndarray,
        negation: float,
    ) -> None:
        self._design, self._is_positive, self._negation = design, is_positive, negation
        self._weights = balancing_weights(is_positive)
        presence = _with_values(design, np.ones_like(design.data))
        held = [presence.T @ own.astype(np.float32) for own in (is_positive, ~is_positive)]
        is_free = may_change & (held[0] + held[1] >= _MIN_REVIEWS)
        is_free &= (prior != 0) | ~_is_filler(held[0], held[1], is_positive)
        self._free = np.flatnonzero(is_free)

        one_positive, one_negative = self._weights[is_positive][0], self._weights[~is_positive][0]
        positive, negative = held[0] * is_free * one_positive, held[1] * is_free * one_negative
        self._reviews = positive + negative
        tilt = np.log1p(positive.sum() + is_free.sum()) - np.log1p(negative.sum() + is_free.sum())

        def ratios(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
            return (np.log1p(positive.clip(0)) - np.log1p(negative.clip(0)) - tilt) * is_free

        self._ratios = ratios(positive, negative)
        # Each review is scored without its own counts, or naive Bayes would look far too good.
        bayes = np.where(
            is_positive,
            self._scores(ratios(positive - one_positive, negative)),
            self._scores(ratios(positive, negative - one_negative)),
        )
        self._summaries = np.stack([design @ prior.astype(np.float32), bayes], axis=1)
        squares = _with_values(design, design.data**2).T @ np.ones(len(bayes), np.float32)
        self._squares = np.concatenate([(self._summaries**2).sum(axis=0), squares[self._free]])

    def solve(self, freedom: float) -> Solution:
        """`freedom` is the variance of a change: the smaller, the nearer to the prior."""
        # A term that splits the classes may move further (Wang and Manning 2012).
        spreads = np.concatenate([_SPREAD, np.sqrt(freedom * abs(self._ratios[self._free]))])
        # The solver needs far fewer steps when the loss curves alike in every direction.
        softness = 1 / (1 + _CURVATURE * spreads**2 * self._squares)
        units = spreads * np.sqrt(softness)

        def unpack(point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            moves, changes = point * units, np.zeros(len(self._ratios), np.float32)
            changes[self._free] = moves[2:]
            return _EXPECTED + moves[:2], changes

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            blend, changes = unpack(point)
            log_odds = self._summaries @ blend + self._scores(changes)
            misfit = self._weights @ (np.logaddexp(0, log_odds) - self._is_positive * log_odds)
            errors = self._weights * (expit(log_odds) - self._is_positive)
            slopes = np.concatenate([errors @ self._summaries, self._slopes(errors)[self._free]])
            return misfit + point**2 @ softness / 2, slopes * units + point * softness

        options = {"maxiter": _MAX_STEPS, "maxcor": 4, "ftol": 1e-3}
        best = minimize(loss, np.zeros(len(units)), jac=True, method="L-BFGS-B", options=options)
        (trust, bayes), changes = unpack(best.x)
        return Solution(trust, changes + bayes * self._ratios, self._reviews)

    def _scores(self, changes: np.ndarray) -> np.ndarray:
        plain, negated = np.split(changes.astype(np.float32), 2)
        return self._design @ np.concatenate([plain, negated + self._negation * plain])

    def _slopes(self, errors: np.ndarray) -> np.ndarray:
        plain, negated = np.split(self._design.T @ errors.astype(np.float32), 2)
        return np.concatenate([plain + self._negation * negated, negated])


def _is_filler(positive: np.ndarray, negative: np.ndarray, is_positive: np.ndarray) -> np.ndarray:
    """Terms such as "the" and "of the", which would be most of the matches and say next to nothing.

    One class often has the longer reviews, so the ratio is also taken per term used.
    """
    positive, negative = positive / is_positive.sum(), negative / (~is_positive).sum()
    one = 2 / len(is_positive)
    ratio = np.log((positive + one) / (negative + one))
    per_term = ratio - np.log((positive.sum() + one) / (negative.sum() + one))
    is_weak = np.minimum(abs(ratio), abs(per_term)) < _MIN_RATIO
    return is_weak & (positive + negative > 2 * _COMMON)


def _with_values(design: csr_array, values: np.ndarray) -> csr_array:
    # SciPy's own element-wise methods would first sort every row.
    return csr_array((values, design.indices, design.indptr), design.shape)
