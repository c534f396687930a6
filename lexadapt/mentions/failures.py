"""A denied verb is a complaint, whichever verb it is: "won't open", "can't find", "never came"."""

import numpy as np

from lexadapt.mentions.lists import PLAIN_VALUE
from lexadapt.mentions.opinions import Nature, silence
from lexadapt.mentions.terms import Signal
from lexadapt.mentions.words import (
    ADVERBS,
    CONTENT,
    PREPOSITIONS,
    PRONOUNS,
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
)
from lexadapt.runtime.kernels import inner_kernel
from lexadapt.scoring.phrases import NONE

_MAX_TO_VERB, _MAX_TO_OPINION = 6, 3  # Tokens.
_TO_VERB = ADVERBS | PRONOUNS | PREPOSITIONS | kind_set(Kind.AUXILIARY, Kind.ARTICLE)
_VERB = kind_set(Kind.VERB)
_BEFORE_INFINITIVE = kind_set(Kind.AUXILIARY, Kind.ADJECTIVE)


@inner_kernel
def read_failure(new: np.void, role: int, opinions: np.ndarray, text: Text) -> int:
    """Make `new`, which holds a negator, the failure of its verb. Gives the token reached."""
    start, end = new["start"], new["end"]
    verb = _denied_verb(text, start, end, role >= Signal.TRAILING_NOT)
    if verb == NONE or has_use(text, verb, Use.VERDICT):
        return end
    said_end = verb_end(text, verb)
    first, stop = min(start, verb), max(end, said_end)
    stop += has_use(text, beyond(text, stop - 1, 1, 0), Use.NOT)
    opening = run_edge(text, first, -1, STOPS, _MAX_TO_VERB)
    is_sure = role == Signal.CANNOT or role == Signal.TRAILING_CANNOT
    is_general = False
    for at in range(opening, max(verb, end)):
        is_general |= has_use(text, at, Use.ANYONE)
        is_sure |= has_use(text, at, Use.ABLE) and (at >= first or text.kinds[at] == Kind.AUXILIARY)

    # The lexicon may know better.
    is_chosen, value, nature = has_use(text, verb, Use.CHOSEN), 0.0, Nature.EVENT | Nature.DENIED
    for at in range(first, run_edge(text, stop - 1, 1, STOPS, _MAX_TO_OPINION) + 1):
        if text.opinion_at[at] == NONE:
            continue
        known = opinions[text.opinion_at[at]]
        if 0 < known["value"] < 1 and at < stop:
            continue  # Denying a faint complaint is no praise: "didn't give my money back".
        if at >= stop:
            is_praise = known["value"] > 0 and not known["nature"] & Nature.DESCRIPTIVE
            if known["nature"] & Nature.DENIED and (is_praise or not is_sure):
                return stop  # "Gives no trouble"
            if is_praise and has_use(text, at, Use.VERDICT) and at <= stop + 1:
                return stop  # "Couldn't choose a better place"
        elif known["end"] > stop or known["start"] < opening or known["nature"] & Nature.BARE:
            return stop  # "Does not make sense"
        elif known["value"] > 0 and not (is_sure and known["nature"] & Nature.DOUBTFUL):
            return stop  # "Has never crashed" and "didn't lose", but not "can't cancel".
        elif is_chosen and not is_sure and known["value"] <= -PLAIN_VALUE:
            known["nature"] |= Nature.BARE
            return stop  # "Don't buy"
        else:
            value, nature = min(value, known["value"]), nature | known["nature"] & Nature.CONTRASTED
            is_sure |= at == verb and not is_chosen

    for at in range(opening, first):  # "I didn't order" is a choice, unless one could not.
        is_chosen |= text.kinds[at] == Kind.PERSON
    is_idle = has_use(text, verb, Use.IDLE)
    if not (is_idle and value <= -PLAIN_VALUE):
        silence(opinions, text, first, stop)
    if not is_idle and (is_sure or not is_chosen):
        new["start"], new["said_start"], new["said_end"] = first, verb, said_end
        new["quote_start"] = first - (first > opening and text.kinds[first - 1] == Kind.AUXILIARY)
        new["end"] = new["quote_end"] = stop
        new["value"] = min(value, -PLAIN_VALUE)
        nature |= Nature.LIMIT * (has_use(text, verb, Use.FEATURE) or (is_sure and is_general))
        new["nature"] = nature | Nature.DOUBTFUL * (not is_sure)
        # The negator is spent: "can't make an app that works" is one complaint.
        for at in range(stop, run_edge(text, stop - 1, 1, STOPS, _MAX_TO_VERB) + 1):
            if text.opinion_at[at] != NONE and opinions[text.opinion_at[at]]["quote_start"] < stop:
                silence(opinions, text, at, at + 1)
    return stop


@inner_kernel
def verb_end(text: Text, verb: int) -> int:
    """A verb takes in its particle: "log me in"."""
    at = beyond(text, verb, 1, PRONOUNS)
    return (at if has_use(text, at, Use.PARTICLE) else verb) + 1


@inner_kernel
def _denied_verb(text: Text, start: int, end: int, may_trail: bool) -> int:
    verb = beyond(text, end - 1, 1, _TO_VERB)
    # After "won't" or "hard to", a tagger may take "open" for an adjective.
    needs_verb = verb == end and is_among(text, start, _BEFORE_INFINITIVE)
    if not is_among(text, verb, CONTENT if needs_verb else _VERB):
        if not may_trail or is_among(text, verb, 1 << Kind.ADJECTIVE):
            return NONE
        verb = beyond(text, run_edge(text, start, -1, STOPS | VERBS, _MAX_TO_VERB), -1, 0)
        return verb if is_among(text, verb, _VERB) else NONE
    following = beyond(text, verb, 1, _TO_VERB)
    while has_use(text, verb, Use.ABLE) and is_among(text, following, _VERB):  # "Won't let me post"
        verb, following = following, beyond(text, following, 1, _TO_VERB)
    return verb
