import polars as pl
import pytest

from lexadapt.io import ReadOptions, read_shards


@pytest.fixture(scope="session")
def read():
    """All of a source as one frame, with labels unless told otherwise."""

    def read(source, expected=None, **options):
        options = ReadOptions(**{"labels": True} | options)
        return pl.concat(shard.load() for shard in read_shards(source, options, expected))

    return read


@pytest.fixture
def save(tmp_path):
    def save(content, name="reviews.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def small_blocks(monkeypatch):
    """Text files are read a few lines at a time, as large ones are read in megabytes."""
    monkeypatch.setattr("lexadapt.io.formats.text._HEAD_BYTES", 300)
    monkeypatch.setattr("lexadapt.io.formats.text.SHARD_BYTES", 100)
