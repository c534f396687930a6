from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexadapt
from lexadapt.lexicon.pins import apply_pins
from lexadapt.mentions.sets import load_aspects
from lexadapt.runtime.resources import read_list

CASES = read_list(Path(__file__).with_name("cases.tsv"))
WORDS = (
    "the room rooms staff bedbugs café front desk was wasn't not very clean dirty small great but "
    "and , . ! it It 😀 <br> &amp; loved overpriced of no \n top-notch"
)
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=25).map(" ".join)


def mentions(*texts, lexicon="general", lang="en", **options):
    frame = pl.DataFrame({"text": texts}, {"text": pl.String})
    return lexadapt.aspects(frame, lexicon, lang=lang, text="text", **options)


@pytest.mark.parametrize("language", sorted({case["language"] for case in CASES}))
def test_each_opinion_goes_to_its_target(language):
    expected = {
        case["text"]: case["expected"].split() for case in CASES if case["language"] == language
    }
    texts, found = [*expected], {text: [] for text in expected}
    for at, aspect, sentiment in mentions(*texts, lang=language)[
        "id", "aspect", "sentiment"
    ].rows():
        found[texts[at]].append(aspect.replace(" ", "_") + "-+"[sentiment == "pos"])
    assert found == expected


def test_a_row_quotes_the_review_as_typed():
    text = "Día 1 😀<br>The BEDS weren’t very comfortable. The front-desk was rude and slow."
    rows = mentions(text)
    assert rows.columns == [
        "id", "sentence", "aspect", "target", "start", "end", "opinion", "score", "sentiment",
    ]  # fmt: skip
    assert rows.select("sentence", "aspect", "target", "start", "opinion").rows() == [
        (1, "bed", "BEDS", text.index("BEDS"), "weren’t very comfortable"),
        (2, "front desk", "front-desk", text.index("front"), "rude, slow"),
    ]


def test_a_stronger_word_gives_a_higher_score():
    good, very_good, poor = mentions(
        "The room was good.", "The room was very good.", "The room was poor."
    )["score"]
    assert poor < 0 < good < very_good


def test_a_pin_decides_what_its_word_says_of_any_thing():
    pins = pl.DataFrame({"term": ["small", "cold"], "pos": "any", "polarity": [0.0, 3.0]})
    pinned = apply_pins(lexadapt.load_lexicon("general"), pins)
    rows = mentions("The room was small.", "The soup was cold.", lexicon=pinned)
    assert rows.select("aspect", "sentiment").rows() == [("soup", "pos")]


def test_one_endless_sentence_is_read_to_its_end():
    rows = mentions("great room " * 20_000)
    assert (len(rows), set(rows["sentiment"]), rows["end"].max()) == (20_000, {"pos"}, 219_999)


@pytest.mark.parametrize("aspects", [None, "hotels"])
@given(texts=st.lists(TEXTS, min_size=1, max_size=3))
def test_rows_point_into_their_own_review_and_ignore_the_others(extract, aspects, texts):
    def rows_of(texts):
        found = extract(texts, "en", "general", load_aspects(aspects))
        return found.aspects().rename({"row": "id"})

    rows = rows_of(texts)
    for row in rows.iter_rows(named=True):
        assert texts[row["id"]][row["start"] : row["end"]] == row["target"] != ""
        assert (row["opinion"] is None) == (row["score"] == 0) == (row["sentiment"] == "neutral")
    last = rows.filter(id=len(texts) - 1).drop("id")
    assert last.equals(rows_of(texts[-1:]).drop("id"))


def test_a_noun_that_a_fit_has_learned_is_no_verdict_on_itself():
    general = lexadapt.load_lexicon("general")
    learned = pl.DataFrame({"term": ["carpet", "whiffy"], "polarity": -2.5}).with_columns(
        pos=pl.lit("any"), base_polarity=0.0, source=pl.lit("fit")
    )
    fitted = lexadapt.Lexicon(pl.concat([learned, general.table], how="diagonal"))
    rows = mentions("We stood on the carpet.", "The carpet was very whiffy.", lexicon=fitted)
    assert rows.select("id", "opinion", "sentiment").rows() == [(1, "very whiffy", "neg")]


def with_rows(source, **rows):
    own = pl.DataFrame(rows).with_columns(pos=pl.lit("any"), source=pl.lit(source))
    general = lexadapt.load_lexicon("general")
    return lexadapt.Lexicon(pl.concat([own, general.table], how="diagonal"))


def test_a_cue_judges_no_target():
    terms = {"term": ["beige", "whiffy"], "polarity": -3.0, "kind": ["cue", "opinion"]}
    rows = mentions(
        "The room was very beige.", "The room was very whiffy.", lexicon=with_rows("fit", **terms)
    )
    assert rows.select("id", "sentiment").rows() == [(1, "neg")]


@pytest.mark.parametrize(("source", "soup"), [("fit", "neg"), ("pin", "pos")])
def test_a_row_for_a_word_and_its_target_holds_for_that_target_alone(source, soup):
    terms = ["deep OF bath", "cold OF soup"]
    lexicon = with_rows(source, term=terms, polarity=[2.0, 2.0])
    texts = (
        "The baths were deep.",
        "The bath was not deep.",
        "The soup was cold.",
        "The beer was cold.",
    )
    assert mentions(*texts, lexicon=lexicon)["sentiment"].to_list() == ["pos", "neg", soup, "pos"]
