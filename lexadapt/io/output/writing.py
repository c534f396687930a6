"""Write frames to one file of any format, whole or not at all."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from lexadapt.io.cells import UNPRINTABLE, as_text, escape_formulas
from lexadapt.io.databases.engine import is_database_name
from lexadapt.io.files.storage import drafting
from lexadapt.io.output.tables import write_to_database
from lexadapt.runtime.errors import InputError

_MAX_ROWS = 1 << 20
_MAX_CHARACTERS = 32_767
_MAX_EXACT = 10**15  # Excel rounds a longer number.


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
        write = partial(_write_parquet, frames)
        write_to_database(write, target, table or default_table, is_named=bool(table))
    elif target == "-":
        _write_delimited(frames, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    else:
        writer = _writer(target)
        with drafting(target) as draft, draft.open("wb") as stream:
            writer(frames, stream)


def _writer(target: str) -> Callable[[Iterable[pl.DataFrame], IO[bytes]], None]:
    writers: dict[str, Callable[..., None]] = {".csv": _write_delimited, ".xlsx": _write_workbook}
    writers[".tsv"] = partial(_write_delimited, separator="\t")
    writers |= dict.fromkeys([".parquet", ".pq"], _write_parquet)
    writers |= dict.fromkeys([".jsonl", ".ndjson", ".jl"], _write_json_lines)
    if Path(target).is_dir():
        raise InputError(f"{target} is a folder. Name a file to write.")
    if write := writers.get(Path(target).suffix.lower()):
        return write
    known = ".parquet, .csv, .tsv, .jsonl, .xlsx, .duckdb or .sqlite"
    raise InputError(f"Cannot write {target}: end its name in {known}.")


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


def _write_delimited(
    frames: Iterable[pl.DataFrame], stream: IO[bytes], separator: str = ","
) -> None:
    for place, frame in enumerate(frames):
        safe = pl.DataFrame({column.name: escape_formulas(column) for column in frame})
        safe.columns = escape_formulas(pl.Series(frame.columns, dtype=pl.String)).to_list()
        stream.write(safe.write_csv(separator=separator, include_header=place == 0).encode())


def _write_workbook(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    settings = {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}
    with TemporaryDirectory(prefix="lexadapt-") as folder:
        book = Workbook(
            packed := BytesIO(), settings | {"tmpdir": folder, "nan_inf_to_errors": True}
        )
        sheet, written = book.add_worksheet(), 1
        # Text is written as text, and never taken for a formula or a link.
        sheet.add_write_handler(str, type(sheet).write_string)
        for place, frame in enumerate(frames):
            if place == 0:
                sheet.write_row(0, 0, frame.columns)
            if written + frame.height > _MAX_ROWS:
                raise InputError(f"A workbook holds {_MAX_ROWS:,} rows at most. Write a .csv file.")
            for row in pl.DataFrame(map(_sheet_cells, frame)).iter_rows():
                sheet.write_row(written, 0, row)
                written += 1
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The `OSError` that it wraps.
    stream.write(packed.getvalue())


def _sheet_cells(column: pl.Series) -> pl.Series:
    is_exact = column.dtype.is_integer() and (column.cast(pl.Float64).abs() < _MAX_EXACT).all()
    if is_exact or column.dtype.is_float() or column.dtype in (pl.Boolean, pl.Date):
        return column
    text = as_text(column)
    if (text.str.len_chars() > _MAX_CHARACTERS).any():
        raise InputError(
            f"A cell of {column.name!r} is over a workbook's limit of {_MAX_CHARACTERS:,} "
            "characters. Write a .csv file."
        )
    return text
