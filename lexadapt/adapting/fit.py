"""Polarities fitted to the labels, each within what its own evidence allows."""

from dataclasses import asdict, dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexadapt.adapting.calibration import balancing_weights, calibrate
from lexadapt.adapting.candidates import choose_candidates, fit_settings, thresholds
from lexadapt.adapting.contexts import Contexts
from lexadapt.adapting.design import measure_design
from lexadapt.adapting.sample import Sample
from lexadapt.adapting.solver import Regression
from lexadapt.adapting.totals import Totals
from lexadapt.lexicon.calibration import Calibration
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import load_rules
from lexadapt.runtime import database
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.calculator import load_calculator

_HELD_OUT_ONE_IN = 5


def adapt_by_fit(base: Lexicon, totals: Totals, sample: Sample) -> Lexicon:
    contexts = Contexts(sample, load_calculator(base, "socal"), totals.index)
    rules = replace(load_rules(base, "socal"), **fit_settings()["rules"])
    fitter = Fitter(replace(base, scorer="socal", rules=asdict(rules)), sample, contexts)
    # Scores on the very reviews that were learned from would make the probabilities too sure.
    is_held_out = sample.one_in(_HELD_OUT_ONE_IN) | ~sample.is_labelled
    held_out = sample.filter(is_held_out)
    lexicon, trial = map_ordered(
        lambda part: fitter.fit(*part),
        [(totals, sample.is_labelled), (totals.without(held_out), ~is_held_out)],
    )
    return replace(lexicon, calibration=calibrate(trial, held_out))


@dataclass(frozen=True)
class Fitter:
    base: Lexicon  # With the rules that the result will have.
    sample: Sample
    contexts: Contexts

    def fit(self, totals: Totals, is_used: np.ndarray) -> Lexicon:
        """The lexicon that `totals` and the marked reviews of the sample give."""
        base, sample = self.base, self.sample.filter(is_used)
        weights = _review_weights(sample)
        is_wrong = self.contexts.base_scores[is_used] * (2 * sample.is_positive - 1) <= 0
        limits = thresholds(totals, np.average(is_wrong, weights=weights)) | {"scale": base.scale}
        rows = choose_candidates(totals, self.contexts.terms(is_used), limits)
        praise, complaints = measure_design(rows, base, sample)
        start = rows["start"].to_numpy()
        sides = np.stack([praise @ start, complaints @ start], axis=1)
        slope, negative_weight = _trust(sides * 5 / base.scale, sample.is_positive, weights)
        slope *= 5 / base.scale

        design = slope * (praise + negative_weight * complaints)
        strengths = _solve(rows, design, sample, slope, limits)
        table = database.run(
            "adapt/fitted_lexicon",
            rows=rows.with_columns(strength=strengths),
            **limits,
        )
        rules = base.rules | {"negative_weight": negative_weight}
        return replace(base, table=table, rules=rules, calibration=Calibration(slope, 0.0, 0.0))


def _review_weights(sample: Sample) -> np.ndarray:
    """Both classes weigh the same, and all together as much as so many uneven weights are worth."""
    weights = balancing_weights(sample.is_positive, sample.reviews["weight"].to_numpy())
    return weights * weights.sum() / (weights @ weights)


def _trust(sides: np.ndarray, is_positive: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The log odds that a point of the base's praise is worth, and a complaint's weight beside it.

    Fitting the two sides apart does the work of an intercept, so that no common word has to.
    """
    settings = fit_settings()["trust"]
    # The first column moves both sides together, and the second only the complaints.
    design = csr_array(sides @ np.array([[1.0, 0.0], [1.0, 1.0]]))
    prior, spread = np.array(settings["prior"]), np.array(settings["spread"])
    regression = Regression(design, np.zeros(len(sides)), is_positive, weights, prior, spread)
    both, extra = regression.solve(np.array([0.5, 0.0]), np.full(2, np.inf))
    return float(settings["base_share"] * both), round(float(1 + extra / both), 3)


def _solve(
    rows: pl.DataFrame, design: csr_array, sample: Sample, slope: float, limits: dict[str, float]
) -> np.ndarray:
    """Each row's strength: its polarity without the sign."""
    start, is_free = rows["start"].to_numpy(), rows["is_free"].to_numpy()
    support, lower, upper = rows.filter(is_free).select("support", "lower", "upper").to_numpy().T
    regression = Regression(
        design[:, is_free],
        design @ (start * ~is_free),
        sample.is_positive,
        _review_weights(sample),
        prior=start[is_free] + limits["prior"] * support / slope,
        spread=np.sqrt(limits["variance"] * abs(support)) / slope,
    )
    strengths = start.copy()
    strengths[is_free] = regression.solve(lower, upper)
    return strengths
