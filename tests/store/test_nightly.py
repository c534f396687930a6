import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import lexadapt
from lexadapt.io import InputFile
from lexadapt.store.ingest.inputs import find_inputs
from tests.store.made_up import (
    BASE,
    SAMPLE,
    ask,
    counts,
    files,
    good,
    inverted,
    polarities,
    reviews,
    run_on,
    suspects,
)


def test_an_idle_run_loads_no_engine(sample_store):
    before, command = files(sample_store), [sys.executable, "-X", "importtime", "-m", "lexadapt"]
    done = subprocess.run(
        [*command, "run", SAMPLE, "--store", sample_store], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "Nothing new.\n")
    assert not {"duckdb", "numba", "scipy", "matplotlib"} & set(done.stderr.split())
    assert files(sample_store) == before


def test_too_few_reviews_wait_for_more(dumps, store, no_reports):
    assert lexadapt.run(dumps, store, base=BASE)["message"] == "The store has no reviews yet."
    reviews(12).write_csv(dumps / "1.csv")
    summary = lexadapt.run(dumps, store)
    assert (summary["status"], summary["exit_code"], summary["lexicon"]) == ("waiting", 2, None)
    assert "at least 10" in summary["message"]
    reviews(24, 12).write_csv(dumps / "2.csv")
    assert lexadapt.run(dumps, store)["status"] == "published"


def test_a_store_at_a_url_is_refused(dumps, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for url in ("s3://bucket/store", Path("s3://bucket/store")):
        with pytest.raises(lexadapt.InputError, match="local or mounted disk"):
            lexadapt.run(dumps, url)
    assert not (tmp_path / "s3:").exists()


def test_a_folder_of_labelled_texts_is_one_dump_on_windows_too():
    names = [rf"C:\dumps\imdb\{label}\1.txt" for label in ("neg", "pos")]
    (found,) = find_inputs([InputFile(name, name, 1, 1) for name in names])
    assert found.location == r"C:\dumps\imdb"


def test_a_run_prints_its_new_alerts_once_and_leaves_the_latest_report(dumps, store, cli):
    def month(number, first, complaint):
        frame = good(60, first).with_columns(
            date=pl.lit(f"2025-0{number}-10"), hotel=pl.lit("Astoria")
        )
        angry = frame[:30].with_columns(
            rating=1, text=pl.format("The bedbugs were awful in {}.", "id")
        )
        return pl.concat([angry, frame[30:]], how="vertical_relaxed") if complaint else frame

    run_on(dumps, store, {f"night-{n}": month(n, 100 * n, n == 4) for n in range(1, 4)})
    month(4, 400, True).write_csv(dumps / "night-4.csv")
    printed = cli("run", dumps, "--store", store)
    assert "Astoria" in printed.stdout.partition("New alerts")[2]
    assert "leak" not in printed.stderr
    assert ask(store, "from alerts where aspect in ('bedbug', 'bedbugs')")
    summary = run_on(dumps, store, {"night-5": good(1, 900).with_columns(date=None)})
    assert summary["alerts"] == []
    assert Path(summary["report"]).read_bytes() == (store / "reports" / "latest.html").read_bytes()


def test_any_split_and_order_gives_the_same_counts_and_lexicon(
    first_night, dumps, store, no_reports
):
    whole = reviews(400).drop("id")
    for first, last in [(150, 400), (0, 90), (60, 200)]:
        whole[first:last].reverse().write_ndjson(dumps / f"{first}.jsonl")
        lexadapt.run(dumps, store, base=BASE)
    assert counts(store) == counts(first_night / "store")
    assert polarities(store) == polarities(first_night / "store")


def test_a_change_to_a_language_pack_is_noticed(dumps, store, tmp_path, monkeypatch, no_reports):
    run_on(dumps, store, {"night-1": good(3)})
    assert lexadapt.run(dumps, store)["run"] is None
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs" / "notes.txt").write_text("Ours.")
    monkeypatch.setenv("LEXADAPT_PACKS", str(tmp_path / "packs"))
    assert lexadapt.run(dumps, store)["count_tagged"] == 3


def test_hidden_files_among_the_packs_are_no_change(
    dumps, store, tmp_path, monkeypatch, no_reports
):
    run_on(dumps, store, {"night-1": good(3)})
    (tmp_path / "packs" / ".git").mkdir(parents=True)
    (tmp_path / "packs" / ".git" / "FETCH_HEAD").write_text("Just now.")
    monkeypatch.setenv("LEXADAPT_PACKS", str(tmp_path / "packs"))
    assert lexadapt.run(dumps, store)["count_tagged"] == 0


def test_the_others_go_in_and_a_sound_export_ends_the_hold(started, dumps, store, no_reports):
    summary = run_on(
        dumps,
        store,
        {"night-2": reviews(120, 1000).with_columns(rating=5), "night-3": reviews(20, 2000)},
    )
    assert (summary["status"], summary["version"], summary["count_reviews"]) == ("rejected", 2, 420)
    summary = run_on(dumps, store, {"night-2": reviews(120, 1000)})
    assert (summary["exit_code"], summary["count_reviews"]) == (0, 540)


def test_an_inverted_first_run_publishes_nothing_unless_forced(dumps, store, no_reports):
    assert suspects(run_on(dumps, store, {"first": inverted(reviews(60))})) == ["first.csv"]
    assert not (store / "lexicon.parquet").exists()
    assert ask(store, "from lexicon") == []
    (dumps / "first.csv").unlink()
    summary = lexadapt.run(dumps, store, force=True)
    assert (summary["status"], summary["count_reviews"]) == ("published", 60)
