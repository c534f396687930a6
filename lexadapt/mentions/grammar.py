"""The little grammar that pairing needs: what joins, and where each thing stands in its clause."""

import numpy as np

from lexadapt.mentions.words import Kind, Trait
from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.marks import Mark

_MAX_MODIFIERS = 8


def _bits(*kinds: Kind) -> int:
    return sum(1 << kind for kind in kinds)


_JOINTS = _bits(Kind.COMMA, Kind.AND)
_VERBS = _bits(Kind.VERB, Kind.AUXILIARY)
_AFTER_NOUN = _bits(Kind.NOUN, Kind.ADVERB)
_MODIFIERS = _bits(Kind.ARTICLE, Kind.PRONOUN, Kind.ADJECTIVE, Kind.ADVERB, Kind.SERIES)
_BEFORE_NOUN = _MODIFIERS | _bits(Kind.NOUN)
_NO_PAUSE = _JOINTS | _bits(Kind.AUXILIARY)
_BEFORE_PREDICATE = _bits(Kind.AUXILIARY, Kind.NOUN)
_ROLE_AFTER = np.zeros(len(Kind), np.int64)
_ROLE_AFTER[[Kind.VERB, Kind.AUXILIARY, Kind.PREPOSITION, Kind.OF]] = (
    Trait.OBJECT,
    Trait.COMPLEMENT,
    Trait.GOVERNED,
    Trait.AFTER_OF,
)


@kernel
def mark_clauses(kinds: np.ndarray, starts: np.ndarray, marks: np.ndarray) -> None:
    """Give their kinds to the calculator's units that start a clause."""
    for unit in range(len(starts) - 1):
        at = starts[unit]
        if marks[unit] & (Mark.CONTRAST | Mark.CONCESSION):
            kinds[at] = Kind.BUT
        elif marks[unit] & Mark.BOUNDARY and not _is(kinds[at], _NO_PAUSE):
            kinds[at] = Kind.PAUSE


@kernel
def mark_series(kinds: np.ndarray, sentences: np.ndarray) -> None:
    """The comma in "a clean, quiet room" joins. That in "it was clean, quiet street" does not."""
    adverbs = 1 << Kind.ADVERB
    for at in range(1, len(kinds) - 1):
        if not (kinds[at - 1] == Kind.ADJECTIVE) & _is(kinds[at], _JOINTS):
            continue
        last = at + (kinds[at + 1] == Kind.AND)
        second = _beyond(kinds, sentences, last, 1, adverbs)
        if _kind(kinds, second) == Kind.ADJECTIVE and sentences[at - 1] == sentences[second]:
            before = _kind(kinds, _beyond(kinds, sentences, at - 1, -1, adverbs))
            after = _kind(kinds, _beyond(kinds, sentences, second, 1, 0))
            if not (_is(before, _BEFORE_PREDICATE) and after == Kind.NOUN):
                kinds[at] = kinds[last] = Kind.SERIES


@kernel
def mark_places(
    heads: np.ndarray,
    ends: np.ndarray,
    traits: np.ndarray,
    kinds: np.ndarray,
    sentences: np.ndarray,
    has_opinion: np.ndarray,
) -> np.ndarray:
    """Add each target's place to its `traits`. The result is `kinds` with targets and lists."""
    marked = kinds.copy()
    last, last_end, last_role, phrase, is_last_judged = 0, 0, 0, 0, False
    for i in range(len(heads)):
        head, end = heads[i], ends[i]
        if traits[i] & Trait.IMPLYING:
            continue
        before = _beyond(kinds, sentences, head, -1, _BEFORE_NOUN)
        after = _beyond(kinds, sentences, end - 1, 1, _AFTER_NOUN)
        role, is_subject = _ROLE_AFTER[_kind(kinds, before)], _is(_kind(kinds, after), _VERBS)
        is_judged = False
        for at in range(max(before + 1, last_end), head):
            is_judged |= has_opinion[at] and sentences[at] == sentences[head]
        follows = last_end > 0 and sentences[last_end - 1] == sentences[head]
        follows = follows and 0 <= before - last_end <= (kinds[last_end] == Kind.COMMA)

        # "We liked the pool and the bar was fine" and "great pool, bar dirty" are no lists.
        has_own_verdict = is_subject or (after >= 0 and has_opinion[after])
        is_last_complete = is_last_judged or last_role & (
            Trait.OBJECT | Trait.COMPLEMENT | Trait.GOVERNED
        )
        is_item = follows and _is(kinds[before], _JOINTS) and not is_judged
        if end == last_end or (is_item and not (has_own_verdict and is_last_complete)):
            role, is_judged = last_role, is_last_judged
            marked[last_end:end] = Kind.LIST
        else:
            marked[head:end] = Kind.LIST
            marked[head] = Kind.NOUN
        # In "the staff at the hotel were rude", the subject is the staff.
        if follows and kinds[before] == Kind.OF and traits[last] & Trait.VAGUE:
            role, phrase = last_role, i  # "Lots of towels" is about the towels.
        elif not (follows and _ROLE_AFTER[kinds[before]] & (Trait.GOVERNED | Trait.AFTER_OF)):
            phrase = i
        traits[phrase] |= Trait.SUBJECT * is_subject
        traits[i] |= role
        last, last_end, last_role, is_last_judged = i, end, role, is_judged
    return marked


@kernel
def _beyond(kinds: np.ndarray, sentences: np.ndarray, edge: int, step: int, passed: int) -> int:
    """The nearest token on one side of `edge` that is of no `passed` kind, or else -1."""
    at = edge + step
    while 0 <= at < len(kinds) and sentences[at] == sentences[edge]:
        if not _is(kinds[at], passed):
            return at
        at = at + step if abs(at - edge) < _MAX_MODIFIERS else -1
    return -1


@kernel
def _kind(kinds: np.ndarray, at: int) -> int:
    return int(kinds[at]) if at >= 0 else Kind.OTHER.value


@kernel
def _is(kind: int, among: int) -> bool:
    return among >> np.int64(kind) & 1 != 0
