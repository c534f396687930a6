"""A cue adds to a review that holds an opinion, and a row by target adds to none."""

import polars as pl
import pytest

import lexadapt
from lexadapt import Lexicon
from lexadapt.lexicon.pins import apply_pins

ROWS = [
    ("good", 3.0, "opinion"),
    ("cappuccino", 1.0, "cue"),
    ("long OF wait", -2.0, "opinion"),
]
TABLE = pl.DataFrame(ROWS, ["term", "polarity", "kind"], orient="row").with_columns(
    pos=pl.lit("any")
)
LEXICON = Lexicon(TABLE, rules={"phrases": "longest", "length_power": 0.0}, is_fitted=True)


def test_a_cue_gives_no_verdict_alone_and_adds_to_an_opinion():
    texts = pl.Series(["We had a cappuccino.", "We had a cappuccino. It was good.", "long of wait"])
    scored = lexadapt.score(texts, LEXICON, lang="en")["score", "sentiment", "matches"]
    assert scored.rows() == [(0, None, 0), (4, "pos", 2), (0, None, 0)]


def test_explain_says_which_is_which_and_why_a_cue_is_silent():
    rows = lexadapt.explain("We had a cappuccino.", LEXICON, lang="en")
    assert rows["kind", "shifters", "value"].rows() == [("cue", ["few opinions ×0"], 0)]
    assert lexadapt.explain("Good cappuccino", LEXICON)["kind"].to_list() == ["opinion", "cue"]


def test_a_pin_makes_a_cue_an_opinion():
    pins = pl.DataFrame({"term": ["cappuccino", "long OF wait"], "pos": "any", "polarity": 2.0})
    pinned = apply_pins(LEXICON, pins)
    assert lexadapt.score(pl.Series(["A cappuccino."]), pinned, lang="en")["score"].item() == 2
    assert pinned.by_target().rows() == [("long", "wait", 2, "pin")]


def test_kinds_and_targets_survive_a_table_and_stay_out_of_a_word_list(tmp_path):
    lexadapt.export_lexicon(LEXICON, path := tmp_path / "edit.csv")
    again = lexadapt.import_lexicon(path, like=LEXICON).table
    assert again["term", "polarity", "kind"].rows() == ROWS
    left_out = lexadapt.export_lexicon(LEXICON, path := tmp_path / "afinn.txt", format="afinn")
    assert (path.read_text(), len(left_out)) == ("good\t3\n", 2)


def test_diff_names_the_kind():
    changes = lexadapt.diff_lexicons(LEXICON.opinions(), LEXICON)
    assert changes["term", "kind"].rows() == [("long OF wait", "opinion"), ("cappuccino", "cue")]


def test_an_unknown_kind_is_refused():
    with pytest.raises(lexadapt.InputError, match="opinion or cue, not 'hint'"):
        Lexicon(TABLE.with_columns(kind=pl.lit("hint")))
