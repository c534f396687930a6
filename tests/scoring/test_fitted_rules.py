"""Lexicons fitted in format 1: they store their rules, and have overlapping phrases."""

import polars as pl

import lexadapt
from lexadapt import Lexicon

ROWS = [
    ("thin", "any", -1.0, False),
    ("paper thin", "any", -3.0, False),
    ("paper thin", "any", -0.5, True),
    ("thin walls", "any", -2.0, True),
    ("very thin", "any", -0.25, True),
]
TABLE = pl.DataFrame(ROWS, schema=["term", "pos", "polarity", "overlaps"], orient="row")
LEXICON = Lexicon(
    TABLE,
    is_fitted=True,
    rules={
        "title": 2.0,
        "negative_weight": 1.0,
        "repeat_decay": 0.0,
        "phrases": "longest",
        "intensifiers": True,
    },
)


def values(text, **options):
    return sorted(lexadapt.explain(text, LEXICON, lang="en", **options)["value"])


def test_an_overlapping_phrase_counts_beside_the_longest_match():
    assert values("paper thin walls") == [-3, -2, -0.5]
    assert values("very thin") == [-1.25, -0.25]
    assert values("paper thin walls", without=["phrases"]) == [-1]


def test_a_title_is_a_short_first_sentence_with_more_after_it():
    assert values("Thin\nIt was thin.") == [-2, -1]
    assert values("It was thin.") == [-1]
    assert values("It was thin" + " and so on" * 4 + ". Yes.") == [-1]
    texts = pl.DataFrame({"text": ["", "Thin. Yes.", "Thin", "Thin. Yes.", ""]})
    assert lexadapt.score(texts, LEXICON, lang="en")["score"].to_list() == [None, -2, -1, -2, None]
