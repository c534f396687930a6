"""What a point of the base's score is worth, and the weights of the rules, such as `title`."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from lexadapt.adapting.matrix import MatchMatrix
from lexadapt.adapting.settings import fit_settings
from lexadapt.adapting.solver import log_loss, minimise
from lexadapt.scoring.shifters import Shifter


def fitted_rules() -> list[str]:
    """The rules that only weigh a match. A matrix is measured with each of them at 1."""
    return ["negative_weight", *fit_settings()["weights"]]


def weighed(matrix: MatchMatrix, weights: dict[str, float]) -> MatchMatrix:
    """The matrix under these values of the `fitted_rules`."""
    by_kind = (np.array([weights[name] for name in fitted_rules()]) ** _rules_of_kinds()).prod(
        axis=1
    )
    return matrix.times(by_kind[_kinds(matrix)])


@dataclass(frozen=True)
class RuleWeightFit:
    """A point is the log odds of praise, what complaints add to that, and each weight's logarithm.

    Fitting the two sides apart does the work of an intercept, so that no common word has to.
    """

    sums: csr_array  # What each kind of match adds to each review, on a scale of 5.
    is_positive: np.ndarray
    review_weights: np.ndarray

    def loss(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log posterior, and its gradient."""
        rules, (prior, spread) = _rules_of_kinds(), _prior()
        is_complaint, has_weight = rules[:, 0], rules[:, 1:]
        slopes, factors = point[0] + point[1] * is_complaint, np.exp(has_weight @ point[2:])
        log_odds = self.sums @ (slopes * factors)
        total, errors = log_loss(log_odds, self.is_positive, self.review_weights)
        by_kind, moves = errors @ self.sums * factors, (point - prior) / spread
        gradient = [by_kind.sum(), by_kind @ is_complaint, *(by_kind * slopes) @ has_weight]
        return total + moves @ moves / 2, gradient + moves / spread

    def solve(self) -> tuple[float, dict[str, float]]:
        """The log odds that a point of the base's score is worth, and the `fitted_rules`."""
        least, _, most = _log_weights()
        lower, upper = np.append([0.15, 0.0], least), np.append([np.inf, np.inf], most)
        prior, spread = _prior()
        praise, extra, *logs = minimise(self.loss, prior, lower, upper, spread / 10)
        settings = fit_settings()["base"]
        weights = np.round(
            [1 + settings["complaint_share"] * extra / praise, *np.exp(logs)], 3
        ).tolist()
        slope = float(settings["base_share"] * praise)
        return slope, dict(zip(fitted_rules(), weights, strict=True))


def sums_by_kind(matrix: MatchMatrix, strengths: np.ndarray) -> csr_array:
    values, shape = matrix.contribution * strengths[matrix.row], len(_rules_of_kinds())
    return csr_array((values, (matrix.review, _kinds(matrix))), (matrix.shape[0], shape))


def _kinds(matrix: MatchMatrix) -> np.ndarray:
    """For each match, a bit for each of the `fitted_rules` that weighs it."""
    kinds = (matrix.contribution < 0).astype(np.int32)
    for bit, name in enumerate(fitted_rules()[1:], 1):
        applies = matrix.shifters & Shifter[name.upper()] != 0
        if name == "narrative":  # It weighs only complaints.
            applies &= matrix.contribution < 0
        kinds |= applies * np.int32(1 << bit)
    return kinds


@cache
def _rules_of_kinds() -> np.ndarray:
    count = len(fitted_rules())
    return (np.arange(1 << count)[:, None] >> np.arange(count) & 1).astype(float)


def _log_weights() -> np.ndarray:
    """The least, the usual and the most."""
    return np.log([*fit_settings()["weights"].values()]).T


def _prior() -> tuple[np.ndarray, np.ndarray]:
    settings, usual = fit_settings()["base"], _log_weights()[1]
    spreads = np.full_like(usual, settings["weight_spread"])
    return np.append(settings["prior"], usual), np.append(settings["spread"], spreads)
