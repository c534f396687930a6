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
_CUE_SHIFTERS = Shifter.NAME.value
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
        opinions = _weigh_cues(
            uses.review, values, is_cue, len(tokens.rows), rules.opinions_for_cues
        )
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

    def _uses(self, units: Units, beside: np.ndarray, offsets: np.ndarray) -> Uses:
        """A phrase that counts `beside` its words lies in the scopes of its first unit."""
        is_cue = self._terms.is_cue.take(self._terms.rows[:, 0].take(beside[:, 2]))
        hosts = _hosts(units, beside, is_cue, self.rules.capitalised_nouns)
        shifters, intensity = find_scopes(units, self._scoping)
        columns = units.start, units.end, units.term, shifters, intensity
        start, end, term, shifters, intensity = (
            _with_phrases(*columns, beside, hosts) if len(beside) else columns
        )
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
            terms.is_cue,
        )

    def _trace(self, uses: Uses, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each use's polarity, and its value after each shifter: NaN where that does not apply."""
        trace = np.full((len(uses.row), len(Shifter) + 1), np.nan)
        weigh(uses, self._terms.polarities, self._weights, trace)
        trace[:, -1] = values  # A last step, for the cues.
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
def _hosts(
    units: Units, beside: np.ndarray, is_cue: np.ndarray, capitalised_nouns: bool
) -> np.ndarray:
    """The unit that each phrase starts in, or `NONE` for a cue that may lie in a name."""
    hosts, unit = np.empty(len(beside), np.int64), 0
    for phrase in range(len(beside)):
        first, length, _ = beside[phrase]
        while units.start[unit + 1] <= first:
            unit += 1
        hosts[phrase] = unit
        if not is_cue[phrase]:
            units.marks[unit] |= Mark.RATED
            continue
        for at in range(first + (units.marks[unit] & Mark.SENTENCE_START != 0), first + length):
            marks = units.words.marks[units.ids[at]]
            if marks & Mark.CAPITALISED and not (capitalised_nouns and marks & Mark.NOUN):
                hosts[phrase] = NONE
    return hosts


@kernel
def _with_phrases(
    start: np.ndarray,
    end: np.ndarray,
    term: np.ndarray,
    shifters: np.ndarray,
    intensity: np.ndarray,
    beside: np.ndarray,
    hosts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The same columns for the units that are terms, each followed by the phrases that it hosts."""
    ints, factors = (
        np.empty((4, len(start) + len(hosts)), np.int32),
        np.empty(len(start) + len(hosts)),
    )
    count = phrase = 0
    for unit in range(len(start)):
        ints[0, count], ints[1, count], ints[2, count] = start[unit], end[unit], term[unit]
        ints[3, count], factors[count] = shifters[unit], intensity[unit]
        count += term[unit] != NONE
        while phrase < len(hosts) and hosts[phrase] <= unit:
            first, length, own = beside[phrase]
            ints[0, count], ints[1, count], ints[2, count] = first, first + length, own
            ints[3, count] = shifters[unit] & ~_OWN_SHIFTERS
            factors[count] = intensity[unit] if first == start[unit] else 1.0
            count += hosts[phrase] != NONE
            phrase += 1
    return ints[0, :count], ints[1, :count], ints[2, :count], ints[3, :count], factors[:count]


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
    is_cue: np.ndarray,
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
        if is_cue[row[use]]:  # "No refund" goes with bad reviews as much as "a refund" does.
            uses.shifters[use], uses.intensity[use] = shifters[unit] & _CUE_SHIFTERS, 1.0
    return uses


@kernel
def _weigh_cues(
    review: np.ndarray, values: np.ndarray, is_cue: np.ndarray, size: int, enough: int
) -> np.ndarray:
    """A cue counts in full only beside `enough` opinions. Gives each review's number of those."""
    opinions = np.zeros(size, np.uint32)
    for use in range(len(review)):
        opinions[np.uint64(review[use])] += (values[use] != 0) & ~is_cue[use]
    for use in range(len(review)):
        count = opinions[np.uint64(review[use])]
        if count < enough and is_cue[use]:
            values[use] *= count / enough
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
