import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexadapt
from lexadapt import Lexicon
from lexadapt.lexicon.pins import apply_pins
from lexadapt.lexicon.terms import term_keys


def rows(*values):
    return pl.DataFrame(values, ["term", "pos", "polarity"], orient="row")


def learned(*values):
    return Lexicon(rows(*values).with_columns(base_polarity=0.0))


def polarities(text, lexicon):
    return lexadapt.explain(text, lexicon, lang="en")["polarity"].to_list()


@pytest.mark.parametrize("spelling", ["paper-thin", "Paper  Thin", "paper thin"])
def test_a_pin_applies_however_its_term_is_typed(spelling):
    pinned = apply_pins(learned(("paper thin", "any", -3.0)), rows((spelling, "any", 1.0)))
    assert polarities("The walls were paper-thin.", pinned) == [1]
    assert len(pinned.table) == 1


def test_a_pinned_phrase_silences_what_was_learned_about_its_parts():
    fragments = ["my only", "only complaint", "complaint was", "complaint", "NOT my only complaint"]
    lexicon = learned(*((term, "any", 2.0) for term in fragments))
    pinned = apply_pins(lexicon, rows(("my only complaint", "any", 0.0)))
    assert polarities("My only complaint was the lift.", pinned) == []
    assert polarities("One complaint.", pinned) == [2]


def test_a_pinned_word_decides_its_forms_classes_and_negation():
    lexicon = learned(("bed bugs", "any", -4.0), ("bug", "noun", -2.0), ("NOT bug", "noun", 3.0))
    pinned = apply_pins(lexicon, rows(("bug", "any", 1.0)))
    assert polarities("We saw bed bugs. There was no bug.", pinned) == [1, 1]


def test_a_pin_can_name_its_language():
    both = Lexicon.join([Lexicon(rows(("chef", "any", 1.0)), code) for code in ("en", "es")])
    pinned = apply_pins(both, rows(("chef", "any", -1.0)).with_columns(language=pl.lit("es")))
    assert pinned.table.select("language", "polarity").rows() == [("en", 1), ("es", -1)]


@given(
    st.lists(st.sampled_from(["Thin", "paper", "can't", "café", "GOOOOD"]), min_size=1, max_size=4)
)
def test_terms_with_one_key_match_the_same_text(words):
    spaced, joined = " ".join(words), "-".join(words).lower()
    assert term_keys(pl.Series([spaced, joined]), "en").n_unique() == 1
    assert polarities(spaced, Lexicon(rows((joined, "any", 2.0)))) == [2]
