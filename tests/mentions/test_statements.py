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
    def mentions(*texts, lang="en", lexicon="general"):
        found = extract(texts, lang, lexicon)
        return found.mentions()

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
        ("en", "They lost my luggage.", "complaint: lost my luggage"),
        ("en", "They billed me 2 times.", "complaint: billed me 2 times"),
        ("en", "It won't open.", "complaint: won't open"),
        ("en", "It won't let me log in.", "complaint: won't let me log in"),
        ("en", "I can't cancel my plan.", "complaint: can't cancel my plan"),
        ("en", "The room was very small.", "complaint: room was very small"),
        ("en", "There were no towels.", "complaint: no towels"),
        ("en", "Terrible app.", "complaint: Terrible app"),
        ("en", "Do not download this!", ""),
        ("en", "Please add a dark mode.", "request: Please add a dark mode"),
        ("en", "Please fix the login.", "complaint: fix the login"),
        ("en", "No side effects.", "praise: No side effects"),
        ("en", "How do I activate my card?", "neutral: activate my card"),
        ("en", "Great!", ""),
        ("en", "It's not working.", "complaint: It's not working"),
        ("en", "I wasn't pleased with the login.", "complaint: wasn't pleased with the login"),
        ("en", "I was charged a cancellation fee.", "complaint: was charged a cancellation fee"),
        ("en", "They hung up on me.", "complaint: hung up on me"),
        ("en", "The lid is hard to open.", "complaint: lid is hard to open"),
        ("en", "My flight was cancelled can you help?", "complaint: flight was cancelled"),
        ("en", "They cannot make an app that works.", "complaint: cannot make an app"),
        ("en", "When I use it, it freezes.", "complaint: freezes"),
        ("fr", "Ça ne marche pas.", "complaint: ne marche pas"),
        ("de", "Bitte eine Suchfunktion.", "request: Bitte eine Suchfunktion"),
        ("de", "Die App stürzt ständig ab.", "complaint: App stürzt ständig ab"),
        ("es", "Le falta un buscador.", "request: Le falta un buscador"),
        ("es", "Horrible. Le falta mantenimiento.", "complaint: Le falta mantenimiento"),
    ],
)
def test_a_mention_is_a_whole_phrase_as_typed(mentions, lang, text, expected):
    rows = mentions(text, lang=lang)
    rows = rows if "neutral" in expected else rows.remove(kind="neutral")
    assert "; ".join(map(": ".join, rows.select("kind", "phrase").rows())) == expected


def test_praise_that_goes_against_its_review_must_be_plainly_put(mentions):
    rows = mentions("Awful, useless. Only a few prompts.", "Awful, useless. The bed was clean.")
    assert rows.filter(kind="praise")["phrase"].to_list() == ["bed was clean"]


def test_what_went_wrong_outweighs_a_verdict_and_that_outweighs_a_bare_thing(mentions):
    rows = mentions("Awful airline. They lost my bag. We sat by a window.")
    phrases = rows.sort("weight", descending=True)["phrase"].head(3)
    assert phrases.to_list() == ["lost my bag", "Awful airline", "window"]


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
    found = extract(texts)
    rows, offsets = found.mentions(), found.tokens.stream.offsets
    assert rows.schema == MENTION_SCHEMA
    for row in rows.iter_rows(named=True):
        assert texts[row["row"]][row["start"] : row["end"]] == row["phrase"] != ""
        assert row["weight"] > 0
        assert offsets[row["row"]] <= row["clause_first"] <= row["first_token"] < row["end_token"]
        assert row["end_token"] <= row["clause_end"] <= offsets[row["row"] + 1]
    shown = "kind", "weight", "start", "end"
    assert rows.filter(row=len(texts) - 1).select(shown).equals(mentions(texts[-1]).select(shown))


@pytest.mark.parametrize(
    "piece", ["please add ", "can't ", "Pros: bag, ", "except the bag ", "bag and "]
)
def test_an_endless_run_of_one_signal_is_read_to_its_end(mentions, piece):
    rows = mentions(piece * 20_000 + ". They lost my luggage.")
    assert rows["phrase"][-1] == "lost my luggage"


@pytest.mark.parametrize("code", pack_codes())
def test_every_language_has_each_construction(code):
    roles = {row["role"] for row in load_pack(code).rows("aspects/constructions.tsv")}
    assert roles >= {"request", "except", "than this", "pros", "cons", "name", "idiom", "neither"}
    assert roles & {"not", "trailing not"}
