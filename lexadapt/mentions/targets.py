"""The things that an opinion could be about, and where each stands in its clause."""

from enum import auto

import numpy as np

from lexadapt.mentions.opinions import Nature
from lexadapt.mentions.terms import Signal
from lexadapt.mentions.words import (
    MODIFIERS,
    THINGS,
    VERBS,
    Kind,
    Text,
    Use,
    beyond,
    has_use,
    is_among,
    kind_set,
)
from lexadapt.runtime.growing import Columns
from lexadapt.runtime.kernels import gather, inner_kernel, kernel
from lexadapt.scoring.marks import Bits, Mark
from lexadapt.scoring.phrases import NONE
from lexadapt.scoring.units import Units
from lexadapt.text.tokenising.vocabulary import Stream


class Trait(Bits):
    """The bits that describe a target. It has the first four from the `Use` of its last word."""

    VAGUE = auto()
    OCCASION = auto()
    JUDGED = auto()
    NAME = auto()
    SUBJECT = auto()  # A verb follows.
    OBJECT = auto()
    COMPLEMENT = auto()  # After an auxiliary: "is a hotel".
    GOVERNED = auto()  # After a preposition.
    AFTER_OF = auto()
    OPENING = auto()  # It is the first thing in its sentence.
    ITEM = auto()  # It is in a list, and not the first.
    PASSING = auto()  # It leads on to something else: "the hotel's", "room 12", "a place to".
    BRIEF = auto()  # Its sentence is short.
    KNOWN = auto()  # It is or holds a listed term.
    COMPLAINT = auto()  # It is itself what is wrong, or would be: "bedbugs", "no bedbugs".
    IN_OPINION = auto()  # It is a word of praise, or a part of an idiom.
    IMPLYING = auto()  # An opinion word that is no thing, and so takes no other opinion.
    MODIFIED = auto()  # An opinion stands right beside it.
    PREDICATED = auto()  # It is the subject of an opinion: "the room was small".
    AIMED = auto()  # Grammar gives it an opinion: "I love this blender".
    APART = auto()  # It is what its sentence excepts, or compares with.


# Places are tokens, and ranges are half open.
TARGET = np.dtype(
    [
        ("start", "i4"),
        ("head", "i4"),  # The first token that is no article.
        ("end", "i4"),
        ("term", "i4"),  # The listed term that it is, or `NONE`.
        ("traits", "i4"),
        ("thing", "i4"),  # Its column of `OpinionReader.senses`.
        ("first_item", "i4"),  # The target that opens its list, or itself.
        ("phrase", "i4"),  # The target that it hangs from: the staff, in "staff at the hotel".
    ]
)
NO_THING = Trait.VAGUE | Trait.IMPLYING
HANGING = Trait.GOVERNED | Trait.AFTER_OF
_WORD_TRAITS = Use.VAGUE | Use.OCCASION | Use.JUDGED | Use.NAME
_MAX_NOUNS, _MAX_MODIFIERS, _BRIEF = 4, 8, 9
_JOINTS = kind_set(Kind.COMMA, Kind.AND)
_AFTER_SUBSTANTIVE = VERBS | kind_set(Kind.OTHER)
_NO_NOUN = Use.VAGUE | Use.VERDICT | Use.CARRIER
_LEADS_ON = kind_set(Kind.PARTICLE, Kind.NUMBER)
_AFTER_NOUN = kind_set(Kind.NOUN, Kind.ADVERB)
_BEFORE_NOUN = MODIFIERS | kind_set(Kind.NOUN)
_NO_PAUSE = _JOINTS | kind_set(Kind.AUXILIARY)
_BEFORE_PREDICATE = kind_set(Kind.AUXILIARY, Kind.NOUN)
_ROLE_AFTER = np.zeros(len(Kind), np.int64)
_ROLE_AFTER[[Kind.VERB, Kind.AUXILIARY, Kind.PREPOSITION, Kind.OF]] = (
    Trait.OBJECT,
    Trait.COMPLEMENT,
    Trait.GOVERNED,
    Trait.AFTER_OF,
)


def read_text(
    stream: Stream, words: Columns, units: Units, opinions: np.ndarray, signals: np.ndarray
) -> Text:
    """The tokens, with the kinds that they have in their place. `find_targets` completes it."""
    kinds, uses = gather(words["kind"], stream.ids), words["uses"]
    opinion_at, target_at = np.full(len(kinds), NONE, np.int32), np.empty(len(kinds), np.int32)
    text = Text(kinds, stream.sentences, stream.ids, opinion_at, target_at, uses, stream.offsets)
    _mark_clauses(text, units.start, units.marks)
    _mark_opinions(text, opinions, signals)
    _mark_adjectives(text)
    return text


def find_targets(
    text: Text,
    opinions: np.ndarray,
    uses: np.ndarray,
    aspects: np.ndarray,
    things: np.ndarray,
    compounds: bool,
) -> np.ndarray:
    """The `TARGET`s in text order: the `uses` of listed terms, and the runs of other nouns.

    With `compounds`, a listed term is only a noun, and joins the nouns beside it.
    """
    listed = _outermost(uses, aspects, text.kinds, compounds)
    targets = _with_nouns(listed, text, opinions, compounds)
    _read_words(targets, text, things, opinions, compounds)
    _mark_places(targets, text._replace(kinds=text.kinds.copy()), text.kinds)
    return targets


@kernel
def _mark_clauses(text: Text, starts: np.ndarray, marks: np.ndarray) -> None:
    """Give their kinds to the calculator's units that start a clause."""
    for unit in range(len(starts) - 1):
        at = starts[unit]
        if marks[unit] & (Mark.CONTRAST | Mark.CONCESSION):
            text.kinds[at] = Kind.BUT
        elif marks[unit] & Mark.BOUNDARY and not is_among(text, at, _NO_PAUSE):
            text.kinds[at] = Kind.PAUSE


@kernel
def _mark_opinions(text: Text, opinions: np.ndarray, signals: np.ndarray) -> None:
    """Note each opinion's tokens, and apply the signals that say what their own words are."""
    kinds, opinion_at = text.kinds, text.opinion_at
    for i in range(len(opinions)):
        for at in range(opinions[i]["start"], opinions[i]["end"]):
            opinion_at[at] = i
    for i in range(len(signals)):
        start, end, role = signals[i, 0], signals[i, 1], signals[i, 2]
        if role == Signal.AND:
            kinds[start:end] = Kind.AND
        elif role == Signal.IDIOM:
            kinds[start:end] = Kind.IDIOM
        elif role == Signal.PROS or role == Signal.CONS:
            # With no colon, it is a heading only on a line of its own.
            if end - start > 1 or beyond(text, start, -1, 0) == beyond(text, start, 1, 0):
                kinds[start:end] = Kind.HEADING
        elif role == Signal.NAME:
            for at in range(start + (kinds[start] == Kind.ARTICLE), end):
                if opinion_at[at] != NONE and opinions[opinion_at[at]]["start"] >= start:
                    opinions[opinion_at[at]]["nature"] |= Nature.SILENT
                kinds[at], opinion_at[at] = Kind.NOUN, NONE


@kernel
def _mark_adjectives(text: Text) -> None:
    """Find the nouns that were tagged as adjectives ("the sole came off"), and the series.

    The comma in "a clean, quiet room" joins. That in "it was clean, quiet street" does not.
    """
    kinds, adverbs = text.kinds, 1 << Kind.ADVERB
    for at in range(1, len(kinds)):
        if kinds[at - 1] != Kind.ADJECTIVE:
            continue
        if at > 1 and kinds[at - 2] == Kind.ARTICLE and is_among(text, at, _AFTER_SUBSTANTIVE):
            is_plain = text.opinion_at[at - 1] == NONE and not has_use(text, at - 1, _NO_NOUN)
            kinds[at - 1] = Kind.NOUN if is_plain else Kind.ADJECTIVE
        if at == len(kinds) - 1 or not is_among(text, at, _JOINTS):
            continue
        last = at + (kinds[at + 1] == Kind.AND)
        second = beyond(text, last, 1, adverbs)
        is_same_sentence = text.sentences[at - 1] == text.sentences[second]
        if is_among(text, second, 1 << Kind.ADJECTIVE) and is_same_sentence:
            is_predicate = is_among(text, beyond(text, at - 1, -1, adverbs), _BEFORE_PREDICATE)
            if not (is_predicate and is_among(text, beyond(text, second, 1, 0), THINGS)):
                kinds[at] = kinds[last] = Kind.SERIES


@kernel
def _outermost(
    uses: np.ndarray, aspects: np.ndarray, kinds: np.ndarray, compounds: bool
) -> np.ndarray:
    """The start, head, end and term of each use that lies in no longer one.

    An article makes no term longer: "the staff" and "staff" both count, if for different aspects.
    """
    kept = np.empty((len(uses), 4), np.int32)
    count, last_head, last_end, last_term = 0, -1, -1, 0
    for i in range(len(uses)):
        head, end, term = uses[i, 0], uses[i, 1], uses[i, 2]
        while head < end - 1 and kinds[head] == Kind.ARTICLE:
            head += 1
        is_twin = head == last_head and end == last_end and aspects[term] != aspects[last_term]
        is_idiom = kinds[head] == Kind.IDIOM or kinds[head] == Kind.HEADING
        is_verb = kinds[head] == Kind.VERB and kinds[end - 1] != Kind.NOUN  # "To log in"
        if (end > last_end or is_twin) and not (compounds and (is_idiom or is_verb)):
            last_head, last_end, last_term = head, end, term
            kept[count, 0], kept[count, 1], kept[count, 2], kept[count, 3] = (
                uses[i, 0],
                head,
                end,
                term,
            )
            count += 1
    return kept[:count]


@kernel
def _with_nouns(
    listed: np.ndarray, text: Text, opinions: np.ndarray, compounds: bool
) -> np.ndarray:
    sentences, opinion_at = text.sentences, text.opinion_at
    is_noun = text.kinds == Kind.NOUN.value
    for use in range(len(listed)):
        is_noun[listed[use, 0]] = True
    nouns = np.flatnonzero(is_noun)
    targets = np.empty(len(nouns), TARGET)
    count = use = reach = 0
    for at in nouns:
        is_listed = use < len(listed) and listed[use, 0] == at
        if is_listed:
            head, end, term = listed[use, 1], listed[use, 2], listed[use, 3]
            use += 1
        elif at >= reach:
            head, end, term = at, at + 1, NONE
        else:
            continue
        last = targets[max(count - 1, 0)]
        goes_on = count > 0 and at <= reach and sentences[at - 1] == sentences[at]
        if goes_on and at == reach and opinion_at[at] != NONE:
            # "Street noise" is a thing and its complaint.
            opinion = opinions[opinion_at[at]]
            goes_on = opinion["start"] < at or (opinion["value"] > -1 and opinion["end"] <= end)
        goes_on = goes_on and end - last["start"] <= _MAX_NOUNS
        if goes_on and (compounds or not (is_listed or last["traits"])):
            last["end"], last["term"] = end, NONE
            last["traits"] |= Trait.KNOWN * is_listed
        else:
            own = targets[count]
            own["start"], own["head"], own["end"], own["term"] = at, head, end, term
            own["traits"], own["thing"] = Trait.KNOWN * is_listed, 0
            own["first_item"] = own["phrase"] = count
            count += 1
        reach = end
    return targets[:count]


@kernel
def _read_words(
    targets: np.ndarray, text: Text, things: np.ndarray, opinions: np.ndarray, compounds: bool
) -> None:
    """Fill in what each target's own words say of it."""
    kinds, ids, uses, opinion_at = text.kinds, text.ids, text.uses, text.opinion_at
    for i in range(len(targets)):
        target = targets[i]
        head, end = target["head"], target["end"]
        traits = np.int64(uses[ids[end - 1]]) & _WORD_TRAITS
        if target["traits"] & Trait.KNOWN:
            traits &= ~Trait.NAME
            # "Distance" may be listed for an aspect, but is not worth finding.
            traits &= ~(Trait.VAGUE * (end - head > 1 or not compounds))
        for at in range(head, end):
            target["thing"] = things[ids[at]] or target["thing"]
            if at < end - 1 and not uses[ids[at]] & (Use.VAGUE | Use.NAME):
                traits &= ~Trait.VAGUE  # "Delivery time"
        if opinion_at[head] != NONE and opinion_at[head] == opinion_at[end - 1]:
            opinion = opinions[opinion_at[head]]
            value = opinion["value"]
            is_denied = value > 0 > opinion["turn"] and opinion["start"] == head
            is_complaint = is_denied or (value < 0 and opinion["end"] == end)
            is_complaint &= (
                opinion["start"] >= head - 1 and kinds[opinion["start"]] != Kind.PREPOSITION
            )
            traits |= Trait.COMPLAINT * is_complaint
            # "Would stay at this hotel again" is said of the hotel.
            is_held = traits & Trait.JUDGED != 0 and head - opinion["start"] > 1
            traits |= (Trait.AIMED if is_held else Trait.IN_OPINION) * (
                value != 0 and not is_complaint
            )
            traits |= Trait.IMPLYING * (value != 0 and kinds[end - 1] != Kind.NOUN)
        target["traits"] |= traits


@kernel
def _mark_places(targets: np.ndarray, text: Text, marked: np.ndarray) -> None:
    """Add each target's place to its traits, and note targets and their lists in `marked`."""
    kinds, sentences, _, opinion_at, target_at, _, _ = text
    last, last_end, last_role, phrase, is_last_judged, filled = 0, 0, 0, 0, False, 0
    for i in range(len(targets)):
        target = targets[i]
        head, end = target["head"], target["end"]
        for at in range(filled, end):
            target_at[at] = i
        filled = end
        if target["traits"] & Trait.IMPLYING:
            continue
        before = beyond(text, head, -1, _BEFORE_NOUN)
        after = beyond(text, end - 1, 1, _AFTER_NOUN)
        role = 0 if before == NONE else _ROLE_AFTER[kinds[before]]
        is_subject = is_among(text, after, VERBS)
        is_judged = False
        for at in range(max(before + 1, last_end, head - _MAX_MODIFIERS), head):
            is_judged |= opinion_at[at] != NONE and sentences[at] == sentences[head]
        follows = last_end > 0 and sentences[last_end - 1] == sentences[head]
        follows = follows and 0 <= before - last_end <= (kinds[last_end] == Kind.COMMA)

        # "We liked the pool and the bar was fine" and "great pool, bar dirty" are no lists.
        has_own_verdict = is_subject or (after != NONE and opinion_at[after] != NONE)
        is_last_complete = is_last_judged or last_role & (
            Trait.OBJECT | Trait.COMPLEMENT | Trait.GOVERNED
        )
        is_item = follows and is_among(text, before, _JOINTS) and not is_judged
        is_item &= not targets[last]["traits"] & Trait.VAGUE or opinion_at[last_end - 1] == NONE
        if end == last_end or (is_item and not (has_own_verdict and is_last_complete)):
            role, is_judged = last_role, is_last_judged
            marked[last_end:end] = Kind.LIST
            target["first_item"] = targets[last]["first_item"]
            target["traits"] |= Trait.ITEM
        else:
            marked[head:end] = Kind.LIST
            marked[head] = Kind.NOUN
        # In "the staff at the hotel were rude", the subject is the staff.
        if follows and kinds[before] == Kind.OF and targets[last]["traits"] & Trait.VAGUE:
            role, phrase = last_role, i  # "Lots of towels" is about the towels.
        elif not (follows and _ROLE_AFTER[kinds[before]] & (Trait.GOVERNED | Trait.AFTER_OF)):
            phrase = i
        targets[phrase]["traits"] |= Trait.SUBJECT * is_subject
        target["traits"] |= Trait.PASSING * is_among(text, beyond(text, end - 1, 1, 0), _LEADS_ON)
        if last_end == 0 or sentences[last_end - 1] != sentences[head]:
            target["traits"] |= Trait.OPENING
        starts_near = head < _BRIEF or sentences[head - _BRIEF] != sentences[head]
        ends_near = end + _BRIEF > len(kinds) or sentences[end + _BRIEF - 1] != sentences[head]
        target["traits"] |= Trait.BRIEF * (starts_near and ends_near)
        target["traits"], target["phrase"] = target["traits"] | role, phrase
        last, last_end, last_role, is_last_judged = i, end, role, is_judged
    target_at[filled:] = len(targets)


@inner_kernel
def list_end(targets: np.ndarray, first: int) -> int:
    end = first + 1
    while end < len(targets) and targets[end]["first_item"] == first:
        end += 1
    return end
