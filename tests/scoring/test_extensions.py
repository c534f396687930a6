"""The rules that go past the paper, each with its exact value."""

import json
from dataclasses import asdict, replace

import polars as pl
import pytest

import lexadapt
from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.rules import load_rules
from lexadapt.scoring import finder
from lexadapt.scoring.calculator import Calculator
from lexadapt.scoring.markers import ROLES, Marker, read_markers
from lexadapt.text.tagging.texts import Tagging, tag_texts

ROWS = [
    ("good", "adj", 3),
    ("better", "any", 2),
    ("bad", "adj", -3),
    ("like", "verb", 2),
    ("crash", "any", -2),
    ("bedbug", "noun", -4),
    ("leak", "any", -1),
    ("not", "any", -0.5),
    ("NOT load", "verb", -2),
    ("load", "any", 0.5),
    ("NOT give", "verb", -2),
    ("good for nothing", "any", -3),
    (":)", "any", 2),
]
TABLE = pl.DataFrame(ROWS, schema=["term", "pos", "polarity"], orient="row")
PLAIN = {"negative_weight": 1, "exclamation": 1, "comparison": 1.25, "remedy": -1, "wish": -0.5}
LEXICON = lexadapt.Lexicon(TABLE, rules=PLAIN)


def values(text, calculator):
    (tokens,) = tag_texts(pl.Series([text]), Tagging(language="en", is_forced=True))
    return [value for value in calculator.matches(tokens).value.tolist() if value]


@pytest.fixture(scope="module")
def english():
    return Calculator(LEXICON, load_rules(LEXICON))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It does not scroll.", [-0.5]),
        ("It is not bad.", [1]),
        ("It does not load.", [-2]),
        ("The pages load.", [0.5]),
        ("They did not give us a key.", [-2]),
        ("It did not give us a crash.", [2]),
        ("We saw no bedbugs.", [0.5]),
        ("It did not come :)", [-0.5, 2]),
        ("I do not like this bad app.", [-2, -3]),
        ("No leaks, dust or crashes.", [2, 2]),
        ("No pool, leaks in every single room.", [-1]),
        ("I have never slept better.", [2.5]),
        ("It is not better.", [-2]),
        ("I could not like it more.", [2.5]),
        ("It fixed the crashes.", [2]),
        ("It never fixed the crashes.", [-2]),
        ("The crash was fixed.", [2]),
        ("The crash was not fixed.", [-2, -0.5]),
        ("I wish it were good and better.", [-1.5, -1]),
        ("I wish it had fewer crashes.", [-2]),
        ("Nothing it was good.", [3]),
        ("There was nothing good.", [-1]),
        ("Is it bad?", []),
        ("Bad?!", [-3]),
        ("Why is it bad?", [-3]),
        ("Why is it good?", []),
        ("We ate at the Bad Penny.", []),
        ("Bad Room", [-3]),
        ("It is good but bad.", [1.5, -4.5]),
    ],
)
def test_each_rule_gives_its_value(english, text, expected):
    assert values(text, english) == expected


@pytest.fixture(scope="module")
def trailing():
    """English, with markers that follow their words as German and French ones do."""
    added = [
        Marker("nicht", "any", "", ROLES["negator"] | ROLES["trailing negator"]),
        Marker("ne", "any", "", ROLES["negator"]),
        Marker("que", "any", "", ROLES["negation end"]),
        Marker("könnte", "any", "", ROLES["trailing irrealis"]),
        Marker("bitte", "any", "", ROLES["trailing wish"]),
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(finder, "read_markers", lambda *_: read_markers(load_pack("en")) + added)
        return Calculator(LEXICON, load_rules(LEXICON))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I like it nicht.", [-2]),
        ("I ne like it nicht.", [-2]),
        ("I like it nicht bad.", [2, 1]),
        ("I like it, nicht.", [2]),
        ("I like the big old red one nicht.", [2]),
        ("Good is it nicht.", [-1]),
        ("The bad app starts nicht.", [-3]),
        ("It ne has que crashes.", [-2]),
        ("It ne is good for nothing.", [-3]),
        ("It good be könnte.", []),
        ("A good bed, bitte.", [-1.5]),
    ],
)
def test_markers_that_follow_their_words(trailing, text, expected):
    assert values(text, trailing) == expected


def test_sentences_weigh_by_their_place_length_and_subject():
    weights = {"title": 2, "closing": 3, "short_sentence": 5, "reviewed_thing": 7, "narrative": 0.5}
    lexicon = replace(LEXICON, rules=PLAIN | weights | {"repeat_decay": 0})
    long = "was one more leak in the roof of the old house"
    text = f"A leak. There {long}. This {long}. His {long}. There {long}. A leak."
    assert values(text, Calculator(lexicon, load_rules(lexicon))) == [-10, -1, -7, -0.5, -1, -15]


def test_without_extensions_only_the_papers_rules_apply():
    def score(text):
        scored = lexadapt.score(pl.Series([text]), LEXICON, lang="en", without=["extensions"])
        return scored["score"].item()

    assert score("It is not good.") == -1
    assert score("I have never slept better.") == -2
    assert score("It fixed the crashes.") == -2
    assert score("I wish it were good.") == 0
    assert score("Bad?!") == 0
    assert score("It is old but good.") == 6


def test_a_fitted_lexicon_gets_no_rule_that_came_after_it():
    stored = json.loads(json.dumps(asdict(load_rules(LEXICON, without=["extensions"]))))
    for later in ("extensions", "remedy", "closing"):
        del stored[later]
    rules = load_rules(replace(LEXICON, rules=stored, is_fitted=True))
    assert (rules.extensions, rules.remedy, rules.closing) == (False, 1, 1)
