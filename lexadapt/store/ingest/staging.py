"""A dump, read into temporary files, so that it can be judged whole before any of it is stored."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl
from polars.exceptions import PanicException

from lexadapt.adapting import review_keys
from lexadapt.io import Reader, Shard
from lexadapt.runtime import database
from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store.kept import as_json

_HASHES = ("key", "content", "id_hash", "item_hash", "with_id", "without_id")


@dataclass(frozen=True)
class Staged:
    """`rows` has each review's `place`, rating, date and hashes. The `parts` hold the rest."""

    parts: Sequence[Path]
    rows: pl.DataFrame

    @classmethod
    def of(cls, parts: Sequence[Path]) -> "Staged":
        number = pl.col("given_id").str.strip_suffix(".0").cast(pl.UInt32, strict=False)
        is_pos = pl.col("label") == "pos"
        rows = _scan(parts).select(
            *_HASHES, "text_bytes", "rating", "date", number=number, is_pos=is_pos
        )
        return cls(parts, rows.with_row_index("place").collect())

    def texts(self, rows: pl.DataFrame) -> pl.DataFrame:
        return texts_by_key(self.parts, rows["key"])


def stage(reader: Reader, name: str, keep: Sequence[str], folder: Path) -> Staged:
    folder.mkdir(exist_ok=True)
    parts = []
    for reviews in _read(reader, name, keep):
        parts.append(folder / f"{uuid.uuid4().hex}.parquet")
        reviews.write_parquet(parts[-1], compression="lz4", statistics=False)
    return Staged.of(parts)


def texts_by_key(files: Sequence[Path], keys: pl.Series) -> pl.DataFrame:
    """A row for each of a few keys, from staged parts or stored shards."""
    wanted = _scan(files).filter(pl.col("key").is_in(keys.implode()))
    columns = ("key", "text", "item", "given_id", "stated_language")
    return wanted.select(columns).unique("key").collect(engine="streaming")


def identify(reviews: pl.DataFrame) -> pl.DataFrame:
    """`reviews` with their hashes. They need `key`, `given_id`, `item` and `kept`."""
    described = reviews.select("given_id", "key", "rating", "label", "date", "item", "kept")
    hashes = database.run("store/identify", reviews=described)
    return reviews.with_columns(*hashes, text_bytes=pl.col("text").str.len_bytes().fill_null(0))


@contextmanager
def contained(name: str) -> Iterator[None]:
    """Whatever goes wrong in reading a dump is that dump's fault, and stops no other."""
    try:
        yield
    except InputError:
        raise
    except LexadaptError as error:
        raise InputError(str(error)) from error
    except (Exception, PanicException) as error:
        reason = str(error).strip().partition("\n")[0][:300] or type(error).__name__
        raise InputError(f"{name} cannot be read: {reason}") from error


def _scan(files: Sequence[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(list(files), glob=False, hive_partitioning=False)


def _read(reader: Reader, name: str, keep: Sequence[str]) -> Iterator[pl.DataFrame]:
    with contained(name):
        yield from map_ordered(partial(_load, keep), reader)


def _load(keep: Sequence[str], shard: Shard) -> pl.DataFrame:
    reviews, nothing = shard.load(), pl.lit(None, pl.String)
    described = reviews.select(
        "text",
        "rating",
        "label",
        "date",
        "item",
        stated_language=pl.col("stated_language") if "stated_language" in reviews else nothing,
        given_id=pl.when("has_id").then(pl.col("id").cast(pl.String).str.strip_chars()),
        key=review_keys(reviews["text"]),
        kept=as_json(reviews, keep),
    )
    return identify(described)
