"""Write frames to one file of any format, whole or not at all."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import IO

import polars as pl

from lexadapt.io.cells import UNPRINTABLE, as_text, escape_formulas
from lexadapt.io.databases.engine import is_database_name
from lexadapt.io.files.storage import drafting
from lexadapt.runtime.errors import InputError


def write_frames(
    frames: Iterable[pl.DataFrame],
    target: str | Path,
    table: str | None = None,
    default_table: str = "scores",
) -> None:
    """Stream frames of one schema to `target`, by its extension; "-" is CSV on standard output.

    The target is checked before the first frame is asked for. There must be at least one frame.
    In a database, `table` is replaced if it is there, but `default_table` only if it was ours.
    """
    target = str(target)
    if is_database_name(target):
        from lexadapt.io.databases.writing import write_to_database

        write_to_database(
            partial(_write_parquet, frames), target, table or default_table, bool(table)
        )
        return
    write = _writer(target)
    if target == "-":
        write(frames, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    with drafting(target) as draft, draft.open("wb") as stream:
        write(frames, stream)


def _writer(target: str) -> Callable[[Iterable[pl.DataFrame], IO[bytes]], None]:
    suffix = ".csv" if target == "-" else Path(target).suffix.lower()
    if Path(target).is_dir():
        raise InputError(f"{target} is a folder. Name a file to write.")
    if suffix in (".parquet", ".pq"):
        return _write_parquet
    if suffix in (".csv", ".tsv"):
        return partial(_write_delimited, separator="," if suffix == ".csv" else "\t")
    if suffix in (".jsonl", ".ndjson", ".jl"):
        return _write_json_lines
    if suffix == ".xlsx":
        from lexadapt.io.output.workbook import write_workbook

        return write_workbook
    raise InputError(
        f"Cannot write {target}: end its name in .parquet, .csv, .tsv, .jsonl, .xlsx, .duckdb or "
        ".sqlite."
    )


def _write_parquet(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    groups = iter(frames)
    first = next(groups)
    # Trying a dictionary on ids and scores would double the time.
    few = [each.name for each in first if not each.dtype.is_float() and each.name != "id"]
    # The least and the greatest of free text cost a fifth of the time, and help no query.
    ranged = [each.name for each in first if each.dtype != pl.String or each.name == "id"]
    table = first.to_arrow()
    with pq.ParquetWriter(
        stream, table.schema, compression="zstd", use_dictionary=few, write_statistics=ranged
    ) as writer:
        writer.write_table(table)
        for group in groups:
            writer.write_table(group.to_arrow())


def _write_json_lines(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    for frame in frames:
        odd = [as_text(each) for each in frame if UNPRINTABLE.search(str(each.dtype))]
        stream.write(frame.with_columns(odd).write_ndjson().encode())


def _write_delimited(frames: Iterable[pl.DataFrame], stream: IO[bytes], separator: str) -> None:
    for place, frame in enumerate(frames):
        names = escape_formulas(pl.Series(frame.columns, dtype=pl.String))
        safe = pl.DataFrame(
            [escape_formulas(column).alias(name) for column, name in zip(frame, names, strict=True)]
        )
        stream.write(safe.write_csv(separator=separator, include_header=place == 0).encode())
