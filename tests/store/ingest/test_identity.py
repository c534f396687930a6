"""Which reviews count. These stores are too small to adapt, which keeps the tests quick."""

import os
import shutil

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexadapt
from tests.store.made_up import (
    BASE,
    ask,
    counts,
    good,
    polarities,
    reviews,
    run_on,
    texts,
    texts_of,
    with_ids,
)

pytestmark = pytest.mark.usefixtures("no_reports")


def edited(frame):
    return frame.with_columns(
        text=pl.format("On second thoughts, fine. {}", pl.int_range(pl.len()))
    )


def nights(*frames):
    return {f"night-{number}": frame for number, frame in enumerate(frames)}


@settings(max_examples=2)
@given(
    cuts=st.lists(st.integers(1, 399), min_size=1, max_size=2, unique=True).map(sorted),
    overlap=st.integers(0, 80),
    ids=st.sampled_from(["true", "row numbers", "none"]),
    shuffle=st.randoms(),
)
def test_any_split_and_order_gives_the_same_counts_and_lexicon(
    first_night, tmp_path_factory, cuts, overlap, ids, shuffle
):
    folder, whole = tmp_path_factory.mktemp("split"), reviews(400)
    spans = list(zip([0, *cuts], [*cuts, 400], strict=True))
    shuffle.shuffle(spans)
    for start, end in spans:
        part = whole[max(start - overlap, 0) : end].reverse()
        if ids != "true":
            part = with_ids(part, range(len(part))) if ids == "row numbers" else part.drop("id")
        part.write_ndjson(folder / f"{start}.jsonl")
        lexadapt.run(folder, folder / "store", base=BASE)
    assert counts(folder / "store") == counts(first_night / "store")
    assert polarities(folder / "store") == polarities(first_night / "store")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (range(30), range(30)),
        (range(1, 31), range(1, 4)),
        (range(30), range(0, 300, 5)),
        (range(0, 90, 3), range(0, 120, 4)),
        (range(100, 130), range(100, 130)),
        ([*range(15), *range(15)], range(500, 503)),
    ],
    ids=["alike", "short", "gaps in one", "gaps in both", "second pages", "joined files"],
)
def test_row_numbers_never_merge_reviews(dumps, store, first, second):
    frames = with_ids(good(len(first)), first), with_ids(good(len(second), 100), second)
    run_on(dumps, store, nights(*frames))
    assert texts(store) == texts_of(*frames)


def test_an_export_that_renumbers_its_last_rows_loses_none(dumps, store):
    old, extra = good(40), good(1, 100)
    new = pl.concat([old[:30], extra, old[30:]])
    run_on(dumps, store, nights(with_ids(old, range(40)), with_ids(new, range(41))))
    assert texts(store) == texts_of(new)


@pytest.mark.parametrize("case", ["text ids", "large ids", "few edits", "export", "continued"])
def test_an_edit_replaces_its_earlier_self(dumps, store, case):
    start = 700_000 if case == "large ids" else 1
    old = good(100) if case == "text ids" else with_ids(good(100), range(start, start + 100))
    rows = list(range(20)) if case.endswith("ids") else [16, 41]
    edits, rest = edited(old[rows]), old.filter(~pl.int_range(100).is_in(rows))
    more = with_ids(good(100, 200), range(101, 201)) if case == "continued" else old.clear()
    run_on(dumps, store, nights(old, pl.concat([edits, rest if case == "export" else more])))
    assert texts(store) == texts_of(edits, rest, more)
    assert ask(store, "select count(distinct review) from tokens") == [(100 + len(more),)]
    assert ask(store, "select df from counts where term = 'balcony'") == [(len(rest) + len(more),)]


def test_the_latest_date_wins_and_then_the_latest_dump_whenever_it_arrives(dumps, store):
    old = good(2)
    later = old[0].with_columns(pl.col("date").dt.offset_by("1d"), text=pl.lit("Dated later."))
    renamed = old[1].with_columns(text=pl.lit("In a later dump."))
    for name, frame in [("night-10", renamed), ("night-1", later), ("night-9", old)]:
        frame.write_csv(dumps / f"{name}.csv")
        lexadapt.run(dumps, store)
    assert texts(store) == ["Dated later.", "In a later dump."]


def test_an_edit_under_another_name_is_known_by_its_text_and_follows_the_files_times(dumps, store):
    old = good(3)
    old.write_csv(dumps / "reviews.csv")
    os.utime(dumps / "reviews.csv", (0, 1000))
    edits = old.with_columns(text=pl.col("text") + " Refunded.")
    run_on(dumps, store, {"edits": edits})
    assert texts(store) == texts_of(edits)


def test_edits_to_ids_1_2_3_replace_their_reviews(dumps, store):
    old = with_ids(good(120), range(1, 121))
    edits = old.with_columns(pl.col("text") + " Refunded.", pl.col("date").dt.offset_by("5d"))
    run_on(dumps, store, nights(old, edits[:3], edits[100]))
    assert texts(store) == texts_of(edits[:3], old[3:100], edits[100], old[101:])


def test_rewritten_reviews_that_look_like_row_numbers_are_kept_until_told(dumps, store, caplog):
    old = with_ids(good(30), range(1, 31)).drop("date")
    run_on(dumps, store, nights(old, edits := edited(old[:3])))
    assert texts(store) == texts_of(old, edits)
    assert "--source night --id" in caplog.text
    lexadapt.run(dumps / "night-1.csv", store, source="night", id="id")
    assert texts(store) == texts_of(old[3:], edits)


def test_a_date_in_the_future_does_not_block_its_correction(dumps, store):
    old = good(3).with_columns(date=pl.Series(["31/03/2092", "31/03/2026", "31/03/2026"]))
    corrected = old[0].with_columns(text=pl.lit("Corrected, fine."), date=pl.lit("30/04/2026"))
    run_on(dumps, store, nights(old, corrected))
    assert texts(store) == texts_of(corrected, old[1:])


def test_people_who_wrote_the_same_word_are_counted_each_once(dumps, store):
    def night(first, count_good):
        same = pl.DataFrame({"rating": [5] * count_good, "text": "Good"})
        return pl.concat([good(10, first).select("rating", "text"), same])

    first, second = night(0, 200), night(10, 150)
    assert run_on(dumps, store, nights(first))["count_reviews"] == 210
    assert run_on(dumps, store, {"again": first.reverse()})["count_reviews"] == 210
    assert run_on(dumps, store, {"night-1": second})["count_reviews"] == 370
    assert run_on(dumps, store, {"all": pl.concat([second, first])})["count_reviews"] == 370


def test_a_long_text_is_one_review_and_a_short_one_belongs_to_its_item(dumps, store):
    long = pl.concat([good(2), good(2)]).select("rating", "text", hotel=pl.lit("Astoria"))
    short = pl.DataFrame({"rating": [5, 5], "text": "Good", "hotel": ["Astoria", "Bristol"]})
    run_on(dumps, store, nights(pl.concat([long, short]), pl.concat([long, short.reverse()])))
    assert ask(store, "select item, count(*) from reviews group by 1 order by 1") == [
        ("Astoria", 3),
        ("Bristol", 1),
    ]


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
