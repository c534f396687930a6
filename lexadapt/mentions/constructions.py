"""What the signals in a text do. Each changes the opinions that the lexicon gave, or adds one."""

import numpy as np

from lexadapt.mentions.failures import read_failure
from lexadapt.mentions.grammar import aim_at, aim_opinions
from lexadapt.mentions.lists import PLAIN_VALUE
from lexadapt.mentions.opinions import OPINION, Nature, begin, silence
from lexadapt.mentions.requests import read_request
from lexadapt.mentions.targets import NO_THING, Trait, list_end
from lexadapt.mentions.terms import Signal
from lexadapt.mentions.words import (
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
    run_edge,
    thing_at,
)
from lexadapt.runtime.kernels import inner_kernel, kernel
from lexadapt.scoring.phrases import NONE

_HINT = 0.002
_MILD = 3.0  # A weaker adjective may be part of a dish's name.
_MAX_COMPARATIVE, _MAX_ITEM, _MAX_CLAUSE, _MAX_SENTENCE, _MAX_LIST = 2, 8, 16, 40, 60  # Tokens.
_POINTING = Nature.EXCLUSIVE | Nature.BARE
_MISSING = Nature.EVENT | Nature.DENIED | Nature.DENYING


def apply_signals(
    signals: np.ndarray, given: np.ndarray, targets: np.ndarray, text: Text
) -> tuple[np.ndarray, np.ndarray]:
    """The `given` opinions and then the added ones, with their aims, and each review's tone."""
    opinions = np.empty(len(given) + len(signals) + len(targets) + 1, OPINION)
    opinions = opinions[: _apply(signals, given, opinions, targets, text)]
    aim_opinions(opinions, targets, text)
    return opinions, _settle_doubts(opinions, len(text.review_starts))


@kernel
def _apply(
    signals: np.ndarray, given: np.ndarray, opinions: np.ndarray, targets: np.ndarray, text: Text
) -> int:
    for i in range(len(given)):
        opinions[i] = given[i]
    count, reach, review = len(given), 0, 0
    for i in range(len(signals)):
        start, end, role = signals[i, 0], signals[i, 1], signals[i, 2]
        if start < reach:
            continue
        while text.review_starts[review + 1] <= start:
            review += 1
        reach, new = end, opinions[count]
        begin(new, start, end, review)
        if role >= Signal.NOT:
            reach = read_failure(new, role, opinions, text)
        elif role >= Signal.REQUEST:
            reach = read_request(new, role, opinions, targets, text)
        elif text.kinds[start] == Kind.HEADING:
            count = _list_items(role == Signal.PROS, opinions, count, targets, text)
            continue
        elif role == Signal.HINT_FOR or role == Signal.HINT_AGAINST:
            new["value"], new["nature"] = _HINT if role == Signal.HINT_FOR else -_HINT, Nature.HINT
            reach = start
        elif role == Signal.EXCEPT:
            _exception(new, opinions, targets, text)
        elif role == Signal.THAN or role == Signal.THAN_THIS:
            _compare(new, role == Signal.THAN_THIS, opinions, targets, text)
        elif role == Signal.NEITHER or role == Signal.OUTDONE:
            _turn_praise(start, end, role == Signal.OUTDONE, opinions, text)
            reach = start  # "The old one was better than this" goes on to a comparison.
        elif role == Signal.ORDERED:
            _name_dish(end, opinions, targets, text)
        count += new["value"] != 0
    return count


@inner_kernel
def _list_items(
    is_praise: bool, opinions: np.ndarray, count: int, targets: np.ndarray, text: Text
) -> int:
    """Give a heading's opinion to each item under it that has none. Gives the new count."""
    heading = opinions[count]
    start, end, review = heading["start"], heading["end"], heading["review"]
    silence(opinions, text, start, end)
    first, limit = end, min(end + _MAX_LIST, text.review_starts[review + 1])
    while first < limit and text.kinds[first] != Kind.HEADING:
        stop = run_edge(text, first, 1, STOPS | 1 << Kind.HEADING, _MAX_CLAUSE) + 1
        item, is_judged, has_verb = NONE, False, False
        for at in range(stop - 1, first - 1, -1):
            is_judged |= text.opinion_at[at] != NONE
            has_verb |= is_among(text, at, VERBS) and at > first
            thing = thing_at(text, at)
            item = item if thing == NONE or targets[thing]["traits"] & NO_THING else thing
        is_new_sentence = first > end and text.sentences[first] != text.sentences[first - 1]
        if is_new_sentence and (has_verb or stop - first > _MAX_ITEM):
            break  # The list is over.
        if item != NONE and not is_judged and not targets[item]["traits"] & Trait.APART:
            new, count = opinions[count], count + 1
            begin(new, start, end, review)
            new["value"], new["nature"] = PLAIN_VALUE if is_praise else -PLAIN_VALUE, _POINTING
            aim_at(new, targets, item, Trait.AIMED | Trait.APART)
        first = stop
    return count


@inner_kernel
def _exception(new: np.void, opinions: np.ndarray, targets: np.ndarray, text: Text) -> None:
    """What is excepted gets the opposite of the rest of its sentence, unless it has an opinion."""
    start, end = new["start"], new["end"]
    aim = thing_at(text, beyond(text, end - 1, 1, MODIFIERS | PREPOSITIONS))
    if aim == NONE or targets[aim]["traits"] & NO_THING:
        return
    last = targets[list_end(targets, targets[aim]["first_item"]) - 1]["end"] - 1
    # Unless it opens the sentence, the exception runs to the end of its clause.
    if beyond(text, start, -1, ADVERBS | 1 << Kind.AND) != NONE:
        last = run_edge(text, last, 1, STOPS, _MAX_CLAUSE)
    balance, opening = 0.0, run_edge(text, start, -1, 0, _MAX_SENTENCE)
    for at in range(opening, run_edge(text, last, 1, 0, _MAX_SENTENCE) + 1):
        if text.opinion_at[at] == NONE or start <= at < end:
            continue
        known = opinions[text.opinion_at[at]]
        if known["start"] == at and not known["nature"] & Nature.DESCRIPTIVE:
            if not end <= at <= last:
                balance += known["value"]
            elif thing_at(text, at) != aim:
                return
    if abs(balance) >= 1:
        silence(opinions, text, start, last + 1)
        new["value"], new["nature"] = -np.sign(balance) * PLAIN_VALUE, _POINTING
        aim_at(new, targets, aim, Trait.AIMED | Trait.APART)


@inner_kernel
def _compare(
    new: np.void, is_reviewed: bool, opinions: np.ndarray, targets: np.ndarray, text: Text
) -> None:
    """The measure takes no opinion, unless it is the thing reviewed. Then it is outdone."""
    start, end = new["start"], new["end"]
    measure = thing_at(text, beyond(text, end - 1, 1, MODIFIERS))
    if measure != NONE:
        targets[measure]["traits"] |= Trait.APART
    if not is_reviewed:
        return
    first, is_worse = run_edge(text, start, -1, STOPS, _MAX_COMPARATIVE), False
    for at in range(first, end):
        if text.opinion_at[at] != NONE:
            known = opinions[text.opinion_at[at]]
            is_worse = known["value"] < 0 and not known["nature"] & Nature.BARE
    silence(opinions, text, first, end if measure == NONE else targets[measure]["head"])
    new["value"], new["nature"] = PLAIN_VALUE if is_worse else -PLAIN_VALUE, _POINTING
    new["quote_start"] = start - (first < start and end - start == 1)
    if measure != NONE:
        aim_at(new, targets, measure, Trait.AIMED)


@inner_kernel
def _turn_praise(start: int, end: int, is_outdone: bool, opinions: np.ndarray, text: Text) -> None:
    """The first praise after "neither" or "I have had" is blame, if nothing has turned it yet."""
    for at in range(start, run_edge(text, end - 1, 1, STOPS, _MAX_CLAUSE) + 1):
        if text.opinion_at[at] != NONE:
            opinion = opinions[text.opinion_at[at]]
            if opinion["value"] > 0 and opinion["turn"] > 0:
                opinion["value"] = -max(opinion["value"], PLAIN_VALUE)
                opinion["turn"], opinion["quote_start"] = -1, start
                opinion["nature"] |= Nature.BARE if is_outdone else Nature.DENIED
                return


@inner_kernel
def _name_dish(end: int, opinions: np.ndarray, targets: np.ndarray, text: Text) -> None:
    """In "we ordered the dry martini", a mild word beside the noun is part of its name."""
    dish = thing_at(text, beyond(text, end - 1, 1, MODIFIERS))
    if dish == NONE:
        return
    for at in (
        beyond(text, targets[dish]["head"], -1, 0),
        beyond(text, targets[dish]["end"] - 1, 1, 0),
    ):
        if is_among(text, at, 1 << Kind.ADJECTIVE) and text.opinion_at[at] != NONE:
            opinion = opinions[text.opinion_at[at]]
            is_mild = opinion["quote_start"] == at and abs(opinion["value"]) < _MILD
            if is_mild and not has_use(text, at, Use.VERDICT):
                opinion["nature"] |= Nature.SILENT


@kernel
def _settle_doubts(opinions: np.ndarray, count_reviews: int) -> np.ndarray:
    """In a review that is mostly praise, a doubtful event is harmless and a limit is a wish."""
    balances = np.zeros(count_reviews)
    for i in range(len(opinions)):
        if not opinions[i]["nature"] & (
            Nature.SILENT | Nature.DOUBTFUL | Nature.HINT | Nature.LIMIT
        ):
            balances[opinions[i]["review"]] += opinions[i]["value"]
    for i in range(len(opinions)):
        opinion = opinions[i]
        balance = balances[opinion["review"]]
        if opinion["nature"] & Nature.LIMIT and balance > 0:
            opinion["nature"] = opinion["nature"] & ~Nature.DENIED | Nature.REQUEST
        elif (
            opinion["nature"] & Nature.LIMIT and balance < 0 and opinion["nature"] & Nature.REQUEST
        ):
            opinion["nature"] = opinion["nature"] & ~Nature.REQUEST | _MISSING
        is_harmless = balance > 0 and not opinion["nature"] & Nature.CONTRASTED
        if opinion["nature"] & Nature.DOUBTFUL and (is_harmless or opinion["value"] > 0):
            opinion["nature"] |= Nature.SILENT
    return balances
