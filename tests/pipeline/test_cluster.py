"""A real Dask cluster on loopback gives what the local threads give."""

import os
import signal
import sys
import time

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lexadapt
import lexadapt.io.formats.parquet
from lexadapt.runtime import parallel
from lexadapt.runtime.resources import DATA

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")
LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster:
        yield cluster


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """Enough shards that most are still to come when the first one is done."""
    for name, module in list(sys.modules.items()):
        if name.startswith("lexadapt.io") and hasattr(module, "SHARD_BYTES"):
            monkeypatch.setattr(module, "SHARD_BYTES", 10_000)
    sample = pl.read_csv(DATA / "sample" / "reviews.csv").head(1_000)
    sample.select("rating", "text").write_parquet(tmp_path / "all.parquet", row_group_size=50)
    return tmp_path / "all.parquet"


def test_tags_and_scores_equal_the_local_ones(cluster, archive, tmp_path):
    lexadapt.tag(archive, tmp_path / "far", cluster=cluster.scheduler_address)
    lexadapt.tag(archive, tmp_path / "near")
    assert_frame_equal(
        *(pl.read_parquet(tmp_path / name / "*.parquet") for name in ("far", "near"))
    )
    lexicon = lexadapt.load_lexicon("general")
    far = lexadapt.score(tmp_path / "far", lexicon, cluster=cluster.scheduler_address)
    assert_frame_equal(far, lexadapt.score(archive, lexicon))


def test_topics_equal_the_local_ones(cluster, archive):
    far = lexadapt.topics(archive, cluster=cluster.scheduler_address)
    assert len(far) > 10
    assert_frame_equal(far, lexadapt.topics(archive))


def test_a_worker_killed_midway_changes_nothing(cluster, archive):
    frames = lexadapt.score_batches(archive, cluster=cluster.scheduler_address)
    first = next(frames)
    os.kill(cluster.workers[0].pid, signal.SIGKILL)
    rest = list(frames)
    assert len(rest) > 6
    assert_frame_equal(pl.concat([first, *rest]), lexadapt.score(archive))


def test_a_nightly_run_publishes_the_local_lexicon(cluster, tmp_path):
    sample = DATA / "sample" / "reviews.csv"
    far = lexadapt.run(sample, tmp_path / "far", cluster=cluster.scheduler_address)
    near = lexadapt.run(sample, tmp_path / "near")
    assert far["status"] == "published"
    assert_frame_equal(*(pl.read_parquet(summary["lexicon"]) for summary in (far, near)))


@pytest.fixture
def empty_cluster(monkeypatch):
    monkeypatch.setattr(parallel, "WAIT_SECONDS", 1)
    monkeypatch.setitem(dask.config.get("distributed.comm.timeouts"), "connect", "1s")
    with distributed.LocalCluster(
        n_workers=0, processes=False, protocol="tcp", **LOOPBACK
    ) as empty:
        yield empty


def test_a_cluster_with_no_workers_is_not_waited_for(empty_cluster):
    with pytest.raises(lexadapt.LexadaptError, match="has no workers"):
        lexadapt.score(pl.Series(["Good"]), cluster=empty_cluster.scheduler_address)


def test_a_lost_scheduler_gives_a_message(empty_cluster):
    empty_cluster.scale(1)
    results = parallel.map_ordered(time.sleep, [0.05] * 200, empty_cluster.scheduler_address)
    next(results)
    empty_cluster.sync(empty_cluster.scheduler.close)
    with pytest.raises(lexadapt.LexadaptError, match="Lost the Dask scheduler"):
        list(results)


def test_aspects_equal_the_local_ones(cluster, archive):
    table = pl.DataFrame({"aspect": ["sleep", "people"], "term": ["room", "staff"]})
    far = lexadapt.aspects(archive, aspects=table, by="mention", cluster=cluster.scheduler_address)
    assert len(far) > 1
    assert_frame_equal(far, lexadapt.aspects(archive, aspects=table, by="mention"))
