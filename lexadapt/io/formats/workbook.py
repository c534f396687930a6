"""Excel and OpenDocument workbooks."""

import logging

import fastexcel
import polars as pl

from lexadapt.io.databases.engine import find_table
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import read_bytes
from lexadapt.io.formats.frames import Frame
from lexadapt.io.formats.header_row import find_header, known_roles, only_reviews
from lexadapt.io.formats.table import column_names
from lexadapt.io.formats.workbook_mending import mend_workbook
from lexadapt.io.options import SAMPLE_ROWS
from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)


def workbook_table(file: InputFile, asked: str | None) -> Frame:
    """The sheet that is asked for, or all that have the columns of the most review-like one."""
    sheets = {name: _table(cells) for name, cells in read_sheets(file).items() if cells.height}
    if asked:
        if not (found := find_table(sheets, asked)):
            raise InputError(f"{file.name} has no sheet {asked!r}. It has {list(sheets)}.")
        sheets = {found: sheets[found]}
    if not sheets:
        return Frame(pl.DataFrame(), file.name)
    best = max(sheets.values(), key=_merit)
    alike = {
        name: sheet
        for name, sheet in sheets.items()
        if sorted(map(str.lower, sheet.columns)) == sorted(map(str.lower, best.columns))
    }
    if others := [name for name in sheets if name not in alike]:
        log.warning("%s: read sheet(s) %s and left out %s", file.name, list(alike), others)
    spelling = {name.lower(): name for name in best.columns}
    parts = [
        sheet.rename(lambda name: spelling[name.lower()])[best.columns] for sheet in alike.values()
    ]
    return Frame(pl.concat(parts), file.name, is_typed=False)


def _merit(sheet: pl.DataFrame) -> tuple[bool, int, float]:
    roles = known_roles(sheet.columns)
    return bool(roles & {"text", "liked"}), len(roles), sheet.estimated_size()


def read_sheets(file: InputFile) -> dict[str, pl.DataFrame]:
    content = read_bytes(file.location)
    if content.startswith(b"PK"):
        content = mend_workbook(content, file.name)
    try:
        book = fastexcel.read_excel(content)
        sheets = (
            book.load_sheet(name, header_row=None, dtypes="string") for name in book.sheet_names
        )
        return {
            sheet.name: pl.DataFrame(sheet)
            for sheet in sheets
            if sheet.visible == "visible" and sheet.width
        }
    except fastexcel.FastExcelError as error:
        raise ValueError(str(error)) from error


def _table(cells: pl.DataFrame) -> pl.DataFrame:
    start, has_header = find_header(cells.head(SAMPLE_ROWS).rows())
    header = cells.row(start) if has_header else None
    rows = cells[start + has_header :]
    rows.columns = column_names(header or [None] * cells.width)
    return only_reviews(rows, header)
