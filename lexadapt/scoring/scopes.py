"""Which shifters apply to each unit. Every rule is one pass over the units, in this order."""

import numpy as np

from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.marks import CLAUSE_START, Mark
from lexadapt.scoring.negation import compare, negate, negate_back, remedy
from lexadapt.scoring.sentences import ask, concede, find_names, frame, quote
from lexadapt.scoring.shifters import Shifter
from lexadapt.scoring.units import Units, clause_start, ends_clause

_MAX_STACKED = 4
_LOOKS_BACK = Mark.TRAILING_IRREALIS | Mark.TRAILING_WISH
_LOOKS_AROUND = (
    _LOOKS_BACK
    | Mark.CONDITION
    | Mark.CONTRAST
    | Mark.NEGATOR
    | Mark.TRAILING_NEGATOR
    | Mark.COMPARATIVE
    | Mark.TRAILING_COMPARATIVE
    | Mark.REMEDY
    | Mark.TRAILING_REMEDY
)
_ASKS = Mark.QUESTION | Mark.QUESTION_OPENING
_NAMED_TERM = Mark.MAY_BE_NAME | Mark.RATED
_WORDS_ONLY = Shifter.IRREALIS | Shifter.WISH | Shifter.QUESTION | Shifter.RHETORICAL_QUESTION


@kernel
def find_scopes(
    units: Units, intensifiers: bool, reach: int, reach_back: int, skips_first_name: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Each unit's `Shifter` bits, and the product of its intensifiers."""
    marks, sentence_marks = units.marks, units.sentence_marks
    shifters, special = _run_forward(units)
    intensity = np.ones(len(marks))
    if intensifiers:
        _intensify(units, shifters, intensity)
    if reach:
        negate(units, shifters, special, reach)
    frame(units, shifters)

    done_to = quoted_to = 0
    for unit in special:
        own = marks[unit]
        if own & _LOOKS_BACK:
            _suppose_back(units, shifters, unit)
        if own & Mark.TRAILING_NEGATOR and reach:
            negate_back(units, shifters, unit, reach_back)
        if own & Mark.CONDITION and unit >= done_to:
            done_to = _condition(units, shifters, unit)
        if own & Mark.CONTRAST:
            concede(marks, shifters, unit)
        if own & Mark.QUOTE and unit >= quoted_to:
            quoted_to = quote(units, shifters, unit)
        if own & _NAMED_TERM == _NAMED_TERM:
            find_names(units, shifters, unit, skips_first_name)
        if own & Mark.SENTENCE_START and sentence_marks[unit] & _ASKS:
            ask(units, shifters, unit)
    # These need to know all that is negated, wished or supposed.
    for unit in special:
        own = marks[unit]
        if own & Mark.TRAILING_COMPARATIVE or (
            own & Mark.COMPARATIVE and shifters[unit] & Shifter.NEGATION
        ):
            compare(units, shifters, unit)
        if own & (Mark.REMEDY | Mark.TRAILING_REMEDY):
            remedy(units, shifters, unit)
        if own & Mark.SYMBOL:
            shifters[unit] &= ~_WORDS_ONLY
    return shifters, intensity


@kernel
def _run_forward(units: Units) -> tuple[np.ndarray, np.ndarray]:
    """The scopes that run on from a marker, and the few units that a rule must look around."""
    shifters, special = np.empty(len(units.marks), np.int32), np.empty(len(units.marks), np.int64)
    count = np.uint64(0)
    running = previous = 0
    for unit in range(len(shifters)):
        marks, whole = units.marks[unit], units.sentence_marks[unit]
        is_first, is_boundary = marks & Mark.SENTENCE_START != 0, marks & CLAUSE_START != 0
        # A wish passes "and", and the comma of "please, ...".
        is_passed = (marks & Mark.CONJUNCTION != 0) | (previous & Mark.WISH != 0) & (
            marks & Mark.COMMA != 0
        )
        previous = marks
        running &= ~(
            (Shifter.IRREALIS | Shifter.CONCESSION) * is_boundary
            | Shifter.WISH * (is_first | is_boundary & (not is_passed))
            | Shifter.CONTRAST * is_first
        )
        running |= Shifter.WISH * (marks & Mark.WISH != 0)
        own = running | Shifter.IRREALIS * (marks & Mark.UNLISTED_MOOD != 0)
        own &= ~(Shifter.IRREALIS * (own & Shifter.WISH != 0))
        is_shouted = (marks & Mark.CAPITALS != 0) & (whole & Mark.SMALL_LETTERS != 0)
        own |= Shifter.CAPITALS * is_shouted | Shifter.EXCLAMATION * (whole & Mark.EXCLAMATION != 0)
        shifters[unit] = own
        running |= (
            Shifter.IRREALIS * (marks & (Mark.IRREALIS | Mark.IRREALIS_MOOD) != 0)
            | Shifter.CONTRAST * (marks & Mark.CONTRAST != 0)
            | Shifter.CONCESSION * (marks & Mark.CONCESSION != 0)
        )
        special[count] = unit
        count += np.uint64(
            (marks & (_LOOKS_AROUND | Mark.QUOTE | Mark.SYMBOL) != 0)
            | (marks & _NAMED_TERM == _NAMED_TERM)
            | is_first & (whole & _ASKS != 0)
        )
    return shifters, special[: np.int64(count)]


@kernel
def _intensify(units: Units, shifters: np.ndarray, intensity: np.ndarray) -> None:
    """From the last unit to the first, as an intensifier between two terms goes to the second."""
    start, end, marks = units.start, units.end, units.marks
    for unit in range(len(marks) - 2, -1, -1):
        is_near = (
            marks[unit - 1] & Mark.INTENSIFIES_NEXT
            | marks[unit + 1] & Mark.INTENSIFIES_PREVIOUS
            | marks[unit] & Mark.INTENSE_ENDING
        )
        if not (is_near != 0) & (marks[unit] & Mark.RATED != 0):
            continue
        factor, first = 1.0, unit
        while (
            unit - first < _MAX_STACKED
            and not marks[first] & Mark.SENTENCE_START
            and marks[first - 1] & Mark.INTENSIFIES_NEXT
            and end[first - 1] == start[first]
        ):
            first -= 1
            factor *= units.factor[first]
            shifters[first] |= Shifter.INTENSIFYING
        after = unit + 1
        if (
            marks[after] & (Mark.INTENSIFIES_PREVIOUS | Mark.SENTENCE_START)
            == Mark.INTENSIFIES_PREVIOUS
            and start[after] == end[unit]
            and not shifters[after] & Shifter.INTENSIFYING
        ):
            factor *= units.factor[after]
            shifters[after] |= Shifter.INTENSIFYING
        if marks[unit] & Mark.INTENSE_ENDING:
            factor *= units.words.intensity[units.ids[start[unit]]]
        intensity[unit] = factor
        shifters[unit] |= Shifter.INTENSIFIER * (factor != 1)


@kernel
def _suppose_back(units: Units, shifters: np.ndarray, unit: int) -> None:
    """A wish or a supposition that comes after its words: "a clean towel would be nice"."""
    first = clause_start(units, unit)
    is_alone = (
        first == unit - 1 and units.end[first] == units.start[unit] and ends_clause(units, unit)
    )
    if is_alone and units.marks[first] & (Mark.COMMA | Mark.SENTENCE_START) == Mark.COMMA:
        first = clause_start(units, first - 1)  # "Clean towels, please."
    for each in range(first, unit + 1):
        if units.marks[unit] & Mark.TRAILING_WISH:
            shifters[each] = shifters[each] & ~Shifter.IRREALIS | Shifter.WISH
        elif each < unit and not shifters[each] & Shifter.WISH:
            shifters[each] |= Shifter.IRREALIS


@kernel
def _condition(units: Units, shifters: np.ndarray, unit: int) -> int:
    """Under "if it were", no praise holds from one "but" to the next. Gives the unit reached."""
    marks, last = units.marks, unit
    is_unreal = marks[unit] & Mark.UNREAL != 0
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
