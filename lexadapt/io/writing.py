"""Write frames to one Parquet, CSV, TSV or JSON Lines file, whole or not at all."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import IO

import polars as pl

from lexadapt.io.cells import inert
from lexadapt.io.finding import InputFile, names_location
from lexadapt.io.storage import drafting
from lexadapt.runtime.errors import InputError


def write_frames(frames: Iterable[pl.DataFrame], target: str | Path) -> None:
    """Stream frames of one schema to `target`, by its extension; "-" is CSV on standard output.

    The target is checked before the first frame is asked for. There must be at least one frame.
    """
    target = str(target)
    write = _writer(target)
    if target == "-":
        write(frames, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    with drafting(target) as draft, draft.open("wb") as stream:
        write(frames, stream)


def refuse_overwriting(
    inputs: Sequence[str | Path | InputFile], target: str | Path, lexicon: str = ""
) -> None:
    """Raise `InputError` if `target` is the lexicon's file, or one that `inputs` stand for."""
    inputs = [*inputs, lexicon] if Path(lexicon).is_file() else inputs
    if str(target) != "-" and names_location(inputs, str(target)):
        raise InputError(f"{target} is also an input. Write the output somewhere else.")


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
    raise InputError(f"Cannot write {target}: end its name in .parquet, .csv, .tsv or .jsonl.")


def _write_parquet(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    tables = (frame.to_arrow() for frame in frames)
    first = next(tables)
    with pq.ParquetWriter(stream, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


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
