"""The calculator: tokens to units, units to their scopes, and each term's polarity to its value."""

from functools import partial

import numpy as np

from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import Rules, load_rules
from lexadapt.runtime.kernels import inner_kernel, kernel
from lexadapt.runtime.memo import made_once
from lexadapt.scoring.finder import Finder
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.matches import Matches
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.scopes import Scoping, find_scopes
from lexadapt.scoring.shifters import Shifter, Uses, weigh, weights_of
from lexadapt.scoring.terms import TermRows, Terms
from lexadapt.scoring.units import HOST, LENGTH, START, TERM, Units
from lexadapt.text.tagging.tokens import Tokens

_NO_TRACE = np.empty((0, len(Shifter)))
# A cue weighs as much as its place in the review does. Nothing else shifts it.
_CUE_SHIFTERS = int(
    Shifter.NAME
    | Shifter.CONTRAST
    | Shifter.BEFORE_CONTRAST
    | Shifter.TITLE
    | Shifter.CLOSING
    | Shifter.SHORT_SENTENCE
    | Shifter.REVIEWED_THING
)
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
        units, beside = self._finder.find(tokens)
        _prepare_hosts(units, beside, self._terms.rows.is_cue, rules.capitalised_nouns)
        uses = _uses(units, beside, *find_scopes(units, self._scoping), offsets, self._terms.rows)
        values, is_repeat = weigh(uses, self._terms.polarities, self._weights, _NO_TRACE)
        sums, counts, repeats, opinions = _totals(uses, values, is_repeat, rules.opinions_for_cues)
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
            uses.is_cue,
            values,
            # Terms that cancel out must give 0, not the sign of a rounding error.
            scores=(sums / divisors).round(12) + 0.0,
            counts=counts,
            _divisors=divisors,
            _trace=partial(self._trace, uses, values),
            _scan_tokens=partial(self._scan_tokens, tokens),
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


@made_once(16)
def load_calculator(
    lexicon: Lexicon, scorer: str | None = None, without: tuple[str, ...] = ()
) -> Calculator:
    return Calculator(lexicon, load_rules(lexicon, scorer, without))


@kernel
def _prepare_hosts(
    units: Units, beside: np.ndarray, is_cue: np.ndarray, capitalised_nouns: bool
) -> None:
    """Drop the cues that may lie in a name. The host of any other phrase counts as rated."""
    for phrase in range(len(beside)):
        first, host = np.uint64(beside[phrase, START]), np.uint64(beside[phrase, HOST])
        if not is_cue[np.uint64(beside[phrase, TERM]), 0]:
            units.marks[host] |= Mark.RATED
            continue
        is_telling = units.marks[host] & Mark.SENTENCE_START == 0
        for at in range(first, first + np.uint64(beside[phrase, LENGTH])):
            word = np.uint64(units.ids[at])
            has_capital = is_telling & (units.words.brief_marks[word] & Mark.CAPITALISED != 0)
            if has_capital and not (capitalised_nouns and units.words.marks[word] & Mark.NOUN):
                beside[phrase, TERM] = NONE
            is_telling = True


@kernel
def _uses(
    units: Units,
    beside: np.ndarray,
    shifters: np.ndarray,
    intensity: np.ndarray,
    offsets: np.ndarray,
    rows: TermRows,
) -> Uses:
    """The units whose row, plain or negated, has a polarity, each followed by its phrases."""
    start, term = units.start, units.term
    # A counting sort: first how many uses each unit has, and then the place of its next one.
    places, polar = np.empty(len(term), np.uint32), np.empty(len(term), np.uint32)
    count = np.uint64(0)
    for unit in range(len(term)):
        places[unit] = is_polar = rows.is_polar[term[unit], _column(shifters[unit])]
        polar[count] = unit
        count += np.uint64(is_polar)
    for phrase in range(len(beside)):
        host = np.uint64(beside[phrase, HOST])
        places[host] += rows.is_polar[beside[phrase, TERM], _column(shifters[host])]
    size = 0
    for unit in range(len(term)):
        places[unit], size = size, size + places[unit]

    uses = Uses(
        np.empty(size, np.int32),
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        np.empty(size, np.int32),
        np.empty(size),
        np.empty(size, np.bool_),
        np.empty(size, np.bool_),
        np.zeros(len(offsets), np.int64),
    )
    for each in range(count):
        unit = polar[each]
        span = start[unit], units.end[unit] - start[unit]
        _put(uses, places[unit], span, term[unit], shifters[unit], intensity[unit], rows)
        places[unit] += 1
    for phrase in range(len(beside)):
        host, own = np.uint64(beside[phrase, HOST]), beside[phrase, TERM]
        if rows.is_polar[own, _column(shifters[host])]:
            span = beside[phrase, START], beside[phrase, LENGTH]
            factor = intensity[host] if span[0] == start[host] else 1.0
            _put(uses, places[host], span, own, shifters[host] & ~_OWN_SHIFTERS, factor, rows)
            places[host] += 1
    use = np.uint64(0)
    for review in range(len(offsets) - 1):
        while use < size and uses.start[use] < offsets[review + 1]:
            uses.review[use], use = review, use + np.uint64(1)
        uses.offsets[review + 1] = use
    return uses


@inner_kernel
def _column(shifters: int) -> np.uint64:
    return np.uint64(shifters & Shifter.NEGATION != 0)


@inner_kernel
def _put(
    uses: Uses,
    use: int,
    span: tuple[int, int],
    term: int,
    shifters: int,
    intensity: float,
    rows: TermRows,
) -> None:
    at = np.uint64(term), _column(shifters)
    uses.start[use], uses.length[use] = span
    uses.row[use], uses.is_not_row[use] = rows.row[at], rows.has_negated_row[at[0]]
    uses.is_cue[use] = is_cue = rows.is_cue[at]
    # "No refund" goes with bad reviews as much as "a refund" does. A branch here would be slow.
    uses.shifters[use] = shifters & (_CUE_SHIFTERS | is_cue - 1)
    uses.intensity[use] = intensity * (1 - is_cue) + is_cue


@kernel
def _totals(
    uses: Uses, values: np.ndarray, is_repeat: np.ndarray, enough: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each review's sum, and how many values are not 0: in all, repeats, and opinions.

    A cue counts in full only beside `enough` opinions, so its value may change here.
    """
    size = len(uses.offsets) - 1
    sums, counts = np.zeros(size), np.zeros((3, size), np.uint32)
    for review in range(size):
        first, end = np.uint64(uses.offsets[review]), np.uint64(uses.offsets[review + 1])
        total, counted, repeats, opinions = 0.0, 0, 0, 0
        for use in range(first, end):
            opinions += (values[use] != 0) & ~uses.is_cue[use]
        for use in range(first, end):
            if opinions < enough and uses.is_cue[use]:
                values[use] *= opinions / enough
            total += values[use]
            counted += values[use] != 0
            repeats += (values[use] != 0) & is_repeat[use]
        sums[review] = total
        counts[0, review], counts[1, review], counts[2, review] = counted, repeats, opinions
    return sums, counts[0], counts[1], counts[2]
