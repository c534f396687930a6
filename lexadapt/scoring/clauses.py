"""The scopes that run to the end of a clause: irrealis, wishes, concessions and contrasts."""

import numpy as np

from lexadapt.runtime.kernels import inner_kernel
from lexadapt.scoring.marks import CLAUSE_START, Mark
from lexadapt.scoring.shifters import Shifter
from lexadapt.scoring.units import Units, clause_start, ends_clause

_UNASSERTED = Shifter.IRREALIS | Shifter.WISH


@inner_kernel
def open_scopes(units: Units, shifters: np.ndarray, openers: np.ndarray) -> None:
    """A marker inside a scope of its own kind adds nothing, so each unit is passed once."""
    marks = units.marks
    for unit in openers:
        own, present = marks[unit], shifters[unit]
        if own & Mark.WISH and not present & Shifter.WISH:
            _wish(marks, shifters, unit)
        elif own & (Mark.IRREALIS | Mark.IRREALIS_MOOD) and not present & _UNASSERTED:
            _run_on(marks, shifters, unit, Shifter.IRREALIS, CLAUSE_START)
            shifters[unit] |= Shifter.IRREALIS * (own & Mark.UNLISTED_MOOD != 0)
        if own & Mark.CONCESSION:
            _run_on(marks, shifters, unit, Shifter.CONCESSION, CLAUSE_START)
        if own & Mark.CONTRAST and not present & Shifter.CONTRAST:
            _run_on(marks, shifters, unit, Shifter.CONTRAST, Mark.SENTENCE_START)
            # What leads up to "but" is granted, only to be set aside.
            for each in range(units.first_unit[units.sentence[unit]], unit):
                shifters[each] |= Shifter.BEFORE_CONTRAST


@inner_kernel
def _run_on(marks: np.ndarray, shifters: np.ndarray, marker: int, shifter: int, edge: int) -> None:
    unit = marker + 1
    while not marks[unit] & edge:
        shifters[unit] |= shifter
        unit += 1


@inner_kernel
def _wish(marks: np.ndarray, shifters: np.ndarray, unit: int) -> None:
    """A wish holds its own marker. It passes "and", and the comma of "please, ..."."""
    while True:
        shifters[unit] = shifters[unit] & ~Shifter.IRREALIS | Shifter.WISH
        passed = Mark.CONJUNCTION | Mark.COMMA * (marks[unit] & Mark.WISH != 0)
        unit += 1
        own = marks[unit]
        if own & Mark.SENTENCE_START or (own & Mark.BOUNDARY and not own & passed):
            return


@inner_kernel
def suppose_back(units: Units, shifters: np.ndarray, unit: int) -> None:
    """A wish or a supposition that comes after its words: "a clean towel would be nice"."""
    first = clause_start(units, unit)
    is_set_off = units.marks[first] & (Mark.COMMA | Mark.SENTENCE_START) == Mark.COMMA
    if is_set_off and units.end[first] == units.start[unit] and ends_clause(units, unit):
        first = clause_start(units, first - 1)  # "Clean towels, please."
    for each in range(first, unit + 1):
        if units.marks[unit] & Mark.TRAILING_WISH:
            shifters[each] = shifters[each] & ~Shifter.IRREALIS | Shifter.WISH
        elif each < unit and not shifters[each] & Shifter.WISH:
            shifters[each] |= Shifter.IRREALIS


@inner_kernel
def mark_condition(marks: np.ndarray, shifters: np.ndarray, unit: int) -> int:
    """Under "if it were", no praise holds from one "but" to the next. Gives the unit reached."""
    last, is_unreal = unit, marks[unit] & Mark.UNREAL != 0
    while not is_unreal and not marks[last + 1] & CLAUSE_START:
        last += 1
        is_unreal = marks[last] & (Mark.UNREAL | Mark.IRREALIS_MOOD) != 0
    if is_unreal:
        first, edges = unit, Mark.SENTENCE_START | Mark.CONTRAST
        while not marks[first] & edges:
            first -= 1
        while not marks[last + 1] & edges:
            last += 1
        for each in range(first, last + 1):
            shifters[each] |= Shifter.COUNTERFACTUAL * (shifters[each] & Shifter.WISH == 0)
    return last + 1
