import polars as pl
import pytest

from lexadapt import LexadaptError
from lexadapt.runtime import database


@pytest.fixture
def step(tmp_path, monkeypatch):
    (tmp_path / "lengths.sql").write_text("select length(text) as length from texts")
    monkeypatch.setattr(database, "SQL", tmp_path)
    return "lengths"


def test_a_failing_step_is_named(step):
    with pytest.raises(LexadaptError, match=r"sql/lengths\.sql failed"):
        database.run(step, texts=pl.DataFrame({"other": [1]}))


def test_tables_do_not_outlive_their_step(step):
    connection = database.connect()
    database.run(step, connection, texts=pl.DataFrame({"text": ["a"]}), unused=1)
    with pytest.raises(LexadaptError, match="texts"):
        database.run(step, connection)


def test_no_extension_is_downloaded():
    setting = "select current_setting('autoinstall_known_extensions')"
    assert database.connect().sql(setting).fetchall() == [(False,)]


@pytest.mark.parametrize(
    ("allowed", "limit", "threads"), [("100GB", "11.9 GiB", 64), ("2GB", "921.2 MiB", 4)]
)
def test_memory_follows_the_container_and_not_the_cores(
    tmp_path, monkeypatch, allowed, limit, threads
):
    monkeypatch.setattr(pl, "thread_pool_size", lambda: 64)
    connection = database.connect()
    connection.execute(f"set memory_limit = '{allowed}'")
    database.limit_memory(connection, 200, tmp_path)
    settings = "select current_setting('memory_limit'), current_setting('threads')"
    assert connection.sql(settings).fetchall() == [(limit, threads)]
