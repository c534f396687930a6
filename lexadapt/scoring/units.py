"""Reads the tokens once, and keeps the few that the rules care about.

A unit is a term, a marker, or the first word of a sentence. Where phrases overlap, the first and
then the longest one wins and swallows its words: "can't wait" negates nothing.
"""

from typing import NamedTuple

import numpy as np

from lexadapt.runtime.kernels import ahead, inner_kernel, kernel, prefetch
from lexadapt.scoring.marks import CLAUSE_START, FIRST_WORD_MARKS, ROLE_MARKS, Mark
from lexadapt.scoring.phrases import NONE

# A limit keeps the time in proportion to the length of a text that has no punctuation.
_MAX_LOOK_BACK = 24
# The kinds of token. The lowest bit makes one a unit, as `Mark.IS_UNIT` does.
_SWALLOWED, _PHRASE = 2, 3
# The columns for the phrases that count beside their words. The host is the unit they start in.
START, LENGTH, TERM, HOST = range(4)


class WordTable(NamedTuple):
    """What each distinct word is on its own."""

    brief_marks: np.ndarray  # Only its `BRIEF_MARKS`.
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
    sentence: np.ndarray
    # By sentence: its first unit, and the brief marks of all its words.
    first_unit: np.ndarray
    sentence_marks: np.ndarray
    # By token: its place in `words`.
    ids: np.ndarray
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
) -> tuple[Units, np.ndarray]:
    """The units, and a row for each phrase that counts beside its words."""
    # With no branch to mispredict, the loops over tokens and units store at every step, and only
    # move on past the entries that they keep.
    kinds = np.full(len(ids), every_token, np.uint8)
    winners, beside = _settle(phrases, endings, kinds)
    start, sentence_marks = _starts(ids, sentences, words.brief_marks, kinds)
    size = len(start)
    end, term, sentence = start + np.int32(1), np.empty(size, np.int32), np.empty(size, np.int32)
    marks, factor = np.empty(size, np.int64), np.empty(size)
    first_unit = np.empty(len(sentence_marks) + 1, np.int64)
    won = np.empty(len(winners) + 1, np.int64)
    count_sentences = count_won = np.uint64(0)
    previous = -1
    real_starts = start[:-1]
    for unit in range(size - 1):
        coming = np.uint64(ids[ahead(real_starts, unit)])
        prefetch(words.term, coming)
        prefetch(words.factor, coming)
        prefetch(words.marks, coming)
        at = np.uint64(start[unit])
        word, is_first, previous = np.uint64(ids[at]), sentences[at] != previous, sentences[at]
        term[unit], factor[unit] = words.term[word], words.factor[word]
        marks[unit] = words.marks[word] | Mark.SENTENCE_START * is_first
        first_unit[count_sentences], won[count_won] = unit, unit
        count_sentences += np.uint64(is_first)
        count_won += np.uint64(kinds[at] == _PHRASE)
        sentence[unit] = np.int64(count_sentences) - 1
    end[-1], term[-1], marks[-1], first_unit[-1] = len(ids), NONE, Mark.SENTENCE_START, size - 1

    review = 0
    for first in first_unit:
        while review < len(offsets) and offsets[review] <= start[first]:
            marks[first], review = marks[first] | Mark.REVIEW_START, review + 1
    units = Units(start, end, term, marks, factor, sentence, first_unit, sentence_marks, ids, words)
    _put_phrases(units, won[:-1], winners, endings)
    for phrase in range(len(beside)):
        beside[phrase, HOST] = won[np.uint64(beside[phrase, HOST])]
    return units, beside


@kernel
def _settle(
    phrases: np.ndarray, endings: Endings, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A row for each winner: its length, and the states of its term and its marker, or `NONE`.

    Its tokens are noted in `kinds`. Of equal markers, the one with the longest context wins.
    Then the phrases that count beside their words, each with a winner for its `HOST`.
    """
    winners, beside = np.empty((len(phrases), 3), np.int32), np.empty((len(phrases), 4), np.int32)
    phrase = count = others = np.uint64(0)
    while phrase < len(phrases):
        at, term, marker = np.uint64(phrases[phrase, 0]), NONE, NONE
        term_length = marker_length = with_context = 1
        is_swallowed = kinds[at] == _SWALLOWED
        while phrase < len(phrases) and phrases[phrase, 0] == at:
            span, state = phrases[phrase, 1], phrases[phrase, 2]
            if (endings.term[state] != NONE) & (span > term_length):
                term, term_length = state, span
            own = endings.marker_length[state]
            if (own > marker_length) | (own == marker_length) & (span > with_context):
                marker, marker_length, with_context = state, own, span
            beside[others, START], beside[others, LENGTH] = at, span
            beside[others, TERM] = endings.overlapping[state]
            beside[others, HOST] = count - np.uint64(is_swallowed)
            others += np.uint64(endings.overlapping[state] != NONE)
            phrase += np.uint64(1)
        if not is_swallowed:
            length, kinds[at] = max(term_length, marker_length), _PHRASE
            for inside in range(at + np.uint64(1), at + np.uint64(length)):
                kinds[inside] = _SWALLOWED
            winners[count, 0] = length
            winners[count, 1] = term if term_length == length else NONE
            winners[count, 2] = marker if marker_length == length else NONE
            count += np.uint64(1)
    return winners[: np.int64(count)], beside[: np.int64(others)]


@kernel
def _starts(
    ids: np.ndarray, sentences: np.ndarray, brief_marks: np.ndarray, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The tokens that start a unit, and for each sentence the marks of all its words."""
    start, gathered = np.empty(len(ids) + 1, np.int32), np.empty(len(ids) + 1, np.uint16)
    count = count_sentences = union = np.uint64(0)
    one, previous = np.uint64(1), -1
    for at in range(len(ids)):
        marks, kind = np.uint64(brief_marks[np.uint64(ids[at])]), np.uint64(kinds[at])
        is_first, previous = np.uint64(sentences[at] != previous), sentences[at]
        count_sentences += is_first
        union = union & (is_first - one) | marks
        start[count], gathered[count_sentences] = at, union
        count += (marks | is_first | kind) & np.uint64(kind != _SWALLOWED)
    start[count] = len(ids)
    return start[: np.int64(count) + 1], gathered[1 : np.int64(count_sentences) + 1]


@inner_kernel
def _put_phrases(units: Units, won: np.ndarray, winners: np.ndarray, endings: Endings) -> None:
    """Let each winner take the place of its first word."""
    for winner in range(len(winners)):
        prefetch(units.ids, np.uint64(units.start[ahead(won, winner)]))
        unit, length = won[winner], winners[winner, 0]
        term_state, marker_state = winners[winner, 1], winners[winner, 2]
        if (length == 1) & (marker_state == NONE):
            continue
        term, marks, at = units.term[unit], units.marks[unit], units.start[unit]
        if length > 1:
            term, marks = NONE, marks & FIRST_WORD_MARKS
            for inside in range(at + 1, at + length):
                marks |= units.words.marks[units.ids[inside]] & (Mark.HOLDS_NEGATOR | Mark.VERB)
        if term_state != NONE:
            term, marks = endings.term[term_state], marks | endings.term_marks[term_state]
        if marker_state != NONE:
            roles = endings.marker_marks[marker_state]
            # The row for "not" or "wish" is for the word in that role.
            if marks & ~roles & (Mark.NEGATOR | Mark.WISH):
                term, marks = NONE, marks & FIRST_WORD_MARKS
            marks, units.factor[unit] = marks & ~ROLE_MARKS | roles, endings.factor[marker_state]
        units.end[unit], units.term[unit], units.marks[unit] = at + length, term, marks


@inner_kernel
def ends_clause(units: Units, unit: int) -> bool:
    after = units.end[unit]
    if units.start[unit + 1] == after and units.marks[unit + 1] & CLAUSE_START:
        return True
    return not units.words.marks[units.ids[after]] & Mark.WORD


@inner_kernel
def clause_start(units: Units, unit: int) -> int:
    """The first unit of this one's clause, or the earliest that a rule may look back to."""
    first = unit
    while not units.marks[first] & CLAUSE_START and unit - first < _MAX_LOOK_BACK:
        first -= 1
    return first
