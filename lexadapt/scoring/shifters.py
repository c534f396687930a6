"""The shifters, in the order in which they turn a term's polarity into its value."""

from enum import auto
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import Rules
from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.marks import Bits


class Shifter(Bits):
    INTENSIFIER = auto()
    INTENSIFYING = auto()  # The term only serves as an intensifier here: "super clean".
    NEGATING = auto()  # The term only serves as a negator here.
    NEGATION = auto()
    COMPARISON = auto()
    REMEDY = auto()
    WISH = auto()
    IRREALIS = auto()
    COUNTERFACTUAL = auto()
    QUESTION = auto()
    RHETORICAL_QUESTION = auto()
    QUOTATION = auto()
    NAME = auto()
    CAPITALS = auto()
    EXCLAMATION = auto()
    CONTRAST = auto()
    BEFORE_CONTRAST = auto()
    CONCESSION = auto()
    TITLE = auto()
    CLOSING = auto()
    SHORT_SENTENCE = auto()
    REVIEWED_THING = auto()
    NARRATIVE = auto()
    NEGATIVE_WEIGHT = auto()
    REPEAT = auto()


_STEPS = len(Shifter)
# Each shift of this number has other top bits, so a table of those gives a power of two's place.
_DE_BRUIJN = np.uint32(0x077CB531)
_PLACES = np.argsort(_DE_BRUIJN << np.arange(32, dtype=np.uint32) >> 27).astype(np.uint64)


class Weights(NamedTuple):
    factors: np.ndarray  # By shifter, by whether the term is negated, and by whether it is praise.
    negation_factor: float
    negation_shift: float
    negation_ceiling: float
    negation_floors: np.ndarray  # By row.
    negation_limit: float
    repeat_decay: float


class Uses(NamedTuple):
    """What the scopes say of each use of a term."""

    review: np.ndarray
    start: np.ndarray
    length: np.ndarray
    row: np.ndarray
    shifters: np.ndarray
    intensity: np.ndarray
    is_not_row: np.ndarray  # The row itself holds the negation.
    is_cue: np.ndarray
    offsets: np.ndarray  # Review `r` has the uses from `offsets[r]` to `offsets[r + 1]`.


def weights_of(rules: Rules, lexicon: Lexicon) -> Weights:
    on_complaint_and_praise: dict[Shifter, ArrayLike] = {
        Shifter.INTENSIFYING: 0.0,
        Shifter.NEGATING: rules.negating,
        Shifter.COMPARISON: rules.comparison,
        Shifter.REMEDY: (rules.remedy, 1.0),
        Shifter.WISH: (1.0, rules.wish),
        Shifter.IRREALIS: [[rules.irrealis], [rules.negated_irrealis]],
        Shifter.COUNTERFACTUAL: (1.0, rules.counterfactual),
        Shifter.QUESTION: rules.questions,
        Shifter.RHETORICAL_QUESTION: (1.0, rules.questions),
        Shifter.QUOTATION: rules.quotations,
        Shifter.NAME: rules.names,
        Shifter.CAPITALS: rules.capitals,
        Shifter.EXCLAMATION: rules.exclamation,
        Shifter.CONTRAST: rules.contrast,
        Shifter.BEFORE_CONTRAST: rules.before_contrast,
        Shifter.CONCESSION: rules.concession,
        Shifter.TITLE: rules.title,
        Shifter.CLOSING: rules.closing,
        Shifter.SHORT_SENTENCE: rules.short_sentence,
        Shifter.REVIEWED_THING: rules.reviewed_thing,
        Shifter.NARRATIVE: (rules.narrative, 1.0),
        Shifter.NEGATIVE_WEIGHT: (rules.negative_weight, 1.0),
    }
    factors = np.ones((_STEPS, 2, 2))
    for step, shifter in enumerate(Shifter):
        factors[step] = on_complaint_and_praise.get(shifter, 1.0)
    unit = lexicon.scale / 5
    shift, ceiling = rules.negation_shift * unit, rules.negation_ceiling * unit
    # The floor and the limit correct the shift, and a fitted lexicon has none.
    table = lexicon.table
    is_extreme = (table["pos"] == "adj") & (table["polarity"] <= -lexicon.scale)
    has_floor = ~is_extreme.to_numpy() & (shift > 0)
    floors = np.where(has_floor, rules.negation_floor * unit, -np.inf)
    limit = rules.negation_limit * unit if shift else np.inf
    factor, decay = float(rules.negation_factor), float(rules.repeat_decay)
    return Weights(factors, factor, shift, ceiling, floors, limit, decay)


@kernel
def weigh(
    uses: Uses, polarities: np.ndarray, weights: Weights, trace: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each use's value, and whether it is a repeat.

    If `trace` has a row for each use, it gets the value after each shifter that applies.
    """
    values, is_repeat = np.empty(len(uses.row)), np.empty(len(uses.row), np.bool_)
    last_review = np.zeros(2 * len(polarities), np.int32)
    counts = np.zeros(2 * len(polarities), np.int32)
    longest = np.append(np.diff(uses.offsets), 0).max()
    decays = (np.arange(longest) + 1.0) ** -weights.repeat_decay
    is_traced = len(trace) > 0
    for use in range(len(values)):
        row, shifters, review = np.uint64(uses.row[use]), uses.shifters[use], uses.review[use]
        is_negated = np.uint64(shifters & Shifter.NEGATION != 0)
        value = polarities[row] * uses.intensity[use]
        if is_traced:
            trace[use, 0] = value
        left = shifters & ~Shifter.INTENSIFIER | Shifter.NEGATIVE_WEIGHT
        while left:
            shifter = left & -left
            step, left = _PLACES[np.uint32(shifter * _DE_BRUIJN) >> np.uint32(27)], left ^ shifter
            if shifter == Shifter.NEGATION and value and not uses.is_not_row[use]:
                moved = value * weights.negation_factor - np.sign(value) * weights.negation_shift
                if value > 0:
                    value = max(min(moved, weights.negation_ceiling), -weights.negation_limit)
                else:
                    value = min(max(moved, weights.negation_floors[row]), weights.negation_limit)
            value *= weights.factors[step, is_negated, np.uint64(value > 0)]
            if is_traced:
                trace[use, step] = value

        term = np.uint64(2) * row + is_negated
        earlier = counts[term] * (last_review[term] == review)
        last_review[term], counts[term] = review, earlier + (value != 0)
        value *= decays[np.uint64(earlier)]
        values[use], is_repeat[use] = value, earlier > 0
        if is_traced:
            trace[use, _STEPS - 1] = value
    return values, is_repeat
