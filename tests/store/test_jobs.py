import json
import subprocess
import sys
from pathlib import Path

import polars as pl

import lexadapt
from jobs import bulk_score, nightly
from tests.store.made_up import files, reviews

SAMPLE = Path(__file__).parents[2] / "data" / "sample" / "reviews.csv"


def test_the_sample_publishes_and_an_idle_run_loads_no_engine(tmp_path):
    assert lexadapt.run(SAMPLE, tmp_path)["status"] == "published"
    before = files(tmp_path)
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "lexadapt",
        "run",
        SAMPLE,
        "--store",
        tmp_path,
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "Nothing new.\n")
    assert not {"duckdb", "numba", "scipy", "matplotlib"} & set(done.stderr.split())
    assert files(tmp_path) == before


def test_too_few_reviews_wait_for_more(dumps, store):
    assert lexadapt.run(dumps, store)["message"] == "The store has no reviews yet."
    reviews(12).write_csv(dumps / "1.csv")
    summary = lexadapt.run(dumps, store)
    assert (summary["status"], summary["exit_code"], summary["lexicon"]) == ("waiting", 2, None)
    assert "at least 10" in summary["message"]
    reviews(24, 12).write_csv(dumps / "2.csv")
    assert lexadapt.run(dumps, store)["status"] == "published"


def test_the_nightly_job_scores_with_what_it_published(started, dumps, store, monkeypatch, capsys):
    scores = store.with_name("scores")
    monkeypatch.setattr(sys, "argv", ["nightly", str(dumps), str(store), "--scores", str(scores)])
    assert nightly.main() == 0
    assert json.loads(capsys.readouterr().out)["version"] == 1
    expected = lexadapt.score(dumps, store / "lexicon.parquet")
    assert pl.read_parquet(scores / "*" / "*.parquet").equals(expected)


def test_bulk_scoring_does_only_what_is_missing_or_changed(dumps, monkeypatch):
    def score(lexicon="general"):
        failed = bulk_score.score_archive([str(dumps)], dumps / "scores", lexicon)
        parts = sorted((dumps / "scores").rglob("*.parquet"))
        return failed, {part: (part.stat().st_ino, part.stat().st_mtime_ns) for part in parts}

    monkeypatch.setattr("lexadapt.io.reader.SHARD_BYTES", 1000)
    monkeypatch.setattr("lexadapt.io.formats.table.SHARD_BYTES", 2000)
    reviews(60).write_csv(dumps / "a.csv")
    (dumps / "b.parquet").write_bytes(b"PAR1 and no more")
    failed, parts = score()
    assert failed == 1
    *kept, lost = parts
    assert kept

    lost.unlink()
    lost.with_name(bulk_score.DONE).unlink()
    reviews(5, 60).write_parquet(dumps / "b.parquet")
    failed, resumed = score()
    assert not failed
    assert all(resumed[part] == parts[part] for part in kept)
    assert pl.read_parquet(list(resumed)).equals(lexadapt.score(reviews(65)))
    assert pl.read_parquet(list(score("sentiwordnet")[1])).equals(
        lexadapt.score(reviews(65), "sentiwordnet")
    )
