import polars as pl
import pytest

import lexadapt
from tests.store.made_up import ask, hotel_reviews, inverted, published, reviews, run_on, suspects

pytestmark = pytest.mark.usefixtures("no_lexicons")

NEW = reviews(120, 1000)
BROKEN = {
    "all 5": NEW.with_columns(rating=5),
    "all 1": NEW.with_columns(rating=1),
    "shuffled": NEW.with_columns(pl.col("rating").shuffle(1)),
    "off by a row": NEW.sample(fraction=1, shuffle=True, seed=1).with_columns(
        pl.col("rating").shift(1)
    ),
    "inverted": inverted(NEW),
    "stored texts removed": reviews(360).with_columns(text=pl.lit("[removed]")),
    "new texts removed": NEW.with_columns(text=pl.lit("Error: not found")),
    "no texts": NEW.with_columns(text=pl.lit("")),
}


def test_broken_dumps_are_held_back_and_named_until_they_are_dropped(started, dumps, store):
    before = published(store)
    named = {f"night-{n}": frame for n, frame in enumerate(BROKEN.values(), 2)}
    for summary in (run_on(dumps, store, named), lexadapt.run(dumps, store)):
        assert (summary["status"], summary["exit_code"]) == ("rejected", 1)
        assert suspects(summary) == [f"{name}.csv" for name in named]
        assert f"lexadapt drop {summary['suspects'][0]['id']} " in summary["message"]
    assert (summary["count_reviews"], published(store)) == (400, before)
    assert ask(store, "select count(*) from reviews where text = '[removed]'") == [(0,)]
    assert lexadapt.drop(suspects(summary), store)["exit_code"] == 0


def test_an_outage_passes_and_so_do_a_few_removed_reviews(started, dumps, store):
    angry = NEW.filter(pl.col("rating") < 3).with_columns(rating=1)
    moderated = pl.concat([reviews(3).with_columns(text=pl.lit("[removed]")), reviews(30, 2000)])
    summary = run_on(dumps, store, {"night-2": angry, "night-3": moderated})
    assert (summary["exit_code"], summary["count_reviews"]) == (0, 490)


def test_small_shuffled_dumps_of_mostly_happy_reviews_are_held_back(started, dumps, store):
    def night(number):
        frame = reviews(60, 1000 * number)
        return frame.filter((pl.col("rating") > 3) | (pl.int_range(60) < 10))

    sound = {f"night-{n}": night(n) for n in range(2, 5)}
    shuffled = {
        f"night-{n}": night(n).with_columns(pl.col("rating").shuffle(n)) for n in range(5, 8)
    }
    assert suspects(run_on(dumps, store, sound | shuffled)) == [f"{name}.csv" for name in shuffled]


def test_inverted_rows_are_noticed_at_the_end_of_a_growing_file(started, dumps, store):
    grown = pl.concat([reviews(400), inverted(reviews(20, 400))])
    summary = run_on(dumps, store, {"night-1": grown})
    assert (summary["status"], summary["count_reviews"]) == ("rejected", 400)


def test_inverted_dumps_that_are_each_too_small_are_noticed_together(started, dumps, store):
    named = {f"night-{night}": inverted(reviews(2, 1000 * night)) for night in range(2, 8)}
    assert len(suspects(run_on(dumps, store, named))) == 6


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"rating": 5}, "ratings"),
        ({"date": pl.col("date").dt.offset_by("1mo")}, "change the dates of 200"),
        ({"hotel": pl.lit("Other")}, "change the items of 200"),
    ],
)
def test_an_export_that_would_change_many_values_is_held_until_a_sound_one_comes(
    dumps, store, change, reason
):
    old = hotel_reviews(200, 1, share=0.95)
    run_on(dumps, store, {"reviews": old})
    before = ask(store, "from reviews order by all")
    [held] = run_on(dumps, store, {"reviews": old.with_columns(**change)})["suspects"]
    assert reason in held["reason"]
    assert ask(store, "from reviews order by all") == before
    assert run_on(dumps, store, {"again": old.reverse()})["exit_code"] == 0


def test_fives_alone_are_held_unless_the_source_gives_little_else(dumps, store):
    def fives(seed, share):
        rating = pl.when(pl.int_range(100) < 100 * share).then(5).otherwise(4)
        return hotel_reviews(100, seed, share=1).with_columns(rating=rating)

    named = {"inn-1": fives(1, 0.5), "inn-2": fives(2, 1)[:30]}
    named |= {"spa-1": fives(3, 0.95), "spa-2": fives(4, 1)[:30]}
    assert suspects(run_on(dumps, store, named)) == ["inn-2.csv"]


@pytest.mark.parametrize("is_dropped", [False, True])
def test_rows_that_were_held_stay_out_until_they_are_put_right(dumps, store, is_dropped):
    old, late, later = hotel_reviews(100, 1), hotel_reviews(40, 2), hotel_reviews(200, 3)
    run_on(dumps, store, {"reviews": old})
    [held] = run_on(dumps, store, {"reviews": pl.concat([old, inverted(late)])})["suspects"]
    if is_dropped:
        lexadapt.drop(held["id"], store)
    renumbered = inverted(late).with_columns(id="new-" + pl.col("id"))
    summary = run_on(dumps, store, {"reviews": pl.concat([old, renumbered, later])})
    assert (summary["count_reviews"], summary["rows"]["held"]) == (300, 40)
    assert summary["exit_code"] == (not is_dropped)
    summary = run_on(dumps, store, {"reviews": pl.concat([old, late, later])})
    assert (summary["exit_code"], summary["count_reviews"]) == (0, 340)
