import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.io import Conventions, ReadOptions, read_shards
from lexadapt.io.meanings.ratings import STARS, read_rating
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
        *["4,0 sur 5 étoiles", "4,0 von 5 Sternen", "4,0 de 5 estrelas", "4,0 su 5 stelle"],
        *["Noté 4 sur 5 étoiles", "Bewertet mit 4 von 5 Sternen", "quattro stelle"],
        *["★★★★", "★★★★☆", "⭐️⭐️⭐️⭐️", "****", "__label__4", "4.000e+00", "4E0"],
    ],
)
def test_spellings_of_four_stars(cell):
    assert read_rating(cell, STARS) == (4, "pos")


@pytest.mark.parametrize(
    "cell", ["4-5", "4 or 5", "6", "0", "7/5", "4/0", "soon", "2024-03-01", "-"]
)
def test_unreadable_ratings_are_not_guessed(cell):
    assert read_rating(cell, STARS) is None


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
    assert read(frame)["rating"].to_list() == [5, 4, 1] * 10 + [None] * 3
    assert "3 rating(s)" in caplog.text


def test_the_scale_comes_from_the_whole_file(read, save, small_blocks):
    path = save("text,score\n" + "Poor,4\n" * 300 + "Fine,9\n" * 30)
    assert read(path)["label"].to_list() == ["neg"] * 300 + ["pos"] * 30


@pytest.mark.parametrize("stars", [[5, 1, 4, 2, 3, 5], [5, 4, 1, 2] * 10, [5, 4, 1, 2] * 100])
def test_a_ten_among_stars_is_one_unreadable_rating(read, stars):
    strays = [10] + [8] * (len(stars) // 20)
    assert read(rated(stars + strays))["rating"].to_list() == stars + [None] * len(strays)


def test_only_files_of_one_source_share_a_scale(read, save, caplog):
    high = save("text,score\nFine,9\n", "shop-2026-jan.csv")
    low = save("text,score\nPoor,4\n", "shop-2026-feb.csv")
    stars = save("text,score\nFine,4\n", "site.csv")
    assert read([low, stars, high])["label"].to_list() == ["neg", "pos", "pos"]
    assert "site.csv, are read as stars" in caplog.text


def test_files_of_positive_and_negative_reviews_are_one_source(read, save):
    paths = [save(f"text,score\nSo,{n}\n", name) for n, name in [(4, "neg.csv"), (9, "pos.csv")]]
    assert read(paths)["label"].to_list() == ["neg", "pos"]


def test_a_file_that_is_plainly_in_stars_keeps_them(read, save):
    ten = save("text,score\nFine,9\n", "1.csv")
    stars = save("text,score\n" + "Fine,5\nFine,4\nPoor,1\n" * 10, "2.csv")
    assert read([ten, stars])["rating"].to_list() == [4.5] + [5, 4, 1] * 10


@pytest.mark.parametrize(
    ("scale", "values", "stars"),
    [
        ("1-10", [4, 5, 2], [2, 2.5, 1]),
        ("1-10", [2, 4] * 30, [1, 2] * 30),
        ("10-50", [10, 10], [1, 1]),
        ("0-100", [40], [2]),
        ("1-5", [4, 10, 2], [4, None, 2]),
    ],
)
def test_an_expected_scale_stands_where_the_values_fit_it(read, scale, values, stars):
    assert read(rated(values), Conventions(scale))["rating"].to_list() == stars


@pytest.mark.parametrize(
    ("values", "expected", "used", "shown"),
    [
        ([8, 4, 9], "1-5", "1-10", "1-10"),
        ([1, -1], "1-5", "-1-1", "-1-1"),
        ([4, 2], "1-10", "1-10", "1-5"),
        ([0, 2, 9], "1-10", "1-10", "1-10"),
    ],
)
def test_the_reader_tells_what_it_used_and_what_was_shown(values, expected, used, shown):
    reader = read_shards(rated(values), ReadOptions(labels=True), Conventions(expected))
    assert (reader.conventions.scale, reader.shown.scale) == (used, shown)


@pytest.mark.parametrize(
    ("column", "values", "first"),
    [("score", [0, 3, 9], "neg"), ("NPS", [0, 9, 10], "neg"), ("score", [0, 0, 8, 9], None)],
)
def test_zero_out_of_ten_is_a_rating_unless_it_stands_apart(read, column, values, first):
    assert read(rated(values, column))["label"][0] == first


def test_a_bad_scale_flag(read):
    with pytest.raises(InputError, match="such as 1-10"):
        read(rated([1]), scale="stars")


@given(st.text("0123456789.,/-+ %★☆*½of") | st.text())
def test_any_cell_is_on_the_scale_or_unreadable(cell):
    rated = read_rating(cell, STARS)
    assert rated is None or rated.rating is None or 1 <= rated.rating <= 5
