"""Gives an opinion its target, where the words around it leave no doubt."""

import numpy as np

from lexadapt.mentions.opinions import Nature
from lexadapt.mentions.targets import HANGING, NO_THING, Trait, list_end
from lexadapt.mentions.words import (
    ADJECTIVES,
    ADVERBS,
    MODIFIERS,
    PREPOSITIONS,
    STOPS,
    VERBS,
    Kind,
    Text,
    Use,
    beyond,
    has_use,
    is_among,
    kind_set,
    run_edge,
    thing_at,
)
from lexadapt.runtime.kernels import inner_kernel, kernel
from lexadapt.scoring.phrases import NONE

_BEFORE_VERB = ADVERBS | VERBS | kind_set(Kind.PRONOUN)
_BEFORE_PREDICATE = ADJECTIVES | ADVERBS | kind_set(Kind.AUXILIARY, Kind.ARTICLE, Kind.IT)
_AFTER_PREDICATE = kind_set(Kind.COMMA, Kind.BUT, Kind.AND, Kind.SERIES, Kind.OTHER, Kind.ADVERB)
_BEFORE_OBJECT = MODIFIERS | kind_set(Kind.OF)
_OTHER_SUBJECT = STOPS | kind_set(Kind.PERSON, Kind.IT)
_OPENERS = kind_set(Kind.IT, Kind.AUXILIARY)
_UNFIT = NO_THING | Trait.APART
_MAX_FRAGMENT, _MAX_TO_SUBJECT, _MAX_TO_ANTECEDENT = 5, 10, 20  # Tokens.


@kernel
def aim_opinions(opinions: np.ndarray, targets: np.ndarray, text: Text) -> None:
    for i in range(len(opinions)):
        opinion = opinions[i]
        start, end, nature = opinion["start"], opinion["end"], opinion["nature"]
        own = text.target_at[start]
        holds_thing = own < len(targets) and targets[own]["head"] < end
        is_thing = holds_thing and not targets[own]["traits"] & _UNFIT
        if nature & (Nature.SILENT | Nature.EXCLUSIVE | Nature.HINT) or is_thing:
            continue
        if nature & Nature.EVENT or kind_of(text, start, end) == Kind.VERB:
            aim, trait = _aim_of_verb(opinion, targets, text)
        elif holds_thing and is_among(text, beyond(text, end - 1, 1, 0), PREPOSITIONS):
            is_fault = has_use(text, end - 1, Use.VERDICT) and opinion["value"] < 0
            aim = _thing_beside(targets, text, end, 1, MODIFIERS) if is_fault else NONE
            trait = Trait.AIMED.value  # "A problem with the login"
        else:
            aim, trait = _aim_of_adjective(opinion, targets, text)
        if aim == NONE and not nature & (Nature.DESCRIPTIVE | Nature.DOUBTFUL):
            aim, trait = _antecedent(opinion, targets, text), Trait.AIMED.value
        if aim != NONE:
            aim_at(opinion, targets, aim, trait)


@inner_kernel
def aim_at(opinion: np.void, targets: np.ndarray, aim: int, trait: int) -> None:
    """An opinion of one item of a list is for them all."""
    first = targets[aim]["first_item"]
    opinion["aim"] = first
    for item in range(first, list_end(targets, first)):
        targets[item]["traits"] |= trait


@inner_kernel
def kind_of(text: Text, start: int, end: int) -> int:
    """A phrase acts as its verb, or else as its last word."""
    if is_among(text, end - 1, PREPOSITIONS):
        return Kind.PREPOSITION.value
    for at in range(start, end):
        if text.kinds[at] == Kind.VERB:
            return Kind.VERB.value
    return Kind.NOUN.value if text.kinds[end - 1] == Kind.LIST else int(text.kinds[end - 1])


@inner_kernel
def _aim_of_verb(opinion: np.void, targets: np.ndarray, text: Text) -> tuple[int, int]:
    """Its object, or else its subject, or else for an event the object of its preposition."""
    start, last, nature = opinion["start"], opinion["end"] - 1, opinion["nature"]
    is_event = nature & Nature.EVENT != 0
    # Other verbs, such as "help" and "save", say little of their things.
    is_plain = not nature & Nature.DOUBTFUL if is_event else has_use(text, last, Use.VERDICT)
    aim = _thing_beside(targets, text, last, 1, MODIFIERS if is_event else _BEFORE_OBJECT)
    # "I love how the pool is lit" has no object.
    if aim != NONE and (is_event or not targets[aim]["traits"] & Trait.SUBJECT):
        return aim, Trait.AIMED.value if is_plain else Trait.MODIFIED.value
    aim = _subject(targets, text, start, _BEFORE_VERB)
    if is_event and aim == NONE:  # "Our bags came three days late"
        opening = run_edge(text, start, -1, _OTHER_SUBJECT, _MAX_TO_SUBJECT)
        for target in range(text.target_at[opening], text.target_at[start]):
            traits = targets[target]["traits"] & (_UNFIT | HANGING | Trait.OBJECT | Trait.SUBJECT)
            aim = target if traits == Trait.SUBJECT else aim
    if is_event and (aim == NONE or targets[aim]["traits"] & Trait.NAME):
        after = beyond(text, last, 1, ADVERBS | 1 << Kind.PRONOUN)
        if is_among(text, after, PREPOSITIONS):
            other = _thing_beside(targets, text, after, 1, MODIFIERS)
            if other != NONE and not targets[other]["traits"] & Trait.NAME:
                return other, 0
    return aim, Trait.AIMED.value if is_plain else Trait.PREDICATED.value


@inner_kernel
def _aim_of_adjective(opinion: np.void, targets: np.ndarray, text: Text) -> tuple[int, int]:
    """The noun beside it, or else its subject."""
    start, last = opinion["start"], opinion["end"] - 1
    if opinion["nature"] & Nature.DENYING:
        aim = _thing_beside(targets, text, last, 1, _BEFORE_OBJECT)
        if aim != NONE:
            opinion["quote_end"] = targets[aim]["end"]
        return aim, Trait.MODIFIED.value
    aim = _thing_beside(targets, text, last, 1, ADJECTIVES)
    before = _thing_beside(targets, text, start, -1, ADVERBS)
    if before != NONE and not targets[before]["traits"] & Trait.MODIFIED:
        # In "food great service slow", each thing is followed by its own opinion.
        after = NONE if aim == NONE else beyond(text, targets[aim]["end"] - 1, 1, ADVERBS)
        if aim == NONE or (after != NONE and text.opinion_at[after] != NONE):
            aim = before
    if aim != NONE or text.kinds[last] == Kind.OTHER:  # An emoji is no predicate: "Day 1 😀".
        return aim, Trait.MODIFIED.value
    return _subject(targets, text, start, _BEFORE_PREDICATE), Trait.PREDICATED.value


@inner_kernel
def _thing_beside(targets: np.ndarray, text: Text, edge: int, step: int, passed: int) -> int:
    found = thing_at(text, beyond(text, edge, step, passed))
    return NONE if found == NONE or targets[found]["traits"] & _UNFIT else found


@inner_kernel
def _subject(targets: np.ndarray, text: Text, start: int, passed: int) -> int:
    found = thing_at(text, beyond(text, start, -1, passed))
    if found != NONE and not targets[targets[found]["phrase"]]["traits"] & Trait.OBJECT:
        found = targets[found]["phrase"]
    return NONE if found == NONE or targets[found]["traits"] & _UNFIT else found


@inner_kernel
def _antecedent(opinion: np.void, targets: np.ndarray, text: Text) -> int:
    """The thing of the last sentence that "It was delicious" or a bare "Hopeless" is said of."""
    start, last, target_at = opinion["start"], opinion["end"] - 1, text.target_at
    first = run_edge(text, start, -1, 0, _MAX_FRAGMENT + 1)
    is_early = start - first <= _MAX_FRAGMENT and first > text.review_starts[opinion["review"]]
    if not (is_early and is_among(text, beyond(text, last, 1, 0), _AFTER_PREDICATE)):
        return NONE
    has_pronoun = is_among(text, first, _OPENERS) and first < start
    for at in range(first, start):
        if not is_among(text, at, _BEFORE_PREDICATE if has_pronoun else MODIFIERS):
            return NONE
    opening = run_edge(text, first - 1, -1, 0, _MAX_TO_ANTECEDENT)
    if not has_pronoun:  # Both sentences must then be short, and the first still unjudged.
        closing = run_edge(text, last, 1, 0, _MAX_FRAGMENT)
        if closing - first >= _MAX_FRAGMENT or first - opening > 2 * _MAX_FRAGMENT:
            return NONE
        for at in range(opening, first):
            if text.opinion_at[at] != NONE:
                return NONE
    for target in range(target_at[first] - 1, target_at[opening] - 1, -1):
        traits = targets[target]["traits"]
        if not traits & _UNFIT and (not traits & HANGING or target == target_at[opening]):
            return target
    return NONE
