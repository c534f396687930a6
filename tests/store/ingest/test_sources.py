"""A dump never changes the meaning of another source's reviews."""

from datetime import date

import polars as pl
import pytest

import lexadapt
from tests.store.made_up import ask, good, reviews, run_on, texts, texts_of, with_ids

pytestmark = pytest.mark.usefixtures("no_reports")

RATINGS = "select source, min(rating), max(rating), count(label) from reviews group by 1 order by 1"


def by_source(store):
    return dict(ask(store, "select source, count(*) from reviews group by source"))


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (("north", "south"), [f"R{n}" for n in range(30)]),
        (("shop-a", "shop-b"), range(1, 31)),
        (("shop-1", "shop-2"), range(100_001, 100_031)),
    ],
)
def test_two_shops_with_the_same_ids_keep_their_reviews_and_their_edits(dumps, store, names, ids):
    one, other = with_ids(good(30), ids), with_ids(good(30, 100), ids)
    edit = other[5].with_columns(text=pl.col("text") + " Refunded.")
    run_on(dumps, store, {f"{names[0]}-0": one, f"{names[1]}-0": other, f"{names[1]}-1": edit})
    assert texts(store) == texts_of(one, other[:5], edit, other[6:])
    assert list(by_source(store).values()) == [30, 30]


def test_a_shop_whose_daily_ids_reach_anothers_loses_none(dumps, store):
    named = {
        "north-1": with_ids(good(60), range(1, 61)),
        "south-1": with_ids(good(50, 100), range(1, 51)),
        "south-2": with_ids(good(6, 200), range(51, 57)),
        "south-3": with_ids(good(6, 300), range(57, 63)),
    }
    run_on(dumps, store, named)
    assert by_source(store) == {"north": 60, "south": 62}


def test_an_ambiguous_dump_waits_for_its_source_to_be_named(dumps, store):
    day = pl.lit(date(2026, 3, 1))
    first = good(100).with_columns(date=day)
    doubtful = good(30, 500).with_columns(first["id"].head(30), date=day)
    summary = run_on(dumps, store, {"shop-1": first, "shop-2": doubtful, "shop-3": good(5, 900)})
    assert (summary["exit_code"], summary["count_reviews"]) == (2, 105)
    assert "--source shop" in summary["skipped"][0]["reason"]

    lexadapt.run(dumps / "shop-2.csv", store, source="outlet")
    assert by_source(store) == {"shop": 105, "outlet": 30}
    assert lexadapt.run(dumps, store)["run"] is None
    assert lexadapt.run(dumps / "shop-2.csv", store, source="shop")["count_reviews"] == 105


@pytest.mark.parametrize("names", [("a-stars", "b-tens"), ("b-stars", "a-tens"), ("n-1", "n-2")])
def test_each_source_keeps_its_scale(dumps, store, names):
    tens = good(8, 100).with_columns(pl.col("rating") * 2)
    for name, frame in sorted(zip(names, (good(8), tens), strict=True)):
        run_on(dumps, store, {name: frame})
    assert [row[1:] for row in ask(store, RATINGS)] == [(4, 5, 8)] * 2


def test_a_scale_that_is_given_holds_for_the_sources_of_that_run(dumps, store):
    run_on(dumps, store, {"stars": good(8)})
    good(8, 100).write_csv(dumps / "tens.csv")
    lexadapt.run(dumps / "tens.csv", store, scale="1-10", force=True)
    assert lexadapt.run(dumps, store)["run"] is None
    assert [row[:3] for row in ask(store, RATINGS)] == [("stars", 4, 5), ("tens", 2, 2.5)]


def test_stray_ratings_are_unreadable_and_change_no_others(dumps, store):
    strays = good(40, 100).with_columns(rating=pl.Series([10, 8, *[4] * 38]))
    run_on(dumps, store, {"night-1": good(20), "night-2": strays})
    assert ask(store, RATINGS) == [("night", 4, 5, 58)]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_night_of_low_scores_out_of_ten_is_not_read_as_stars(dumps, store, order):
    nights = [
        good(4).with_columns(rating=pl.Series([10, 9, 8, 7])),
        reviews(8, 100).filter(pl.col("rating") < 3).with_columns(rating=pl.Series([1, 2, 4, 4])),
    ]
    for number, night in enumerate(order):
        summary = run_on(dumps, store, {f"night-{number}": nights[night]})
    assert (summary["count_pos"], summary["count_neg"], summary["count_reviews"]) == (4, 4, 8)
    assert lexadapt.run(dumps, store)["run"] is None


def test_dates_are_read_in_their_own_sources_order(dumps, store):
    def dated(first, day):
        return good(1, first).with_columns(date=pl.lit(day))

    named = {"uk-1": dated(0, "31/03/2026"), "uk-2": dated(1, "04/01/2026")}
    run_on(dumps, store, named | {"us-1": dated(2, "04/01/2026")})
    days = "select date from reviews where id in ('r2', 'r4') order by id"
    assert ask(store, days) == [(date(2026, 1, 4),), (None,)]
    run_on(dumps, store, {"us-2": dated(3, "04/30/2026")})
    assert ask(store, days) == [(date(2026, 1, 4),), (date(2026, 4, 1),)]


def test_items_are_found_and_kept_columns_keep_their_types(dumps, store):
    north = good(2).with_columns(
        hotel=pl.lit("Astoria"), nights=3, **{"it's/x": pl.lit("a")}, source=7
    )
    keep = ["nights", "it's/x", "source"]
    run_on(dumps, store, {"north": north, "south": good(1, 100)}, keep=keep)
    columns = (
        """select item, nights, "it's/x", input_source from reviews group by all order by all"""
    )
    assert ask(store, columns) == [("Astoria", 3, "a", 7), (None, None, None, None)]
    with pytest.raises(lexadapt.InputError, match="nigths"):
        lexadapt.run(dumps, store, keep="nigths")
    assert run_on(dumps, store, {"north-2": north.with_columns(nights=4)})["count_reviews"] == 3
    assert ask(store, "select sum(nights) from scores") == [(8,)]
