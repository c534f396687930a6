"""The rules that go by punctuation, capitals and the place in the review."""

import numpy as np

from lexadapt.runtime.kernels import kernel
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
def frame(units: Units, shifters: np.ndarray) -> None:
    """In a review of several sentences, some are likelier than others to hold the verdict."""
    start, marks, sentence_marks = units.start, units.marks, units.sentence_marks
    firsts, count = np.empty(len(marks), np.int64), np.uint64(0)
    for unit in range(len(marks)):
        firsts[count] = unit
        count += np.uint64(marks[unit] & Mark.SENTENCE_START != 0)
    opening = 0
    for following in range(1, np.int64(count)):
        if not marks[firsts[following]] & Mark.REVIEW_START:
            continue
        review_start, review_end = start[firsts[opening]], start[firsts[following]]
        closing = review_end - _CLOSING_SHARE * (review_end - review_start)
        for sentence in range(opening, following if following > opening + 1 else 0):
            first, next_first = firsts[sentence], firsts[sentence + 1]
            length, whole = start[next_first] - start[first], sentence_marks[first]
            shifter = (
                Shifter.TITLE * ((sentence == opening) & (length <= _MAX_TITLE_TOKENS))
                | Shifter.CLOSING * (start[first] >= closing)
                | Shifter.SHORT_SENTENCE * (length <= _MAX_SHORT_TOKENS)
                | Shifter.TOPIC * (whole & Mark.TOPIC != 0)
                | Shifter.NARRATIVE * (whole & Mark.NARRATIVE != 0)
            )
            for unit in range(first, next_first):
                shifters[unit] |= shifter
        opening = following


@kernel
def concede(marks: np.ndarray, shifters: np.ndarray, contrast: int) -> None:
    """What leads up to a sentence's first "but" is granted, only to be set aside."""
    unit = contrast
    while not marks[unit] & Mark.SENTENCE_START and not shifters[contrast] & Shifter.CONTRAST:
        unit -= 1
        shifters[unit] |= Shifter.BEFORE_CONTRAST


@kernel
def ask(units: Units, shifters: np.ndarray, first: int) -> None:
    """A question runs from its opening mark, if it has one, to the end of the sentence."""
    marks, whole = units.marks, units.sentence_marks[first]
    following, union = first + 1, marks[first]
    while not marks[following] & Mark.SENTENCE_START:
        following, union = following + 1, union | marks[following]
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


@kernel
def quote(units: Units, shifters: np.ndarray, opening: int) -> int:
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


@kernel
def find_names(units: Units, shifters: np.ndarray, unit: int, skips_first: bool) -> None:
    """A term in a run of capitalised words, where the sentence is not a Capitalised Heading."""
    marks, words, ids = units.marks, units.words.marks, units.ids
    is_first = marks[unit] & Mark.SENTENCE_START != 0
    if is_first and skips_first:
        return
    opening, following = unit, unit + 1
    while not marks[opening] & Mark.SENTENCE_START and unit - opening < _MAX_NAME_TOKENS:
        opening -= 1
    while not marks[following] & Mark.SENTENCE_START and following - unit < _MAX_NAME_TOKENS:
        following += 1
    # A capital on a sentence's first word says nothing of the word after it.
    first = last = units.start[unit]
    while first - 1 > units.start[opening] and words[ids[first - 1]] & Mark.CAPITALISED:
        first -= 1
    while last + 1 < units.start[following] and words[ids[last + 1]] & Mark.CAPITALISED:
        last += 1
    if not 1 <= last - first < _MAX_NAME_TOKENS:
        return
    if is_first:
        # "Happy Garden served" starts with a name, and "Lovely Hotel with" does not.
        is_prose = last + 1 < units.start[following] and words[ids[last + 1]] & Mark.SMALL_VERB != 0
    else:
        starts_with_verb = marks[opening] & Mark.VERB != 0 and first > units.start[opening] + 1
        is_prose = units.sentence_marks[unit] & Mark.SMALL_VERB != 0 or starts_with_verb
    if not is_prose:
        return
    for at in range(first - (not is_first), last + 1):
        if words[ids[at]] & (Mark.NO_NAME | Mark.NEGATOR):
            return
    shifters[unit] |= Shifter.NAME
