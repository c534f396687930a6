"""Take out of an xlsx file the cells that its parser cannot bear."""

import io
import logging
import re
import zipfile

import polars as pl

from lexadapt.io.options import MAX_WORKBOOK_BYTES
from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)

_SHEET = re.compile(r"(?i)worksheets/[^/]+\.xml$")
_CELL = re.compile(rb"(?s)<((?:\w+:)?c) ([^<>]*)(?<!/)>.*?</\1>")
_PLACE = r"""\br=["']([A-Za-z]{1,3})(\d{1,9})["']"""
_ERROR = re.compile(rb"""\bt=["']e["']""")
# The parser takes memory for every cell of the rectangle around those that are filled.
_FREE_CELLS = 2_000_000
_CELLS_PER_FILLED = 50
_GAP = 50


def mend_workbook(content: bytes, name: str) -> bytes:
    """Without error cells, of which it knows only the older ones, and strays far from the table."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            limit = MAX_WORKBOOK_BYTES // 10**9
            raise InputError(f"{name} unpacks to over the limit of {limit} GB. Save it as CSV.")
        sheets = filter(_SHEET.search, archive.namelist())
        mended = {each: xml for each in sheets if (xml := _mend_sheet(archive.read(each), name))}
        if not mended:
            return content
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as out:
            for member in dict.fromkeys(archive.namelist()):
                out.writestr(member, mended.get(member) or archive.read(member))
    return copy.getvalue()


def _mend_sheet(xml: bytes, name: str) -> bytes | None:
    strays = _strays(xml, name)
    if not strays and b'"e"' not in xml and b"'e'" not in xml:
        return None

    def kept(cell: re.Match[bytes]) -> bytes:
        place = re.search(_PLACE, cell[2].decode()) if strays else None
        is_stray = place and place[1] + place[2] in strays
        return b"" if is_stray else b"<c/>" if _ERROR.search(cell[2]) else cell[0]

    return _CELL.sub(kept, xml)


def _strays(xml: bytes, name: str) -> set[str]:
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
