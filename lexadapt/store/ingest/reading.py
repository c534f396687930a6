"""A dump is read into temporary files, so that it can be judged whole before any of it counts."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl
from polars.exceptions import PanicException

from lexadapt.io import Reader, Shard
from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store.ingest.identity import with_hashes
from lexadapt.store.kept import as_json

_CELLS = ("text", "item", "rating_cell", "label_cell", "date_cell")


def stage(
    reader: Reader, name: str, folder: Path, cluster: str | None
) -> tuple[pl.DataFrame, list[str]]:
    """The dump's rows, and the files of their texts. The files' names are in order."""

    def shards() -> Iterator[tuple[int, Shard]]:
        with contained(name):
            yield from enumerate(reader)

    folder.mkdir(exist_ok=True)
    work = partial(_stage, name, str(folder / str(time.time_ns())))
    frames, files = zip(*map_ordered(work, shards(), cluster), strict=True)
    return pl.concat(frames).with_row_index("row"), list(files)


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


def _stage(name: str, stem: str, numbered: tuple[int, Shard]) -> tuple[pl.DataFrame, str]:
    with contained(name):
        read = numbered[1].load()
        cells = read.select(
            *_CELLS,
            id=pl.when("has_id").then(pl.col("id").cast(pl.String)),
            stated_language=read.get_column("stated_language", default=pl.lit(None, pl.String)),
            kept=as_json(read),
        )
        rows = with_hashes(cells)
    file = f"{stem}-{numbered[0]:06}.parquet"
    rows.select("text_hash", "text").write_parquet(file, compression="lz4", statistics=False)
    return rows.drop("text"), file
