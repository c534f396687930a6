"""The calculator: each matched term's value, shifted step by step into its contribution."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import Rules, load_rules
from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.matcher import Matcher
from lexadapt.scoring.phrases import NONE
from lexadapt.text.tagging.tokens import Tokens


@dataclass
class Trace:
    """A column of values, and what it was after each shifter."""

    values: np.ndarray
    steps: list[tuple[str, np.ndarray]] = field(default_factory=list)

    def set(self, shifter: str, values: np.ndarray) -> None:
        self.values = values
        self.steps.append((shifter, values))

    def weigh(self, shifter: str, weight: float, applies: np.ndarray) -> None:
        self.set(shifter, _weighed(self.values, float(weight), applies))


@dataclass(frozen=True)
class Matches:
    """One entry for each use of a lexicon row, and the totals for each review."""

    review: np.ndarray
    start: np.ndarray
    length: np.ndarray
    row: np.ndarray
    trace: Trace
    contribution: np.ndarray
    scores: np.ndarray
    counts: np.ndarray


class Calculator:
    def __init__(self, lexicon: Lexicon, rules: Rules) -> None:
        self.lexicon = lexicon
        self.rules = rules
        self._matcher = Matcher(lexicon, rules)
        # The row `NONE` is the last one.
        self._polarities = np.append(lexicon.table["polarity"].to_numpy(), 0.0)
        plain, negated = self._matcher.plain_rows, self._matcher.negated_rows
        self._rows = np.stack([plain, np.where(negated != NONE, negated, plain)], axis=1).ravel()
        self._is_polar = self._polarities[self._rows] != 0
        self._has_negated_row = negated != NONE

    def matches(self, tokens: Tokens) -> Matches:
        rules, stream = self.rules, tokens.stream
        found = self._matcher.find(tokens)
        scopes = found.scopes

        is_negated = scopes.is_negated(found.spans.start, rules.negation_reach)
        # Negative concord: "nada especial" is already negated, also after "no tiene".
        is_negated &= ~found.has_own_negator
        uses = 2 * found.spans.term.astype(np.int64) + is_negated
        polar = np.flatnonzero(self._is_polar.take(uses))
        spans, is_negated, uses = found.spans.take(polar), is_negated.take(polar), uses.take(polar)
        at, row = spans.start, self._rows.take(uses)
        review = stream.reviews().take(at)
        trace = Trace(self._polarities.take(row))

        if rules.intensifiers:
            factors, is_intensifier = scopes.intensify(at, at + spans.length)
            if found.ending_factors is not None:
                factors *= found.ending_factors[polar]
            trace.set("intensifier", trace.values * factors)
            trace.weigh(
                "intensifying", 0.0, is_intensifier.take(at) & (polar < found.count_competing)
            )
        self._negate(trace, np.flatnonzero(is_negated & ~self._has_negated_row.take(spans.term)))
        if (rules.irrealis, rules.negated_irrealis) != (1, 1):
            is_irrealis = scopes.is_irrealis(at) | found.is_in_irrealis_mood.take(polar)
            trace.weigh("irrealis", rules.irrealis, is_irrealis & ~is_negated)
            trace.weigh("irrealis", rules.negated_irrealis, is_irrealis & is_negated)
        for shifter, weight, applies in (
            ("question", rules.questions, scopes.is_asked),
            ("quotation", rules.quotations, scopes.is_quoted),
            ("capitals", rules.capitals, scopes.is_shouted),
            ("exclamation", rules.exclamation, scopes.is_exclaimed),
            ("contrast", rules.contrast, scopes.is_contrasted),
            ("concession", rules.concession, scopes.is_conceded),
            ("title", rules.title, scopes.is_in_title),
            ("negative weight", rules.negative_weight, lambda _: trace.values < 0),
        ):
            if weight != 1:
                trace.weigh(shifter, weight, applies(at))
        if rules.repeat_decay:
            earlier = _earlier_uses(uses, review, trace.values, len(self._rows))
            decay = np.arange(1.0, earlier.max(initial=0) + 2) ** -rules.repeat_decay
            trace.set("repeat", trace.values * decay.take(earlier))

        size = len(tokens.rows)
        counts = _sum_by(review, (trace.values != 0).astype(np.float64), size).astype(np.uint32)
        lengths = counts if rules.length == "matches" else np.diff(stream.offsets)
        divisors = np.maximum(lengths + rules.length_offset, 1.0) ** rules.length_power
        contribution = trace.values / divisors.take(review)
        # Terms that cancel out must give 0, not the sign of a rounding error.
        scores = _sum_by(review, contribution, size).round(12) + 0.0
        return Matches(review, at, spans.length, row, trace, contribution, scores, counts)

    def _negate(self, trace: Trace, negated: np.ndarray) -> None:
        unit = self.lexicon.scale / 5
        before = trace.values[negated]
        after = (
            before * self.rules.negation_factor - np.sign(before) * self.rules.negation_shift * unit
        )
        values = trace.values.copy()
        ceiling = np.where(before > 0, self.rules.negation_ceiling * unit, np.inf)
        values[negated] = np.minimum(after, ceiling)
        trace.set("negation", values)


@lru_cache(maxsize=8)
def load_calculator(
    lexicon: Lexicon, scorer: str | None = None, without: tuple[str, ...] = ()
) -> Calculator:
    return Calculator(lexicon, load_rules(lexicon, scorer, without))


@kernel
def _weighed(values: np.ndarray, weight: float, applies: np.ndarray) -> np.ndarray:
    weighed = np.empty_like(values)
    for i in range(len(values)):
        weighed[i] = values[i] * (weight if applies[i] else 1.0)
    return weighed


@kernel
def _earlier_uses(
    uses: np.ndarray, review: np.ndarray, values: np.ndarray, size: int
) -> np.ndarray:
    """How often each term has counted before in its review. A term's uses come in review order."""
    last_review, counts = np.zeros(size, np.int32), np.zeros(size, np.int32)
    earlier = np.empty(len(uses), np.int64)
    for i in range(len(uses)):
        use = np.uint64(uses[i])
        earlier[i] = counts[use] * (last_review[use] == review[i])
        last_review[use], counts[use] = review[i], earlier[i] + (values[i] != 0)
    return earlier


@kernel
def _sum_by(review: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    # `np.bincount` does the same, but holds the interpreter lock against the other threads.
    sums = np.zeros(size)
    for i in range(len(review)):
        sums[np.uint64(review[i])] += values[i]
    return sums
