"""Polarities fitted to the labels and shrunk toward the base lexicon.

Every array by column has an entry for each candidate term, and then one for each of them negated.
"""

import tomllib
from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from lexadapt.adapting.calibration import calibrate, fit_line
from lexadapt.adapting.candidates import find_candidates
from lexadapt.adapting.counts import by_review, tally
from lexadapt.adapting.regression import Regression, Solution
from lexadapt.adapting.sample import Sample
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import Rules, load_rules
from lexadapt.lexicon.terms import NEGATED
from lexadapt.runtime import database
from lexadapt.runtime.parallel import map_ordered
from lexadapt.runtime.resources import DATA
from lexadapt.scoring.calculator import Calculator
from lexadapt.text.tagging.tokens import Tokens

# How far polarities may move from the base. The first stands unless another is clearly better.
FREEDOMS = (15.0, 3.0, 75.0)
_MIN_GAIN = 2.0
_FOLDS = 5
_ENOUGH_HELD_OUT = 2_400
# The changes that are kept make up this share of the effect of them all.
_KEPT_SHARE = 0.99
MAX_LEARNED = 30_000
# A base that is trusted less than this shrinks, so that the learned polarities stay on its scale.
_MIN_TRUST = 0.5
_DECIMALS = 3


def adapt_by_fit(base: Lexicon, sample: Sample, share_positive: float) -> Lexicon:
    if load_rules(base).phrases == "none":
        # Most rows of such a lexicon are zeros, and they hide nothing.
        base = replace(base, table=base.table.filter(pl.col("polarity") != 0))
    rules = fitted_rules(base)
    candidates = find_candidates(base, sample)
    design, tallies = measure(candidates, base, rules, sample)
    model = Model(candidates, rules, base.scale)

    freedom, scores, is_positive = _cross_validate(model, design, sample)
    calibration = calibrate(scores, None, is_positive, share_positive)
    fitted = model.rows(model.regression(design, sample.is_positive).solve(freedom))
    sizes = {"count_pos": sample.is_positive.sum(), "count_neg": (~sample.is_positive).sum()}
    table = database.run(
        "adapt/fitted_lexicon",
        fitted=fitted,
        candidates=candidates.with_row_index("candidate"),
        evidence=database.run(
            "adapt/delta_tf_idf", words=tallies, **{name: int(n) for name, n in sizes.items()}
        ),
    )
    return replace(base, table=table, scorer="socal", rules=asdict(rules), calibration=calibration)


def fitted_rules(base: Lexicon) -> Rules:
    own = tomllib.loads((DATA / "fit.toml").read_text(encoding="utf-8"))
    return replace(load_rules(base, "socal"), **own)


def measure(
    candidates: pl.DataFrame, base: Lexicon, rules: Rules, sample: Sample
) -> tuple[csr_array, pl.DataFrame]:
    """The design matrix and each column's tallies: what the scorer makes of polarities of 1."""
    terms = candidates.select("term", "pos", "overlaps", polarity=1.0)
    table = pl.concat([terms, terms.with_columns(term=NEGATED + pl.col("term"))])
    work = partial(_measure, Calculator(replace(base, table=table), rules))
    parts, columns, reviews = zip(*map_ordered(work, sample.chunks()), strict=True)
    design = vstack(parts, format="csr")
    uses = np.concatenate(columns), np.concatenate(reviews)
    return design, tally(*uses, design, sample.is_positive)


def _measure(calculator: Calculator, tokens: Tokens) -> tuple[csr_array, np.ndarray, np.ndarray]:
    matches = calculator.matches(tokens)
    counted = np.flatnonzero(matches.contribution)
    review, row = matches.review[counted], matches.row[counted]
    shape = len(tokens.rows), len(calculator.lexicon.table)
    design = by_review(row, review, matches.contribution[counted].astype(np.float32), shape)
    return design, row, tokens.rows.astype(np.int32)[review]


@dataclass(frozen=True)
class Model:
    """Goes between a regression's weights and the polarities that score the same."""

    candidates: pl.DataFrame
    rules: Rules
    scale: float

    def regression(self, design: csr_array, is_positive: np.ndarray) -> Regression:
        prior = self.weights(self._base()) * 5 / self.scale
        # A learned phrase gets no NOT row: one that matters holds its own negator.
        has_not_row = ~self.candidates["overlaps"].to_numpy()
        may_change = np.concatenate([np.ones_like(has_not_row), has_not_row])
        return Regression(design, is_positive, prior, may_change, self.rules.negation_factor)

    def weights(self, polarities: np.ndarray) -> np.ndarray:
        """What the scorer multiplies each column by. NaN is a NOT row that is not there."""
        values = self._with_negations(polarities)
        return np.where(values < 0, self.rules.negative_weight, 1) * values

    def polarities(self, solution: Solution) -> np.ndarray:
        base, changes = self._base(), _prune(solution)
        has_row = ~np.isnan(base) | (changes != 0)
        plain, negated = np.split(changes, 2)
        changes = np.concatenate([plain, negated + self.rules.negation_factor * plain])
        weights = solution.trust * self.weights(base) + changes * self.scale / 5
        weights /= max(solution.trust, _MIN_TRUST)
        polarities = weights / np.where(weights < 0, self.rules.negative_weight, 1)
        return np.where(has_row, polarities.round(_DECIMALS), np.nan)

    def rows(self, solution: Solution) -> pl.DataFrame:
        """The input of `sql/adapt/fitted_lexicon.sql`. A row to leave out has no polarity."""
        polarities, base = self.polarities(solution), self._with_negations(self._base())
        is_learned = np.nan_to_num(abs(polarities - base)) > 10.0**-_DECIMALS
        polarities = np.where(is_learned | np.isnan(polarities), polarities, base)
        # A NOT row alone would hide the row that its word falls back on.
        is_needed = ~np.isnan(np.split(polarities, 2)[1]) | np.split(is_learned, 2)[0]
        is_needed |= self.candidates["is_in_base"].to_numpy()
        polarities[np.flatnonzero(~is_needed)] = np.nan
        key = np.arange(len(base))
        columns = {
            "key": key,
            "candidate": key % len(self.candidates),
            "is_negated": key >= len(self.candidates),
            "polarity": polarities,
            "base_polarity": base,
            "is_learned": is_learned,
        }
        return pl.DataFrame(columns, nan_to_null=True)

    def _base(self) -> np.ndarray:
        return pl.concat(self.candidates.select("base_polarity", "negated_polarity")).to_numpy()

    def _with_negations(self, polarities: np.ndarray) -> np.ndarray:
        plain, negated = np.split(polarities, 2)
        shifted = self.rules.negation_factor * plain
        return np.concatenate([plain, np.where(np.isnan(negated), shifted, negated)])


def _prune(solution: Solution) -> np.ndarray:
    """The changes, less those that are too small or too rare to move many scores."""
    effects = solution.changes**2 * solution.reviews
    ranked = np.sort(effects)[::-1]
    count = min(np.searchsorted(ranked.cumsum(), _KEPT_SHARE * ranked.sum()) + 1, MAX_LEARNED)
    return np.where(effects > ranked[min(count, len(ranked) - 1)], solution.changes, 0.0)


def _cross_validate(
    model: Model, design: csr_array, sample: Sample
) -> tuple[float, np.ndarray, np.ndarray]:
    """The best freedom, and its scores on held-out reviews with their labels."""
    folds, is_positive = sample.folds(_FOLDS), sample.is_positive
    needed = min(_FOLDS, -(-_ENOUGH_HELD_OUT * _FOLDS // len(folds)))
    scores = np.zeros((len(FREEDOMS), len(folds)))
    for fold in range(needed):
        is_held_out = folds == fold
        regression = model.regression(design[~is_held_out], is_positive[~is_held_out])
        for index, solution in enumerate(map_ordered(regression.solve, FREEDOMS)):
            weights = model.weights(model.polarities(solution))
            scores[index, is_held_out] = design[is_held_out] @ weights
    scores, is_positive = scores[:, folds < needed], is_positive[folds < needed]
    losses = np.array([fit_line(each, is_positive)[0] for each in scores])
    losses[0] -= _MIN_GAIN
    return FREEDOMS[losses.argmin()], scores[losses.argmin()], is_positive
