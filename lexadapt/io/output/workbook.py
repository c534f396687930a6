"""Frames as an Excel sheet."""

from collections.abc import Iterable
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl
from xlsxwriter import Workbook

from lexadapt.io.cells import as_text
from lexadapt.runtime.errors import InputError

_MAX_ROWS = 1 << 20
_MAX_CHARACTERS = 32_767
_MAX_EXACT = 10**15  # Excel rounds a longer number.


def write_workbook(frames: Iterable[pl.DataFrame], stream: IO[bytes]) -> None:
    settings = {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}
    with (
        TemporaryDirectory(prefix="lexadapt-") as folder,
        Workbook(stream, settings | {"tmpdir": folder, "nan_inf_to_errors": True}) as book,
    ):
        sheet, written = book.add_worksheet(), 1
        # Text is written as text, and never taken for a formula or a link.
        sheet.add_write_handler(str, type(sheet).write_string)
        for place, frame in enumerate(frames):
            if place == 0:
                sheet.write_row(0, 0, frame.columns)
            if written + frame.height > _MAX_ROWS:
                raise InputError(f"A workbook holds {_MAX_ROWS:,} rows at most. Write a .csv file.")
            for row in pl.DataFrame(map(_cells, frame)).iter_rows():
                sheet.write_row(written, 0, row)
                written += 1


def _cells(column: pl.Series) -> pl.Series:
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
