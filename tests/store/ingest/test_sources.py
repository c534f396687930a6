"""A dump never changes the meaning of another source's reviews."""

from datetime import date
from pathlib import Path

import polars as pl
import pytest

import lexadapt
from tests.store.made_up import (
    ask,
    day,
    good,
    hotel_reviews,
    reviews,
    run_on,
    texts,
    texts_of,
    with_ids,
)

pytestmark = pytest.mark.usefixtures("no_lexicons")

RATINGS = "select source, min(rating), max(rating), count(label) from reviews group by 1 order by 1"


def by_source(store):
    return dict(ask(store, "select source, count(*) from reviews group by source"))


def test_two_hotels_whose_ids_overlap_keep_their_reviews(dumps, store):
    alpha = hotel_reviews(300, 1, lambda i: 5000 + i, lambda i: day(i // 5))
    beta = hotel_reviews(300, 2, lambda i: 5100 + i, lambda i: day(60 + i // 5), item="Beta")
    summary = run_on(dumps, store, {"hotel-101": alpha, "hotel-102": beta})
    assert (summary["count_reviews"], summary["doubts"]) == (600, [])


def test_an_ambiguous_dump_counts_until_its_source_is_named(dumps, store):
    first = with_ids(good(100), range(500, 600)).with_columns(date=date(2026, 3, 1))
    doubtful = good(30, 500).with_columns(first["id"].head(30), date=date(2026, 3, 1))
    summary = run_on(dumps, store, {"shop-1": first, "shop-2": doubtful, "shop-3": good(5, 900)})
    assert (summary["exit_code"], summary["count_reviews"]) == (0, 135)
    assert [(each["kind"], each["count"]) for each in summary["doubts"]] == [("id", 30)]
    assert "--source shop --id" in summary["message"]

    assert lexadapt.run(dumps / "shop-2.csv", store, source="outlet")["doubts"] == []
    assert by_source(store) == {"shop": 105, "outlet": 30}
    assert lexadapt.run(dumps, store)["run"] is None
    assert lexadapt.run(dumps / "shop-2.csv", store, source="shop")["count_reviews"] == 105


def test_files_that_carry_a_weekday_are_one_source(dumps, store):
    run_on(dumps, store, {"reviews-mon": (old := hotel_reviews(300, 1, lambda i: 90000 + i))})
    edit = old[7].with_columns(date=day(70), text=pl.lit("They charged my card twice."), rating=1)
    new = hotel_reviews(30, 2, lambda i: 90300 + i, lambda i: day(70))
    run_on(dumps, store, {"reviews-tue": pl.concat([new, edit], how="vertical_relaxed")})
    assert texts(store) == texts_of(old[:7], edit, old[8:], new)


def test_a_quiet_night_of_one_star_and_unrated_reviews_is_negative(dumps, store):
    quiet = hotel_reviews(4, 2, share=0).with_columns(rating=pl.Series([1, 1, 0, 1]))
    run_on(dumps, store, {"night-1": hotel_reviews(40, 1), "night-2": quiet})
    labels = ask(store, "select label from reviews where id like 's2-%' order by id")
    assert labels == [("neg",), ("neg",), (None,), ("neg",)]


def test_a_night_of_low_and_middling_ratings_is_not_taken_for_shuffled(dumps, store):
    usual = hotel_reviews(200, 1).with_columns(pl.col("rating") * 2 - pl.int_range(200) % 2)
    bad = hotel_reviews(300, 2, share=0).with_columns(rating=pl.Series([2, 3, 4, 4, 5, 5] * 50))
    summary = run_on(dumps, store, {"booking-1": usual, "booking-2": bad})
    assert (summary["rows"]["new"], summary["rows"]["held"]) == (500, 0)


@pytest.mark.parametrize("names", [("booking-1", "booking-2"), ("booking-2", "booking-1")])
def test_a_bad_night_out_of_ten_goes_in_though_its_file_is_gone(dumps, store, names):
    usual = hotel_reviews(200, 1).with_columns(pl.col("rating") * 2 - pl.int_range(200) % 2)
    bad = hotel_reviews(40, 2, share=0).with_columns(rating=pl.Series([2, 3, 4, 4, 5] * 8))
    for name in names:
        run_on(dumps, store, {name: usual if name == "booking-1" else bad})
        (dumps / f"{name}.csv").unlink()
    bad_night = "select count(*), count(*) filter (label = 'pos') from reviews where id like 's2-%'"
    assert ask(store, bad_night) == [(40, 0)]


def test_a_thirteenth_settles_the_dates_of_an_export_with_no_ids(dumps, store):
    whole = hotel_reviews(130, 1, days=lambda i: day(i // 10).strftime("%d/%m/%Y")).drop("id")
    run_on(dumps, store, {"reviews": whole.head(120)})
    run_on(dumps, store, {"reviews": whole.reverse()})
    assert ask(store, "select count(*), count(date), max(date) from reviews") == [
        (130, 130, day(12))
    ]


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
    assert ask(store, "select sum(nights) from reviews") == [(8,)]


def test_a_kept_column_may_have_any_name(dumps, store):
    names = ["period", "has_id", "review", "rating_cell", "kept", "Order By"]
    frame = good(2).with_columns(**{name: pl.lit(f"{name}!") for name in names})
    run_on(dumps, store, {"north": frame}, keep=names)
    kept = lexadapt.query("from reviews", store).row(0)[-len(names) :]
    assert kept == tuple(f"{name}!" for name in names)


def test_items_that_differ_in_case_or_spacing_are_spelt_as_in_the_oldest_dump(dumps, store):
    for number, item in [(2, "HOTEL  A"), (1, "Hotel A"), (3, " hotel a")]:
        run_on(dumps, store, {f"night-{number}": hotel_reviews(3, number, item=item)})
    assert ask(store, "select item, count(*) from reviews group by item") == [("Hotel A", 9)]


def test_one_review_under_the_ids_of_six_variants_counts_once(store):
    file = Path(__file__).parents[2] / "io" / "misread" / "copies-under-variant-ids.csv"
    assert lexadapt.run(file, store)["count_reviews"] == 7
