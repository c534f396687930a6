"""The calculator: tokens to units, units to their scopes, and each term's polarity to its value."""

from functools import lru_cache, partial

import numpy as np

from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import Rules, load_rules
from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.finder import Finder
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.matches import Matches
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.scopes import Scoping, find_scopes
from lexadapt.scoring.shifters import Shifter, Uses, weigh, weights_of
from lexadapt.scoring.terms import Terms
from lexadapt.scoring.units import Units
from lexadapt.text.tagging.tokens import Tokens

_NO_TRACE = np.empty((0, len(Shifter)))
_OWN_SHIFTERS = Shifter.INTENSIFYING | Shifter.NEGATING


class Calculator:
    def __init__(self, lexicon: Lexicon, rules: Rules) -> None:
        self.lexicon = lexicon
        self.rules = rules
        self._terms = Terms(lexicon, with_phrases=rules.phrases != "none")
        self._finder = Finder(self._terms, load_pack(lexicon.language), rules)
        self._scoping = Scoping(*(getattr(rules, name) for name in Scoping._fields))
        self._weights = weights_of(rules, lexicon)

    def matches(self, tokens: Tokens) -> Matches:
        rules, offsets = self.rules, tokens.stream.offsets
        units, overlapping = self._finder.find(tokens)
        uses = self._uses(units, overlapping, offsets)
        values, is_repeat = weigh(uses, self._terms.polarities, self._weights, _NO_TRACE)
        is_cue = self._terms.is_cue.take(uses.row)
        opinions = _silence_lone_cues(uses.review, values, is_cue, len(tokens.rows))
        sums, counts, repeats = _totals(uses.review, values, is_repeat, len(tokens.rows))
        lengths = {"matches": counts, "terms": counts - repeats, "tokens": np.diff(offsets)}
        lengths["opinions"] = opinions
        divisors = (
            np.maximum(lengths[rules.length] + rules.length_offset, 1.0) ** rules.length_power
        )
        return Matches(
            tokens,
            units,
            uses.review,
            uses.start,
            uses.length,
            uses.row,
            uses.shifters,
            is_cue,
            values,
            contribution=values / divisors.take(uses.review),
            # Terms that cancel out must give 0, not the sign of a rounding error.
            scores=(sums / divisors).round(12) + 0.0,
            counts=counts,
            _trace=partial(self._trace, uses, values),
            _scan_tokens=partial(self._scan_tokens, tokens),
        )

    def _uses(self, units: Units, overlapping: np.ndarray, offsets: np.ndarray) -> Uses:
        # An overlapping phrase counts beside the unit that it starts in, and lies in its scopes.
        host = np.searchsorted(units.start, overlapping[:, 0], "right") - 1
        is_cue = self._terms.is_cue[self._terms.rows[overlapping[:, 2], 0]]
        units.marks[host[~is_cue]] |= Mark.RATED
        shifters, intensity = find_scopes(units, self._scoping)
        columns = [units.start, units.end, units.term, shifters, intensity]
        if len(overlapping):
            start, length, term = overlapping.T
            own_intensity = np.where(start == units.start[host], intensity[host], 1.0)
            more = start, start + length, term, shifters[host] & ~_OWN_SHIFTERS, own_intensity
            columns = [
                np.insert(old, host + 1, new) for old, new in zip(columns, more, strict=True)
            ]
        start, end, term, shifters, intensity = columns
        terms = self._terms
        return _polar_uses(
            start,
            end,
            term,
            shifters,
            intensity,
            offsets,
            terms.rows,
            terms.has_negated_row,
            terms.polarities,
        )

    def _trace(self, uses: Uses, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each use's polarity, and its value after each shifter: NaN where that does not apply."""
        trace = np.full((len(uses.row), len(Shifter) + 1), np.nan)
        weigh(uses, self._terms.polarities, self._weights, trace)
        trace[:, -1] = values  # A last step, for the cues of a review with no opinion.
        return self._terms.polarities[uses.row], trace

    def _scan_tokens(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The lengths, marks and shifters of units that cover every token."""
        units, _ = self._finder.find(tokens, every_token=True)
        return np.diff(units.start), units.marks[:-1], find_scopes(units, self._scoping)[0][:-1]


@lru_cache(maxsize=16)
def load_calculator(
    lexicon: Lexicon, scorer: str | None = None, without: tuple[str, ...] = ()
) -> Calculator:
    return Calculator(lexicon, load_rules(lexicon, scorer, without))


@kernel
def _polar_uses(
    start: np.ndarray,
    end: np.ndarray,
    term: np.ndarray,
    shifters: np.ndarray,
    intensity: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
    has_negated_row: np.ndarray,
    polarities: np.ndarray,
) -> Uses:
    """The units whose row, plain or negated, has a polarity."""
    rated, count = np.empty(len(term), np.uint32), np.uint64(0)
    for unit in range(len(term)):
        rated[count] = unit
        count += np.uint64(term[unit] != NONE)
    polar, row, size = rated, np.empty(np.int64(count), np.int64), 0
    for unit in rated[: np.int64(count)]:
        is_negated = np.uint64(shifters[unit] & Shifter.NEGATION != 0)
        polar[size], row[size] = unit, rows[np.uint64(term[unit]), is_negated]
        size += polarities[row[size]] != 0
    uses = Uses(
        np.empty(size, np.int32),
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        row[:size],
        np.empty(size, np.int32),
        np.empty(size),
        np.empty(size, np.bool_),
    )
    review = 0
    for use in range(size):
        unit = polar[use]
        while offsets[review + 1] <= start[unit]:
            review += 1
        uses.review[use], uses.start[use] = review, start[unit]
        uses.length[use], uses.shifters[use] = end[unit] - start[unit], shifters[unit]
        uses.intensity[use], uses.is_not_row[use] = intensity[unit], has_negated_row[term[unit]]
    return uses


@kernel
def _silence_lone_cues(
    review: np.ndarray, values: np.ndarray, is_cue: np.ndarray, size: int
) -> np.ndarray:
    """A cue counts only in a review that holds an opinion. Gives each review's number of those."""
    opinions = np.zeros(size, np.uint32)
    for use in range(len(review)):
        opinions[np.uint64(review[use])] += (values[use] != 0) & ~is_cue[use]
    for use in range(len(review)):
        values[use] *= opinions[np.uint64(review[use])] > 0
    return opinions


@kernel
def _totals(
    review: np.ndarray, values: np.ndarray, is_repeat: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each review: the sum of its values, how many are not 0, and how many of those repeat."""
    sums, counts, repeats = np.zeros(size), np.zeros(size, np.uint32), np.zeros(size, np.uint32)
    for use in range(len(review)):
        at, counted = np.uint64(review[use]), values[use] != 0
        sums[at] += values[use]
        counts[at] += counted
        repeats[at] += counted & is_repeat[use]
    return sums, counts, repeats
