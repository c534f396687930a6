"""Which shifters apply to each unit: the rules, in the order in which they act."""

from typing import NamedTuple

import numpy as np

from lexadapt.runtime.kernels import inner_kernel, kernel, prefetch
from lexadapt.scoring.clauses import mark_condition, open_scopes, suppose_back
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.negation import compare, negate, negate_back, negate_clause, remedy
from lexadapt.scoring.sentences import find_names, mark_question, mark_quotation, sentence_shifters
from lexadapt.scoring.shifters import Shifter
from lexadapt.scoring.units import Units, ends_clause

_MAX_STACKED = 4
_TERMS_AHEAD = 12
# Each group of rules starts from the few units that have one of its marks.
_OPENS = Mark.IRREALIS | Mark.IRREALIS_MOOD | Mark.WISH | Mark.CONTRAST | Mark.CONCESSION
_LOOKS_BACK = Mark.TRAILING_IRREALIS | Mark.TRAILING_WISH
_NEGATES_BACK = Mark.TRAILING_NEGATOR | Mark.CLOSING_NEGATOR
_LOOKS_AROUND = _LOOKS_BACK | _NEGATES_BACK | Mark.CONDITION | Mark.QUOTE | Mark.CAPITALS
_COMPARES = Mark.COMPARATIVE | Mark.TRAILING_COMPARATIVE
_UNDOES = _COMPARES | Mark.REMEDY | Mark.TRAILING_REMEDY | Mark.SYMBOL
_SPECIAL = _OPENS | _LOOKS_AROUND | _UNDOES | Mark.NEGATOR | Mark.MAY_BE_NAME
_WORDS_ONLY = Shifter.IRREALIS | Shifter.WISH | Shifter.QUESTION | Shifter.RHETORICAL_QUESTION


class Scoping(NamedTuple):
    """The `Rules` that decide how far a scope goes."""

    intensifiers: bool
    negation_reach: int
    negation_reach_back: int
    capitalised_nouns: bool


@kernel
def find_scopes(units: Units, rules: Scoping) -> tuple[np.ndarray, np.ndarray]:
    """Each unit's `Shifter` bits, and the product of its intensifiers."""
    marks, sentence_marks = units.marks, units.sentence_marks
    shifters, of_sentence = np.zeros(len(marks), np.int32), sentence_shifters(units)
    for unit in range(len(marks) - 1):
        shifters[unit] = of_sentence[np.uint64(units.sentence[unit])]
    for sentence in range(len(sentence_marks)):
        if sentence_marks[sentence] & (Mark.QUESTION | Mark.QUESTION_OPENING):
            mark_question(units, shifters, sentence)
    special = np.empty(len(marks), np.int64)
    count = np.uint64(0)
    for unit in range(len(marks)):
        special[count] = unit
        count += np.uint64(marks[unit] & _SPECIAL != 0)
    special = special[: np.int64(count)]

    open_scopes(units, shifters, _having(marks, special, _OPENS))
    intensity = np.ones(len(marks))
    if rules.intensifiers:
        _intensify(units, shifters, intensity)
    if rules.negation_reach:
        negate(units, shifters, _having(marks, special, Mark.NEGATOR), rules.negation_reach)
    find_names(units, shifters, _having(marks, special, Mark.MAY_BE_NAME), rules.capitalised_nouns)
    _look_around(units, shifters, _having(marks, special, _LOOKS_AROUND), rules)
    _undo(units, shifters, _having(marks, special, _UNDOES))
    return shifters, intensity


@inner_kernel
def _look_around(units: Units, shifters: np.ndarray, markers: np.ndarray, rules: Scoping) -> None:
    marks, sentence_marks = units.marks, units.sentence_marks
    supposed_to = quoted_to = 0
    for unit in markers:
        own = marks[unit]
        if own & _LOOKS_BACK:
            suppose_back(units, shifters, unit)
        if own & Mark.TRAILING_NEGATOR and rules.negation_reach:
            negate_back(units, shifters, unit, rules.negation_reach_back)
        if own & Mark.CLOSING_NEGATOR and rules.negation_reach and ends_clause(units, unit):
            negate_clause(units, shifters, unit)
        if own & Mark.CONDITION and unit >= supposed_to:
            supposed_to = mark_condition(marks, shifters, unit)
        if own & Mark.QUOTE and unit >= quoted_to:
            quoted_to = mark_quotation(units, shifters, unit)
        if own & Mark.CAPITALS and sentence_marks[units.sentence[unit]] & Mark.SMALL_LETTERS:
            shifters[unit] |= Shifter.CAPITALS


@inner_kernel
def _undo(units: Units, shifters: np.ndarray, markers: np.ndarray) -> None:
    """These rules need to know all that is negated, wished or supposed."""
    for unit in markers:
        own = units.marks[unit]
        if own & Mark.TRAILING_COMPARATIVE or (
            own & _COMPARES and shifters[unit] & Shifter.NEGATION
        ):
            compare(units, shifters, unit)
        if own & (Mark.REMEDY | Mark.TRAILING_REMEDY):
            remedy(units, shifters, unit)
        if own & Mark.SYMBOL:
            shifters[unit] &= ~_WORDS_ONLY


@kernel
def _having(marks: np.ndarray, among: np.ndarray, wanted: int) -> np.ndarray:
    found, count = np.empty(len(among), np.int64), np.uint64(0)
    for unit in among:
        found[count] = unit
        count += np.uint64(marks[np.uint64(unit)] & wanted != 0)
    return found[: np.int64(count)]


@kernel
def _intensify(units: Units, shifters: np.ndarray, intensity: np.ndarray) -> None:
    """From the last term to the first, as an intensifier between two goes to the second."""
    start, end, marks = units.start, units.end, units.marks
    near, count, before = np.empty(len(marks), np.int64), np.uint64(0), 0
    for unit in range(len(marks) - 1):
        own, after = marks[unit], marks[unit + 1] & Mark.INTENSIFIES_PREVIOUS
        near[count] = unit
        count += np.uint64(
            (before | after | own & Mark.INTENSE_ENDING != 0) & (own & Mark.RATED != 0)
        )
        before = own & Mark.INTENSIFIES_NEXT
    for place in range(np.int64(count) - 1, -1, -1):
        unit, coming = near[place], np.uint64(near[max(place - _TERMS_AHEAD, 0)])
        prefetch(start, coming)
        prefetch(end, coming)
        prefetch(units.factor, coming)
        factor, first, after = 1.0, unit, unit + 1
        while (
            unit - first < _MAX_STACKED
            and not marks[first] & Mark.SENTENCE_START
            and marks[first - 1] & Mark.INTENSIFIES_NEXT
            and end[first - 1] == start[first]
        ):
            first -= 1
            factor *= units.factor[first]
            shifters[first] |= Shifter.INTENSIFYING
        if (
            marks[after] & Mark.INTENSIFIES_PREVIOUS
            and not marks[after] & Mark.SENTENCE_START
            and start[after] == end[unit]
            and not shifters[after] & Shifter.INTENSIFYING
        ):
            factor *= units.factor[after]
            shifters[after] |= Shifter.INTENSIFYING
        if marks[unit] & Mark.INTENSE_ENDING:
            factor *= units.words.intensity[units.ids[start[unit]]]
        intensity[unit] = factor
        shifters[unit] |= Shifter.INTENSIFIER * (factor != 1)
