"""Excel and OpenDocument workbooks."""

import io
import logging
import re
import zipfile

import fastexcel
import polars as pl

from lexadapt.io.databases.engine import find_table
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import read_bytes
from lexadapt.io.formats.frames import Frame
from lexadapt.io.formats.header_row import find_header, known_roles, only_reviews, subheaders
from lexadapt.io.formats.table import column_names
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


def workbook_table(file: InputFile, options: ReadOptions) -> Frame:
    """The sheet that is asked for, or all that have the columns of the most review-like one."""
    read = read_sheets(file, options)
    questions: dict[str, str] = {}
    sheets = {name: _table(cells, questions) for name, cells in read.items() if cells.height}
    if asked := options.table:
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
        options.log.warning("%s: read sheet(s) %s and left out %s", file.name, list(alike), others)
    spelling = {name.lower(): name for name in best.columns}
    parts = [
        sheet.rename(lambda name: spelling[name.lower()])[best.columns] for sheet in alike.values()
    ]
    table = Frame(pl.concat(parts), file.name, is_typed=False)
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
        mended = {
            each: xml for each in sheets if (xml := _mend_sheet(archive.read(each), name, log))
        }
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
    places = tags.str.extract_groups(_PLACE).struct.unnest().drop_nulls()
    letters, digits = places
    columns = {each: _column_number(each) for each in letters.unique()}
    body = cells = pl.DataFrame(
        {
            "place": letters + digits,
            "column": letters.replace_strict(columns, return_dtype=pl.Int64),
            "row": digits.cast(pl.Int64),
        }
    )
    for axis in ("column", "row"):
        if _is_too_sparse(body):
            body = _densest_stretch(body, axis)
    if _is_too_sparse(body):
        raise InputError(f"{name} has cells scattered over a huge sheet. Save the table as CSV.")
    strays = [] if body is cells else cells.join(body, on="place", how="anti")["place"].to_list()
    if strays:
        note = "%s: left out %d cell(s) far from the table, such as %s"
        log.warning(note, name, len(strays), strays[0])
    return set(strays)


def _is_too_sparse(cells: pl.DataFrame) -> bool:
    width, height = cells.select(pl.max("column", "row")).row(0)
    return (width or 0) * (height or 0) > max(_FREE_CELLS, _CELLS_PER_FILLED * cells.height)


def _densest_stretch(cells: pl.DataFrame, axis: str) -> pl.DataFrame:
    """The most cells that no wide gap of empty rows or columns parts."""
    cells = cells.sort(axis)
    stretch = (cells[axis].diff().fill_null(0) > _GAP).cum_sum()
    return cells.filter(stretch == stretch.mode().min())


def _column_number(letters: str) -> int:
    return sum((ord(each) - ord("@")) * 26**at for at, each in enumerate(letters.upper()[::-1]))
