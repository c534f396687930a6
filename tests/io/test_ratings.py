import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.io import ReadOptions, read_shards
from lexadapt.io.ratings import STARS, read_verdict
from lexadapt.runtime.errors import InputError


def rated(values, column="rating", text="text"):
    return pl.DataFrame({text: "Some words", column: pl.Series(values, strict=False)})


@pytest.mark.parametrize(
    "cell",
    [
        *[
            "4",
            " 4 ",
            "4.0",
            "4,0",
            "+4",
            "4/5",
            "4 / 5",
            "8/10",
            "80%",
            "FOUR",
            "[4]",
            "4*",
            "4-star",
        ],
        *["4.0 out of 5 stars", "4 of 5 bubbles", "Rated 4 out of 5 stars", "Four Stars", "4★"],
        *["4,0 de 5 estrellas", "4,0 de un máximo de 5 estrellas", "4 - Very good", "4 (Good)"],
        *["★★★★", "★★★★☆", "⭐️⭐️⭐️⭐️", "****", "__label__4", "4.000e+00", "4E0"],
    ],
)
def test_spellings_of_four_stars(cell):
    assert read_verdict(cell, STARS) == (4, "pos")


@pytest.mark.parametrize(
    "cell", ["4-5", "4 or 5", "6", "0", "7/5", "4/0", "soon", "2024-03-01", "-"]
)
def test_unreadable_ratings_are_not_guessed(cell):
    assert read_verdict(cell, STARS) is None


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("rating", [5, 3, 1]),
        ("rating", [4.5, 3.0, 0.5]),
        ("rating", [7, 6, 4]),
        ("rating", [40, 30, 10]),
        ("rating", [95, 55, 20]),
        ("rating", [1, 0, -1]),
        ("rating", ["bubble_50", "bubble_30", "bubble_10"]),
        ("Score (1-7)", [7, 4, 1]),
        ("label", [4, 2, 0]),
        ("label", [True, None, False]),
        ("label", [1, None, 0]),
        ("label", ["+", "", "-"]),
        ("sentimiento", ["Positivo", "neutro", "NEGATIVO"]),
        ("recommendation", ["Recommended", "N/A", "Not Recommended"]),
    ],
)
def test_scales_that_the_data_settles(read, caplog, column, values):
    assert read(rated(values, column))["label"].to_list() == ["pos", None, "neg"]
    assert not caplog.messages


@pytest.mark.parametrize(
    ("column", "values", "scale"),
    [
        ("label", [2, 1], "1-2"),
        ("label", [2, 0], "0-2"),
        ("rating", [18, 3], "1-20"),
        ("rating", [0.9, 0.1], "0-1"),
    ],
)
def test_an_unclear_scale_asks_for_the_flag(read, column, values, scale):
    with pytest.raises(InputError, match="--scale"):
        read(rated(values, column))
    assert read(rated(values, column), scale=scale)["label"].to_list() == ["pos", "neg"]
    assert read(rated(values, column), labels=False).height == 2


def test_a_stray_value_is_reported_and_does_not_move_the_scale(read, caplog):
    frame = rated(["5", "4", "1"] * 10 + ["7", "99", "soon"])
    assert read_shards(frame, ReadOptions(labels=True)).unreadable_ratings == 3
    assert read(frame)["rating"].to_list() == [5, 4, 1] * 10 + [None] * 3
    assert "3 rating(s)" in caplog.text


def test_the_scale_comes_from_the_whole_file(read, save, small_blocks):
    path = save("text,score\n" + "Poor,4\n" * 300 + "Fine,9\n" * 30)
    assert read(path)["label"].to_list() == ["neg"] * 300 + ["pos"] * 30


def test_files_with_the_same_columns_share_a_scale(read, save):
    low, high = save("text,score\nPoor,4\n", "a.csv"), save("text,score\nFine,9\n", "b.csv")
    assert read([low, high])["label"].to_list() == ["neg", "pos"]


def settle(frame, remembered=None):
    settled = read_shards(frame, ReadOptions(labels=True), remembered).settled
    return json.loads(json.dumps(settled))


@pytest.mark.parametrize(
    ("first", "low", "stars"),
    [
        ([9, 3], [4, 5, 2], [2, 2.5, 1]),
        ([50, 20], [10, 10], [1, 1]),
        (["3/10"], [4], [2]),
        ([95, 70], [40], [2]),
    ],
)
def test_a_night_of_low_scores_keeps_the_remembered_scale(read, first, low, stars):
    remembered = settle(rated(low), settle(rated(first)))
    assert read(rated(low), remembered)["rating"].to_list() == stars


def test_data_that_does_not_fit_overrules_the_remembered_scale(read, caplog):
    assert read(rated([8, 4]), settle(rated([5, 1])))["rating"].to_list() == [4, 2]
    assert "was 1-5, and is now 1-10" in caplog.text
    assert read(rated([1, -1]), settle(rated([5, 1])))["label"].to_list() == ["pos", "neg"]


def test_each_source_keeps_its_own_scale(read):
    remembered = settle(rated([9, 2], text="content"), settle(rated([5, 1])))
    assert read(rated([4]), remembered)["rating"].to_list() == [4]
    assert read(rated([4], text="content"), remembered)["rating"].to_list() == [2]


def test_a_bad_scale_flag(read):
    with pytest.raises(InputError, match="such as 1-10"):
        read(rated([1]), scale="stars")


@given(st.text("0123456789.,/-+ %★☆*½of") | st.text())
def test_any_cell_is_on_the_scale_or_unreadable(cell):
    verdict = read_verdict(cell, STARS)
    assert verdict is None or verdict.rating is None or 1 <= verdict.rating <= 5
