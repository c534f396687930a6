"""What is wished for: "please add a dark mode", "a widget would be nice"."""

import numpy as np

from lexadapt.mentions.failures import verb_end
from lexadapt.mentions.grammar import aim_at
from lexadapt.mentions.lists import PLAIN_VALUE
from lexadapt.mentions.opinions import Nature, silence
from lexadapt.mentions.targets import HANGING, NO_THING, Trait
from lexadapt.mentions.terms import Signal
from lexadapt.mentions.words import (
    ADJECTIVES,
    ADVERBS,
    BREAKS,
    CONTENT,
    STOPS,
    THINGS,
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
from lexadapt.runtime.kernels import inner_kernel
from lexadapt.scoring.phrases import NONE

_MAX_WISH, _MAX_SUBJECT, _MAX_ADJECTIVES = 16, 8, 2  # Tokens.
_ENDS = kind_set(Kind.BUT, Kind.OTHER, Kind.COMMA)
_DANGLING = kind_set(Kind.PREPOSITION, Kind.OF, Kind.ARTICLE, Kind.AND, Kind.AUXILIARY)
_NEW_CLAUSE = kind_set(Kind.PERSON, Kind.IT, Kind.PAUSE)
_EMPTY = Use.CARRIER | Use.MEND | Use.VERDICT | Use.ABLE | Use.IDLE


@inner_kernel
def read_request(
    new: np.void, role: int, opinions: np.ndarray, targets: np.ndarray, text: Text
) -> int:
    """Make `new`, which holds a signal, the request that it leads to. Gives the token reached."""
    start, end = new["start"], new["end"]
    before = beyond(text, start, -1, ADVERBS)
    is_inflected = role == Signal.BARE_ORDER and has_use(text, start, Use.INFLECTED)
    if role >= Signal.ORDER and (is_inflected or not is_among(text, before, STOPS)):
        return end
    subject = _subject(targets, text, start) if is_among(text, before, CONTENT) else NONE
    # "Please, add" and "es wäre schön, wenn" go on past their commas.
    first = max(end, beyond(text, end - 1, 1, BREAKS | ADVERBS))
    first = end if subject != NONE and text.kinds[first - 1] == Kind.COMMA else first
    aim, said, stop, is_repair, carrier = _wished_for(targets, text, start, first)
    if subject != NONE and (aim == NONE or (said != NONE and targets[aim]["traits"] & HANGING)):
        aim = subject
    aim = carrier if aim == NONE and said == NONE and not is_repair else aim
    if aim == NONE and (said == NONE or is_repair):
        return end
    if is_repair:  # It is a complaint, unless the text itself goes on to say what is wrong.
        for at in range(first, stop):
            if text.opinion_at[at] != NONE or targets[aim]["traits"] & Trait.SUBJECT:
                return end

    silence(opinions, text, start, stop)
    new["value"], new["quote_end"] = -PLAIN_VALUE, stop
    while new["quote_end"] > end and is_among(text, new["quote_end"] - 1, _DANGLING):
        new["quote_end"] -= 1
    new["nature"] = Nature.EXCLUSIVE | (Nature.BARE if is_repair else Nature.REQUEST)
    new["nature"] |= Nature.LIMIT * (role == Signal.LACK and not is_repair)
    if said != NONE:
        new["said_start"], new["said_end"] = said, verb_end(text, said)
    if aim != NONE:
        aim_at(new, targets, aim, Trait.AIMED)
        # "A clean towel would be nice" praises nothing.
        for at in range(
            run_edge(text, targets[aim]["head"], -1, ~ADJECTIVES, _MAX_ADJECTIVES), start
        ):
            if text.opinion_at[at] != NONE and opinions[text.opinion_at[at]]["value"] > 0:
                silence(opinions, text, at, at + 1)
    return stop


@inner_kernel
def _subject(targets: np.ndarray, text: Text, start: int) -> int:
    subject, opening = NONE, run_edge(text, start, -1, STOPS | 1 << Kind.AND, _MAX_SUBJECT)
    for target in range(text.target_at[opening], text.target_at[start]):
        traits = targets[target]["traits"]
        if not traits & NO_THING and (subject == NONE or not traits & HANGING):
            subject = target
    return subject


@inner_kernel
def _wished_for(
    targets: np.ndarray, text: Text, start: int, first: int
) -> tuple[int, int, int, bool, int]:
    """A request's thing, the word for what is wanted, its end, and whether it asks for a repair.

    The last is a noun such as "option", which is the thing only where there is nothing else.
    """
    aim, said, carrier, is_repair, is_able = NONE, NONE, NONE, False, False
    stop = run_edge(text, first - 1, 1, _ENDS, _MAX_WISH) + 1
    for at in range(start, stop):
        has_content, thing = aim != NONE or said != NONE, thing_at(text, at)
        is_object = said != NONE and at < verb_end(text, said)
        if has_content and is_among(text, at, _NEW_CLAUSE) and not is_object:
            stop = at - (text.kinds[at - 1] == Kind.AND)
            break
        is_able |= has_use(text, at, Use.ABLE) and at >= first  # "To be able to check"
        is_repair |= has_use(text, at, Use.MEND) and not (aim != NONE or is_able)
        is_verb = text.kinds[at] == Kind.VERB
        if thing != NONE and has_use(text, at, Use.CARRIER):
            carrier = thing if carrier == NONE else carrier  # "Needs improvement"
        elif is_verb and not has_content and has_use(text, at, Use.CARRIER):
            is_phrasal = verb_end(text, at) > at + 2  # "Bring it back"
            said = at if is_phrasal else NONE
        elif at < first or has_use(text, at, _EMPTY):
            continue
        elif thing != NONE:
            aim = thing if aim == NONE and not targets[thing]["traits"] & NO_THING else aim
        elif said == NONE and (aim == NONE or targets[aim]["traits"] & Trait.SUBJECT):
            is_attribute = is_among(text, beyond(text, at, 1, ADJECTIVES), THINGS)
            is_attribute |= aim != NONE and targets[aim]["end"] == at
            is_predicate = text.kinds[at] == Kind.ADJECTIVE and not is_attribute
            said = at if is_verb or is_predicate else NONE
    return aim, said, stop, is_repair, carrier
