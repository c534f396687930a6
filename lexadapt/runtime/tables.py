"""The tables of the packs, each loaded when it is first needed.

Arrow reads them, for the sake of the Polars expression. While a thread of Polars waits for one of
its own readers, it takes up the next batch of texts, and that batch waits for the same table.
"""

from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq


def read_parquet(path: Path, columns: list[str] | None = None) -> pl.DataFrame:
    with pq.ParquetFile(path) as file:
        return pl.DataFrame(file.read(columns, use_threads=False))


def read_ipc(path: Path) -> pl.DataFrame:
    return pl.DataFrame(pa.ipc.open_file(path.read_bytes()).read_all())
