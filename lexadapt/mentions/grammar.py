"""Gives an opinion its target, where the words around it leave no doubt."""

import numpy as np

from lexadapt.mentions.opinions import Nature
from lexadapt.mentions.targets import HANGING, NO_THING, Trait, thing_at
from lexadapt.mentions.words import (
    ADJECTIVES,
    ADVERBS,
    MODIFIERS,
    PREPOSITIONS,
    VERBS,
    Kind,
    Text,
    Use,
    beyond,
    is_among,
    kind_at,
    kind_set,
    run_edge,
)
from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.phrases import NONE

_BEFORE_VERB = ADVERBS | VERBS | kind_set(Kind.PRONOUN)
_BEFORE_PREDICATE = ADJECTIVES | ADVERBS | kind_set(Kind.AUXILIARY, Kind.ARTICLE, Kind.IT)
_AFTER_PREDICATE = kind_set(Kind.COMMA, Kind.BUT, Kind.AND, Kind.SERIES, Kind.OTHER, Kind.ADVERB)
_OPENERS = kind_set(Kind.IT, Kind.AUXILIARY)
_SURE = Nature.EVENT | Nature.DOUBTFUL
_UNFIT = NO_THING | Trait.APART
_MAX_FRAGMENT, _MAX_ANTECEDENT = 5, 20  # Tokens.


@kernel
def aim_opinions(opinions: np.ndarray, targets: np.ndarray, text: Text) -> None:
    kinds, sentences, ids, opinion_at, target_at, uses, _ = text
    for i in range(len(opinions)):
        opinion = opinions[i]
        start, end, nature = opinion["start"], opinion["end"], opinion["nature"]
        own = target_at[start]
        holds_thing = own < len(targets) and targets[own]["head"] < end
        is_thing = holds_thing and not targets[own]["traits"] & _UNFIT
        if nature & (Nature.SILENT | Nature.EXCLUSIVE | Nature.HINT) or is_thing:
            continue
        kind, aim, trait = kind_of(kinds, start, end), NONE, Trait.AIMED.value
        if kind == Kind.VERB or nature & Nature.EVENT:
            aim, trait = _aim_of_verb(opinion, targets, text)
        elif holds_thing and is_among(
            kind_at(kinds, beyond(kinds, sentences, end - 1, 1, 0)), PREPOSITIONS
        ):
            if (
                uses[ids[end - 1]] & Use.VERDICT and opinion["value"] < 0
            ):  # "A problem with the login"
                aim = _thing_beside(kinds, sentences, target_at, targets, end, 1, MODIFIERS)
        else:
            trait, passed = (
                Trait.MODIFIED.value,
                MODIFIERS | 1 << Kind.OF if nature & Nature.DENYING else ADJECTIVES,
            )
            aim = _thing_beside(kinds, sentences, target_at, targets, end - 1, 1, passed)
            before = _thing_beside(kinds, sentences, target_at, targets, start, -1, ADVERBS)
            # In "food great service slow", each thing is followed by its own opinion.
            is_free = before != NONE and not targets[before]["traits"] & Trait.MODIFIED
            if is_free and not nature & Nature.DENYING:
                after = NONE if aim == NONE else targets[aim]["end"] - 1
                after = NONE if aim == NONE else beyond(kinds, sentences, after, 1, ADVERBS)
                if aim == NONE or (after != NONE and opinion_at[after] != NONE):
                    aim = before
            if aim != NONE and nature & Nature.DENYING and targets[aim]["head"] >= end:
                opinion["quote_end"] = targets[aim]["end"]
            if aim == NONE:
                trait = Trait.PREDICATED.value
                aim = _subject(kinds, sentences, target_at, targets, start, _BEFORE_PREDICATE)
        if aim == NONE and not nature & (Nature.DESCRIPTIVE | Nature.DOUBTFUL):
            aim, trait = _antecedent(opinion, targets, text), Trait.AIMED.value
        if aim != NONE:
            aim_at(opinion, targets, aim, trait)


@kernel
def _aim_of_verb(opinion: np.void, targets: np.ndarray, text: Text) -> tuple[int, int]:
    """Its object, or else its subject, or else for an event the object of its preposition."""
    kinds, sentences, ids, _, target_at, uses, _ = text
    start, last, nature = opinion["start"], opinion["end"] - 1, opinion["nature"]
    # Other verbs, such as "help" and "save", say little of their things.
    is_plain = uses[ids[last]] & Use.VERDICT or nature & _SURE == Nature.EVENT
    aim = _thing_beside(kinds, sentences, target_at, targets, last, 1, MODIFIERS)
    # "I love how the pool is lit" and "I think the pool is small" have no object.
    if aim != NONE and (nature & Nature.EVENT or not targets[aim]["traits"] & Trait.SUBJECT):
        return aim, Trait.AIMED.value if is_plain else Trait.MODIFIED.value
    aim = _subject(kinds, sentences, target_at, targets, start, _BEFORE_VERB)
    if nature & Nature.EVENT and (aim == NONE or targets[aim]["traits"] & Trait.NAME):
        after = beyond(kinds, sentences, last, 1, ADVERBS | 1 << Kind.PRONOUN)
        if is_among(kind_at(kinds, after), PREPOSITIONS):
            other = _thing_beside(kinds, sentences, target_at, targets, after, 1, MODIFIERS)
            if other != NONE and not targets[other]["traits"] & Trait.NAME:
                return other, 0
    return aim, Trait.AIMED.value if is_plain else Trait.PREDICATED.value


@kernel
def aim_at(opinion: np.void, targets: np.ndarray, aim: int, trait: int) -> None:
    """An opinion of one item of a list is for them all."""
    first = targets[aim]["first_item"]
    opinion["aim"] = first
    for item in range(first, list_end(targets, first)):
        targets[item]["traits"] |= trait


@kernel
def list_end(targets: np.ndarray, first: int) -> int:
    end = first + 1
    while end < len(targets) and targets[end]["first_item"] == first:
        end += 1
    return end


@kernel
def kind_of(kinds: np.ndarray, start: int, end: int) -> int:
    """A phrase acts as its verb, or else as its last word."""
    kind = kinds[end - 1]
    if is_among(kind, PREPOSITIONS):
        return Kind.PREPOSITION.value
    for at in range(start, end):
        if kinds[at] == Kind.VERB:
            return Kind.VERB.value
    return Kind.NOUN.value if kind == Kind.LIST else int(kind)


@kernel
def _thing_beside(
    kinds: np.ndarray,
    sentences: np.ndarray,
    target_at: np.ndarray,
    targets: np.ndarray,
    edge: int,
    step: int,
    passed: int,
) -> int:
    found = thing_at(kinds, target_at, beyond(kinds, sentences, edge, step, passed))
    return NONE if found == NONE or targets[found]["traits"] & _UNFIT else found


@kernel
def _subject(
    kinds: np.ndarray,
    sentences: np.ndarray,
    target_at: np.ndarray,
    targets: np.ndarray,
    start: int,
    passed: int,
) -> int:
    found = thing_at(kinds, target_at, beyond(kinds, sentences, start, -1, passed))
    if found != NONE and not targets[targets[found]["phrase"]]["traits"] & Trait.OBJECT:
        found = targets[found]["phrase"]
    return NONE if found == NONE or targets[found]["traits"] & _UNFIT else found


@kernel
def _antecedent(opinion: np.void, targets: np.ndarray, text: Text) -> int:
    """The thing of the last sentence that "It was delicious" or a bare "Hopeless" is said of."""
    kinds, sentences, target_at = text.kinds, text.sentences, text.target_at
    start, end = opinion["start"], opinion["end"]
    first = run_edge(kinds, sentences, start, -1, 0, _MAX_FRAGMENT + 1)
    after = beyond(kinds, sentences, end - 1, 1, 0)
    if start - first > _MAX_FRAGMENT or first <= text.review_starts[opinion["review"]]:
        return NONE
    if not is_among(kind_at(kinds, after), _AFTER_PREDICATE):
        return NONE
    is_pronoun = is_among(kinds[first], _OPENERS) and first < start
    for at in range(first, start):
        if not is_among(kinds[at], _BEFORE_PREDICATE if is_pronoun else MODIFIERS):
            return NONE
    last = run_edge(kinds, sentences, end - 1, 1, 0, _MAX_FRAGMENT)
    if not is_pronoun and (
        last - first >= _MAX_FRAGMENT or target_at[last] > target_at[end - 1] + 1
    ):
        return NONE
    opening = run_edge(kinds, sentences, first - 1, -1, 0, _MAX_ANTECEDENT)
    if not is_pronoun:
        for at in range(opening, first):
            if text.opinion_at[at] != NONE or first - opening > 2 * _MAX_FRAGMENT:
                return NONE
    for target in range(target_at[first] - 1, target_at[opening] - 1, -1):
        traits = targets[target]["traits"]
        if not traits & _UNFIT and (not traits & HANGING or target == target_at[opening]):
            return target
    return NONE
