"""The mentions that topics are made of: each complaint, request and praise, with its thing."""

import numpy as np

from lexadapt.mentions.grammar import kind_of, list_end
from lexadapt.mentions.opinions import NO, NOT, Nature
from lexadapt.mentions.pairing import Verdicts
from lexadapt.mentions.targets import NO_THING, Trait
from lexadapt.mentions.words import (
    BREAKS,
    MODIFIERS,
    PREPOSITIONS,
    THINGS,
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
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.phrases import NONE

KINDS = ("complaint", "request", "praise", "neutral")
_COMPLAINT, _REQUEST, _PRAISE, _NEUTRAL = range(len(KINDS))

# Half-open ranges of tokens.
PLACES = ["first_token", "end_token"]
PLACES += [f"{part}_{edge}" for part in ("thing", "said", "clause") for edge in ("first", "end")]
STATEMENT = np.dtype(
    [
        *((place, "i4") for place in PLACES),
        ("review", "i4"),
        ("name", "i4"),  # What its event is called, or `NONE`.
        ("weight", "f4"),
        ("kind", "u1"),
        ("denial", "i1"),  # `NOT`, `NO` or `NONE`.
        ("is_said_first", "?"),  # "lose luggage", but "room small"
    ],
    align=True,
)

_NEAR, _NEAR_ENOUGH = 0.7, 1.3  # The costs of reaching any thing, and one that counts as judged.
_LEAST_PREDICATE, _LEAST_VALUE, _PLAIN_VALUE, _MAX_VALUE = 0.4, 0.9, 1.9, 4.0
_BARE_WEIGHT, _EVENT_WEIGHT, _LONE_WEIGHT, _ABOUT_WEIGHT = 0.6, 1.3, 0.8, 0.4
_MAX_PHRASE, _MAX_CLAUSE, _SHORT_REVIEW = 12, 12, 80  # Tokens.
_CONTENT = THINGS | kind_set(Kind.ADJECTIVE, Kind.ADVERB, Kind.VERB)
_SPELT = _CONTENT | PREPOSITIONS | kind_set(Kind.IDIOM)
_SHIFTING = Mark.NEGATOR | Mark.TRAILING_NEGATOR
_EMPTY_VERB = Use.CARRIER | Use.ABLE | Use.IDLE | Use.VERDICT


def find_statements(
    opinions: np.ndarray,
    targets: np.ndarray,
    text: Text,
    marks: np.ndarray,
    verdicts: Verdicts,
    scores: np.ndarray,
) -> np.ndarray:
    """The `STATEMENT`s in text order. `marks` are for words, and `scores` for targets."""
    judged = _judged(opinions, targets, text, marks, verdicts, scores)
    statements = np.concatenate([judged, _about(judged, opinions, targets, text)])
    return statements.take(np.argsort(statements["first_token"], kind="stable"))


@kernel
def _judged(
    opinions: np.ndarray,
    targets: np.ndarray,
    text: Text,
    marks: np.ndarray,
    verdicts: Verdicts,
    scores: np.ndarray,
) -> np.ndarray:
    """A statement for each opinion and each thing that it is said of, or for it alone."""
    kinds, sentences, ids, uses = text.kinds, text.sentences, text.ids, text.uses
    nearest, costs, values = verdicts.nearest, verdicts.cost, verdicts.value
    statements, count = np.empty(len(opinions) + len(targets), STATEMENT), 0
    has_verdict = np.zeros(len(targets), np.bool_)
    for i in range(len(opinions)):
        opinion, thing, value = opinions[i], nearest[i], values[i]
        start, end, nature = opinion["start"], opinion["end"], opinion["nature"]
        aim = opinion["aim"]
        is_predicate = aim != NONE and targets[aim]["traits"] & Trait.PREDICATED != 0
        is_predicate &= kinds[start] == Kind.ADJECTIVE and value < 0
        if nature & Nature.SILENT or abs(value) < (
            _LEAST_PREDICATE if is_predicate else _LEAST_VALUE
        ):
            continue
        if nature & Nature.DENYING and aim == NONE:
            continue
        is_event = nature & (Nature.EVENT | Nature.REQUEST) != 0
        if aim != NONE:
            thing = aim
        elif thing != NONE:
            is_near = costs[i] <= (_NEAR_ENOUGH if scores[thing] * value > 0 else _NEAR)
            is_inside = start <= targets[thing]["head"] and targets[thing]["end"] <= end
            is_itself = targets[thing]["head"] < end and targets[thing]["end"] > start
            # Grammar has found the thing of any event that has one.
            is_stray = is_event and (not is_itself or (is_inside and opinion["name"] != NONE))
            if targets[thing]["traits"] & NO_THING or not is_near or is_stray:
                thing = NONE

        said_first, said_end = opinion["said_start"], opinion["said_end"]
        is_said_first = is_event or nature & Nature.DENYING != 0
        if thing != NONE and targets[thing]["head"] < said_end <= targets[thing]["end"]:
            said_end, is_said_first = max(said_first, targets[thing]["head"]), True  # "No refund"
        elif thing != NONE and said_first <= targets[thing]["head"] < said_end:
            thing = NONE
        if said_end - said_first > 1 and is_among(kinds[said_end - 1], PREPOSITIONS):
            said_end -= thing == NONE and not uses[ids[said_end - 1]] & Use.PARTICLE
        is_specific, is_verdict = opinion["name"] != NONE, nature & Nature.BARE != 0
        for at in range(said_first, said_end):
            is_word = is_among(kinds[at], _CONTENT) and not marks[ids[at]] & _SHIFTING
            is_verdict |= uses[ids[at]] & Use.VERDICT != 0
            is_light = uses[ids[at]] & Use.CARRIER and not (is_event and thing != NONE)
            is_specific |= is_word and not (is_light or uses[ids[at]] & (Use.VERDICT | Use.VAGUE))
        is_specific &= not (nature & Nature.BARE or (is_verdict and opinion["name"] == NONE))
        is_itself = thing != NONE and targets[thing]["head"] < end and targets[thing]["end"] > start
        if thing == NONE and not (is_specific and (is_event or abs(value) >= _PLAIN_VALUE)):
            continue
        if thing == NONE and nature & Nature.DESCRIPTIVE:
            continue

        denial = NONE
        if nature & Nature.DENIED and (is_specific or is_itself or nature & Nature.DENYING):
            denial = NOT if is_specific and kind_of(kinds, start, end) != Kind.NOUN else NO
        is_bare = not (is_specific or is_itself or denial != NONE or nature & Nature.REQUEST)
        if is_bare and not is_verdict and said_first < said_end:
            continue  # "For a month" may go with bad stars, but says nothing of its thing.
        weight = min(max(abs(value), 1.0), _MAX_VALUE) * (_BARE_WEIGHT if is_bare else 1.0)
        weight *= (_EVENT_WEIGHT if is_event else 1.0) * (_LONE_WEIGHT if thing == NONE else 1.0)
        first = thing if thing == NONE else targets[thing]["first_item"]
        last = thing + 1 if thing == NONE or is_itself else list_end(targets, first)
        for item in range(thing if is_itself else first, last):
            if item != thing and (scores[item] * value <= 0 or targets[item]["traits"] & NO_THING):
                continue
            if (is_bare and has_verdict[item]) or count == len(statements):
                continue
            own, count = statements[count], count + 1
            own["review"], own["name"], own["weight"] = opinion["review"], opinion["name"], weight
            own["kind"] = (
                _REQUEST if nature & Nature.REQUEST else _PRAISE if value > 0 else _COMPLAINT
            )
            own["said_first"], own["said_end"] = said_first, said_end if is_specific else said_first
            own["denial"] = denial
            own["is_said_first"] = (is_said_first and not nature & Nature.REQUEST) or (
                is_specific and kinds[said_first] == Kind.VERB
            )
            head = tail = opinion["quote_start"]
            if item != NONE:
                head, tail = targets[item]["head"], targets[item]["end"]
                has_verdict[item] |= is_bare
                if nature & Nature.REQUEST:
                    head, tail = _with_adjective(
                        kinds, sentences, ids, uses, head, tail, said_first
                    )
            _place(own, kinds, sentences, head, tail, opinion["quote_start"], opinion["quote_end"])
    return statements[:count]


@kernel
def _with_adjective(
    kinds: np.ndarray,
    sentences: np.ndarray,
    ids: np.ndarray,
    uses: np.ndarray,
    head: int,
    end: int,
    said: int,
) -> tuple[int, int]:
    """What is wished for is a "dark mode", and not a mode."""
    for at in (beyond(kinds, sentences, head, -1, 0), beyond(kinds, sentences, end - 1, 1, 0)):
        if kind_at(kinds, at) == Kind.ADJECTIVE and at != said and not uses[ids[at]] & _EMPTY_VERB:
            return min(head, at), max(end, at + 1)
    return head, end


@kernel
def _place(
    own: np.void,
    kinds: np.ndarray,
    sentences: np.ndarray,
    head: int,
    end: int,
    start: int,
    stop: int,
) -> None:
    """Fill in a statement's thing, and the phrase and the clause that hold it and its opinion."""
    first, last = min(head, start), max(end, stop) - 1
    if last - first >= _MAX_PHRASE and head < end:
        is_said = own["said_first"] < own["said_end"] and not start <= head < stop
        first, last = (start, stop - 1) if is_said or start <= head < stop else (head, end - 1)
    own["thing_first"], own["thing_end"] = head, end
    own["first_token"], own["end_token"] = first, last + 1
    own["clause_first"] = run_edge(kinds, sentences, first, -1, BREAKS, _MAX_CLAUSE)
    own["clause_end"] = run_edge(kinds, sentences, last, 1, BREAKS, _MAX_CLAUSE) + 1


@kernel
def _about(judged: np.ndarray, opinions: np.ndarray, targets: np.ndarray, text: Text) -> np.ndarray:
    """The things and verbs of a review that has no other statement, or that a short one leaves out.

    They are complaints where their sentence blames something and does not say what.
    """
    kinds, sentences, ids, _, target_at, uses, starts = text
    balances, is_told = np.zeros(len(starts)), np.zeros(len(starts), np.bool_)
    tones = np.zeros(sentences[-1] + 1 if len(sentences) else 0)
    for i in range(len(opinions)):
        if not opinions[i]["nature"] & (Nature.SILENT | Nature.DESCRIPTIVE):
            balances[opinions[i]["review"]] += opinions[i]["value"]
            tones[sentences[opinions[i]["start"]]] += opinions[i]["value"]
    is_quoted = np.zeros(len(kinds), np.bool_)
    for i in range(len(judged)):
        review = judged[i]["review"]
        is_quoted[judged[i]["first_token"] : judged[i]["end_token"]] = True
        is_told[review] |= judged[i]["kind"] != _PRAISE or balances[review] > _PLAIN_VALUE
    statements, count = np.empty(len(kinds), STATEMENT), 0
    for review in range(len(starts) - 1):
        if is_told[review] and starts[review + 1] - starts[review] > _SHORT_REVIEW:
            continue
        used = NONE
        for at in range(starts[review + 1] - 1, starts[review] - 1, -1):
            head = end = verb = at
            if is_quoted[at] and is_told[review]:
                continue
            if kinds[at] == Kind.VERB and at != used and not uses[ids[at]] & _EMPTY_VERB:
                weight = _ABOUT_WEIGHT / 2
            elif is_among(kinds[at], THINGS) and targets[target_at[at]]["head"] == at:
                target = targets[target_at[at]]
                if target["traits"] & NO_THING or uses[ids[at]] & Use.VERDICT:
                    continue
                end, used = target["end"], beyond(kinds, sentences, at, -1, MODIFIERS)
                has_verb = kind_at(kinds, used) == Kind.VERB and not uses[ids[used]] & _EMPTY_VERB
                verb = used if has_verb else NONE
                weight = _ABOUT_WEIGHT * (1 + has_verb / 2 + (end - head > 1) / 4)
            else:
                continue
            is_blamed = head < end and tones[sentences[at]] <= -_PLAIN_VALUE and not is_told[review]
            own, count = statements[count], count + 1
            own["review"], own["name"], own["weight"] = review, NONE, weight
            own["kind"] = _COMPLAINT if is_blamed else _NEUTRAL
            own["denial"], own["is_said_first"] = NONE, True
            own["said_first"], own["said_end"] = (head, head) if verb == NONE else (verb, verb + 1)
            _place(own, kinds, sentences, head, end, own["said_first"], max(own["said_end"], end))
    return statements[:count]


@kernel
def spell(
    statements: np.ndarray, text: Text, marks: np.ndarray, is_thing: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The words of each statement's thing, or of what is said: their offsets, and their numbers.

    A word has its own number, and the reader's `names` count down from -1.
    """
    kinds, ids = text.kinds, text.ids
    room = 0
    for i in range(len(statements)):
        own = statements[i]
        room += own["thing_end"] - own["thing_first"] + own["said_end"] - own["said_first"] + 2
    offsets, words, count = np.zeros(len(statements) + 1, np.int64), np.empty(room, np.int32), 0
    for i in range(len(statements)):
        own = statements[i]
        first, end = (
            (own["thing_first"], own["thing_end"])
            if is_thing
            else (own["said_first"], own["said_end"])
        )
        if not is_thing and own["denial"] != NONE:
            words[count], count = -1 - own["denial"], count + 1
        if not is_thing and own["name"] != NONE and first < end:
            words[count], count, end = -1 - own["name"], count + 1, first
        for at in range(first, end):
            if is_thing or (is_among(kinds[at], _SPELT) and not marks[ids[at]] & _SHIFTING):
                words[count], count = ids[at], count + 1
        offsets[i + 1] = count
    return offsets, words[:count]
