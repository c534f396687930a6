"""What a point of the base's score is worth, and the weights of the rules, such as `title`."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from lexadapt.adapting.matrix import MatchMatrix
from lexadapt.adapting.settings import fit_settings
from lexadapt.adapting.solver import log_loss, minimise
from lexadapt.scoring.shifters import Shifter

_FEWEST_IN_CLASS = 30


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
    complaint_weight: float | None = None  # What to expect of `negative_weight`, if not the usual.

    def loss(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log posterior, and its gradient."""
        rules, (prior, spread) = _rules_of_kinds(), self._prior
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
        prior, spread = self._prior
        praise, extra, *logs = minimise(self.loss, prior, lower, upper, spread / 10)
        settings = fit_settings()["base"]
        weights = np.round(
            [1 + settings["complaint_share"] * extra / praise, *np.exp(logs)], 3
        ).tolist()
        slope = float(settings["base_share"] * praise)
        return slope, dict(zip(fitted_rules(), weights, strict=True))

    @cached_property
    def _prior(self) -> tuple[np.ndarray, np.ndarray]:
        settings, usual = fit_settings()["base"], _log_weights()[1]
        praise, extra = settings["prior"]
        if self.complaint_weight:
            extra = praise * (self.complaint_weight - 1) / settings["complaint_share"]
        spreads = np.full_like(usual, settings["weight_spread"])
        return np.append([praise, extra], usual), np.append(settings["spread"], spreads)


def guess_complaint_weight(matrix: MatchMatrix, strengths: np.ndarray) -> float:
    """With no ratings: the ratio of praise to complaint that lies halfway between the two classes.

    The reviews' log ratios are taken for a mixture of two normal curves of the same width.
    """
    least, usual, most = np.log(fit_settings()["base"]["unrated_complaint_weight"])
    usual_weights = dict(zip(fitted_rules(), [1, *np.exp(_log_weights()[1])], strict=True))
    matrix = weighed(matrix, usual_weights)
    divisors = np.sqrt(matrix.counts(strengths) + 2)
    praise, complaint = (
        abs(matrix.times(side * matrix.contribution > 0).scores(strengths)) * divisors + 3
        for side in (1, -1)
    )
    ratios = np.log(praise / complaint)[matrix.counts(strengths) > 0]
    chances = 1.0 * (ratios > usual)
    for _ in range(40):
        if min(chances.sum(), (1 - chances).sum()) < _FEWEST_IN_CLASS:
            return float(np.exp(usual))
        high, low = (np.average(ratios, weights=each) for each in (chances, 1 - chances))
        variance = np.mean(chances * (ratios - high) ** 2 + (1 - chances) * (ratios - low) ** 2)
        middle = (high + low) / 2
        chances = expit(
            (high - low) / (variance + 1e-6) * (ratios - middle) + logit(chances.mean())
        )
    return float(np.exp(np.clip(middle, least, most)))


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
