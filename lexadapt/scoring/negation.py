"""Negation, and what undoes it or works like it: comparisons and remedies."""

import numpy as np

from lexadapt.runtime.kernels import inner_kernel
from lexadapt.scoring.marks import CLAUSE_START, Mark
from lexadapt.scoring.shifters import Shifter
from lexadapt.scoring.units import Units, clause_start, ends_clause

_MAX_ITEM_TOKENS = 3
_MAX_LIST_UNITS = 24
_REMEDY_REACH = 5
_CLOSING_REACH = 8
_SIGNS = Mark.PRAISE | Mark.COMPLAINT
_REMEDIES = Mark.REMEDY | Mark.TRAILING_REMEDY
_JOINS = Mark.COMMA | Mark.CONJUNCTION
_FAULT = Mark.COMPLAINT | Mark.NOUN
_ANSWER = Mark.ANSWER | Mark.SENTENCE_START
_NOT_A_FACT = Shifter.NEGATION | Shifter.IRREALIS | Shifter.WISH | Shifter.QUESTION


@inner_kernel
def negate(units: Units, shifters: np.ndarray, negators: np.ndarray, reach: int) -> None:
    """Negate the units in each negator's reach. A later negator there only carries it further.

    A negation keeps to the sign of its first term: "I don't like this awful app" and "no problems
    with this great app" deny one word each. The row of the negator, or of a light verb after it,
    only counts where nothing else is denied: "it gave no trouble", "it did not give any trouble".
    """
    start, end, marks = units.start, units.end, units.marks
    unit = 0
    for negator in negators:
        if negator < unit:
            continue
        if marks[negator] & _ANSWER == _ANSWER:
            shifters[negator] |= Shifter.NEGATING
            continue
        unit, limit, spared, holder = negator + 1, end[negator] + reach, 0, negator
        while start[unit] < limit and not marks[unit] & Mark.SENTENCE_START:
            own = marks[unit]
            goes_on = own & Mark.ALTERNATIVE != 0
            if own & _JOINS:
                goes_on |= own & Mark.COMMA != 0 and _leads_to_or(start, marks, unit)
                goes_on |= spared == Mark.PRAISE and _joins_faults(units, unit)
            if own & (Mark.BOUNDARY | Mark.NEGATION_END) and not goes_on:
                break
            if goes_on or own & Mark.NEGATOR:
                limit, spared = end[unit] + reach, 0
            if own & Mark.NEGATOR:
                shifters[unit] |= Shifter.NEGATING
            elif not own & (spared | Mark.SYMBOL):
                shifters[unit] |= Shifter.NEGATION * (own & Mark.HOLDS_NEGATOR == 0)
                if not shifters[unit] & Shifter.INTENSIFYING:
                    shifters[holder] |= Shifter.NEGATING * (own & Mark.RATED != 0)
                    if own & Mark.LIGHT_VERB:
                        holder = unit if own & Mark.RATED else holder
                    elif own & _REMEDIES:
                        spared = Mark.COMPLAINT.value
                    elif own & _SIGNS:
                        spared = _SIGNS & ~own
            unit += 1


@inner_kernel
def _leads_to_or(start: np.ndarray, marks: np.ndarray, comma: int) -> bool:
    """Whether short items lead from this comma to an "or": "no leaks, noise or damage"."""
    for unit in range(comma + 1, min(comma + _MAX_LIST_UNITS, len(marks))):
        own = marks[unit]
        if start[unit] - start[comma] > _MAX_ITEM_TOKENS + 1 or own & Mark.SENTENCE_START:
            return False
        if own & Mark.ALTERNATIVE:
            return True
        if own & Mark.COMMA:
            comma = unit
        elif own & (Mark.BOUNDARY | Mark.NEGATOR | Mark.HOLDS_NEGATOR):
            return False
    return False


@inner_kernel
def _joins_faults(units: Units, join: int) -> bool:
    """Whether a comma or "and" stands between two bare complaints: "no ads and bugs"."""
    start, end, marks = units.start, units.end, units.marks
    before, after = marks[join - 1], marks[join + 1]
    if not before & after & Mark.COMPLAINT or after & CLAUSE_START:
        return False
    is_tight = end[join - 1] == start[join] and end[join] == start[join + 1]
    return is_tight and (before | after) & Mark.NOUN != 0 and ends_clause(units, join + 1)


@inner_kernel
def negate_back(units: Units, shifters: np.ndarray, negator: int, reach: int) -> None:
    """A negator after its word: "ça marche pas", or "gut ist es nicht"."""
    start, end, marks = units.start, units.end, units.marks
    after = negator + 1
    while shifters[after] & Shifter.INTENSIFYING and start[after + 1] == end[after]:
        after += 1
    is_next = start[negator + 1] == end[negator] and not marks[after] & CLAUSE_START
    if is_next and marks[after] & (Mark.RATED | _REMEDIES):
        return
    first = clause_start(units, negator)
    front = end[first] if marks[first] & Mark.BOUNDARY else start[first]
    for unit in range(negator - 1, first - 1, -1):
        own = marks[unit]
        if start[negator] - end[unit] >= reach or own & (Mark.NEGATOR | Mark.HOLDS_NEGATOR):
            return
        if not own & (Mark.RATED | _REMEDIES) or shifters[unit] & Shifter.INTENSIFYING:
            continue
        opening = unit
        while opening > first and shifters[opening - 1] & Shifter.INTENSIFYING:
            opening -= 1
        is_fronted = start[opening] == front and units.words.marks[units.ids[end[unit]]] & Mark.VERB
        if own & Mark.LIGHT_VERB and shifters[negator] & Shifter.NEGATING:
            return
        if own & Mark.VERB or (is_fronted and ends_clause(units, negator)):
            shifters[unit] |= Shifter.NEGATION
            shifters[negator] |= Shifter.NEGATING
            # "Je recommande pas cet hôtel horrible" denies one word, as it would going forward.
            spared = _SIGNS & ~own if own & _SIGNS else 0
            for later in range(negator + 1, len(marks)):
                if marks[later] & (CLAUSE_START | Mark.NEGATOR):
                    break
                shifters[later] &= ~(Shifter.NEGATION * (marks[later] & spared != 0))
            return


@inner_kernel
def negate_clause(units: Units, shifters: np.ndarray, negator: int) -> None:
    """A negator that closes its clause: "Probleme gab es keine", or "ficou legal não".

    It keeps to the sign of the clause's first term, and adds nothing to an earlier negator.
    """
    marks, first = units.marks, clause_start(units, negator)
    for unit in range(first, negator):
        if marks[unit] & (Mark.NEGATOR | Mark.HOLDS_NEGATOR):
            return
    spared = 0
    for unit in range(first, negator):
        own = marks[unit]
        is_near = units.start[negator] - units.end[unit] < _CLOSING_REACH
        is_term = own & Mark.RATED and not shifters[unit] & Shifter.INTENSIFYING
        if is_near and is_term and not own & (spared | Mark.SYMBOL | Mark.LIGHT_VERB):
            shifters[unit] |= Shifter.NEGATION
            shifters[negator] |= Shifter.NEGATING
            spared |= _SIGNS & ~own if own & _SIGNS else 0


@inner_kernel
def compare(units: Units, shifters: np.ndarray, unit: int) -> None:
    """ "Never slept better" and "couldn't like it more" stress a term, and do not deny it."""
    marks, last = units.marks, unit
    is_compared = False
    if marks[unit] & Mark.COMPARATIVE and shifters[unit] & Shifter.NEGATION:
        is_before = units.start[unit + 1] == units.end[unit] and not marks[unit + 1] & CLAUSE_START
        last += is_before and marks[unit + 1] & Mark.RATED != 0
        is_compared = marks[last] & Mark.RATED != 0
    if not is_compared and not (
        marks[unit] & Mark.TRAILING_COMPARATIVE and ends_clause(units, unit)
    ):
        return
    first, union = clause_start(units, unit), 0
    for each in range(first, unit):
        union |= marks[each]
    if not (union & Mark.SWEEPING and union & Mark.NEGATOR):
        return
    while shifters[last + 1] & Shifter.NEGATION and not marks[last + 1] & Mark.SENTENCE_START:
        last += 1
    for each in range(first, last + 1):
        if marks[each] & Mark.NEGATOR:
            shifters[each] |= Shifter.NEGATING
        elif shifters[each] & Shifter.NEGATION:
            shifters[each] &= ~(Shifter.NEGATION | Shifter.IRREALIS | Shifter.WISH)
            shifters[each] |= Shifter.COMPARISON


@inner_kernel
def remedy(units: Units, shifters: np.ndarray, unit: int) -> None:
    """A complaint that is over: "it fixed the crashes", or "my problem was solved"."""
    marks, is_used = units.marks, False
    if shifters[unit] & _NOT_A_FACT:
        return
    if marks[unit] & Mark.REMEDY:
        for each in range(unit + 1, len(marks)):
            own = marks[each]
            if units.start[each] - units.end[unit] >= _REMEDY_REACH or own & Mark.SENTENCE_START:
                break
            is_listing = is_used and own & _JOINS
            if own & (Mark.BOUNDARY | Mark.NEGATOR) and not (
                is_listing and marks[each + 1] & _FAULT == _FAULT
            ):
                break
            shifters[each] |= Shifter.REMEDY * (own & Mark.SYMBOL == 0)
            is_used |= own & Mark.COMPLAINT != 0
    if marks[unit] & Mark.TRAILING_REMEDY and not is_used:
        for each in range(unit - 1, clause_start(units, unit) - 1, -1):
            is_used |= marks[each] & _FAULT == _FAULT
            shifters[each] |= Shifter.REMEDY * is_used
