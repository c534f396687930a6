"""The updates and selections of Demiroz et al. 2012. Each is a file in `sql/adapt/`."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csc_array

from lexadapt.adapting.base import join_words, keyed_base
from lexadapt.adapting.calibration import balancing_weights, calibrate
from lexadapt.adapting.counts import TALLIES, class_sizes, count_words, sum_counts
from lexadapt.adapting.sample import Sample
from lexadapt.adapting.settings import Selection, Settings, Step, parse_selection
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import load_rules
from lexadapt.runtime import database
from lexadapt.scoring.calculator import Calculator, Matches

# The paper leaves the size of Shift's step open. This is a share of the lexicon's scale.
STEP = 0.25
_WORD = ("key", "pos")


def adapt_by_rule(
    base: Lexicon, settings: Settings, counts: pl.DataFrame, sample: Sample
) -> Lexicon:
    rule = Rule(
        base,
        keyed_base(base, has_triplets=settings.base == "sentiwordnet"),
        str(settings.method),
        parse_selection(str(settings.select)),
    )
    # Scores on the very reviews that were counted would make the probabilities too sure.
    is_held_out = sample.folds(5) == 0
    held_out = sample.filter(is_held_out)
    trial = rule.adapt(_without(counts, held_out), sample.filter(~is_held_out))
    matches, sizes = _matches(trial, held_out), class_sizes(counts)
    share_positive = sizes["count_pos"] / sum(sizes.values())
    calibration = calibrate(matches.scores, matches.counts, held_out.is_positive, share_positive)
    return replace(rule.adapt(counts, sample), calibration=calibration)


@dataclass(frozen=True)
class Rule:
    base: Lexicon
    entries: pl.DataFrame
    method: str
    selection: Selection

    def adapt(self, counts: pl.DataFrame, sample: Sample) -> Lexicon:
        words = self.words(counts)
        updates = words.select(*_WORD, polarity="base_polarity").clear()
        if step := self.selection.disagreeing:
            if self.selection.is_iterative:
                updates = self._climb(step, counts, sample)
            else:
                updates = self._updates(step, words)
        if step := self.selection.middle:
            objective = _select(step, words).with_columns(polarity=0.0)
            updates = pl.concat([updates, objective.join(updates, on=_WORD, how="anti")])
        is_change = pl.col("polarity") != pl.col("base_polarity")
        changes = updates.join(words, on=_WORD).filter(is_change).select(updates.columns)
        return self._lexicon(words, changes)

    def words(self, counts: pl.DataFrame) -> pl.DataFrame:
        """The paper leaves out all but adjectives, adverbs, nouns and verbs."""
        return join_words(counts.filter(pl.col("pos") != "any"), self.base, self.entries)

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
            base=self.entries,
            words=words,
            updates=updates,
            method=self.method,
        )
        return replace(self.base, table=table)

    def _climb(self, step: Step, counts: pl.DataFrame, sample: Sample) -> pl.DataFrame:
        """The updates that raise accuracy on a validation split, tried strongest first."""
        validation = sample.filter(sample.folds(3) == 0)
        words = self.words(_without(counts, validation))
        updates = self._updates(step, words)
        after = self._lexicon(words, updates)
        before = replace(after, table=after.table.with_columns(polarity="base_polarity"))
        old, new = (_sums_by_row(lexicon, validation) for lexicon in (before, after))
        candidates = (
            keyed_base(after)
            .with_columns(strength=after.table["delta_tf_idf"].abs())
            .unique(_WORD, keep="first")
            .join(updates, on=_WORD, how="semi")
            .sort("strength", *_WORD, descending=True)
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


def _without(counts: pl.DataFrame, sample: Sample) -> pl.DataFrame:
    own = count_words([sample.tokens], sample.reviews["label"])
    return sum_counts(pl.concat([counts, own.with_columns(-pl.col(TALLIES))]))


def _matches(lexicon: Lexicon, sample: Sample) -> Matches:
    return Calculator(lexicon, load_rules(lexicon)).matches(sample.tokens)


def _sums_by_row(lexicon: Lexicon, sample: Sample) -> csc_array:
    """What each row of the lexicon adds to each review. The sum has the sign of the score."""
    matches = _matches(lexicon, sample)
    shape = len(sample.reviews), len(lexicon.table)
    return csc_array((matches.trace.values, (matches.review, matches.row)), shape=shape)
