import gzip
import json
import os

import polars as pl
import pytest
from typer.testing import CliRunner

import lexadapt
from jobs import bulk_score, nightly
from lexadapt.store.bulk import score_archive
from tests.store.made_up import reviews


def scored(folder):
    return pl.read_parquet(folder / "*" / "*.parquet")


def test_only_what_is_missing_or_changed_is_scored(dumps, monkeypatch):
    def score(lexicon="general"):
        failed = score_archive([str(dumps)], dumps / "scores", lexicon)
        parts = sorted((dumps / "scores").rglob("*.parquet"))
        return failed, {part: (part.stat().st_ino, part.stat().st_mtime_ns) for part in parts}

    monkeypatch.setattr("lexadapt.io.reader.SHARD_BYTES", 1000)
    monkeypatch.setattr("lexadapt.io.formats.table.SHARD_BYTES", 2000)
    monkeypatch.setattr("lexadapt.io.formats.parquet.SHARD_BYTES", 1000)
    reviews(60).write_parquet(dumps / "a.parquet", row_group_size=10)
    (dumps / "b.parquet").write_bytes(b"PAR1 and no more")
    failed, parts = score()
    assert failed == 1
    *kept, lost = parts
    assert kept

    lost.unlink()
    reviews(5, 60).write_parquet(dumps / "b.parquet")
    failed, resumed = score()
    assert not failed
    assert all(resumed[part] == parts[part] for part in kept)
    assert pl.read_parquet(list(resumed)).equals(lexadapt.score(reviews(65)))
    assert pl.read_parquet(list(score("sentiwordnet")[1])).equals(
        lexadapt.score(reviews(65), "sentiwordnet")
    )


@pytest.mark.parametrize("fate", ["renamed", "compressed", "deleted"])
def test_a_dumps_reviews_stay_once_whatever_becomes_of_its_file(dumps, tmp_path, fate):
    reviews(30).write_csv(file := dumps / "tonight.csv")
    score_archive([str(dumps)], tmp_path / "out")
    if fate == "compressed":
        (dumps / "tonight.csv.gz").write_bytes(gzip.compress(file.read_bytes()))
    file.rename(dumps / "2026-03-01.csv" if fate == "renamed" else tmp_path / "gone.csv")
    score_archive([str(dumps)], tmp_path / "out")
    assert len(scored(tmp_path / "out")) == 30


@pytest.mark.parametrize(
    "other", ["id,text\n2,Great\n", "id,text\n1,Awful\n", "id,text\n2,Awful\n"], ids=str
)
def test_scores_stay_beside_another_file_of_the_same_size_and_time(dumps, tmp_path, other):
    for name, content in {"a.csv": "id,text\n1,Great\n", "b.csv": other}.items():
        (dumps / name).write_text(content)
        os.utime(dumps / name, (1.7e9, 1.7e9))
    score_archive([str(dumps)], tmp_path / "out")
    (dumps / "b.csv").unlink()
    score_archive([str(dumps)], tmp_path / "out")
    assert len(scored(tmp_path / "out")) == 2


def test_a_stopped_job_leaves_no_double_of_a_renamed_file(dumps, tmp_path):
    reviews(30).write_csv(dumps / "a.csv")
    score_archive([str(dumps)], out := tmp_path / "out")
    next(out.glob("*/_SUCCESS")).unlink()
    (dumps / "a.csv").rename(dumps / "b.csv")
    score_archive([str(dumps)], out)
    assert len(scored(out)) == 30


def test_scores_stay_while_their_file_cannot_be_read(dumps, tmp_path):
    reviews(30).write_parquet(file := dumps / "a.parquet")
    score_archive([str(dumps)], out := tmp_path / "out")
    file.write_bytes(file.read_bytes()[:-20])
    assert score_archive([str(dumps)], out) == 1
    assert len(scored(out)) == 30
    reviews(40).write_parquet(file)
    assert score_archive([str(dumps)], out) == 0
    assert len(scored(out)) == 40
    assert not list(out.glob("*/.*"))


def test_the_job_is_the_command_with_a_folder(dumps, tmp_path):
    reviews(5).write_csv(dumps / "a.csv")
    arguments = [dumps, "-o", tmp_path / "out", "--keep", "rating"]
    assert CliRunner().invoke(bulk_score.app, list(map(str, arguments))).exit_code == 0
    assert scored(tmp_path / "out").equals(lexadapt.score(dumps, keep="rating"))


def test_the_nightly_job_scores_with_what_it_published(started, dumps, store):
    scores = store.with_name("scores")
    arguments = [dumps, store, "--scores", scores, "--keep", "rating"]
    result = CliRunner().invoke(nightly.app, list(map(str, arguments)))
    assert result.exit_code == 0
    assert json.loads(result.stdout)["version"] == 1
    assert scored(scores).equals(lexadapt.score(dumps, store / "lexicon.parquet", keep="rating"))


def test_scores_stay_while_their_file_is_empty(dumps, tmp_path):
    reviews(30).write_csv(file := dumps / "a.csv")
    score_archive([str(dumps)], out := tmp_path / "out")
    file.write_bytes(b"")
    assert score_archive([str(dumps)], out) == 1
    assert len(scored(out)) == 30
