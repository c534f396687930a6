"""What the signals in a text do: failures, requests, exceptions, comparisons, pros and cons.

Each of them changes the opinions that the lexicon gave, or adds one.
"""

import numpy as np

from lexadapt.mentions.grammar import aim_at, aim_opinions, list_end
from lexadapt.mentions.opinions import OPINION, Nature
from lexadapt.mentions.targets import HANGING, NO_THING, Trait, thing_at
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

_FAILURE, _REQUEST, _LISTED = -2.5, -2.5, 2.5  # The values of the opinions that are added.
_HINT = 0.002
_MILD = 3.0  # A weaker adjective may be part of a dish's name.
_MAX_CLAUSE, _MAX_SENTENCE, _MAX_TO_VERB, _MAX_LIST = 16, 40, 6, 60  # Tokens.
_MAX_ITEM, _MAX_TO_OPINION = 8, 3
_STOPS = BREAKS | kind_set(Kind.OTHER)
_TO_VERB = ADVERBS | PRONOUNS | PREPOSITIONS | kind_set(Kind.AUXILIARY, Kind.ARTICLE)
_NEW_CLAUSE = kind_set(Kind.PERSON, Kind.IT)
_WORDS = THINGS | kind_set(Kind.VERB, Kind.ADJECTIVE)
_EMPTY = Use.CARRIER | Use.MEND | Use.VERDICT | Use.ABLE | Use.IDLE


def apply_signals(
    signals: np.ndarray, opinions: np.ndarray, targets: np.ndarray, text: Text, hints: bool
) -> np.ndarray:
    """The lexicon's `opinions`, and after them those that are added. Each has its aim, if any."""
    all_opinions = np.empty(len(opinions) + len(signals) + len(targets), OPINION)
    count = _apply(signals, all_opinions, opinions, targets, text, hints)
    aim_opinions(all_opinions[:count], targets, text)
    _settle_doubts(all_opinions[:count], text.sentences, len(text.review_starts))
    return all_opinions[:count]


@kernel
def _apply(
    signals: np.ndarray,
    opinions: np.ndarray,
    given: np.ndarray,
    targets: np.ndarray,
    text: Text,
    hints: bool,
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
        elif role == Signal.HINT_FOR or role == Signal.HINT_AGAINST:
            new["value"], reach = hints * (_HINT if role == Signal.HINT_FOR else -_HINT), start
            new["nature"] = Nature.HINT
        elif role == Signal.EXCEPT:
            _exception(new, opinions, targets, text)
        elif role == Signal.THAN or role == Signal.THAN_THIS:
            _compare(start, end, role == Signal.THAN_THIS, opinions, targets, text)
        elif role == Signal.NEITHER or role == Signal.OUTDONE:
            _turn_praise(start, end, role == Signal.OUTDONE, opinions, text)
            reach = start  # "The old one was better than this" goes on to a comparison.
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
    kinds, sentences, ids, opinion_at, _, uses, _ = text
    start, end = new["start"], new["end"]
    verb = _denied_verb(start, end, role >= Signal.TRAILING_NOT, text)
    if verb == NONE:
        return end
    use, said_end = uses[ids[verb]], verb + 1 + _particles(verb, text)
    first, stop = min(start, verb), max(end, said_end)
    if stop < len(ids) and uses[ids[stop]] & Use.NOT and sentences[stop] == sentences[verb]:
        stop += 1  # The "pas" of "ne marche pas".
    opening = run_edge(kinds, sentences, first, -1, _STOPS, _MAX_TO_VERB)
    is_sure, is_remedy = role == Signal.CANNOT or role == Signal.TRAILING_CANNOT, False
    for at in range(opening, max(verb, end)):
        is_sure |= uses[ids[at]] & Use.ABLE != 0 and (at >= first or kinds[at] == Kind.AUXILIARY)
    value, nature = 0.0, Nature.EVENT | Nature.DENIED
    for at in range(first, run_edge(kinds, sentences, stop - 1, 1, _STOPS, _MAX_TO_OPINION) + 1):
        if opinion_at[at] == NONE:
            continue
        known = opinions[opinion_at[at]]
        if at >= stop:  # The negator may be for a later word: "gives no trouble".
            if known["nature"] & Nature.DENIED and (known["value"] > 0 or not is_sure):
                return stop
        elif known["end"] > stop or known["start"] < opening:
            return stop  # "Does not make sense" is an opinion as a whole.
        elif known["value"] > 0 and not known["nature"] & Nature.DOUBTFUL:
            return stop  # "Has never crashed"
        else:
            value, nature = min(value, known["value"]), nature | known["nature"] & Nature.CONTRASTED
            is_remedy |= known["value"] > 0  # "Didn't lose", unlike "can't cancel".
            is_sure |= at == verb and known["value"] < 0 and not use & Use.CHOSEN
    is_harmless = use & Use.IDLE or (not is_sure and (use & Use.CHOSEN or is_remedy))
    if use & Use.VERDICT or (is_harmless and value < _FAILURE + 0.5):
        return stop
    _silence(opinions, opinion_at, first, stop)
    if not is_harmless:
        new["start"], new["said_start"], new["said_end"] = first, verb, said_end
        new["end"] = new["quote_end"] = stop
        new["quote_start"] = first - (first > opening and kinds[first - 1] == Kind.AUXILIARY)
        new["value"], new["nature"] = min(value, _FAILURE), nature | Nature.DOUBTFUL * (not is_sure)
    return stop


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
    kinds, sentences, ids, opinion_at, target_at, uses, _ = text
    start, end = new["start"], new["end"]
    before = beyond(kinds, sentences, start, -1, ADVERBS)
    is_inflected = role == Signal.BARE_ORDER and uses[ids[start]] & Use.INFLECTED != 0
    if role != Signal.REQUEST and (is_inflected or not is_among(kind_at(kinds, before), _STOPS)):
        return end
    subject = NONE
    if is_among(kind_at(kinds, before), _WORDS):
        opening = run_edge(kinds, sentences, start, -1, _STOPS | 1 << Kind.AND, _MAX_ITEM)
        for target in range(target_at[opening], target_at[start]):
            if subject == NONE or not targets[target]["traits"] & HANGING:
                subject = subject if targets[target]["traits"] & NO_THING else target
    # "Please, add" and "es wäre schön, wenn" go on past their commas.
    first = max(end, beyond(kinds, sentences, end - 1, 1, BREAKS | ADVERBS))
    first = end if subject != NONE and kinds[first - 1] == Kind.COMMA else first
    last = run_edge(kinds, sentences, first - 1, 1, _STOPS, _MAX_CLAUSE)
    aim, said, last, is_mending = _wished_for(start, first, last, targets, text)
    if is_mending:
        is_told = aim == NONE or (opinion_at[first : last + 1] != NONE).any()
        if is_told or targets[aim]["traits"] & Trait.SUBJECT:
            return end  # "Please help, it won't open" says itself what is wrong.
    if subject != NONE and (aim == NONE or (said != NONE and targets[aim]["traits"] & HANGING)):
        aim = subject
    if aim == NONE and said == NONE:
        return end
    _silence(opinions, opinion_at, start, last + 1)
    new["value"], new["nature"] = _REQUEST, Nature.EXCLUSIVE | Nature.REQUEST * (not is_mending)
    new["quote_end"] = last + 1
    if said != NONE:
        new["said_start"], new["said_end"] = said, said + 1 + _particles(said, text)
    if aim != NONE:
        head = run_edge(kinds, sentences, targets[aim]["head"], -1, ~ADJECTIVES, 2)
        for at in range(head, start):
            if opinion_at[at] != NONE and opinions[opinion_at[at]]["value"] > 0:
                _silence(opinions, opinion_at, at, at + 1)  # "A clean towel would be nice"
        aim_at(new, targets, aim, Trait.AIMED)
    return last + 1


@kernel
def _wished_for(
    start: int, first: int, last: int, targets: np.ndarray, text: Text
) -> tuple[int, int, int, bool]:
    """A request's thing, the word for what is wanted, its last token, and if it is a repair."""
    kinds, sentences, ids, _, target_at, uses, _ = text
    aim, said, carrier, is_mending, is_able = NONE, NONE, NONE, False, False
    for at in range(start, last + 1):
        use, thing = uses[ids[at]], thing_at(kinds, target_at, at)
        if (aim != NONE or said != NONE) and is_among(kinds[at], _NEW_CLAUSE):
            last = at - 1 - (kinds[at - 1] == Kind.AND)
            break
        is_able |= use & Use.ABLE != 0 and at >= first  # "It would be good to be able to check"
        is_mending |= use & Use.MEND != 0 and said == NONE and aim == NONE and not is_able
        is_thing = thing != NONE and at >= first and not targets[thing]["traits"] & NO_THING
        if at < first or use & _EMPTY:
            carrier = thing if is_thing and carrier == NONE else carrier
        elif is_thing:
            aim = thing if aim == NONE else aim
        elif said == NONE and (aim == NONE or targets[aim]["traits"] & Trait.SUBJECT):
            following = kind_at(kinds, beyond(kinds, sentences, at, 1, ADJECTIVES))
            is_attribute = is_among(following, THINGS) or (
                aim != NONE and targets[aim]["end"] == at
            )
            is_predicate = kinds[at] == Kind.ADJECTIVE and not is_attribute
            said = at if kinds[at] == Kind.VERB or is_predicate else NONE
    return carrier if aim == NONE and said == NONE else aim, said, last, is_mending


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
            if own["first_item"] == target == own["phrase"] and not own["traits"] & NO_THING:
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
    if aim == NONE or targets[aim]["traits"] & NO_THING:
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
            side = 1 if opinion["nature"] & Nature.BARE else np.sign(opinion["value"])
            opinion["value"], opinion["sense"] = -side * _LISTED, 0
            opinion["nature"] |= Nature.EXCLUSIVE | Nature.BARE
            _silence(opinions, opinion_at, first, opinion["start"])  # "Tastes better than this"
            opinion["quote_end"] = max(opinion["quote_end"], end)
            if measure != NONE:
                _silence(opinions, opinion_at, max(end, opinion["end"]), targets[measure]["head"])
                aim_at(opinion, targets, measure, Trait.AIMED)
            return


@kernel
def _turn_praise(start: int, end: int, is_outdone: bool, opinions: np.ndarray, text: Text) -> None:
    """The first praise after "neither" or "I have had" is none, if nothing has turned it yet."""
    last = run_edge(text.kinds, text.sentences, end - 1, 1, _STOPS, _MAX_CLAUSE)
    for at in range(start, last + 1):
        if text.opinion_at[at] != NONE:
            opinion = opinions[text.opinion_at[at]]
            if opinion["value"] > 0 and opinion["turn"] > 0:
                opinion["value"], opinion["turn"], opinion["quote_start"] = (
                    -opinion["value"],
                    -1,
                    start,
                )
                opinion["nature"] |= Nature.BARE if is_outdone else Nature.DENIED
                opinion["value"] = min(opinion["value"], -_LISTED)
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
