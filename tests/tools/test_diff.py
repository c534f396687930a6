import json

import polars as pl
import pytest

import lexadapt
from lexadapt import InputError, Lexicon


def lexicon(rows, **settings):
    table = pl.DataFrame(rows, schema=["term", "polarity", "df"], orient="row")
    return Lexicon(table.with_columns(pos=pl.lit("any")), **settings)


BEFORE = lexicon([("small", -0.2, 1), ("quaint", 0.6, 3), ("good", 0.6, 1)], scale=1)
AFTER = lexicon([("small", 1.0, 99), ("good", 3.0, 500), ("cellar", -4.0, 3)])
REVIEWS = pl.DataFrame(
    {"id": ["a", "b", "c", "d"], "text": ["Small, so small", "A quaint inn", "small", "too small"]}
)


def test_changes_rank_by_size_and_use_on_one_scale():
    rows = lexadapt.diff_lexicons(BEFORE, AFTER)
    assert rows.select("term", "before", "after", "change", "df").rows() == [
        ("small", -1, 1, 2, 99),
        ("cellar", 0, -4, -4, 3),
        ("quaint", 3, 0, -3, 3),
    ]
    assert lexadapt.diff_lexicons(AFTER, AFTER, REVIEWS).is_empty()


def test_examples_come_from_the_first_reviews_that_hold_the_term():
    assert lexadapt.diff_lexicons(BEFORE, AFTER, REVIEWS)["examples"].to_list() == [
        [{"id": "a", "text": "Small , so small"}, {"id": "c", "text": "small"}],
        [],
        [{"id": "b", "text": "A quaint inn"}],
    ]


def test_two_languages_are_refused():
    with pytest.raises(InputError, match="different languages"):
        lexadapt.diff_lexicons(BEFORE, lexicon([("bueno", 3.0, 1)], language="es"))


def test_the_command(cli, tmp_path):
    paths = [tmp_path / f"{name}.parquet" for name in ("before", "after", "reviews")]
    BEFORE.write(paths[0])
    AFTER.write(paths[1])
    REVIEWS.write_parquet(paths[2])
    assert "b: A quaint inn" in cli("lexicon", "diff", *paths).stdout
    rows = json.loads(cli("lexicon", "diff", *paths[:2], "--top", 1, "--json").stdout)
    assert [(row["term"], row["examples"]) for row in rows] == [("small", [])]
