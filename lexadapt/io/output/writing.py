"""Write frames to one Parquet, CSV, TSV, JSON Lines or database file, whole or not at all."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import IO

import polars as pl

from lexadapt.io.cells import inert
from lexadapt.io.databases.engine import SUFFIXES
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import drafting
from lexadapt.io.output.overwriting import names_location
from lexadapt.runtime.errors import InputError

Inputs = Sequence[str | Path | InputFile]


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


def plan_output(
    inputs: Inputs,
    target: str | Path,
    lexicon: str = "",
    table: str | None = None,
    default_table: str = "scores",
) -> tuple[str | None, str | None]:
    """Refuse to write over an input, and share out `--table`: the table to read, and to write.

    A database may be both input and output, as long as the tables differ.
    """
    if not is_database_name(str(target)):
        refuse_overwriting(inputs, target, lexicon)
        return table, None
    from lexadapt.io.databases.writing import assign_table

    return assign_table(inputs, str(Path(target).expanduser()), table, default_table)


def refuse_overwriting(inputs: Inputs, target: str | Path, lexicon: str = "") -> None:
    """Raise `InputError` if `target` is the lexicon's file, or one that `inputs` stand for."""
    inputs = [*inputs, lexicon] if Path(lexicon).is_file() or "://" in lexicon else inputs
    if str(target) != "-" and names_location(inputs, str(target)):
        raise InputError(f"{target} is also an input. Write the output somewhere else.")


def is_database_name(target: str) -> bool:
    return Path(target).suffix.lower() in SUFFIXES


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
    raise InputError(
        f"Cannot write {target}: end its name in .parquet, .csv, .tsv, .jsonl, .duckdb or .sqlite."
    )


def _write_parquet(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    groups = iter(frames)
    first = next(groups)
    # Trying a dictionary on ids and scores would double the time.
    few = [each.name for each in first if not each.dtype.is_float() and each.name != "id"]
    table = first.to_arrow()
    with pq.ParquetWriter(stream, table.schema, compression="zstd", use_dictionary=few) as writer:
        writer.write_table(table)
        for group in groups:
            writer.write_table(group.to_arrow())


def _write_json_lines(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    for frame in frames:
        stream.write(frame.write_ndjson().encode())


def _write_delimited(frames: Iterable[pl.DataFrame], stream: IO[bytes], separator: str) -> None:
    for place, frame in enumerate(frames):
        names = inert(pl.Series(frame.columns, dtype=pl.String))
        safe = pl.DataFrame(
            [inert(column).alias(name) for column, name in zip(frame, names, strict=True)]
        )
        stream.write(safe.write_csv(separator=separator, include_header=place == 0).encode())
