"""Dates in the usual spellings, without ever guessing between day and month."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

import polars as pl

from lexadapt.io.cells import as_text
from lexadapt.io.meanings.words import plain, word_list

ORDERS = ("dmy", "mdy")
_TIME = (
    r"(?i)\d{1,2}(:| ?h ?)\d\d(:\d\d([.,]\d+)?)?( ?[ap]\.? ?m\.?)?( ?(utc|gmt))?( ?[+-][\d:]{1,5})?"
)
# "13/03/2025 12.30.00", and the fraction of one of Excel's day numbers.
_DOTTED_TIME = r"(\d\d),? (?:ore )?\d{1,2}(?:\.\d\d){1,2}(?: .*)?$|^(\d{5})[.,]\d+$"
_TIME_OF_DAY = r"(?i)(\d?\d):(\d\d)(?::(\d\d))?\s*(?:([ap])\.? ?m\b)?|^(\d{10})"  # Or Unix time.
_EXCEL_EPOCH = date(1899, 12, 30)


def day_cells(column: pl.Series) -> pl.Series:
    """A column as strings without the time of day, so that few distinct values are left."""
    if column.dtype == pl.Datetime:
        column = column.dt.date()
    cells = as_text(column).str.strip_chars()
    # Unix time in seconds, or in their thousandths, millionths or billionths.
    seconds = cells.str.extract(r"^(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?$").cast(
        pl.Int64, strict=False
    )
    days = (seconds // 86400).cast(pl.Date).cast(pl.String)
    return days.fill_null(cells.str.replace(_TIME, " ").str.replace(_DOTTED_TIME, "$1$2"))


def clock_seconds(day: pl.Expr, cell: pl.Expr) -> pl.Expr:
    """Since 1970 on the cell's own clock, given its day. Null if it has no time."""
    parts = cell.str.extract_groups(_TIME_OF_DAY)
    hour, minute, second, _, unix = (parts.struct[n].cast(pl.Int64, strict=False) for n in range(5))
    hour = pl.coalesce(hour % 12 + 12 * (parts.struct[3].str.to_lowercase() == "p"), hour)
    return pl.coalesce(unix, day.dt.epoch("s") + 3600 * hour + 60 * minute + second.fill_null(0))


@lru_cache(maxsize=65536)
def parse_date(cell: str, order: str | None) -> date | None:
    """The date in a cell. With no `order`, one that could be read both ways is None."""
    if order is None:
        readings = {parse_date(cell, each) for each in ORDERS} - {None}
        return readings.pop() if len(readings) == 1 else None
    text = plain(cell[:200])
    numbers = re.findall(r"\d+", text)
    names = word_list("month")
    # The last name, since "mar" is also Tuesday.
    months = [names[word] for word in re.findall(r"[a-z]+", text) if word in names][-1:]
    match [len(number) for number in numbers], months:
        case [5], [] if text.strip().isdigit() and 20000 < int(text) < 80000:
            return _EXCEL_EPOCH + timedelta(int(text))
        case [8], []:
            year, month, day = numbers[0][:4], numbers[0][4:6], numbers[0][6:]
        case [4, 1 | 2, 1 | 2], []:
            year, month, day = numbers
        case [1 | 2, 1 | 2, 2 | 4], []:
            day, month, year = numbers if order == "dmy" else (numbers[1], numbers[0], numbers[2])
        case [1 | 2, 2 | 4], [month]:
            day, year = numbers
        case [4, 1 | 2], [month]:
            year, day = numbers
        case [4], [month]:
            year, day = numbers[0], "1"
        case [4, 2], []:
            (year, month), day = numbers, "1"
        case _:
            return None
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return (
            date(century + int(year), int(month), int(day)) if century + int(year) >= 1900 else None
        )
    except ValueError:
        return None


def find_order(cells: Iterable[str]) -> str | None:
    """The order that the cells prove, as 31/01/2026 does; "mixed" if they prove both."""
    proven = set()
    for cell in cells:
        possible = [order for order in ORDERS if parse_date(cell, order)]
        if len(possible) == 1:
            proven.add(possible[0])
    return "mixed" if len(proven) > 1 else next(iter(proven), None)
