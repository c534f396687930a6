import polars as pl
import pytest

import lexadapt
from tests.store.made_up import ask, inverted, published, reviews, run_on, suspects

pytestmark = pytest.mark.usefixtures("no_reports")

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
    assert (summary["status"], summary["count_reviews"]) == ("published", 490)


def test_small_shuffled_dumps_of_mostly_happy_reviews_are_held_back(started, dumps, store):
    def night(number):
        frame = reviews(60, 1000 * number)
        return frame.filter((pl.col("rating") > 3) | (pl.int_range(60) < 10))

    sound = {f"night-{n}": night(n) for n in range(2, 5)}
    shuffled = {
        f"night-{n}": night(n).with_columns(pl.col("rating").shuffle(n)) for n in range(5, 8)
    }
    assert suspects(run_on(dumps, store, sound | shuffled)) == [f"{name}.csv" for name in shuffled]


def test_the_others_go_in_and_a_sound_export_ends_the_hold(started, dumps, store):
    summary = run_on(dumps, store, {"night-2": BROKEN["all 5"], "night-3": reviews(20, 2000)})
    assert (summary["status"], summary["version"], summary["count_reviews"]) == ("rejected", 2, 420)
    summary = run_on(dumps, store, {"night-2": NEW})
    assert (summary["exit_code"], summary["count_reviews"]) == (0, 540)


def test_an_inverted_first_run_publishes_nothing_unless_forced(dumps, store):
    assert suspects(run_on(dumps, store, {"first": inverted(reviews(60))})) == ["first.csv"]
    assert not (store / "lexicon.parquet").exists()
    assert ask(store, "from lexicon") == []
    (dumps / "first.csv").unlink()
    summary = lexadapt.run(dumps, store, force=True)
    assert (summary["status"], summary["count_reviews"]) == ("published", 60)


def test_inverted_rows_are_noticed_at_the_end_of_a_growing_file(started, dumps, store):
    grown = pl.concat([reviews(400), inverted(reviews(20, 400))])
    summary = run_on(dumps, store, {"night-1": grown})
    assert (summary["status"], summary["count_reviews"]) == ("rejected", 400)
