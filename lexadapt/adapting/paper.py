"""The updates and selections of Demiroz et al. 2012. Each is a file in `sql/adapt/`."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csc_array

from lexadapt.adapting.calibration import balancing_weights, calibrate
from lexadapt.adapting.matrix import MatchMatrix
from lexadapt.adapting.sample import Sample
from lexadapt.adapting.selection import Selection, Step, parse_selection
from lexadapt.adapting.settings import Settings
from lexadapt.adapting.totals import Totals
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.precedence import ROW_KEY, winning_rows
from lexadapt.lexicon.rules import load_rules
from lexadapt.lexicon.schema import inherit
from lexadapt.lexicon.sentiwordnet import read_triplets
from lexadapt.runtime import database
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.plan import plan_scoring
from lexadapt.scoring.scores import score_reviews

# The paper leaves the size of Shift's step open. This is a share of the lexicon's scale.
STEP = 0.25


def adapt_by_rule(base: Lexicon, settings: Settings, totals: Totals, sample: Sample) -> Lexicon:
    # Without a triplet, both sides are as strong as the polarity.
    sides = base.table.select(negative=pl.col("polarity").abs(), positive=pl.col("polarity").abs())
    if settings.base == "sentiwordnet":
        sides = read_triplets(base.language).select("negative", "positive")
    rows = totals.index.base_rows
    rows = rows.select("base_row", "term", *ROW_KEY, "polarity", "source")
    rows = rows.hstack(sides[rows["base_row"]])
    method = PaperMethod(base, rows, str(settings.method), parse_selection(str(settings.select)))
    is_unseen = sample.for_calibration(one_in=3)
    unseen = sample.filter(is_unseen)
    trial = method.adapt(totals.without(unseen), sample.filter(~is_unseen))
    lexicon = method.adapt(totals, sample.filter(sample.is_labelled))
    scores = score_reviews(unseen.chunks(), len(unseen.reviews), plan_scoring(trial))
    scored = unseen.reviews.hstack(scores["score", "matches"])
    return replace(lexicon, calibration=calibrate(trial.calibration, scored))


@dataclass(frozen=True)
class PaperMethod:
    base: Lexicon
    base_rows: pl.DataFrame
    method: str
    selection: Selection

    def adapt(self, totals: Totals, sample: Sample) -> Lexicon:
        words = self.words(totals)
        updates = words.select(*ROW_KEY, polarity="base_polarity").clear()
        if step := self.selection.disagreeing:
            if self.selection.is_iterative:
                updates = self._climb(step, totals, sample)
            else:
                updates = self._updates(step, words)
        if step := self.selection.middle:
            objective = _select(step, words).with_columns(polarity=0.0)
            updates = pl.concat([updates, objective.join(updates, on=ROW_KEY, how="anti")])
        is_change = pl.col("polarity") != pl.col("base_polarity")
        changes = updates.join(words, on=ROW_KEY).filter(is_change).select(updates.columns)
        return self._lexicon(words, changes)

    def words(self, totals: Totals) -> pl.DataFrame:
        """The paper leaves out all but adjectives, adverbs, nouns and verbs."""
        return database.run("adapt/paper_words", words=totals.words(), base=self.base_rows)

    def _updates(self, step: Step, words: pl.DataFrame) -> pl.DataFrame:
        return database.run(
            f"adapt/update_{self.method.replace('-', '_')}",
            words=words,
            selected=_select(step, words),
            scale=self.base.scale,
            step=self.base.scale * STEP,
        )

    def _lexicon(self, words: pl.DataFrame, updates: pl.DataFrame) -> Lexicon:
        table = database.run(
            "adapt/updated_lexicon",
            base=self.base_rows,
            words=words,
            updates=updates,
            method=self.method,
        )
        return replace(self.base, table=inherit(table, self.base.table))

    def _climb(self, step: Step, totals: Totals, sample: Sample) -> pl.DataFrame:
        """The updates that raise accuracy on a validation split, tried strongest first."""
        validation = sample.filter(sample.one_in(3))
        words = self.words(totals.without(validation))
        updates = self._updates(step, words)
        after = self._lexicon(words, updates)
        before = replace(after, table=after.table.with_columns(polarity="base_polarity"))
        old, new = (_sums_by_row(lexicon, validation) for lexicon in (before, after))
        candidates = (
            winning_rows(after.table.with_row_index("position"), after.language)
            .with_columns(strength=pl.col("delta_tf_idf").abs())
            .join(updates, on=ROW_KEY, how="semi")
            .sort("strength", *ROW_KEY, descending=True)
        )
        changes = (new - old)[:, candidates["position"].to_numpy()]
        is_accepted = climb(old.sum(axis=1), changes, validation.is_positive)
        return candidates.filter(is_accepted).select(updates.columns)


def climb(sums: np.ndarray, changes: csc_array, is_positive: np.ndarray) -> np.ndarray:
    """Which columns of `changes`, added to the reviews' `sums` in turn, raise balanced accuracy."""
    sums = sums.copy()
    worth = np.where(is_positive, 1, -1) * balancing_weights(is_positive)
    is_accepted = np.zeros(changes.shape[1], bool)
    for word in np.flatnonzero(np.diff(changes.indptr)):
        own = slice(changes.indptr[word], changes.indptr[word + 1])
        reviews = changes.indices[own]  # Only these hold the word, so only these are rescored.
        changed = sums[reviews] + changes.data[own]
        if worth[reviews] @ ((changed > 1e-9).astype(int) - (sums[reviews] > 1e-9)) > 1e-9:
            sums[reviews], is_accepted[word] = changed, True
    return is_accepted


def _select(step: Step, words: pl.DataFrame) -> pl.DataFrame:
    return database.run(f"adapt/{step.name}", words=words, **step.parameters)


def _calculator(lexicon: Lexicon) -> Calculator:
    return Calculator(lexicon, load_rules(lexicon))


def _sums_by_row(lexicon: Lexicon, sample: Sample) -> csc_array:
    """What each row of the lexicon adds to each review. The sum has the sign of the score."""
    return MatchMatrix.of(_calculator(lexicon), sample, by_length=False).sparse().tocsc()
