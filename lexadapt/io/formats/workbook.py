"""Excel and OpenDocument workbooks."""

import io
import logging
import re
import zipfile
from functools import reduce

import fastexcel
import polars as pl

from lexadapt.io.databases.engine import find_table
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import read_bytes
from lexadapt.io.formats.frames import frame_table
from lexadapt.io.formats.header_row import find_header, known_roles, only_reviews, subheaders
from lexadapt.io.formats.table import Table, column_names
from lexadapt.io.options import MAX_WORKBOOK_BYTES, SAMPLE_ROWS, ReadOptions
from lexadapt.runtime.errors import InputError

_SHEET = re.compile(r"(?i)worksheets/[^/]+\.xml$")
_CELL = re.compile(rb"(?s)<((?:\w+:)?c) ([^<>]*)(?<!/)>.*?</\1>")
_PLACE = r"""\br=["']([A-Za-z]{1,3})(\d{1,9})["']"""
_ERROR = re.compile(rb"""\bt=["']e["']""")
# The parser takes memory for every cell of the rectangle around those that are filled.
_FREE_CELLS = 2_000_000
_CELLS_PER_FILLED = 50
_GAP = 50


def workbook_table(file: InputFile, options: ReadOptions) -> Table:
    """The sheet that is asked for, or all that have the columns of the most review-like one."""
    read = read_sheets(file, options)
    questions: dict[str, str] = {}
    sheets = {name: _table(cells, questions) for name, cells in read.items() if cells.height}
    if asked := options.table:
        if not (found := find_table(sheets, asked)):
            raise InputError(f"{file.name} has no sheet {asked!r}. It has {list(sheets)}.")
        sheets = {found: sheets[found]}
    if not sheets:
        return frame_table(pl.DataFrame(), file.name)
    best = max(sheets.values(), key=_merit)
    spelling = {name.lower(): name for name in best.columns}
    for sheet in sheets.values():
        names = (x if x in best else spelling.get(x.lower(), x) for x in sheet.columns)
        sheet.columns = column_names(names)
    alike = [name for name, sheet in sheets.items() if set(sheet.columns) == set(best.columns)]
    if others := [name for name in sheets if name not in alike]:
        options.log.warning("%s: read sheet(s) %s and left out %s", file.name, alike, others)
    parts = [sheets[name][best.columns] for name in alike]
    table = frame_table(pl.concat(parts), file.name)
    table.is_typed = False
    table.questions = {name: asked for name, asked in questions.items() if name in table.schema}
    return table


def _merit(sheet: pl.DataFrame) -> tuple[bool, int, float]:
    roles = known_roles(sheet.columns)
    return bool(roles & {"text", "liked"}), len(roles), sheet.estimated_size()


def read_sheets(file: InputFile, options: ReadOptions) -> dict[str, pl.DataFrame]:
    content = read_bytes(file.location)
    if content.startswith(b"PK"):
        content = _mend_workbook(content, file.name, options.log)
    try:
        book = fastexcel.read_excel(content)
        sheets = (book.load_sheet(x, header_row=None, dtypes="string") for x in book.sheet_names)
        return {x.name: pl.DataFrame(x) for x in sheets if x.visible == "visible" and x.width}
    except fastexcel.FastExcelError as error:
        raise ValueError(str(error)) from error


def _table(cells: pl.DataFrame, questions: dict[str, str]) -> pl.DataFrame:
    top = cells.head(SAMPLE_ROWS).rows()
    start, has_header = find_header(top)
    header = top[start] if has_header else None
    more, asked = subheaders(header, top[start + 1 :]) if header else (0, {})
    questions |= asked
    rows = cells[start + has_header + more :]
    rows.columns = column_names(header or [None] * cells.width)
    return only_reviews(rows, header)


def _mend_workbook(content: bytes, name: str, log: logging.Logger) -> bytes:
    """Without what the parser cannot bear: newer error cells, and strays far from the table."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            limit = MAX_WORKBOOK_BYTES // 10**9
            raise InputError(f"{name} unpacks to over the limit of {limit} GB. Save it as CSV.")
        sheets = filter(_SHEET.search, archive.namelist())
        mended = {x: xml for x in sheets if (xml := _mend_sheet(archive.read(x), name, log))}
        if not mended:
            return content
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as out:
            for member in dict.fromkeys(archive.namelist()):
                out.writestr(member, mended.get(member) or archive.read(member))
    return copy.getvalue()


def _mend_sheet(xml: bytes, name: str, log: logging.Logger) -> bytes | None:
    strays = _strays(xml, name, log)
    if not strays and b'"e"' not in xml and b"'e'" not in xml:
        return None

    def kept(cell: re.Match[bytes]) -> bytes:
        place = re.search(_PLACE, cell[2].decode()) if strays else None
        is_stray = place and place[1] + place[2] in strays
        return b"" if is_stray else b"<c/>" if _ERROR.search(cell[2]) else cell[0]

    return _CELL.sub(kept, xml)


def _strays(xml: bytes, name: str, log: logging.Logger) -> set[str]:
    """The places of the cells that make the sheet too large, such as "XFD1048576"."""
    tags = pl.Series([xml]).cast(pl.String).str.extract_all(r"<(\w+:)?c [^<>]*[^/]>").explode()
    letters, digits = tags.str.extract_groups(_PLACE).struct.unnest().drop_nulls()
    # Each letter is a digit from 1 to 26.
    numbers = {x: reduce(lambda n, y: 26 * n + ord(y) % 32, x, 0) for x in letters.unique()}
    columns = letters.replace_strict(numbers, return_dtype=pl.Int64)
    cells = pl.DataFrame({"place": letters + digits, "x": columns, "y": digits.cast(pl.Int64)})
    strays: list[str] = []
    for axis in ("x", "y", None):
        width, height = cells.select(pl.max("x", "y").fill_null(0)).row(0)
        if width * height <= max(_FREE_CELLS, _CELLS_PER_FILLED * cells.height):
            break
        if not axis:
            raise InputError(f"{name} has cells all over a huge sheet. Save the table as CSV.")
        # The table is the most cells that no wide gap of empty rows or columns parts.
        cells = cells.sort(axis)
        stretch = (cells[axis].diff().fill_null(0) > _GAP).cum_sum()
        strays.extend(cells["place"].filter(stretch != stretch.mode().min()))
        cells = cells.filter(stretch == stretch.mode().min())
    if strays:
        log.warning("%s: left out %d cell(s) far from the table: %s", name, len(strays), strays[0])
    return set(strays)
