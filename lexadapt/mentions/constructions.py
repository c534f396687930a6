"""What the signals in a text do: failures, requests, exceptions, comparisons, pros and cons.

Each of them changes the opinions that the lexicon gave, or adds one.
"""

import numpy as np

from lexadapt.mentions.grammar import aim_at, aim_opinions, list_end
from lexadapt.mentions.opinions import OPINION, Nature
from lexadapt.mentions.targets import Trait, thing_at
from lexadapt.mentions.terms import Signal
from lexadapt.mentions.words import (
    ADJECTIVES,
    ADVERBS,
    BREAKS,
    MODIFIERS,
    PREPOSITIONS,
    PRONOUNS,
    THINGS,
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

_FAILURE, _REQUEST, _LISTED = -2.5, -2.0, 2.5  # The values of the opinions that are added.
_MILD = 3.0  # A weaker adjective may be part of a dish's name.
_MAX_CLAUSE, _MAX_SENTENCE, _MAX_TO_VERB, _MAX_LIST = 16, 40, 6, 60  # Tokens.
_MAX_ITEM = 8
_STOPS = BREAKS | kind_set(Kind.OTHER)
_BEFORE_ORDER = _STOPS | kind_set(Kind.AND)
_TO_VERB = ADVERBS | PRONOUNS | PREPOSITIONS | kind_set(Kind.AUXILIARY, Kind.ARTICLE)
_WORDS = THINGS | kind_set(Kind.VERB, Kind.ADJECTIVE)
_NO_THING = Trait.VAGUE | Trait.IMPLYING


def apply_signals(
    signals: np.ndarray, opinions: np.ndarray, targets: np.ndarray, text: Text
) -> np.ndarray:
    """The lexicon's `opinions`, and after them those that are added. Each has its aim, if any."""
    all_opinions = np.empty(len(opinions) + len(signals) + len(targets), OPINION)
    count = _apply(signals, all_opinions, opinions, targets, text)
    aim_opinions(all_opinions[:count], targets, text)
    _settle_doubts(all_opinions[:count], text.sentences, len(text.review_starts))
    return all_opinions[:count]


@kernel
def _apply(
    signals: np.ndarray, opinions: np.ndarray, given: np.ndarray, targets: np.ndarray, text: Text
) -> int:
    count, reach, review = len(given), 0, 0
    opinions[:count] = given
    for i in range(len(signals)):
        start, end, role = signals[i, 0], signals[i, 1], signals[i, 2]
        if start < reach:
            continue
        while text.review_starts[review + 1] <= start:
            review += 1
        reach, new = end, opinions[count]
        _begin(new, start, end, review)
        if role >= Signal.NOT:
            reach = _failure(new, role, opinions, text)
        elif role >= Signal.REQUEST:
            reach = _request(new, role, opinions, targets, text)
        elif role == Signal.PROS or role == Signal.CONS:
            new["value"] = _LISTED if role == Signal.PROS else -_LISTED
            count = _list_items(opinions, count, targets, text)
            continue
        elif role == Signal.EXCEPT:
            _exception(new, opinions, targets, text)
        elif role == Signal.THAN or role == Signal.THAN_THIS:
            _compare(start, end, role == Signal.THAN_THIS, opinions, targets, text)
        elif role == Signal.TURN:
            _turn_praise(start, end, opinions, text)
        elif role == Signal.ORDERED:
            _name_dish(end, opinions, targets, text)
        count += new["value"] != 0
    return count


@kernel
def _begin(new: np.void, start: int, end: int, review: int) -> None:
    """An opinion that says nothing yet."""
    new["start"] = new["quote_start"] = start
    new["end"] = new["quote_end"] = new["said_start"] = new["said_end"] = end
    new["value"], new["review"], new["aim"], new["name"] = 0.0, review, NONE, NONE
    new["sense"], new["nature"], new["turn"] = 0, 0, 1


@kernel
def _silence(opinions: np.ndarray, opinion_at: np.ndarray, start: int, end: int) -> None:
    for at in range(start, end):
        if opinion_at[at] != NONE:
            opinions[opinion_at[at]]["nature"] |= Nature.SILENT


@kernel
def _failure(new: np.void, role: int, opinions: np.ndarray, text: Text) -> int:
    """A denied verb, whichever it is: "won't open", "can't find". Gives the token reached."""
    kinds, sentences, ids, uses, opinion_at = (
        text.kinds,
        text.sentences,
        text.ids,
        text.uses,
        text.opinion_at,
    )
    start, end = new["start"], new["end"]
    verb = _denied_verb(start, end, role >= Signal.TRAILING_NOT, text)
    if verb == NONE:
        return end
    first, last = min(start, verb), max(end - 1, verb)
    opening = run_edge(kinds, sentences, first, -1, _STOPS, _MAX_TO_VERB)
    is_sure = role == Signal.CANNOT or role == Signal.TRAILING_CANNOT
    for at in range(opening, last):
        is_sure |= uses[ids[at]] & Use.ABLE != 0 and (at >= first or kinds[at] == Kind.AUXILIARY)
    value, nature = 0.0, Nature.EVENT | Nature.DENIED
    for at in range(first, run_edge(kinds, sentences, last, 1, _STOPS, _MAX_TO_VERB // 2) + 1):
        if opinion_at[at] == NONE:
            continue
        known = opinions[opinion_at[at]]
        if at > last:  # The negator may be for a later word: "gives no trouble".
            if known["nature"] & Nature.DENIED and (known["value"] > 0 or not is_sure):
                return end
        elif known["end"] > last + 1 + _particles(last, text) or known["start"] < opening:
            return end  # "Does not make sense" is an opinion as a whole.
        elif known["value"] > 0 and not known["nature"] & Nature.DOUBTFUL:
            return end  # "Has never crashed"
        else:
            value, nature = min(value, known["value"]), nature | known["nature"] & Nature.CONTRASTED
            is_sure |= at == verb and known["value"] < 0 and not uses[ids[verb]] & Use.CHOSEN
    was_doubtful = opinion_at[verb] != NONE and opinions[opinion_at[verb]]["value"] > 0
    if uses[ids[verb]] & Use.VERDICT:
        return end
    _silence(opinions, opinion_at, first, last + 1)
    if uses[ids[verb]] & Use.IDLE or (
        not is_sure and (uses[ids[verb]] & Use.CHOSEN or was_doubtful)
    ):
        return last + 1
    last = max(last, verb + _particles(verb, text))
    new["start"], new["said_start"], new["said_end"] = (
        first,
        verb,
        verb + 1 + _particles(verb, text),
    )
    new["end"] = new["quote_end"] = last + 1
    new["quote_start"] = first - (first > opening and kinds[first - 1] == Kind.AUXILIARY)
    new["value"], new["nature"] = min(value, _FAILURE), nature | Nature.DOUBTFUL * (not is_sure)
    return last + 1


@kernel
def _denied_verb(start: int, end: int, may_trail: bool, text: Text) -> int:
    kinds, sentences, ids, uses = text.kinds, text.sentences, text.ids, text.uses
    verb = beyond(kinds, sentences, end - 1, 1, _TO_VERB)
    # After "won't", a tagger may take "open" for an adjective.
    is_verb = kind_at(kinds, verb) == Kind.VERB or (
        verb == end and kinds[start] == Kind.AUXILIARY and is_among(kinds[verb], _WORDS)
    )
    if not is_verb:
        if not may_trail or kind_at(kinds, verb) == Kind.ADJECTIVE:
            return NONE
        verb = run_edge(kinds, sentences, start, -1, _STOPS | VERBS, _MAX_TO_VERB) - 1
        is_verb = verb >= 0 and kinds[verb] == Kind.VERB and sentences[verb] == sentences[start]
        return verb if is_verb else NONE
    while uses[ids[verb]] & Use.ABLE:  # "It won't let me post"
        following = beyond(kinds, sentences, verb, 1, _TO_VERB)
        if kind_at(kinds, following) != Kind.VERB:
            break
        verb = following
    return verb


@kernel
def _particles(verb: int, text: Text) -> int:
    """How many more tokens the verb takes in, to reach its particle: "log me in"."""
    at = beyond(text.kinds, text.sentences, verb, 1, PRONOUNS)
    return at - verb if at != NONE and text.uses[text.ids[at]] & Use.PARTICLE else 0


@kernel
def _request(new: np.void, role: int, opinions: np.ndarray, targets: np.ndarray, text: Text) -> int:
    """What is wished for follows the signal, or else stands before it. Gives the token reached."""
    kinds, sentences, ids, uses = text.kinds, text.sentences, text.ids, text.uses
    start, end = new["start"], new["end"]
    before = beyond(kinds, sentences, start, -1, ADVERBS)
    if role != Signal.REQUEST and (
        not is_among(kind_at(kinds, before), _BEFORE_ORDER)
        or kind_at(kinds, before) == Kind.AND
        or (role == Signal.BARE_ORDER and uses[ids[start]] & Use.INFLECTED)
    ):
        return end
    subject = thing_at(kinds, text.target_at, before)
    subject = NONE if subject == NONE else targets[subject]["phrase"]
    # "Please, add" and "es wäre schön, wenn" go on past their commas.
    first = end if subject != NONE else max(end, beyond(kinds, sentences, end - 1, 1, BREAKS))
    last = run_edge(kinds, sentences, first - 1, 1, _STOPS, _MAX_CLAUSE)
    aim, said, is_mending = NONE, NONE, False
    for at in range(start, last + 1):
        use, thing = uses[ids[at]], thing_at(kinds, text.target_at, at)
        is_mending |= use & Use.MEND != 0 and kinds[at] == Kind.VERB and said == NONE
        if at < first or use & (Use.CARRIER | Use.MEND | Use.VERDICT | Use.ABLE | Use.IDLE):
            continue
        if thing != NONE and aim == NONE and not targets[thing]["traits"] & _NO_THING:
            aim = thing
        elif said == NONE and (aim == NONE or targets[aim]["traits"] & Trait.SUBJECT):
            is_predicate = kinds[at] == Kind.ADJECTIVE and not is_among(
                kind_at(kinds, beyond(kinds, sentences, at, 1, ADJECTIVES)), THINGS
            )
            is_attribute = aim != NONE and targets[aim]["end"] == at
            said = at if kinds[at] == Kind.VERB or (is_predicate and not is_attribute) else NONE
    if subject != NONE and not targets[subject]["traits"] & _NO_THING:
        is_hanging = aim != NONE and targets[aim]["traits"] & (Trait.GOVERNED | Trait.AFTER_OF)
        aim = subject if aim == NONE or is_hanging else aim
    if aim == NONE and said == NONE and not is_mending:
        return end
    _silence(opinions, text.opinion_at, start, last + 1)
    new["value"], new["nature"] = _REQUEST, Nature.EXCLUSIVE | Nature.REQUEST * (not is_mending)
    if said != NONE:
        new["said_start"], new["said_end"] = said, said + 1 + _particles(said, text)
    new["quote_end"] = last + 1
    if aim != NONE:
        _silence(
            opinions,
            text.opinion_at,
            run_edge(kinds, sentences, targets[aim]["head"], -1, ~ADJECTIVES, 2),
            start,
        )
        aim_at(new, targets, aim, Trait.AIMED)
    return last + 1


@kernel
def _list_items(opinions: np.ndarray, count: int, targets: np.ndarray, text: Text) -> int:
    """Give the heading's opinion to each item under it that has none. Gives the new count."""
    kinds, sentences, opinion_at, heading = (
        text.kinds,
        text.sentences,
        text.opinion_at,
        opinions[count],
    )
    start, end, review, value = (
        heading["start"],
        heading["end"],
        heading["review"],
        heading["value"],
    )
    _silence(opinions, opinion_at, start, end)
    at, limit = end, min(end + _MAX_LIST, text.review_starts[review + 1])
    while at < limit and kinds[at] != Kind.IDIOM:
        last = run_edge(kinds, sentences, at, 1, _STOPS | 1 << Kind.IDIOM, _MAX_CLAUSE)
        is_judged = has_verb = False
        for token in range(at, last + 1):
            is_judged |= opinion_at[token] != NONE
            has_verb |= is_among(kinds[token], VERBS) and token > at
        is_new_sentence = at > end + 1 and sentences[at] != sentences[at - 1]
        if is_new_sentence and (has_verb or last - at > _MAX_ITEM):
            break  # The list is over.
        for target in range(text.target_at[at], len(targets)):
            own = targets[target]
            if own["head"] > last:
                break
            if own["first_item"] == target == own["phrase"] and not own["traits"] & _NO_THING:
                if not is_judged and own["head"] >= at:
                    _begin(opinions[count], start, end, review)
                    opinions[count]["value"] = value
                    opinions[count]["nature"] = Nature.EXCLUSIVE | Nature.BARE
                    aim_at(opinions[count], targets, target, Trait.AIMED | Trait.APART)
                    count += 1
                break
        at = last + 1
    return count


@kernel
def _exception(new: np.void, opinions: np.ndarray, targets: np.ndarray, text: Text) -> None:
    """What is excepted gets the opposite of the rest of its sentence, unless it has an opinion."""
    kinds, sentences, opinion_at = text.kinds, text.sentences, text.opinion_at
    start, end = new["start"], new["end"]
    aim = thing_at(
        kinds, text.target_at, beyond(kinds, sentences, end - 1, 1, MODIFIERS | PREPOSITIONS)
    )
    if aim == NONE or targets[aim]["traits"] & _NO_THING:
        return
    last = targets[list_end(targets, targets[aim]["first_item"]) - 1]["end"] - 1
    if beyond(kinds, sentences, start, -1, ADVERBS | 1 << Kind.AND) != NONE:
        last = run_edge(kinds, sentences, last, 1, _STOPS, _MAX_CLAUSE)
    balance = 0.0
    for at in range(
        run_edge(kinds, sentences, start, -1, 0, _MAX_SENTENCE),
        run_edge(kinds, sentences, last, 1, 0, _MAX_SENTENCE) + 1,
    ):
        known = opinions[opinion_at[at]]
        if opinion_at[at] == NONE or known["start"] != at or known["nature"] & Nature.DESCRIPTIVE:
            continue
        if end <= at <= last:
            return
        balance += known["value"] * (not start <= at < end)
    if abs(balance) >= 1:
        _silence(opinions, opinion_at, start, last + 1)
        new["value"], new["nature"] = -np.sign(balance) * _LISTED, Nature.EXCLUSIVE | Nature.BARE
        aim_at(new, targets, aim, Trait.AIMED | Trait.APART)


@kernel
def _compare(
    start: int, end: int, is_reviewed: bool, opinions: np.ndarray, targets: np.ndarray, text: Text
) -> None:
    kinds, sentences, opinion_at = text.kinds, text.sentences, text.opinion_at
    measure = thing_at(kinds, text.target_at, beyond(kinds, sentences, end - 1, 1, MODIFIERS))
    if measure != NONE:
        targets[measure]["traits"] |= Trait.APART
    first = run_edge(kinds, sentences, start, -1, _STOPS, 2)
    for at in range(end - 1, first - 1 if is_reviewed else end, -1):
        if opinion_at[at] != NONE:
            opinion = opinions[opinion_at[at]]
            opinion["value"], opinion["sense"] = -np.sign(opinion["value"]) * _LISTED, 0
            opinion["nature"] |= Nature.EXCLUSIVE | Nature.BARE
            _silence(opinions, opinion_at, first, opinion["start"])  # "Tastes better than this"
            opinion["quote_end"] = max(opinion["quote_end"], end)
            if measure != NONE:
                _silence(opinions, opinion_at, max(end, opinion["end"]), targets[measure]["head"])
                aim_at(opinion, targets, measure, Trait.AIMED)
            return


@kernel
def _turn_praise(start: int, end: int, opinions: np.ndarray, text: Text) -> None:
    """The first praise after "neither" or "I have had" is none, if nothing has turned it yet."""
    last = run_edge(text.kinds, text.sentences, end - 1, 1, _STOPS, _MAX_CLAUSE)
    for at in range(start, last + 1):
        if text.opinion_at[at] != NONE:
            opinion = opinions[text.opinion_at[at]]
            if opinion["nature"] & Nature.DENYING:
                continue
            if opinion["value"] > 0 and opinion["turn"] > 0:
                opinion["value"], opinion["turn"], opinion["quote_start"] = (
                    -opinion["value"],
                    -1,
                    start,
                )
                opinion["nature"] |= Nature.DENIED
            return


@kernel
def _name_dish(end: int, opinions: np.ndarray, targets: np.ndarray, text: Text) -> None:
    """In "we ordered the dry martini", a mild word beside the noun is part of its name."""
    kinds, sentences, opinion_at = text.kinds, text.sentences, text.opinion_at
    dish = thing_at(kinds, text.target_at, beyond(kinds, sentences, end - 1, 1, MODIFIERS))
    if dish == NONE:
        return
    for at in (targets[dish]["head"] - 1, min(targets[dish]["end"], len(kinds) - 1)):
        if opinion_at[at] != NONE and kinds[at] == Kind.ADJECTIVE:
            opinion = opinions[opinion_at[at]]
            is_plain = opinion["quote_start"] == at and sentences[at] == sentences[end]
            if (
                is_plain
                and abs(opinion["value"]) < _MILD
                and not text.uses[text.ids[at]] & Use.VERDICT
            ):
                opinion["nature"] |= Nature.SILENT


@kernel
def _settle_doubts(opinions: np.ndarray, sentences: np.ndarray, count_reviews: int) -> None:
    """An event that may be harmless is taken to be so in a review that is mostly praise."""
    balances = np.zeros(count_reviews)
    for i in range(len(opinions)):
        if not opinions[i]["nature"] & (Nature.SILENT | Nature.DOUBTFUL):
            balances[opinions[i]["review"]] += opinions[i]["value"]
    for i in range(len(opinions)):
        opinion = opinions[i]
        is_harmless = balances[opinion["review"]] > 0 and not opinion["nature"] & Nature.CONTRASTED
        if opinion["nature"] & Nature.DOUBTFUL and (is_harmless or opinion["value"] > 0):
            opinion["nature"] |= Nature.SILENT
