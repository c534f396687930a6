"""Reads the tokens once, and keeps the few that the rules care about.

A unit is a term, a marker, or the first word of a sentence. Where phrases overlap, the first and
then the longest one wins and swallows its words: "can't wait" negates nothing.
"""

from typing import NamedTuple

import numpy as np

from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.marks import CLAUSE_START, FIRST_WORD_MARKS, WORD_MARKS, Mark
from lexadapt.scoring.phrases import NONE

# A limit keeps the time in proportion to the length of a text that has no punctuation.
_MAX_LOOK_BACK = 24


class WordTable(NamedTuple):
    """What each distinct word is on its own."""

    brief_marks: np.ndarray  # The first sixteen bits, which every token needs.
    marks: np.ndarray
    term: np.ndarray
    factor: np.ndarray  # As an intensifier of its neighbour.
    intensity: np.ndarray  # From its own ending.


class Endings(NamedTuple):
    """What ends in each state of the phrase search."""

    term: np.ndarray
    term_marks: np.ndarray
    marker_marks: np.ndarray
    marker_length: np.ndarray  # Without its context. It is `NONE` where no marker ends.
    factor: np.ndarray
    overlapping: np.ndarray


class Units(NamedTuple):
    """The units in text order, and a last one that starts a review past the end."""

    start: np.ndarray
    end: np.ndarray
    term: np.ndarray
    marks: np.ndarray
    factor: np.ndarray
    sentence_marks: np.ndarray  # The brief marks of all the words in its sentence.
    ids: np.ndarray  # Each token's place in `words`.
    words: WordTable


@kernel
def find_units(
    ids: np.ndarray,
    sentences: np.ndarray,
    offsets: np.ndarray,
    words: WordTable,
    phrases: np.ndarray,
    endings: Endings,
    every_token: bool,
) -> Units:
    is_forced = np.full(len(ids), every_token, np.uint8)
    for phrase in range(len(phrases)):
        is_forced[phrases[phrase, 0]] = 1
    start, gathered = _candidates(ids, sentences, words.brief_marks, is_forced)
    size = len(start)
    end, term = np.empty(size, np.int32), np.empty(size, np.int32)
    marks, factor = np.empty(size, np.int64), np.empty(size)
    sentence_marks = np.empty(size, np.uint16)

    count = np.uint64(0)
    phrase = swallowed_to = review = 0
    next_phrase = phrases[0, 0] if len(phrases) else NONE
    sentence, whole = -1, np.uint16(0)
    for candidate in range(size - 1):
        at = np.int64(start[candidate])
        word = np.uint64(ids[np.uint64(at)])
        length, own_term, own, own_factor = (
            1,
            words.term[word],
            words.marks[word],
            words.factor[word],
        )
        if at == next_phrase:
            term_state = marker_state = NONE
            term_length = marker_length = context_length = 1
            while phrase < len(phrases) and phrases[phrase, 0] == at:
                span, state = phrases[phrase, 1], phrases[phrase, 2]
                if endings.term[state] != NONE and span > term_length:
                    term_state, term_length = state, span
                if (endings.marker_length[state], span) > (marker_length, context_length):
                    marker_state, context_length = state, span
                    marker_length = endings.marker_length[state]
                phrase += 1
            next_phrase = phrases[phrase, 0] if phrase < len(phrases) else NONE
            length = max(term_length, marker_length)
            if length > 1:
                own_term, own = NONE, own & FIRST_WORD_MARKS
                for inside in range(at + 1, at + length):
                    own |= words.marks[ids[inside]] & Mark.HOLDS_NEGATOR
            if term_state != NONE and term_length == length:
                own_term, own = endings.term[term_state], own | endings.term_marks[term_state]
            if marker_state != NONE and marker_length == length:
                # The row for "not" or "wish" is for the word in that role.
                if own & ~endings.marker_marks[marker_state] & (Mark.NEGATOR | Mark.WISH):
                    own_term, own = NONE, own & FIRST_WORD_MARKS
                own = own & WORD_MARKS | endings.marker_marks[marker_state]
                own_factor = endings.factor[marker_state]
        is_first = sentences[np.uint64(at)] != sentence
        sentence, whole = sentences[np.uint64(at)], gathered[candidate] if is_first else whole
        own |= Mark.SENTENCE_START * is_first
        while offsets[review] <= at:
            own, review = own | Mark.REVIEW_START, review + 1
        start[count], end[count], term[count] = at, at + length, own_term
        marks[count], factor[count], sentence_marks[count] = own, own_factor, whole
        is_free = at >= swallowed_to
        count += np.uint64(is_free)
        swallowed_to = at + length if is_free else swallowed_to

    start[count], end[count], term[count] = len(ids), len(ids), NONE
    marks[count], sentence_marks[count] = Mark.SENTENCE_START | Mark.REVIEW_START, 0
    n = np.int64(count) + 1
    return Units(
        start[:n], end[:n], term[:n], marks[:n], factor[:n], sentence_marks[:n], ids, words
    )


@kernel
def _candidates(
    ids: np.ndarray, sentences: np.ndarray, brief_marks: np.ndarray, is_forced: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The tokens that may start a unit, and at a sentence's first, the marks of all its words."""
    start, gathered = np.empty(len(ids) + 1, np.int32), np.empty(len(ids) + 1, np.uint16)
    # With no branch to mispredict, this stores at every token, and only moves on at a candidate.
    count = first = union = np.uint64(0)
    sentence = -1
    for at in range(len(ids)):
        marks = np.uint64(brief_marks[np.uint64(ids[at])])
        is_first = np.uint64(sentences[at] != sentence)
        goes_on = is_first - np.uint64(1)
        sentence, first = sentences[at], first & goes_on | count & ~goes_on
        union = union & goes_on | marks
        start[count], gathered[first] = at, union
        count += (marks | is_first | np.uint64(is_forced[at])) & np.uint64(1)
    return start[: np.int64(count) + 1], gathered


@kernel
def ends_clause(units: Units, unit: int) -> bool:
    after = units.end[unit]
    if units.start[unit + 1] == after and units.marks[unit + 1] & CLAUSE_START:
        return True
    return not units.words.marks[units.ids[after]] & Mark.WORD


@kernel
def clause_start(units: Units, unit: int) -> int:
    """The first unit of this one's clause, or the earliest that a rule may look back to."""
    first = unit
    while not units.marks[first] & CLAUSE_START and unit - first < _MAX_LOOK_BACK:
        first -= 1
    return first
