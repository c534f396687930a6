"""The kernels' scopes against a plain reference, which asks of each word what holds for it."""

from itertools import accumulate
from math import prod

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexadapt
from lexadapt.lexicon.rules import Rules
from lexadapt.scoring import finder
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.markers import ROLES, Marker
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.shifters import Shifter
from lexadapt.text.tagging.tokens import Tokens, Words
from lexadapt.text.tokenising.vocabulary import Stream

SIGNS = {"good": 1, "bad": -1, "like": 1}
MARKERS = {
    "not": "negator",
    "pas": "trailing negator",
    "none": "closing negator",
    "or": "alternative",
    "would": "irrealis",
    "maybe": "trailing irrealis",
    "wish": "wish",
    "fixed": "remedy",
    "but": "contrast",
    "although": "concession",
    "and": "conjunction",
    ",": "boundary",
}
BOUNDARIES = {"but", "although", "and", ","}
FILLER, REACH, REACH_BACK, CLOSING_REACH, REMEDY_REACH, LONGEST_ITEM = "thing", 4, 3, 8, 5, 3
VOCABULARY = [*SIGNS, *MARKERS, "very", FILLER]


@pytest.fixture(scope="module")
def calculator():
    markers = [Marker(term, "any", "", ROLES[role]) for term, role in MARKERS.items()]
    markers.append(Marker("very", "any", "", Mark.INTENSIFIES_NEXT, 2.0))
    table = pl.DataFrame({"term": [*SIGNS], "pos": "any", "polarity": [*SIGNS.values()]})
    reaches = {"negation_reach": REACH, "negation_reach_back": REACH_BACK}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(finder, "read_markers", lambda *_: markers)
        rules = Rules(extensions=True, intensifiers=True, **reaches)
        return Calculator(lexadapt.Lexicon(table), rules)


def clause(words, at):
    """The places of the word's clause, which starts with its boundary."""
    starts = [place for place, word in enumerate(words) if word in BOUNDARIES]
    first = max((place for place in starts if place <= at), default=0)
    return range(first, min((place for place in starts if place > at), default=len(words)))


def before(words, at):
    return words[clause(words, at).start : at]


def after(words, at):
    return words[at + 1 : clause(words, at).stop]


def is_wished(words, at):
    """A wish passes "and", and a comma that follows it."""
    marked = [word for word in words[:at] if word != FILLER]
    for place in reversed(range(len(marked))):
        if marked[place] == "wish":
            return True
        is_passed = marked[place] == "and" or marked[place - 1 : place + 1] == ["wish", ","]
        if marked[place] in BOUNDARIES and not is_passed:
            return False
    return False


def is_supposed(words, at):
    """A trailing marker that is set off by a comma belongs to the clause before."""
    end = clause(words, at).stop
    is_set_off = words[end : end + 2] == [",", "maybe"] and not after(words, end + 1)
    is_marked = "would" in before(words, at) or "maybe" in after(words, at) or is_set_off
    return is_marked and not is_wished(words, at)


def leads_to_or(words, comma):
    for at, word in enumerate(words[comma + 1 : comma + LONGEST_ITEM + 2], comma + 1):
        if word in {"or", "not", *BOUNDARIES}:
            return word == "or" or (word == "," and leads_to_or(words, at))
    return False


def negated_forward(words):
    negated, left, spared = set(), 0, 0
    for at, word in enumerate(words):
        goes_on = left > 0 and (word == "or" or (word == "," and leads_to_or(words, at)))
        if word == "not" or goes_on:
            left, spared = REACH, 0
            continue
        if left > 0 and word not in BOUNDARIES and SIGNS.get(word) != spared:
            negated.add(at)
            spared = -1 if word == "fixed" else -SIGNS[word] if word in SIGNS else spared
        left = 0 if word in BOUNDARIES else left - 1
    return negated


def negated(words):
    found = negated_forward(words)
    for at, word in enumerate(words):
        own = clause(words, at)
        if word == "none" and at == own[-1] and "not" not in before(words, at):
            terms = [each for each in own if words[each] in SIGNS and at - each <= CLOSING_REACH]
            found |= {each for each in terms if SIGNS[words[each]] == SIGNS[words[terms[0]]]}
        if word == "pas" and (verb := verb_negated_by(words, at)) is not None:
            later = range(at + 1, own.stop)
            stop = min((each for each in later if words[each] == "not"), default=own.stop)
            found = found - {each for each in range(at, stop) if words[each] == "bad"} | {verb}
    return found


def verb_negated_by(words, at):
    if is_intensified_term(after(words, at)):
        return None
    for place in reversed(range(max(at - REACH_BACK, clause(words, at).start), at)):
        if words[place] in ("not", "like"):
            return place if words[place] == "like" else None
    return None


def is_intensified_term(words):
    stacked = next((at for at, word in enumerate(words) if word != "very"), None)
    if stacked is None:
        return False
    return words[0] == "fixed" or (words[stacked] in SIGNS and stacked <= 4)


def is_remedied(words, at, denied):
    return any(
        words[place] == "fixed"
        and "not" not in words[place:at]
        and not (place in denied or is_wished(words, place) or is_supposed(words, place))
        for place in range(max(at - REMEDY_REACH, clause(words, at).start), at)
    )


def reference(words):
    """The shifters and the intensity of each term of one sentence."""
    denied = negated(words)
    for at in (at for at, word in enumerate(words) if word in SIGNS):
        holds = {
            Shifter.NEGATION: at in denied,
            Shifter.REMEDY: is_remedied(words, at, denied),
            Shifter.WISH: is_wished(words, at),
            Shifter.IRREALIS: is_supposed(words, at),
            Shifter.CONTRAST: "but" in words[:at],
            Shifter.BEFORE_CONTRAST: "but" in words and at < words.index("but"),
            Shifter.CONCESSION: before(words, at)[:1] == ["although"],
        }
        stacked = accumulate((word == "very" for word in words[:at][::-1][:4]), min)
        yield holds, prod(1 + each for each in stacked)


def as_tokens(reviews):
    words, sentences = Words("en"), [sentence for review in reviews for sentence in review]
    tags = ["VERB" if word == "like" else "ADJ" for word in VOCABULARY]
    words.add(VOCABULARY, tags, [None] * len(tags), VOCABULARY, VOCABULARY)
    stream = Stream(
        np.array([VOCABULARY.index(word) for each in sentences for word in each], np.int32),
        np.repeat(np.arange(len(sentences), dtype=np.int32), list(map(len, sentences))),
        np.cumsum([0, *(sum(map(len, review)) for review in reviews)]),
    )
    return Tokens(words, stream, np.arange(len(reviews)))


SENTENCES = st.lists(st.sampled_from([*VOCABULARY, *SIGNS, "not"]), min_size=1, max_size=14)


@settings(max_examples=200)
@given(st.lists(st.lists(SENTENCES, min_size=1, max_size=3), min_size=1, max_size=3))
def test_scopes_agree_with_a_plain_reference(calculator, reviews):
    matches = calculator.matches(as_tokens(reviews))
    expected = [term for review in reviews for words in review for term in reference(words)]
    found = zip(matches.shifters.tolist(), matches.value.tolist(), expected, strict=True)
    for shifters, value, (holds, intensity) in found:
        assert {shifter: bool(shifters & shifter) for shifter in holds} == holds
        assert abs(value) == intensity
