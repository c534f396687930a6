"""SentiWordNet and the average scorer: Table I and Eq. 1 and 2 of Demiroz et al. 2012."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexadapt
from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.lexicon.sentiwordnet import read_triplets
from lexadapt.text.tagging.texts import Tagging, tag_texts


@pytest.fixture(scope="module")
def polarities():
    """Eq. 1, written plainly."""
    table = {}
    for term, pos, negative, positive, objective in read_triplets("en").iter_rows():
        if objective >= max(negative, positive) - 1e-9:
            table[term, pos] = 0
        else:
            table[term, pos] = positive if positive >= negative - 1e-9 else -negative
    return table


def test_dominant_polarity(polarities):
    table = lexadapt.load_lexicon("sentiwordnet").table
    assert table["polarity"].to_list() == pytest.approx(list(polarities.values()), abs=1e-8)
    assert polarities["sufficient", "adj"] == polarities["comfy", "adj"] == -0.75
    assert polarities["moldy", "adj"] == polarities["fireplace", "noun"] == 0
    assert polarities["joke", "noun"] == pytest.approx(0.53, abs=0.005)


WORDS = "the a was not very good worst comfy joke jokes failed moldy loved rooms badly , . !"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=15).map(" ".join))
def test_scores_agree_with_a_plain_reference(polarities, text):
    (tokens,) = tag_texts(pl.Series([text]), Tagging(language="en", is_forced=True))
    values = []
    for word in (tokens.words.values[number] for number in tokens.stream.ids):
        pos = "any" if word.spelling == "not" else WORD_CLASSES.get(word.tag)
        values.append(polarities.get((word.spelling, pos), polarities.get((word.lemma, pos), 0)))
    polar = [value for value in values if value]
    expected = round(sum(polar) / max(len(polar), 1), 7)
    row = lexadapt.score(pl.Series([text]), "sentiwordnet", lang="en").row(0, named=True)
    assert row["score"] == pytest.approx(expected, abs=1e-6)
    assert (row["sentiment"], row["matches"]) == ("pos" if expected > 0 else "neg", len(polar))
