import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lexadapt
from tests.store.made_up import ask, inverted, reviews, run_on, spanish, suspects

pytestmark = pytest.mark.usefixtures("no_reports")

RESULTS = ["id", "score", "sentiment", "probability", "matches", "language", "stars"]


def assert_scored_by(store, version, given):
    assert ask(store, "select distinct version from scores") == [(version,)]
    ((file,),) = ask(store, f"select file from versions where version = {version}")
    for view, verb in (("scores", lexadapt.score), ("mentions", lexadapt.aspects)):
        expected = verb(given, lexicon=store / file)
        stored = lexadapt.query(f"from {view}", store).select(expected.columns)
        assert_frame_equal(stored, expected, check_row_order=False)


def test_every_review_is_scored_by_the_one_version_that_is_named(
    started, dumps, store, monkeypatch
):
    unrated = reviews(10, 400).with_columns(rating=None)
    run_on(dumps, store, {"night-2": unrated})
    assert_scored_by(store, 2, reviews(410))

    monkeypatch.setattr("lexadapt.store.publish.scores._ALWAYS_CURRENT_REVIEWS", 100)
    assert run_on(dumps, store, {"night-3": reviews(20, 410)})["version"] == 3
    assert_scored_by(store, 2, reviews(430))
    run_on(dumps, store, {"night-4": reviews(40, 430)})
    assert ask(store, "select distinct version from scores") == [(4,)]
    lexadapt.rollback(store, 1)
    assert ask(store, "select distinct version from scores") == [(1,)]


def test_a_large_store_is_scored_again_once_the_lexicon_reads_it_otherwise(
    started, dumps, store, monkeypatch
):
    monkeypatch.setattr("lexadapt.store.publish.scores._ALWAYS_CURRENT_REVIEWS", 100)
    text = pl.format("The room was very musty on night {}.", "id")
    musty = reviews(60, 400).filter(pl.col("rating") < 3).with_columns(text=text)
    assert run_on(dumps, store, {"night-2": musty})["scored_version"] == 2
    assert ask(store, "select distinct sentiment from scores where text like '%musty%'") == [
        ("neg",)
    ]


def test_each_language_has_its_own_lexicon_and_none_learns_inverted_ratings(dumps, store):
    def spanish_terms():
        return ask(store, "from lexicon where language = 'es' order by all")

    run_on(dumps, store, {"night-1": pl.concat([reviews(120), spanish(80)])})
    assert lexadapt.load_lexicon(store / "lexicon.parquet").languages == ("en", "es")
    assert ask(store, "select count(sentiment) from scores") == [(200,)]
    before = spanish_terms()

    mixed = pl.concat([reviews(100, 200), inverted(spanish(60, 200))])
    summary = run_on(dumps, store, {"night-2": mixed})
    assert (summary["exit_code"], suspects(summary)) == (1, ["night-2.csv"])
    assert ask(store, "select count(*) from reviews") == [(200,)]

    summary = run_on(dumps, store, {"night-3": reviews(100, 400)})
    statuses = {each["language"]: each["status"] for each in summary["languages"]}
    assert statuses == {"en": "published", "es": "unchanged"}
    assert spanish_terms() == before
    assert ask(store, "select max(df) from lexicon where term = 'lovely'")[0][0] > 30


def test_aspects_and_period_are_settings_of_the_store(dumps, store, tmp_path):
    (table := tmp_path / "aspects.csv").write_text("aspect,term\nsleep,bed\n")
    run_on(dumps, store, {"night-1": reviews(12)}, aspects=table, period="week")
    assert ask(store, "select distinct aspect from mentions") == [("sleep",)]
    assert ask(store, "select count(distinct period) from trends") == [(2,)]
    table.write_text("aspect,term\nwater,pool\n")
    lexadapt.run(dumps, store)
    assert ask(store, "select distinct aspect from mentions") == [("water",)]
