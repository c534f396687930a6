import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexadapt
from jobs.benchmarks.aspects import CASES, find_aspects, missed
from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.lexicon.pins import apply_pins
from lexadapt.mentions.extraction import MENTION_SCHEMA

WORDS = (
    "the my room app bag café was is keeps not can't never lost open crashed charged twice great "
    "small please add wish would be nice except than this better Pros: Cons: neither no and but "
    ", . ? it It I 😀 <br> \n"
)
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=25).map(" ".join)


@pytest.fixture(scope="module")
def mentions(extract):
    def mentions(*texts, lang="en", lexicon="general", **options):
        found, texts = extract(texts, lang, lexicon)
        return found.mentions(texts, **options)

    return mentions


@pytest.mark.parametrize("name", ["events", "more_events", "targets", "more_targets"])
def test_nine_in_ten_cases_are_right(name, mentions):
    def find_mentions(texts, lang):
        rows = mentions(*texts["text"], lang=lang)
        return rows.with_columns(texts["id"].gather(rows["row"]))

    cases = pl.read_ndjson(CASES / f"{name}.jsonl")
    wrong = missed(cases, find_mentions if "events" in name else find_aspects)
    assert len(wrong) <= len(cases) / 10, wrong.rows()


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "They lost my luggage.", [("complaint", "lose luggage", "lost my luggage")]),
        ("en", "They billed me 2 times.", [("complaint", "charge twice", "billed me 2 times")]),
        ("en", "It won't open.", [("complaint", "not open", "won't open")]),
        ("en", "It won't let me log in.", [("complaint", "not log in", "won't let me log in")]),
        (
            "en",
            "I can't cancel my plan.",
            [("complaint", "not cancel plan", "can't cancel my plan")],
        ),
        ("en", "The room was very small.", [("complaint", "room small", "room was very small")]),
        ("en", "There were no towels.", [("complaint", "no towel", "no towels")]),
        ("en", "Terrible app.", [("complaint", "app", "Terrible app")]),
        ("en", "Do not download this!", []),
        ("en", "Please add a dark mode.", [("request", "dark mode", "Please add a dark mode")]),
        ("en", "Please fix the login.", [("complaint", "login", "fix the login")]),
        ("en", "No side effects.", [("praise", "no side effect", "No side effects")]),
        ("en", "How do I activate my card?", [("neutral", "activate card", "activate my card")]),
        ("en", "Great!", []),
        ("fr", "Ça ne marche pas.", [("complaint", "pas marcher", "ne marche pas")]),
        (
            "de",
            "Bitte eine Suchfunktion.",
            [("request", "suchfunktion", "Bitte eine Suchfunktion")],
        ),
    ],
)
def test_a_mention_has_a_normal_term_and_a_phrase_as_typed(mentions, lang, text, expected):
    assert mentions(text, lang=lang).select("kind", "term", "phrase").rows() == expected


def test_what_went_wrong_outweighs_a_verdict_and_that_outweighs_a_bare_thing(mentions):
    rows = mentions("Awful airline. They lost my bag. We sat by a window.")
    assert rows.sort("weight", descending=True)["thing"].head(3).to_list() == [
        "bag",
        "airline",
        "window",
    ]


def test_an_event_that_may_be_harmless_needs_a_review_that_is_not_praise(mentions):
    rows = mentions("I lost weight.", "I lost weight, love it.", "Love it, but I lost weight.")
    assert rows.filter(kind="complaint")["row"].to_list() == [0, 2]


def test_a_pin_overrules_an_event(mentions):
    pins = pl.DataFrame({"term": ["crash"], "pos": "any", "polarity": [0.0]})
    pinned = apply_pins(lexadapt.load_lexicon("general"), pins)
    assert mentions("The cars crashed.")["kind"].to_list() == ["complaint"]
    assert "complaint" not in mentions("The cars crashed.", lexicon=pinned)["kind"].to_list()


@given(texts=st.lists(TEXTS, min_size=1, max_size=3))
def test_mentions_lie_in_their_own_review_and_ignore_the_others(extract, mentions, texts):
    found, column = extract(texts)
    rows, offsets = found.mentions(column), found.tokens.stream.offsets
    assert rows.schema == MENTION_SCHEMA
    for row in rows.iter_rows(named=True):
        assert texts[row["row"]][row["start"] : row["end"]] == row["phrase"] != ""
        assert row["term"]
        assert row["weight"] > 0
        assert offsets[row["row"]] <= row["clause_first"] <= row["first_token"] < row["end_token"]
        assert row["end_token"] <= row["clause_end"] <= offsets[row["row"] + 1]
    shown = "kind", "weight", "term", "start", "end"
    assert rows.filter(row=len(texts) - 1).select(shown).equals(mentions(texts[-1]).select(shown))


@pytest.mark.parametrize(
    "piece", ["please add ", "can't ", "Pros: bag, ", "except the bag ", "bag and "]
)
def test_an_endless_run_of_one_signal_is_read_to_its_end(mentions, piece):
    rows = mentions(piece * 20_000 + ". They lost my luggage.", terms=False)
    assert rows["phrase"][-1] == "lost my luggage"


@pytest.mark.parametrize("code", pack_codes())
def test_every_language_has_each_construction(code):
    roles = {row["role"] for row in load_pack(code).rows("aspects/constructions.tsv")}
    assert roles >= {"request", "except", "than this", "pros", "cons", "name", "idiom", "neither"}
    assert roles & {"not", "trailing not"}
