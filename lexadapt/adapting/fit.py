"""Polarities fitted to the labels, each within what its own evidence allows."""

from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexadapt.adapting.calibration import balancing_weights, calibrate
from lexadapt.adapting.candidates import choose_candidates
from lexadapt.adapting.contexts import Contexts
from lexadapt.adapting.design import Design
from lexadapt.adapting.sample import Sample
from lexadapt.adapting.solver import Regression
from lexadapt.adapting.thresholds import fit_settings, thresholds
from lexadapt.adapting.totals import Totals
from lexadapt.adapting.trust import Trust, fitted_rules, sums_by_kind, weighed
from lexadapt.lexicon.calibration import Calibration
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import load_rules
from lexadapt.lexicon.schema import inherit
from lexadapt.runtime import database
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.calculator import Calculator, load_calculator

_TERM = ("base_row", "key", "pos", "sign")


class _Choice(NamedTuple):
    """The rows of sql/adapt/candidates.sql that the marked reviews of the sample give."""

    is_used: np.ndarray
    rows: pl.DataFrame
    limits: dict[str, float]


class _Fit(NamedTuple):
    table: pl.DataFrame
    strengths: np.ndarray  # For each row of the design, its polarity without the sign.
    slope: float
    weights: dict[str, float]  # The `fitted_rules`.


def adapt_by_fit(base: Lexicon, totals: Totals, sample: Sample) -> Lexicon:
    """A trial fit runs beside the real one, so that the calibration has unseen reviews."""
    fixed = fit_settings()["rules"] | dict.fromkeys(fitted_rules(), 1.0)
    rules = replace(load_rules(base, "socal"), **fixed)
    is_unseen = sample.for_calibration()
    choices = _choices(base, totals, sample, [sample.is_labelled, ~is_unseen])

    terms = pl.concat(choice.rows for choice in choices)
    terms = terms.unique(_TERM, keep="first", maintain_order=True).with_row_index("design_row")
    # Some shifters depend on a term's sign, so each row is measured with its own.
    signs = terms.select("term", "pos", "base_row", polarity="sign")
    signs = replace(base, table=inherit(signs, base.table))
    design = Design.of(Calculator(signs, rules), sample)
    fit, trial = map_ordered(_Fitter(sample, terms, design).fit, choices)

    scored = sample.reviews.with_columns(
        score=weighed(design, trial.weights).scores(trial.strengths),
        matches=design.counts(trial.strengths),
    )
    return replace(
        base,
        table=inherit(fit.table, base.table),
        scorer="socal",
        is_fitted=True,
        rules=asdict(rules) | fit.weights,
        calibration=calibrate(Calibration(trial.slope, 0.0), scored.filter(is_unseen)),
    )


def _choices(
    base: Lexicon, totals: Totals, sample: Sample, parts: list[np.ndarray]
) -> list[_Choice]:
    contexts = Contexts(sample, load_calculator(base, "socal"), totals.index)

    def choose(is_used: np.ndarray) -> _Choice:
        left_out, used = sample.filter(sample.is_labelled & ~is_used), sample.filter(is_used)
        own = totals.without(left_out) if len(left_out.reviews) else totals
        is_wrong = contexts.base_scores[is_used] * (2 * used.is_positive - 1) <= 0
        limits = thresholds(own.count_labelled, np.average(is_wrong, weights=_review_weights(used)))
        limits["scale"] = base.scale
        return _Choice(is_used, choose_candidates(own, contexts.terms(is_used), limits), limits)

    return list(map_ordered(choose, parts))


@dataclass(frozen=True)
class _Fitter:
    """`terms` are the rows of the design. Those that a choice lacks stay at their `start`."""

    sample: Sample
    terms: pl.DataFrame
    design: Design

    def fit(self, choice: _Choice) -> _Fit:
        is_used, rows, limits = choice
        rows = rows.join(
            self.terms.select(*_TERM, "design_row"), _TERM, nulls_equal=True, maintain_order="left"
        )
        sample, unit = self.sample.filter(is_used), 5 / limits["scale"]
        start = self._strengths(rows, rows["start"])
        sums = sums_by_kind(self.design, start * unit)[is_used]
        slope, weights = Trust(sums, sample.is_positive, _review_weights(sample)).solve()
        slope *= unit

        log_odds = slope * weighed(self.design, weights).matrix()[is_used]
        strengths = _solve(rows.filter("is_free"), start, log_odds, sample, slope, limits)
        rows = rows.with_columns(strength=strengths[rows["design_row"]])
        table = database.run("adapt/fitted_lexicon", rows=rows, **limits)
        strengths = self._strengths(table, table["polarity"].abs())
        return _Fit(table.drop("design_row"), strengths, slope, weights)

    def _strengths(self, rows: pl.DataFrame, own: pl.Series) -> np.ndarray:
        strengths = self.terms["start"].to_numpy().copy()
        strengths[rows["design_row"]] = own
        return strengths


def _review_weights(sample: Sample) -> np.ndarray:
    """Both classes weigh the same, and all together as much as so many uneven weights are worth."""
    weights = balancing_weights(sample.is_positive, sample.reviews["weight"].to_numpy())
    return weights * weights.sum() / (weights @ weights)


def _solve(
    free: pl.DataFrame,
    start: np.ndarray,
    design: csr_array,
    sample: Sample,
    slope: float,
    limits: dict[str, float],
) -> np.ndarray:
    """The strength of every row of the design. Only the `free` ones move from their `start`."""
    rows, support = free["design_row"].to_numpy(), free["support"].to_numpy()
    strengths = start.copy()
    strengths[rows] = 0
    regression = Regression(
        design[:, rows],
        design @ strengths,
        sample.is_positive,
        _review_weights(sample),
        prior=start[rows] + limits["prior"] * support / slope,
        spread=np.sqrt(limits["variance"] * abs(support)) / slope,
    )
    strengths[rows] = regression.solve(free["lower"].to_numpy(), free["upper"].to_numpy())
    return strengths
