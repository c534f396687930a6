"""The rules that go by punctuation, capitals and the place in the review."""

import numpy as np

from lexadapt.runtime.kernels import inner_kernel, kernel
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.shifters import Shifter
from lexadapt.scoring.units import Units

# A longer stretch between quotation marks is the writer's own voice, or a stray mark.
_MAX_QUOTED_TOKENS = 12
_MAX_TITLE_TOKENS = 14
_MAX_SHORT_TOKENS = 8
_MAX_NAME_TOKENS = 6
_CLOSING_SHARE = 0.25


@kernel
def sentence_shifters(units: Units) -> np.ndarray:
    """The shifters of each whole sentence.

    In a review of several sentences, some are likelier than others to hold the verdict.
    """
    start, first_unit = units.start, units.first_unit
    shifters = np.zeros(len(first_unit), np.int32)
    opening = 0
    for following in range(1, len(first_unit)):
        if not units.marks[first_unit[following]] & Mark.REVIEW_START:
            continue
        review_start, review_end = start[first_unit[opening]], start[first_unit[following]]
        closing = review_end - _CLOSING_SHARE * (review_end - review_start)
        for sentence in range(opening, following):
            at, whole = start[first_unit[sentence]], units.sentence_marks[sentence]
            length = start[first_unit[sentence + 1]] - at
            among_others = (
                Shifter.TITLE * ((sentence == opening) & (length <= _MAX_TITLE_TOKENS))
                | Shifter.CLOSING * (at >= closing)
                | Shifter.SHORT_SENTENCE * (length <= _MAX_SHORT_TOKENS)
                | Shifter.REVIEWED_THING * (whole & Mark.REVIEWED_THING != 0)
                | Shifter.NARRATIVE * (whole & Mark.NARRATIVE != 0)
            )
            exclaimed = Shifter.EXCLAMATION * (whole & Mark.EXCLAMATION != 0)
            shifters[sentence] = exclaimed | among_others * (following > opening + 1)
        opening = following
    return shifters


@inner_kernel
def mark_question(units: Units, shifters: np.ndarray, sentence: int) -> None:
    """A question runs from its opening mark, if it has one, to the end of the sentence."""
    marks, whole = units.marks, units.sentence_marks[sentence]
    first, following, union = units.first_unit[sentence], units.first_unit[sentence + 1], 0
    for unit in range(first, following):
        union |= marks[unit]
    # "Worst hotel ever???" asks nothing, but "Is it any good???" does.
    is_emphatic = whole & Mark.EMPHASIS and not marks[first] & Mark.AUXILIARY
    if union & Mark.RHETORICAL:
        shifter = Shifter.RHETORICAL_QUESTION.value
    elif union & Mark.ASSERTION or is_emphatic:
        return
    else:
        shifter = (Shifter.RHETORICAL_QUESTION if whole & Mark.EMPHASIS else Shifter.QUESTION).value
    is_open = not whole & Mark.QUESTION_OPENING
    for unit in range(first, following):
        shifters[unit] |= shifter * is_open
        is_open |= marks[unit] & Mark.QUESTION_OPENING != 0


@inner_kernel
def mark_quotation(units: Units, shifters: np.ndarray, opening: int) -> int:
    """Pair a quotation mark with the next in its review, and give the unit after that."""
    start, marks = units.start, units.marks
    closing = opening + 1
    while not marks[closing] & (Mark.QUOTE | Mark.REVIEW_START):
        closing += 1
    if marks[closing] & Mark.REVIEW_START:
        return closing
    if start[closing] - start[opening] <= _MAX_QUOTED_TOKENS + 1:
        first, following = opening, closing + 1
        while not marks[first] & Mark.REVIEW_START and opening - first < 2:
            first -= 1
        while not marks[following] & Mark.REVIEW_START and following - closing < 3:
            following += 1
        outside = start[opening] - start[first] + start[following] - units.end[closing]
        # A review that is quoted whole, but for its last stop, is the writer's own voice.
        if outside > 1 or not marks[first] & marks[following] & Mark.REVIEW_START:
            for unit in range(opening + 1, closing):
                shifters[unit] |= Shifter.QUOTATION
    return closing + 1


@inner_kernel
def find_names(units: Units, shifters: np.ndarray, terms: np.ndarray, skips_first: bool) -> None:
    """A term in a run of capitalised words, where the sentence is not a Capitalised Heading."""
    start, marks, words, ids = units.start, units.marks, units.words.marks, units.ids
    for unit in terms:
        is_first = marks[unit] & Mark.SENTENCE_START != 0
        if is_first and skips_first:
            continue
        sentence = units.sentence[unit]
        opening, end = units.first_unit[sentence], start[units.first_unit[sentence + 1]]
        # A capital on a sentence's first word says nothing of the word after it.
        low, high = (
            max(start[opening] + 1, start[unit] - _MAX_NAME_TOKENS),
            min(end, start[unit] + _MAX_NAME_TOKENS + 1),
        )
        first, following = start[unit], start[unit] + 1
        while first > low and words[ids[first - 1]] & Mark.CAPITALISED:
            first -= 1
        while following < high and words[ids[following]] & Mark.CAPITALISED:
            following += 1
        if not 2 <= following - first <= _MAX_NAME_TOKENS:
            continue
        if is_first:
            # "Happy Garden served" starts with a name, and "Lovely Hotel with" does not.
            is_name = following < end and words[ids[following]] & Mark.SMALL_VERB != 0
        else:
            starts_with_verb = marks[opening] & Mark.VERB != 0 and first > start[opening] + 1
            is_name = units.sentence_marks[sentence] & Mark.SMALL_VERB != 0 or starts_with_verb
        for at in range(first - (not is_first), following):
            is_name &= words[ids[at]] & (Mark.NO_NAME | Mark.NEGATOR) == 0
        shifters[unit] |= Shifter.NAME * is_name
