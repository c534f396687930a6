"""The things that an opinion could be about: listed terms and runs of nouns."""

from typing import NamedTuple

import numpy as np

from lexadapt.mentions.opinions import Opinions
from lexadapt.mentions.terms import ListedTerms
from lexadapt.mentions.words import Kind, Trait
from lexadapt.runtime.kernels import gather, kernel
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.units import Units
from lexadapt.text.tagging.tokens import Tokens

_MAX_NOUNS = 4
_MAX_MODIFIERS = 8
_KEPT_AT_BOUNDARY = (Kind.COMMA.value, Kind.AND.value, Kind.AUXILIARY.value)


class Targets(NamedTuple):
    """An entry for each, in text order, and the `kinds` of all tokens. Places are tokens."""

    start: np.ndarray
    head: np.ndarray  # The first token that is no article.
    end: np.ndarray
    term: np.ndarray  # The listed term that it is, or `NONE`.
    traits: np.ndarray
    thing: np.ndarray
    kinds: np.ndarray


def find_targets(
    tokens: Tokens, units: Units, opinions: Opinions, terms: ListedTerms, compounds: bool
) -> Targets:
    """With `compounds`, a listed term is only a noun, and joins the nouns beside it."""
    stream, words = tokens.stream, terms.describe(tokens.words)
    kinds = _kinds(gather(words["kind"], stream.ids), units.start, units.marks)
    _mark_series(kinds, stream.sentences)
    listed = _outermost(terms.find(tokens, words), terms.aspect_numbers, kinds)
    start, head, end, term, is_known = _with_nouns(
        listed, kinds, opinions, stream.sentences, compounds
    ).T.copy()
    targets = Targets(start, head, end, term, is_known * Trait.KNOWN, np.zeros_like(start), kinds)
    _read_words(targets, stream.ids, words["traits"], words["thing"], opinions, compounds)
    _read_places(targets, stream.sentences, opinions)
    return targets


@kernel
def _kinds(kinds: np.ndarray, starts: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """The words' own kinds, and those of the markers that start a clause."""
    for unit in range(len(starts) - 1):
        at = starts[unit]
        if marks[unit] & (Mark.CONTRAST | Mark.CONCESSION):
            kinds[at] = Kind.BUT
        elif marks[unit] & Mark.BOUNDARY and kinds[at] not in _KEPT_AT_BOUNDARY:
            kinds[at] = Kind.PAUSE
    return kinds


@kernel
def _mark_series(kinds: np.ndarray, sentences: np.ndarray) -> None:
    """The comma in "a clean, quiet room" joins. That in "it was clean, quiet street" does not."""
    for at in range(1, len(kinds) - 1):
        if kinds[at - 1] != Kind.ADJECTIVE or (kinds[at] != Kind.COMMA and kinds[at] != Kind.AND):
            continue
        second = at + 1 + (kinds[at + 1] == Kind.AND)
        while second < len(kinds) and kinds[second] == Kind.ADVERB:
            second += 1
        if (
            second < len(kinds)
            and kinds[second] == Kind.ADJECTIVE
            and sentences[second] == sentences[at]
        ):
            first = at - 1
            while first > max(at - _MAX_MODIFIERS, 0) and kinds[first - 1] == Kind.ADVERB:
                first -= 1
            is_placed = first > 0 and sentences[first - 1] == sentences[at]
            is_placed &= (kinds[first - 1] == Kind.AUXILIARY) | (kinds[first - 1] == Kind.NOUN)
            after = min(second + 1, len(kinds) - 1)
            if not (is_placed and kinds[after] == Kind.NOUN and sentences[after] == sentences[at]):
                kinds[at : at + 1 + (kinds[at + 1] == Kind.AND)] = Kind.SERIES


@kernel
def _outermost(uses: np.ndarray, aspects: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """The start, head, end and term of each use that lies in no longer one.

    An article makes no term longer: "the staff" and "staff" both count, if for different aspects.
    """
    start, length, term = uses[:, 0], uses[:, 1], uses[:, 2]
    kept = np.empty((len(start), 4), np.int64)
    count, last_head, last_end, last_term = 0, -1, -1, 0
    for i in range(len(start)):
        head, end = start[i], start[i] + length[i]
        while head < end - 1 and kinds[head] == Kind.ARTICLE:
            head += 1
        is_twin = head == last_head and end == last_end and aspects[term[i]] != aspects[last_term]
        if end > last_end or (is_twin and start[i] > kept[count - 1, 0]):
            last_head, last_end, last_term = head, end, term[i]
            kept[count, 0], kept[count, 1], kept[count, 2], kept[count, 3] = (
                start[i],
                head,
                end,
                term[i],
            )
            count += 1
    return kept[:count]


@kernel
def _with_nouns(
    listed: np.ndarray,
    kinds: np.ndarray,
    opinions: Opinions,
    sentences: np.ndarray,
    compounds: bool,
) -> np.ndarray:
    """`listed` and the runs of other nouns, with a further column: whether it holds a term."""
    found = np.empty((len(kinds) + len(listed), 5), np.int64)
    count = use = reach = 0
    is_complaint = np.zeros(len(kinds), np.bool_)
    is_complaint[opinions.start[opinions.value < 0]] = True
    for at in range(len(kinds)):
        is_listed = use < len(listed) and listed[use, 0] == at
        if is_listed:
            head, end, term = listed[use, 1], listed[use, 2], listed[use, 3]
            use += 1
        elif kinds[at] == Kind.NOUN and at >= reach:
            head, end, term = at, at + 1, NONE
        else:
            continue
        last = count - 1
        goes_on = count > 0 and at <= reach and sentences[at - 1] == sentences[at]
        goes_on &= at < reach or not is_complaint[at]  # "app crashes" is a thing and its verdict.
        goes_on = goes_on and end - found[last, 0] <= _MAX_NOUNS
        if goes_on and (compounds or not (is_listed or found[last, 4])):
            found[last, 2], found[last, 3] = end, NONE
            found[last, 4] |= is_listed
        else:
            found[count, 0], found[count, 1], found[count, 2] = at, head, end
            found[count, 3], found[count, 4] = term, is_listed
            count += 1
        reach = end
    return found[:count]


@kernel
def _read_words(
    targets: Targets,
    ids: np.ndarray,
    traits: np.ndarray,
    things: np.ndarray,
    opinions: Opinions,
    compounds: bool,
) -> None:
    """Fill in what each target's own words say of it."""
    opinion = 0
    for i in range(len(targets.start)):
        head, end, is_known = targets.head[i], targets.end[i], targets.traits[i] != 0
        found = np.int64(traits[ids[end - 1]])
        if is_known:
            found &= ~Trait.NAME
            found &= ~(Trait.VAGUE * (end - head > 1 or not compounds))
        for at in range(head, end):
            targets.thing[i] = things[ids[at]] or targets.thing[i]
        while opinion < len(opinions.end) and opinions.end[opinion] < end:
            opinion += 1
        if opinion < len(opinions.end) and opinions.start[opinion] <= head:
            value = opinions.value[opinion]
            is_complaint = value < 0 and opinions.end[opinion] == end
            found |= Trait.COMPLAINT * is_complaint | Trait.IN_OPINION * (
                value != 0 and not is_complaint
            )
            found |= Trait.IMPLYING * (value != 0 and targets.kinds[end - 1] != Kind.NOUN)
        targets.traits[i] |= found


@kernel
def _read_places(targets: Targets, sentences: np.ndarray, opinions: Opinions) -> None:
    """Fill in each target's place in its clause, and mark the tokens of targets and lists."""
    kinds, is_opinion = targets.kinds.copy(), np.zeros(len(sentences), np.bool_)
    for i in range(len(opinions.start)):
        is_opinion[opinions.start[i]] = True
    last_end, last_role, last, phrase = -1, 0, 0, 0
    for i in range(len(targets.start)):
        head, end = targets.head[i], targets.end[i]
        if targets.traits[i] & Trait.IMPLYING:
            continue
        before = _neighbour(kinds, sentences, head, -1)
        after = _neighbour(kinds, sentences, end - 1, 1)
        role = (
            Trait.OBJECT * (before == Kind.VERB)
            | Trait.COMPLEMENT * (before == Kind.AUXILIARY)
            | Trait.GOVERNED * (before == Kind.PREPOSITION)
            | Trait.AFTER_OF * (before == Kind.OF)
        )
        is_subject = after == Kind.AUXILIARY or after == Kind.VERB
        # "We liked the pool and the bar was fine" is two clauses, and no list.
        is_listed = before == Kind.COMMA or before == Kind.AND
        is_listed &= last_end > 0 and sentences[last_end - 1] == sentences[head]
        is_listed &= not (is_subject and last_role & ~Trait.AFTER_OF)
        is_listed = is_listed and _only_joins(kinds[last_end:head], is_opinion[last_end:head])
        if is_listed or end == last_end:
            role = last_role
            targets.kinds[last_end:end] = Kind.LIST
        else:
            targets.kinds[head] = Kind.NOUN
            targets.kinds[head + 1 : end] = Kind.LIST
        # In "the staff at the hotel were rude" the subject is the staff.
        is_attached = role & (Trait.GOVERNED | Trait.AFTER_OF) and last_end > 0
        is_attached = is_attached and _only_joins(
            kinds[last_end + 1 : head], is_opinion[last_end + 1 : head]
        )
        is_attached = is_attached and sentences[last_end - 1] == sentences[head] and not is_listed
        if is_attached and role & Trait.AFTER_OF and targets.traits[last] & Trait.VAGUE:
            role, is_attached = last_role, False  # "lots of towels"
        phrase = phrase if is_attached else i
        targets.traits[phrase] |= Trait.SUBJECT * is_subject
        targets.traits[i] |= role
        last_end, last_role, last = end, role, i


@kernel
def _neighbour(kinds: np.ndarray, sentences: np.ndarray, edge: int, step: int) -> int:
    """The kind of the nearest token beyond `edge` that is no part of the noun phrase."""
    for at in range(edge + step, edge + step * _MAX_MODIFIERS, step):
        if at < 0 or at >= len(kinds) or sentences[at] != sentences[edge]:
            break
        kind = kinds[at]
        is_modifier = (kind == Kind.ADJECTIVE) | (kind == Kind.ARTICLE) | (kind == Kind.PRONOUN)
        is_modifier |= kind == Kind.SERIES
        if kind != Kind.NOUN and kind != Kind.ADVERB and not (is_modifier and step < 0):
            return np.int64(kind)
    return Kind.OTHER.value


@kernel
def _only_joins(kinds: np.ndarray, is_opinion: np.ndarray) -> bool:
    for at in range(len(kinds)):
        kind = kinds[at]
        is_joint = (kind == Kind.COMMA) | (kind == Kind.AND) | (kind == Kind.ARTICLE)
        is_modifier = (kind == Kind.ADJECTIVE) | (kind == Kind.ADVERB) | (kind == Kind.PRONOUN)
        if is_opinion[at] or not (is_joint or is_modifier):
            return False
    return True
