"""Polarities fitted to the labels, each within what its own evidence allows."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexadapt.adapting.admission import admit
from lexadapt.adapting.calibration import balancing_weights, calibrate
from lexadapt.adapting.candidates import choose_by_target, choose_candidates, thresholds
from lexadapt.adapting.contexts import Contexts
from lexadapt.adapting.matrix import MatchMatrix
from lexadapt.adapting.rule_weights import (
    RuleWeightFit,
    fitted_rules,
    guess_complaint_weight,
    sums_by_kind,
    weighed,
)
from lexadapt.adapting.sample import MIN_PER_CLASS, Sample
from lexadapt.adapting.settings import fit_settings, has_words
from lexadapt.adapting.solver import Regression
from lexadapt.adapting.totals import Totals
from lexadapt.lexicon.calibration import Calibration
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.precedence import ROW_KEY
from lexadapt.lexicon.rules import Rules, load_rules
from lexadapt.lexicon.schema import inherit
from lexadapt.runtime import database
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.calculator import Calculator, load_calculator

# A smaller fit is quick anyway, and from a cold start its last digit cannot depend on its past.
_WARM_FROM = 10_000
# Among so many, a review's own words hardly move the counts, and the fit can spare a few reviews.
_LARGE = 100_000


class _Choice(NamedTuple):
    """The rows of sql/adapt/candidates.sql that the marked reviews of the sample give."""

    is_used: np.ndarray
    rows: pl.DataFrame
    by_target: pl.DataFrame | None
    limits: dict[str, float]


def adapt_by_fit(
    base: Lexicon, totals: Totals, sample: Sample, previous: Lexicon | None = None
) -> Lexicon:
    """The calibration needs unseen reviews. Unless there are many, a trial fit runs for it."""
    fixed = fit_settings()["rules"] | dict.fromkeys(fitted_rules(), 1.0)
    rules = replace(load_rules(base, "socal"), **fixed)
    if not has_words(base):  # Its few opinions could not carry the cues.
        rules = replace(rules, opinions_for_cues=1)
    source = "fit" if sample.is_labelled.any() else "self-training"
    if sample.is_unrated.any():
        sample = _with_guesses(base, rules, sample)
        totals = totals.with_reviews(sample.filter(sample.is_unrated))
    if min(totals.sizes.values()) < MIN_PER_CLASS:  # Such as tickets, which all complain.
        return base
    is_large = totals.count_labelled >= _LARGE
    is_unseen = sample.for_calibration(one_in=6 if is_large else 3)
    parts = [~is_unseen] if is_large or not is_unseen.any() else [sample.is_labelled, ~is_unseen]
    choices = _choices(base, totals, sample, parts)

    terms = pl.concat(choice.rows for choice in choices)
    terms = terms.unique(ROW_KEY, keep="first", maintain_order=True).with_row_index("column")
    # Some shifters depend on a term's sign, so each row is measured with its own.
    signs = inherit(terms.select("term", "pos", "kind", "base_row", polarity="sign"), base.table)
    matrix = MatchMatrix.of(Calculator(replace(base, table=signs), rules), sample)
    slope, weights = _fit_rule_weights(matrix, terms["start"].to_numpy() * 5 / base.scale, sample)
    matrix = weighed(matrix, weights)
    slope = round(slope * 5 / base.scale * choices[0].limits["worth"], 4)
    # A point of a complaint is worth more log odds than a point of praise.
    slopes = slope * np.where(terms["sign"] < 0, weights["negative_weight"], 1)
    warm = previous if len(sample.reviews) >= _WARM_FROM else None
    solve = _Solver(sample, terms, slope * matrix.sparse(), slopes, warm).strengths
    strengths = list(map_ordered(solve, choices))

    calibration = Calibration(slope, length_power=0.0)
    if is_unseen.any():
        scored = sample.reviews.with_columns(
            score=matrix.scores(strengths[-1]), matches=matrix.counts(strengths[-1])
        )
        calibration = calibrate(calibration, scored.filter(is_unseen))
    return replace(
        base,
        table=inherit(_table(choices[0], strengths[0], source), base.table),
        scorer="socal",
        rules=asdict(rules) | weights,
        is_fitted=True,
        calibration=calibration,
    )


def _table(choice: _Choice, strengths: np.ndarray, source: str) -> pl.DataFrame:
    """The first choice's rows are the first columns of the matrix."""
    rows = choice.rows.with_columns(strength=strengths[: len(choice.rows)])
    table = database.run("adapt/fitted_lexicon", rows=rows, source=source)
    assert choice.by_target is not None
    by_target = choice.by_target.with_columns(source=pl.lit(source))
    return pl.concat([table, by_target], how="diagonal_relaxed")


def _with_guesses(base: Lexicon, rules: Rules, sample: Sample) -> Sample:
    """Each unrated review takes the base's verdict for its label, or is left out if it has none."""
    matrix = MatchMatrix.of(Calculator(base, rules), sample)
    strengths = np.full(len(base.table), 5 / base.scale)
    _, weights = _fit_rule_weights(matrix, strengths, sample)
    scores = weighed(matrix, weights).scores(strengths).round(9)
    guess = pl.when("is_unrated").then(pl.Series(scores > 0)).otherwise("is_positive")
    guessed = replace(sample, reviews=sample.reviews.with_columns(is_positive=guess))
    return guessed.filter(~sample.is_unrated | (scores != 0))


def _fit_rule_weights(
    matrix: MatchMatrix, strengths: np.ndarray, sample: Sample
) -> tuple[float, dict[str, float]]:
    """From real labels alone: the base's own guesses would only confirm it."""
    rated = sample.filter(is_rated := sample.is_labelled & ~sample.is_unrated)
    sums = sums_by_kind(matrix, strengths)[is_rated]
    expected = guess_complaint_weight(matrix, strengths) if sample.is_unrated.any() else None
    return RuleWeightFit(sums, rated.is_positive, _review_weights(rated), expected).solve()


def _choices(
    base: Lexicon, totals: Totals, sample: Sample, parts: list[np.ndarray]
) -> list[_Choice]:
    # Asked for as scoring does, so that a store's gate finds it ready.
    calculator = load_calculator(base, None if base.scorer == "socal" else "socal", ())
    with ThreadPoolExecutor(1) as aside:  # The SQL needs no interpreter, and the contexts do.
        evidence = aside.submit(totals.evidence)
        contexts = Contexts(sample, calculator, totals.index)
    words = admit(evidence.result(), totals.index.base_rows, base.language)
    admitted = words[*ROW_KEY, "is_barred", "is_needed", "tone"]

    def choose(is_used: np.ndarray) -> _Choice:
        left_out, used = sample.filter(sample.is_labelled & ~is_used), sample.filter(is_used)
        is_trial = is_used is not parts[0]
        own = totals.without(left_out) if is_trial else totals
        is_wrong = contexts.base_scores[is_used] * (2 * used.is_positive - 1) <= 0
        limits = thresholds(own.count_labelled, np.average(is_wrong, weights=_review_weights(used)))
        limits["scale"] = base.scale
        own_words = words if own is totals else own.evidence().join(admitted, ROW_KEY)
        grounds = own_words, contexts.terms(is_used), totals.index, limits
        by_target = None if is_trial else choose_by_target(*grounds)
        return _Choice(is_used, choose_candidates(*grounds), by_target, limits)

    return list(map_ordered(choose, parts))


@dataclass(frozen=True)
class _Solver:
    """`terms` are the columns of the matrix."""

    sample: Sample
    terms: pl.DataFrame
    log_odds: csr_array  # What a strength of 1 in each column adds to each review.
    slopes: np.ndarray  # The same for one plain use.
    previous: Lexicon | None

    def strengths(self, choice: _Choice) -> np.ndarray:
        """That of every column. Only the choice's free rows move from their `start`."""
        rows = choice.rows.join(self.terms[*ROW_KEY, "column"], ROW_KEY, maintain_order="left")
        free, limits = rows.filter("is_free"), choice.limits
        columns, start, support = (free[name].to_numpy() for name in ("column", "start", "support"))
        strengths = self.terms["start"].to_numpy().copy()
        strengths[rows["column"]] = rows["start"] * ~rows["is_free"]
        sample, log_odds = self.sample.filter(choice.is_used), self.log_odds[choice.is_used]
        regression = Regression(
            log_odds[:, columns],
            log_odds @ strengths,
            sample.is_positive,
            _review_weights(sample),
            prior=start + limits["prior"] * support / self.slopes[columns],
            spread=np.sqrt(limits["variance"] * abs(support)) / self.slopes[columns],
        )
        first_guess = regression.prior
        if self.previous:
            old = self.previous.table.select("term", "pos", "polarity").unique(["term", "pos"])
            known = free.join(old, ["term", "pos"], "left", maintain_order="left")
            first_guess = known["polarity"].abs().fill_null(known["start"]).to_numpy()
        solved = regression.solve(free["lower"].to_numpy(), free["upper"].to_numpy(), first_guess)
        matters = abs(solved - start) * 5 / limits["scale"] >= limits["min_change"]
        strengths[columns] = np.where(matters, solved, start)
        return strengths


def _review_weights(sample: Sample) -> np.ndarray:
    """Both classes weigh the same, and all together as much as so many uneven weights are worth."""
    weights = sample.reviews["weight"].to_numpy()
    if len(set(sample.is_positive)) < 2:
        return 0 * weights
    weights = balancing_weights(sample.is_positive, weights)
    return weights * weights.sum() / (weights @ weights)
