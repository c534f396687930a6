"""The table of matches: its lazy columns, and what holds for any text."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexadapt.lexicon.file import load_lexicon
from lexadapt.scoring.calculator import load_calculator
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.shifters import Shifter
from lexadapt.text.tagging.texts import Tagging, tag_texts


def matches(*texts):
    (tokens,) = tag_texts(pl.Series(texts), Tagging(language="en", is_forced=True))
    return load_calculator(load_lexicon("general", "en")).matches(tokens)


def test_sentences_and_clauses_count_from_each_review():
    found = matches("Good.", "We came. It was good, but not cheap and very dirty.")
    assert found.review.tolist() == [0, 1, 1, 1, 1]
    assert found.sentence.tolist() == [0, 1, 1, 1, 1]
    assert found.clause.tolist() == [0, 1, 3, 3, 4]
    assert found.is_negated.tolist() == [False, False, False, True, False]


def test_every_token_has_its_scopes():
    found = matches("no chairs here, but please add a lamp")

    def tokens_with(column, bit):
        return np.flatnonzero(column & bit).tolist()

    assert tokens_with(found.token_marks, Mark.NEGATOR) == [0]
    assert tokens_with(found.token_shifters, Shifter.NEGATION) == [1, 2]
    assert tokens_with(found.token_shifters, Shifter.WISH) == [5, 6, 7, 8]


WORDS = """good bad Great Hotel Broken Spoke crashes problem fixed very less not never no nothing
could more enough better or and but if were wish please why it the this he waste of time :) , . ? !
?! " ¿"""
TEXTS = st.lists(st.sampled_from([*WORDS.split(), "\n"]), max_size=25).map(" ".join)


@settings(max_examples=150)
@given(st.lists(TEXTS, min_size=1, max_size=5))
def test_a_review_is_matched_alike_in_any_company(texts):
    together = matches(*texts)
    for review, text in enumerate(texts):
        alone = matches(text)
        assert together.value[together.review == review].tolist() == alone.value.tolist()
        assert together.scores[review] == alone.scores[0]


@settings(max_examples=100)
@given(st.lists(TEXTS, min_size=1, max_size=3))
def test_the_steps_lead_from_the_polarity_to_the_value(texts):
    found = matches(*texts)
    polarities = load_lexicon("general", "en").table["polarity"].to_numpy()[found.row]
    for value, steps, expected in zip(
        polarities, found.steps().to_list(), found.value, strict=True
    ):
        for change in (step.split()[-1] for step in steps):
            value = value * float(change[1:]) if change[0] == "×" else value + float(change)
        assert value == pytest.approx(expected, rel=0.03, abs=0.05)
    assert (np.diff(found.start) > 0).all()
    assert len(found.token_shifters) == len(found.tokens.stream.ids)
