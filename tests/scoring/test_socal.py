"""The calculator against the paper's examples and a plain reference."""

from collections import Counter
from dataclasses import asdict, replace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexadapt
from lexadapt.lexicon.rules import load_rules

# The paper's rules, with weights that tell them apart.
RULES = asdict(load_rules(lexadapt.load_lexicon("general"), without=["extensions"])) | {
    "negation_reach": 3,
    "capitals": 2,
    "exclamation": 1.75,
    "contrast": 3,
    "negated_irrealis": 0.25,
    "repeat_decay": 1,
}
VALUES = {"good": 3, "superb": 5, "noisy": -2, "awful": -5, "paper thin": -3}
FACTORS = {"very": 1.25}


def lexicon_of(values, **settings):
    table = pl.DataFrame({"term": list(values), "pos": "any", "polarity": list(values.values())})
    return lexadapt.Lexicon(table, **settings)


LEXICON = lexicon_of(VALUES, rules=RULES)


def score(text, lexicon="general", **options):
    return lexadapt.score(pl.Series([text]), lexicon, **options)["score"].item()


def found(text, lexicon):
    return lexadapt.explain(text, lexicon, lang="en").select("text", "value").rows()


@pytest.mark.parametrize(
    ("text", "value"), [("not terrible", -1), ("not nice", -2), ("very nice", 2.5), ("nice", 2)]
)
def test_the_papers_examples(text, value):
    assert score(f"It is {text}.", without=["negative-weight"]) == value


def test_negatives_weigh_half_as_much_again():
    assert score("It is not nice.") == -3


def reference(sentences):
    """SO-CAL, one word at a time. A sentence is its words and its closing mark."""
    values, uses = [], Counter()
    for words, mark in sentences:
        words = " ".join(words).split()
        for at, word in enumerate(words):
            term = " ".join(words[at : at + 2]) if word == "paper" else word.lower()
            if term not in VALUES:
                continue
            value, before = VALUES[term], words[:at]
            for previous in before[::-1][:4]:
                if previous not in FACTORS:
                    break
                value *= FACTORS[previous]
            starts = [i for i, each in enumerate(before) if each in (",", "but", "although")]
            clause = before[max(starts, default=0) :]
            is_negated = "never" in clause[-3:]
            if is_negated:
                value += -4 if value > 0 else 4
            if "if" in clause:
                value *= 0.25 if is_negated else 0
            value *= {".": 1, "!": 1.75, "?": 0}[mark]
            value *= 2 if word.isupper() and any(each.islower() for each in words) else 1
            value *= 3 if "but" in before else 1
            value *= 0.5 if "although" in clause else 1
            if value:
                uses[term, is_negated] += 1
                values.append(value * (1.5 if value < 0 else 1) / uses[term, is_negated])
    return sum(values) / max(len(values), 1), len(values)


WORDS = [*VALUES, *FACTORS, "GOOD", "paper", "room", "never", "if", "but", "although", ","]
SENTENCE = st.tuples(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=9), st.sampled_from(".!?")
)
REVIEWS = st.lists(st.lists(SENTENCE, min_size=1, max_size=4), min_size=1, max_size=5)


def as_text(sentences):
    return " ".join(" ".join(words) + mark for words, mark in sentences)


@settings(max_examples=250)
@given(REVIEWS)
def test_scores_agree_with_a_plain_reference(reviews):
    scored = lexadapt.score(pl.Series([*map(as_text, reviews)]), LEXICON, lang="en")
    scores, counts = zip(*map(reference, reviews), strict=True)
    assert scored["score"].to_list() == pytest.approx(scores, abs=1e-9)
    assert tuple(scored["matches"]) == counts


@given(st.lists(SENTENCE, min_size=1, max_size=4), st.sampled_from(["general", "sentiwordnet"]))
def test_contributions_add_up_to_the_score(sentences, lexicon):
    text = as_text(sentences)
    total = lexadapt.explain(text, lexicon)["contribution"].sum()
    assert total == pytest.approx(score(text, lexicon), abs=1e-9)


def test_explain_names_each_shifter_in_order():
    rows = lexadapt.explain("A room, but never very GOOD!", LEXICON)
    assert rows.select("text", "term", "polarity").rows() == [("GOOD", "good", 3)]
    assert rows["shifters"].to_list() == [
        [
            "intensifier ×1.25",
            "negation -4",
            "capitals ×2",
            "exclamation ×1.75",
            "contrast ×3",
            "negative weight ×1.5",
        ]
    ]


SWITCHED = {
    "phrases": ("The walls are paper thin.", 0),
    "negation": ("It is not good.", 3),
    "intensifiers": ("It is very good.", 3),
    "capitals": ("It is GOOD.", 3),
    "exclamation": ("It is good!", 3),
    "contrast": ("It is old but good.", 3),
    "irrealis": ("It would be good.", 3),
    "questions": ("Is it good?", 3),
    "quotations": ('It is a "good" room.', 3),
    "negative-weight": ("It is noisy.", -2),
    "repeats": ("It is good. It is good.", 3),
}


@pytest.mark.parametrize("switch", SWITCHED)
def test_each_rule_can_be_switched_off(switch):
    text, plain = SWITCHED[switch]
    assert score(text, LEXICON, without=[switch]) == plain != score(text, LEXICON)


@pytest.mark.parametrize(
    "text", ['"The room is good"', 'The 32" screen is good.', 'A "room". It is good. A "bed".']
)
def test_only_quoted_words_are_blocked(text):
    assert score(text, LEXICON) == 3


def test_slots_and_the_longest_match():
    lexicon = lexicon_of(
        {"waste": -1, "waste [of]? [<pron>]? [time|money]": -2, "best western": 0, "best": 4},
        rules=RULES,
    )
    assert found("A waste of my money. We wasted time. What waste. Of time.", lexicon) == [
        ("waste of my money", -3),
        ("wasted time", -1.5),
        ("waste", -1.5),
    ]
    assert found("The Best Western", lexicon) == []


def test_a_negator_inside_a_phrase_negates_nothing():
    lexicon = lexicon_of({"can't wait": 2, "enjoy": 3})
    assert found("I cant wait to enjoy it", lexicon) == [("can n't wait", 2), ("enjoy", 3)]


def test_a_negated_row_takes_the_place_of_its_word():
    lexicon = lexicon_of(
        {"good": 3, "NOT good": -4, "NOT again": -2}, rules=RULES | {"negative_weight": 1}
    )
    assert found("Good. Not good. Again. Never again.", lexicon) == [
        ("Good", 3),
        ("good", -4),
        ("again", -2),
    ]


def test_the_shift_follows_the_lexicons_scale():
    lexicon = replace(lexicon_of({"nice": 0.4}), scale=1.0)
    assert score("not nice", lexicon, without=["negative-weight"]) == pytest.approx(-0.4)


def test_an_absurd_term_is_refused():
    with pytest.raises(lexadapt.InputError, match="too many optional slots"):
        score("so good", lexicon_of({"so" + " [a|b]?" * 40: 1}))
