"""The mentions that topics are made of: each complaint, request and praise, with its thing."""

import numpy as np

from lexadapt.mentions.grammar import kind_of
from lexadapt.mentions.opinions import Nature
from lexadapt.mentions.pairing import Verdicts
from lexadapt.mentions.targets import HANGING, NO_THING, Trait, list_end
from lexadapt.mentions.words import (
    BREAKS,
    CONTENT,
    MODIFIERS,
    PREPOSITIONS,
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
from lexadapt.runtime.kernels import inner_kernel, kernel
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
        ("weight", "f4"),
        ("kind", "u1"),
        ("is_negated", "?"),
    ],
    align=True,
)

_NEAR, _NEAR_IF_JUDGED = 0.7, 1.3  # The costs of a thing that grammar did not give.
# The least value of a predicate ("it is difficult"), of a verdict or a denial, of any other opinion
# with a thing, and of one with none. Fainter words mostly just go with good or bad stars.
_LEAST_PREDICATE, _LEAST_VERDICT, _LEAST_VALUE, _LEAST_ALONE = 0.4, 0.9, 1.4, 1.9
_MAX_VALUE = 4.0
_BARE_WEIGHT, _EVENT_WEIGHT, _LONE_WEIGHT, _ABOUT_WEIGHT = 0.6, 1.3, 0.8, 0.4
_CLEAR_TONE = 2.0
_MAX_COMPLEMENT, _MAX_PHRASE, _MAX_CLAUSE, _SHORT_REVIEW = 5, 12, 12, 80  # Tokens.
_AFTER_COMPLEMENT = STOPS | kind_set(Kind.AND, Kind.PERSON, Kind.AUXILIARY)
_INFINITIVE = kind_set(Kind.PARTICLE)
_TELLING = CONTENT | kind_set(Kind.ADVERB)
_SUBJECTS = kind_set(Kind.PERSON, Kind.IT)
_VERB = kind_set(Kind.VERB)
_NEGATORS = Mark.NEGATOR | Mark.TRAILING_NEGATOR
_EMPTY = Use.CARRIER | Use.ABLE | Use.IDLE | Use.VERDICT


def find_statements(
    opinions: np.ndarray,
    targets: np.ndarray,
    text: Text,
    marks: np.ndarray,
    verdicts: Verdicts,
    scores: np.ndarray,
    tones: np.ndarray,
) -> np.ndarray:
    """The `STATEMENT`s in text order.

    `marks` are for words, `scores` for targets and `tones` for reviews.
    """
    judged = _judged(opinions, targets, text, marks, verdicts, scores, tones)
    statements = np.concatenate([judged, _about(judged, opinions, targets, text, tones)])
    return statements.take(np.argsort(statements["first_token"], kind="stable"))


@kernel
def _judged(
    opinions: np.ndarray,
    targets: np.ndarray,
    text: Text,
    marks: np.ndarray,
    verdicts: Verdicts,
    scores: np.ndarray,
    tones: np.ndarray,
) -> np.ndarray:
    """A statement for each opinion and each thing that it is said of, or for it alone."""
    statements, count = np.empty(len(opinions) + 2 * len(targets) + 1, STATEMENT), 0
    has_verdict = np.zeros(len(targets) + 1, np.bool_)
    for i in range(len(opinions)):
        opinion, value, draft = opinions[i], verdicts.value[i], statements[-1]
        if opinion["nature"] & Nature.SILENT or abs(value) < _LEAST_PREDICATE:
            continue
        if _is_unlikely(opinion, value, tones, text):
            continue
        thing = _thing_of(
            opinion, verdicts.nearest[i], verdicts.cost[i], value, targets, scores, text
        )
        last = statements[count - 1]
        is_quoted = count > 0 and last["first_token"] < opinion["start"] < last["end_token"]
        if is_quoted and (thing == NONE or _overlaps(targets[thing], opinion)):
            continue  # The "cancellation fee" of "charged a cancellation fee"
        if not _word(draft, opinion, value, thing, targets, text, marks):
            continue
        stop = _completed(opinion, value, thing, targets, text)
        is_bare = draft["said_first"] == draft["said_end"] and not draft["is_negated"]
        first, end = thing, thing + 1
        if thing != NONE and not _overlaps(targets[thing], opinion):
            first = targets[thing]["first_item"]
            end = list_end(targets, first)
        for item in range(first, end):
            is_vague = end - first > 1 and targets[item]["traits"] & NO_THING
            if is_vague or (item != thing and scores[item] * value <= 0):
                continue
            if (is_bare and has_verdict[item]) or count == len(statements) - 1:
                continue
            has_verdict[item] |= is_bare
            head = tail = opinion["quote_start"]
            if item != NONE:
                head, tail = targets[item]["head"], targets[item]["end"]
            if item != NONE and opinion["nature"] & Nature.REQUEST:
                head, tail = _with_adjective(text, head, tail, draft["said_first"])
            statements[count] = draft
            _place(statements[count], text, head, tail, opinion["quote_start"], stop)
            count += count == 0 or not _is_same(statements[count], statements[count - 1])
    return statements[:count]


@inner_kernel
def _is_same(one: np.void, other: np.void) -> bool:
    """Two opinions may grow into one phrase, as "stürzt" and "ständig ab" do."""
    is_same = one["first_token"] == other["first_token"] and one["end_token"] == other["end_token"]
    return is_same and one["kind"] == other["kind"] and one["thing_first"] == other["thing_first"]


@inner_kernel
def _is_unlikely(opinion: np.void, value: float, tones: np.ndarray, text: Text) -> bool:
    """What goes against the rest of its review is mostly misread, unless it is plainly put."""
    nature = opinion["nature"]
    if (tones[opinion["review"]] - opinion["value"]) * np.sign(value) > -_CLEAR_TONE:
        return False
    if value < 0:
        is_plain = opinion["aim"] != NONE or nature & (Nature.EVENT | Nature.CONTRASTED) != 0
        return not is_plain and value > -_LEAST_ALONE
    last = opinion["end"] - 1
    is_plain = text.kinds[last] == Kind.ADJECTIVE or has_use(text, last, Use.VERDICT)
    return not is_plain or opinion["aim"] == NONE or opinion["turn"] < 0


@inner_kernel
def _completed(opinion: np.void, value: float, thing: int, targets: np.ndarray, text: Text) -> int:
    """Where a phrase ends. "Forcing" needs its "you to wait", and "stürzt" its "ständig ab"."""
    stop = opinion["quote_end"]
    if value > 0 or opinion["nature"] & (Nature.REQUEST | Nature.BARE):
        return stop
    last = run_edge(text, stop - 1, 1, _AFTER_COMPLEMENT, _MAX_COMPLEMENT)
    is_verb = kind_of(text, opinion["start"], opinion["end"]) == Kind.VERB
    if (
        is_verb
        and is_among(text, last, PREPOSITIONS)
        and is_among(text, beyond(text, last, 1, 0), STOPS)
    ):
        return last + 1
    is_open = is_among(text, stop - 1, PREPOSITIONS | _INFINITIVE) and not is_verb
    is_open |= is_among(text, beyond(text, stop - 1, 1, 0), _INFINITIVE)
    if not (is_open or (thing == NONE and is_verb and not opinion["nature"] & Nature.WHOLE)):
        return stop
    for at in range(stop, last + 1):
        found = thing_at(text, at)
        if found != NONE:
            is_telling = (
                text.kinds[at - 1] == Kind.NUMBER or not targets[found]["traits"] & NO_THING
            )
            return run_edge(text, at, 1, ~THINGS, _MAX_COMPLEMENT) + 1 if is_telling else stop
        stop = at + 1 if text.kinds[at] == Kind.VERB else stop
    return stop


@inner_kernel
def _thing_of(
    opinion: np.void,
    nearest: int,
    cost: float,
    value: float,
    targets: np.ndarray,
    scores: np.ndarray,
    text: Text,
) -> int:
    aim = int(opinion["aim"])
    if aim != NONE and text.sentences[targets[aim]["head"]] != text.sentences[opinion["start"]]:
        is_passed = targets[aim]["traits"] & (HANGING | Trait.MODIFIED) != 0
        return NONE if is_passed else aim  # "It" is then more likely the thing reviewed.
    if aim != NONE or nearest == NONE:
        return aim
    target = targets[nearest]
    if _overlaps(target, opinion):
        # It is the thing only if it closes the opinion: "no refund", but not "took my money".
        is_fit = target["end"] >= opinion["end"] and not opinion["nature"] & Nature.WHOLE
    elif opinion["nature"] & (Nature.EVENT | Nature.DENYING):
        is_fit = False  # Grammar has found the thing of any that has one.
    else:
        is_fit = cost <= (_NEAR_IF_JUDGED if scores[nearest] * value > 0 else _NEAR)
    return nearest if is_fit and not target["traits"] & NO_THING else NONE


@inner_kernel
def _word(
    own: np.void,
    opinion: np.void,
    value: float,
    thing: int,
    targets: np.ndarray,
    text: Text,
    marks: np.ndarray,
) -> bool:
    """Fill in what a statement says, and tell whether that is worth saying."""
    nature, first, end = opinion["nature"], opinion["said_start"], opinion["said_end"]
    is_event, is_request = nature & Nature.EVENT != 0, nature & Nature.REQUEST != 0
    traits = 0 if thing == NONE else targets[thing]["traits"]
    is_itself = thing != NONE and _overlaps(targets[thing], opinion)
    if is_itself:
        end = max(first, targets[thing]["head"])
    elif thing == NONE and end - first > 1 and is_among(text, end - 1, PREPOSITIONS):
        end -= not has_use(text, end - 1, Use.PARTICLE)

    following = beyond(text, first, 1, 1 << Kind.PARTICLE) if first < end else NONE
    if following < end and has_use(text, first, Use.CARRIER) and is_among(text, following, _VERB):
        first = following  # "Keeps crashing"
    is_verdict, is_specific = nature & Nature.BARE != 0, False
    empty = Use.VAGUE | Use.CARRIER * (not is_request and (thing == NONE or not is_event))
    for at in range(first, end):
        is_verdict |= has_use(text, at, Use.VERDICT) and not is_request
        is_word = is_among(text, at, _TELLING) and not marks[text.ids[at]] & _NEGATORS
        is_specific |= is_word and not has_use(text, at, empty)
    is_specific = nature & Nature.WHOLE != 0 or (is_specific and not is_verdict)
    if text.kinds[opinion["start"]] == Kind.PERSON and not (is_verdict or is_event or is_request):
        return False  # "I use it" and "I called" only go with good or bad stars.
    kind = kind_of(text, opinion["start"], opinion["end"])
    is_denied = nature & Nature.DENIED != 0 and (
        is_specific or is_itself or nature & Nature.DENYING != 0
    )
    is_bare = not (is_specific or is_itself or is_denied or is_request)

    is_apt = traits & Trait.KNOWN != 0 and (kind != Kind.ADVERB or value < 0)
    least = _LEAST_VERDICT if is_verdict or is_denied else _LEAST_VALUE
    if thing == NONE:
        least = least if is_event or is_request else _LEAST_ALONE
        is_infinitive = is_among(text, beyond(text, first, -1, 0), _INFINITIVE)
        is_harmless = nature & Nature.DOUBTFUL and is_infinitive and not is_denied  # "To cancel"
        if not is_specific or is_harmless or nature & Nature.DESCRIPTIVE:
            return False
    elif traits & Trait.PREDICATED and kind == Kind.ADJECTIVE:
        least = _LEAST_PREDICATE if value < 0 else _LEAST_VERDICT
    elif nature & Nature.DESCRIPTIVE and not (is_denied or opinion["value"] != value or is_apt):
        return False  # "Small ears", "drains the battery quickly"
    # "For a month" says nothing of its thing, nor does "unfortunately".
    is_aside = kind == Kind.ADVERB and not is_among(
        text, beyond(text, opinion["end"] - 1, 1, 0), STOPS
    )
    if abs(value) < least or (is_bare and (is_aside or not is_verdict)):
        return False

    weight = min(max(abs(value), 1.0), _MAX_VALUE) * (_BARE_WEIGHT if is_bare else 1.0)
    weight *= _EVENT_WEIGHT if is_event or is_request else 1.0
    own["weight"] = weight * (_LONE_WEIGHT if thing == NONE else 1.0)
    own["kind"] = _REQUEST if is_request else _PRAISE if value > 0 else _COMPLAINT
    own["review"], own["is_negated"] = opinion["review"], is_denied
    own["said_first"], own["said_end"] = first, end if is_specific else first
    return True


@inner_kernel
def _overlaps(target: np.void, opinion: np.void) -> bool:
    return target["head"] < opinion["end"] and target["end"] > opinion["start"]


@inner_kernel
def _with_adjective(text: Text, head: int, end: int, said: int) -> tuple[int, int]:
    """What is wished for is a "dark mode", and not a mode."""
    for at in (beyond(text, head, -1, 0), beyond(text, end - 1, 1, 0)):
        if is_among(text, at, 1 << Kind.ADJECTIVE) and at != said and not has_use(text, at, _EMPTY):
            return min(head, at), max(end, at + 1)
    return head, end


@inner_kernel
def _place(own: np.void, text: Text, head: int, end: int, start: int, stop: int) -> None:
    """Fill in a statement's thing, and the phrase and the clause that hold it and its opinion."""
    first, last = min(head, start), max(end, stop) - 1
    if last - first >= _MAX_PHRASE and head < end:  # They are too far apart to quote both.
        is_said = own["said_first"] < own["said_end"] or start <= head < stop
        first, last = (start, stop - 1) if is_said else (head, end - 1)
    first += first < last and is_among(text, first, _SUBJECTS)
    head, end = (head, end) if head < end else (first, first)
    own["thing_first"], own["thing_end"] = head, end
    own["first_token"], own["end_token"] = first, last + 1
    own["clause_first"] = run_edge(text, first, -1, BREAKS, _MAX_CLAUSE)
    own["clause_end"] = run_edge(text, last, 1, BREAKS, _MAX_CLAUSE) + 1


@kernel
def _about(
    judged: np.ndarray, opinions: np.ndarray, targets: np.ndarray, text: Text, tones: np.ndarray
) -> np.ndarray:
    """The things and verbs of a review that has no other statement, or that a short one leaves out.

    Where a sentence blames and does not say what, each clause with a thing is a complaint.
    """
    sentences, starts = text.sentences, text.review_starts
    is_told = np.zeros(len(starts), np.bool_)
    balances = np.zeros(sentences[-1] + 1 if len(sentences) else 0)
    for i in range(len(opinions)):
        if not opinions[i]["nature"] & (Nature.SILENT | Nature.DESCRIPTIVE):
            balances[sentences[opinions[i]["start"]]] += opinions[i]["value"]
    is_quoted = np.zeros(len(sentences), np.bool_)
    for i in range(len(judged)):
        review = judged[i]["review"]
        is_quoted[judged[i]["first_token"] : judged[i]["end_token"]] = True
        is_told[review] |= judged[i]["kind"] != _PRAISE or tones[review] > _LEAST_ALONE
    statements, count = np.empty(len(sentences), STATEMENT), 0
    for review in range(len(starts) - 1):
        if is_told[review] and starts[review + 1] - starts[review] > _SHORT_REVIEW:
            continue
        # The walk goes backwards, so a thing comes before the verb that it has `used`.
        used, blamed = NONE, starts[review + 1]
        for at in range(starts[review + 1] - 1, starts[review] - 1, -1):
            thing, verb, end = thing_at(text, at), at, at
            if (
                at >= blamed
                or (is_quoted[at] and is_told[review])
                or has_use(text, at, Use.VERDICT)
            ):
                continue
            if thing != NONE and targets[thing]["head"] == at:
                if targets[thing]["traits"] & NO_THING:
                    continue
                end, used = targets[thing]["end"], beyond(text, at, -1, MODIFIERS)
                verb = used if _is_full_verb(text, used) else NONE
                weight = _ABOUT_WEIGHT * (1 + (verb != NONE) / 2 + (end - at > 1) / 4)
            elif at != used and _is_full_verb(text, at) and not _is_verdict(opinions, text, at):
                weight = _ABOUT_WEIGHT / 2
            else:
                continue
            is_blamed = (
                at < end and balances[sentences[at]] <= -_LEAST_ALONE and not is_told[review]
            )
            own, count = statements[count], count + 1
            own["review"], own["is_negated"], own["weight"] = review, False, weight
            own["kind"] = _COMPLAINT if is_blamed else _NEUTRAL
            own["said_first"], own["said_end"] = (at, at) if verb == NONE else (verb, verb + 1)
            start, stop = own["said_first"], max(own["said_end"], end)
            if is_blamed:
                start = blamed = run_edge(text, at, -1, STOPS, _MAX_COMPLEMENT + 1)
                stop = run_edge(text, end - 1, 1, STOPS, _MAX_PHRASE - 1 - (end - start)) + 1
            _place(own, text, at, end, start, stop)
    return statements[:count]


@inner_kernel
def _is_verdict(opinions: np.ndarray, text: Text, at: int) -> bool:
    opinion = text.opinion_at[at]
    return opinion != NONE and opinions[opinion]["nature"] & Nature.BARE != 0


@inner_kernel
def _is_full_verb(text: Text, at: int) -> bool:
    return is_among(text, at, _VERB) and not has_use(text, at, _EMPTY)
