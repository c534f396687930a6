"""Stores as each format wrote them. Never make these folders again: a new format gets its own.

`format_1/` holds reviews(40), of which r7 is forgotten.

`format_1_shops/store` and `format_2/` were given the dumps of `shops()` and a pin on "clean".
Then bad.csv was dropped and r35 was forgotten. Format 1 let south's reviews replace north's.
Format 2 got the edit as north-2.csv.
"""

import shutil
import signal
from pathlib import Path

import polars as pl
import pytest

import lexadapt
from lexadapt.store.damage import damaged_files
from lexadapt.store.folder import Store
from tests.store.made_up import BASE, ask, faulty_run, files, reviews, run_on, texts, texts_of

pytestmark = pytest.mark.usefixtures("no_reports")

HERE = Path(__file__).parent
FORMAT_1, SHOPS = HERE / "format_1", HERE / "format_1_shops"


def shops():
    north = reviews(40).with_columns(hotel=pl.lit("Astoria"))
    return {
        "north-1": north,
        "south-1": reviews(20, 100).with_columns(north["id"].head(20)),
        "edits": north[30].with_columns(text=pl.lit("On second thoughts, fine.")),
        "bad": reviews(4, 200),
    }


def moved(fixture, store):
    """The store, with the files that its settings name."""
    shutil.copytree(fixture, store)
    for manifest in store.rglob("*.json"):
        content = manifest.read_text().replace("/srv/reviews", store.parent.as_posix())
        manifest.write_text(content)
    (store.parent / "pins.csv").write_text("term,value\nclean,-4\n")
    shutil.copy(BASE, store.parent / "base.parquet")


def assert_has_the_shops(store):
    north, south, edit, _ = shops().values()
    assert texts(store) == texts_of(north[:30], north[31:35], north[36:], south, edit)
    assert ask(store, "select name from dumps where is_dropped") == [("dumps/bad.csv",)]
    assert ask(store, "select distinct polarity from lexicon where term = 'clean'") == [(-4,)]
    assert lexadapt.history(store)["action"].to_list()[:4] == ["run", "run", "drop", "forget"]


def test_a_lexicon_and_a_tagged_folder_of_format_1_score():
    given = pl.DataFrame({"text": ["The bed was lovely.", "The bed was not clean."]})
    scores = lexadapt.score(given, FORMAT_1 / "lexicon.parquet")
    assert scores["sentiment"].to_list() == ["pos", "neg"]
    assert lexadapt.score(SHOPS / "tagged")["sentiment"].to_list() == ["pos", "neg"] * 2


def test_a_store_of_format_1_is_read_and_knows_its_reviews_again(dumps, store):
    shutil.copytree(FORMAT_1, store)
    before = files(store)
    assert lexadapt.history(store)["action"].to_list() == ["run", "forget"]
    assert ask(store, "select inputs from runs") == [(["dumps/night-1.csv"],), ([],)]
    assert ask(store, "select df from counts where term = 'basement'") == [(19,)]
    keys = set(ask(store, "select review from scores where version = 2"))
    assert (len(keys), files(store)) == (39, before)

    reviews(50).write_parquet(dumps / "again.parquet")
    summary = lexadapt.run(dumps, store, base="")
    assert (summary["status"], summary["count_reviews"]) == ("published", 49)
    assert keys < set(ask(store, "select review from reviews"))


def test_all_carries_over_from_format_1_though_the_migration_is_killed(dumps, store):
    moved(SHOPS / "store", store)
    before = files(store)
    assert faulty_run("kill", dumps, store, "os.rename /_store").returncode == -signal.SIGKILL
    assert before.items() <= files(store).items()

    assert run_on(dumps, store, shops())["exit_code"] == 0
    assert_has_the_shops(store)
    assert ask(store, "select count(item) from scores") == [(39,)]
    lexadapt.rollback(store, 1)
    assert_has_the_shops(store)


def test_a_store_of_format_2_is_read_and_carries_on(dumps, store):
    moved(HERE / "format_2", store)
    assert_has_the_shops(store)
    assert ask(store, "select count(*) from scores") == [(59,)]
    assert (
        run_on(dumps, store, {"north-1": shops()["north-1"], "north-3": reviews(5, 300)})[
            "count_reviews"
        ]
        == 64
    )


def test_a_migration_of_format_2_leaves_one_whole_store_at_every_step(dumps, store, tmp_path):
    """A copy taken at a step is what a kill there would leave."""
    moved(HERE / "format_2", store)
    before = {path.relative_to(store): content for path, content in files(store).items()}
    assert faulty_run("copy", dumps, store, tmp_path / "steps").returncode == 0
    steps = sorted((tmp_path / "steps").iterdir())
    old = [step for step in steps if Store(step).manifest.format_version == 2]
    for step in steps:
        assert not damaged_files(Store(step))
    for step in old:
        assert all((step / name).read_bytes() == content for name, content in before.items())
    for step in (old[-1], steps[len(old)]):
        assert lexadapt.run([], step)["exit_code"] == 0
        assert_has_the_shops(step)
