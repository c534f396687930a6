"""Dumps as they come, grow, change and go, and the account of their rows."""

import os
import shutil
from itertools import permutations

import polars as pl
import pytest

import lexadapt
from tests.store.made_up import (
    ask,
    edited,
    good,
    hotel_reviews,
    nights,
    run_on,
    texts,
    texts_of,
    with_ids,
)

pytestmark = pytest.mark.usefixtures("no_lexicons")


def test_every_row_is_accounted_for(dumps, store):
    old = good(30)
    run_on(dumps, store, nights(old))
    lexadapt.forget("r0", store)
    again = pl.concat([old[:26], edited(old[26:]), good(5, 100)])
    (dumps / "night-1.jsonl").write_text(again.write_ndjson() + '{"id": "r9", broken\n')
    held = hotel_reviews(40, 1).with_columns(rating=6 - pl.col("rating"))
    summary = run_on(dumps, store, {"night-2": held})
    fates = {"new": 5, "known": 25, "edits": 4, "held": 40, "forgotten": 1, "unreadable": 1}
    assert summary["rows"] == {"read": 76, **fates}
    assert "Read 76 rows = 5 new + 25 known + 4 edits + 40 held + 1 forgotten" in summary["message"]
    asked = (
        "select fate, rows.reason, reviews.text from rows join dumps using (dump) left join reviews"
    )
    asked += " using (review) where name like '%night-1.jsonl' and row in (1, 2, 28) order by row"
    assert ask(store, asked) == [
        ("forgotten", "its review was forgotten", None),
        ("known", "same id and much the same text", old["text"][1]),
        ("edit", "same id, and the ids are real", again["text"][27]),
    ]


def test_the_order_of_arrival_changes_nothing(tmp_path):
    whole = pl.concat([good(20), good(3, 50).with_columns(id=None, text=pl.lit("Good"))])
    last = pl.concat([edited(whole[12:14]), whole[14:]])
    named = nights(whole[:12].drop("id"), whole[6:22].with_columns(rating=None), last)
    results = set()
    for order in list(permutations(named))[::2]:
        (folder := tmp_path / "".join(order)).mkdir()
        for name in order:
            run_on(folder, folder / "store", {name: named[name]})
        results.add(
            tuple(ask(folder / "store", "select * exclude (since_run) from reviews order by all"))
        )
    assert [len(each) for each in results] == [23]


def test_a_later_copy_never_erases_a_value(dumps, store):
    old = hotel_reviews(60, 1).with_columns(plan=pl.lit("gold"))
    renamed = old.rename({"rating": "q7_answer", "hotel": "accommodation_title"})
    blanked = (old.with_columns(**{name: None}) for name in ("date", "rating", "plan"))
    for frame in (old, *blanked, renamed):
        assert run_on(dumps, store, {"reviews": frame}, keep="plan")["exit_code"] == 0
    counts = "select count(*), count(rating), count(date), count(item), count(plan) from reviews"
    assert ask(store, counts) == [(60,) * 5]


def test_the_first_of_february_comes_after_the_last_of_january(dumps, store):
    old = good(10)
    new = old.with_columns(text=pl.col("text") + " Update: they stole my deposit.")
    run_on(dumps, store, {"export_01022026": new, "export_31012026": old})
    assert texts(store) == texts_of(new)


def test_an_edit_leaves_no_tokens_of_its_earlier_self(dumps, store):
    run_on(dumps, store, nights(old := good(10)))
    run_on(dumps, store, {"night-1": edited(old[:4])})
    assert ask(store, "select count(distinct review) from tokens") == [(10,)]
    assert ask(store, "select count(*) from tokens where form = 'balcony'") == [(6,)]
    lexadapt.drop("night-1.csv", store)
    assert texts(store) == texts_of(old)


def test_rewritten_reviews_that_look_like_row_numbers_are_kept_until_told(dumps, store):
    old = with_ids(good(30), range(1, 31)).drop("date")
    summary = run_on(dumps, store, nights(old, edits := edited(old[:3])))
    assert texts(store) == texts_of(old, edits)
    assert "--source night --id" in summary["message"]
    lexadapt.run(dumps / "night-1.csv", store, source="night", id="id")
    assert texts(store) == texts_of(old[3:], edits)


def test_an_edit_under_another_name_is_known_by_its_text_and_follows_the_files_times(dumps, store):
    old = good(3)
    old.write_csv(dumps / "reviews.csv")
    os.utime(dumps / "reviews.csv", (0, 1000))
    edits = old.with_columns(text=pl.col("text") + " Refunded.")
    run_on(dumps, store, {"edits": edits})
    assert texts(store) == texts_of(edits)


def test_a_growing_file_is_tagged_once_and_leaves_no_half_review(dumps, store):
    frame = good(30).drop("id")
    content = frame.write_csv()
    (dumps / "all.csv").write_text(content[: content.index("room 38")])
    lexadapt.run(dumps, store)
    (dumps / "all.csv").write_text(content)
    assert lexadapt.run(dumps, store)["count_tagged"] == 11
    assert texts(store) == texts_of(frame)


def test_renamed_deleted_and_overwritten_dumps_keep_their_reviews(dumps, store):
    run_on(dumps, store, nights(good(5), good(5, 5)))
    shutil.move(dumps / "night-0.csv", dumps / "moved.csv")
    (dumps / "night-1.csv").unlink()
    assert lexadapt.run(dumps, store)["run"] is None
    good(5, 10).write_csv(dumps / "moved.csv")
    assert lexadapt.run(dumps, store)["count_reviews"] == 15


def test_a_file_that_goes_back_to_an_earlier_content_is_followed(dumps, store):
    for frame in (good(3), edited(good(3)), good(3)):
        run_on(dumps, store, nights(frame))
        assert texts(store) == texts_of(frame)


def test_a_window_ends_at_the_newest_believable_date(dumps, store):
    frame = good(5).with_columns(
        date=pl.Series(["2024-01-01", "2024-12-15", "2025-01-01", "2099-01-01", None])
    )
    frame.write_csv(dumps / "all.csv")
    lexadapt.run(dumps, store, window="30d")
    assert texts(store) == texts_of(frame[1:])
    assert ask(store, "select df from counts where term = 'balcony'") == [(4,)]
    assert lexadapt.run(dumps, store, window="all")["count_reviews"] == 5


def test_folders_of_text_files_and_frames_are_dumps_too(dumps, store):
    for label, text in [("pos", "Lovely."), ("neg", "Awful.")]:
        (dumps / label).mkdir()
        (dumps / label / "1.txt").write_text(text)
    assert lexadapt.run(dumps, store)["count_reviews"] == 2
    assert [lexadapt.run(good(3), store)["count_tagged"] for _ in range(2)] == [3, 0]
    assert ask(store, "select count(*) from dumps") == [(2,)]
