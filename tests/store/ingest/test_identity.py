"""Which rows are one review, on frames."""

from datetime import date, timedelta

import polars as pl
import pytest

from tests.store.ingest.frames import rows_of, standing, texts_from
from tests.store.made_up import edited, good, hotel_reviews, texts_of, with_ids


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (range(30), range(30)),
        (range(1, 31), range(1, 4)),
        (range(30), range(0, 300, 5)),
        (range(0, 90, 3), range(0, 120, 4)),
        (range(100, 130), range(100, 130)),
        (range(5000, 5100), range(5095, 5200)),
        ([*range(15), *range(15)], range(500, 503)),
        ([f"R{n}" for n in (1, 2)], [f"R{n}" for n in range(1, 30)]),
    ],
    ids=["alike", "short", "gaps", "gaps in both", "page 2", "ranges meet", "joined", "lettered"],
)
def test_row_numbers_never_merge_reviews(first, second):
    frames = with_ids(good(len(first)), first), with_ids(good(len(second), 200), second)
    assert texts_from(*frames) == texts_from(*frames[::-1]) == texts_of(*frames)


def test_an_export_that_renumbers_its_last_rows_loses_none():
    old, extra = good(40), good(1, 100)
    new = pl.concat([old[:30], extra, old[30:]])
    assert texts_from(with_ids(old, range(40)), with_ids(new, range(41))) == texts_of(new)


@pytest.mark.parametrize("case", ["text ids", "large ids", "few edits", "export", "continued"])
def test_an_edit_replaces_its_earlier_self(case):
    start = 700_000 if case == "large ids" else 1
    old = good(100) if case == "text ids" else with_ids(good(100), range(start, start + 100))
    rows = list(range(20)) if case.endswith("ids") else [16, 41]
    edits, rest = edited(old[rows]), old.filter(~pl.int_range(100).is_in(rows))
    if case in ("export", "continued"):
        edits = edits.with_columns(date=date(2026, 1, 1))
    more = with_ids(good(100, 200), range(101, 201)) if case == "continued" else old.clear()
    new = pl.concat([edits, rest if case == "export" else more])
    assert texts_from(old, new) == texts_of(edits, rest, more)


def test_the_latest_date_wins_and_then_the_newest_dump():
    old = with_ids(good(2), ["a1b2c3d", "e4f5g6h"])
    later = old[0].with_columns(pl.col("date").dt.offset_by("1d"), text=pl.lit("Dated later."))
    renamed = old[1].with_columns(text=pl.lit("In a later dump."))
    assert texts_from(later, old, renamed) == ["Dated later.", "In a later dump."]


def test_a_date_in_the_future_does_not_block_its_correction():
    old = with_ids(good(1), ["a1b2c3d"]).with_columns(date=date(2092, 3, 31))
    corrected = old.with_columns(text=pl.lit("Corrected, fine."), date=date(2026, 4, 30))
    assert texts_from(old, corrected) == texts_of(corrected)


def test_edits_to_ids_1_2_3_replace_their_reviews_under_any_name():
    old = with_ids(good(120), range(1, 121))
    edits = old.with_columns(pl.col("text") + " Refunded.", pl.col("date").dt.offset_by("5d"))
    expected = texts_of(edits[:3], old[3:100], edits[100], old[101:])
    assert texts_from(old, edits[:3], edits[100], sources="abc") == expected


def test_texts_from_one_template_are_no_edits():
    asked = pl.lit("What did you like or dislike about your stay with us this time? ")
    nights = [with_ids(good(9, first), range(9)) for first in (0, 100)]
    nights = [each.with_columns(text=asked + pl.col("text")) for each in nights]
    assert texts_from(*nights) == texts_of(*nights)


@pytest.mark.parametrize("ids", [[f"R{n}" for n in range(30)], range(100_001, 100_031)])
@pytest.mark.parametrize("sources", ["abb", "aaa"])
def test_two_shops_with_the_same_ids_keep_their_reviews_and_their_edits(ids, sources):
    one, other = with_ids(good(30), ids), with_ids(good(30, 100), ids)
    edit = other[5].with_columns(text=pl.col("text") + " Refunded.")
    assert texts_from(one, other, edit, sources=sources) == texts_of(
        one, other[:5], edit, other[6:]
    )


def test_a_shop_whose_daily_ids_reach_anothers_loses_none():
    spans = [(1, 61), (1, 51), (51, 57), (57, 63)]
    nights = [with_ids(good(b - a, 100 * n), range(a, b)) for n, (a, b) in enumerate(spans)]
    assert texts_from(*nights, sources="abbb") == texts_from(*nights) == texts_of(*nights)


def test_an_ambiguous_dump_counts_in_doubt_in_either_order():
    first = good(100).with_columns(date=date(2026, 3, 1))
    doubtful = good(30, 500).with_columns(first["id"].head(30), date=date(2026, 3, 1))
    for dumps in [(first, doubtful), (doubtful, first)]:
        rows = rows_of(*dumps)
        assert (rows["review"].n_unique(), (rows["doubt"] == "id").sum()) == (130, 30)
    assert len(texts_from(first, doubtful, names_id=True, names_source=True)) == 100


def test_people_who_wrote_the_same_word_are_counted_each_once():
    def night(first, count_good):
        same = pl.DataFrame({"rating": [5] * count_good, "text": "Good"})
        return pl.concat([good(10, first).select("rating", "text"), same])

    first, second = night(0, 200), night(10, 150)
    whole = pl.concat([second, first])
    assert len(texts_from(first, first.reverse())) == 210
    assert len(texts_from(first, first.reverse(), second)) == 370
    assert len(texts_from(first, second, whole.sample(370, shuffle=True, seed=0))) == 370
    assert len(texts_from(whole, first, second)) == 370


def test_a_long_text_is_one_review_and_a_short_one_belongs_to_its_item():
    long = pl.concat([good(2), good(2)]).select("rating", "text", item=pl.lit("Astoria"))
    short = pl.DataFrame({"rating": [5, 5], "text": "Good", "item": ["Astoria", "Bristol"]})
    reviews = standing(rows_of(pl.concat([long, short]), pl.concat([long, short.reverse()])))
    assert sorted(reviews["item_hash"].value_counts()["count"]) == [1, 3]


def test_a_sites_long_filler_is_not_one_persons_text():
    filler = "This guest gave a rating, and did not leave any comment about the stay."
    assert len(texts_from(pl.DataFrame({"rating": [1, 3, 5, 5], "text": filler}))) == 4


def test_reviews_with_the_id_n_a_stay_apart():
    for step in (20, 100):
        nights = [
            hotel_reviews(100, n, lambda i: "N/A" if i % step == 7 else f"r{n}-{i}")  # noqa: B023
            for n in range(6)
        ]
        assert len(texts_from(*nights)) == 600


def test_survey_nights_that_share_stock_phrases_do_not_overlap():
    stock = ["Very good service, thank you", "Everything was perfect", "Great place to stay at"]
    short = pl.DataFrame({"rating": 5, "text": ["Good", "Nice", "Great"] * 32 + ["Good", *stock]})
    nights = [
        pl.concat([hotel_reviews(100, n)["rating", "text"], short], how="vertical_relaxed")
        for n in range(5)
    ]
    assert len(texts_from(*nights)) == len(texts_from(pl.concat(nights))) == 1000


def test_an_export_with_no_ids_may_gain_dates_or_rename_its_item():
    old = hotel_reviews(600, 1, sentences=2).drop("id").rename({"hotel": "item"})
    assert texts_from(old.drop("date"), old) == texts_of(old)
    assert texts_from(old, old.with_columns(item=pl.lit("Alpha Hotel & Spa"))) == texts_of(old)


def test_exports_that_are_cut_within_a_busy_day_lose_no_short_review():
    said = pl.when(pl.int_range(200) % 2 == 0).then(pl.lit("Good")).otherwise("text")
    whole = good(200).select("rating", text=said, date=date(2026, 3, 1))
    assert texts_from(whole[:120], whole[79:]) == texts_of(whole)


def test_ids_that_went_through_pandas_or_a_spreadsheet():
    old = with_ids(good(30), range(500, 530))
    new = pl.concat([edited(old[:1]), old[1:]]).cast({"id": pl.Float64})
    assert texts_from(old, new) == texts_of(new)
    rounded = [f"1.234{number}E+17" for number in range(10, 40)]
    nights = with_ids(good(30), rounded), with_ids(good(2, 100), rounded[-2:])
    assert texts_from(*nights) == texts_of(*nights)


def test_a_copy_of_a_short_review_does_not_change_anothers_rating():
    short = pl.DataFrame({"rating": [2, 5], "text": "Ok", "date": date(2026, 3, 1)})
    old = pl.concat([good(3), short, good(3, 50)], how="diagonal_relaxed")
    found = standing(rows_of(old, old.remove(rating=2)))
    assert sorted(found.filter(text="Ok")["rating"]) == [2, 5]


@pytest.mark.parametrize(("typed", "retyped"), [(". ", ".\r\n"), (" ", "  "), ("'", "’")])
def test_a_retyped_export_adds_no_review(typed, retyped):
    old = good(30).drop("id").with_columns(text=pl.col("text") + " We'd return.")
    new = old.with_columns(pl.col("text").str.replace_all(typed, retyped, literal=True))
    assert rows_of(old, new)["review"].n_unique() == 30


def test_an_excerpt_does_not_replace_the_whole_text():
    whole = hotel_reviews(20, seed=1, sentences=6)
    excerpts = whole.with_columns(text=pl.col("text").str.head(80) + "… Read more")
    assert texts_from(whole, excerpts) == texts_from(excerpts, whole) == texts_of(whole)


def test_a_text_that_gains_a_title_is_in_doubt():
    old = good(30).drop("id")
    rows = rows_of(old, old.with_columns(text="Our stay\n" + pl.col("text")))
    # Where two texts of a dump start alike, the start shows nothing.
    assert rows.filter(turn=1, is_template=False)["doubt"].to_list() == ["text"] * 28
    assert rows["review"].n_unique() == 60


@pytest.mark.parametrize("hours", [0, 9, -5.5])
@pytest.mark.parametrize("order", ["date_cell", "text"])
def test_the_time_of_day_tells_short_texts_apart(hours, order):
    number = pl.int_range(pl.len())
    world = good(600).select(
        text=pl.when(number % 3 == 0).then("text").otherwise(pl.lit("Good")),
        at=pl.datetime(2026, 3, 1) + pl.duration(seconds=421 * number),
    )

    def export(rows, shift):
        at = pl.col("at") + timedelta(hours=shift)
        return rows.select("text", date=at.dt.date(), date_cell=at.cast(pl.String)).sort(order)

    assert texts_from(export(world[:400], 0), export(world[250:], hours)) == texts_of(world)


@pytest.mark.parametrize("spelling", ["%F %T", "%D %-I:%M %p", "%F à %Hh%M", "%F %H.%M.%S"])
def test_the_same_hour_of_another_day_or_half_day_is_another_review(spelling):
    number = pl.int_range(pl.len())
    world = good(300).select(
        text=pl.when(number % 3 == 0).then("text").otherwise(pl.lit("Good")),
        at=pl.datetime(2026, 3, 1) + pl.duration(minutes=10 * number),
    )
    rows = world.select("text", date=pl.col("at").dt.date(), date_cell="at")
    old = rows[:190].cast({"date_cell": pl.String})
    new = rows[160:].with_columns(pl.col("date_cell").dt.to_string(spelling))
    assert texts_from(old, new) == texts_of(world)
