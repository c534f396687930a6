"""Dates in the usual spellings, without ever guessing between day and month."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

import polars as pl

from lexadapt.io.cells import as_text
from lexadapt.io.meanings.words import plain, word_list

ORDERS = ("dmy", "mdy")
_HOUR, _MINUTE, _SECOND = r"(?<hour>\d{1,2})", r"(?<minute>\d\d)", r"(?<second>\d\d)"
_HALF, _ZONE = r"(\s*(?<half>[ap])\.?\s?m\b\.?)?", r"( ?(utc|gmt))?( ?[+-][\d:]{1,5})?"
_TIME = rf"(?i){_HOUR}(:| ?h ?){_MINUTE}(:{_SECOND}([.,]\d+)?)?{_HALF}{_ZONE}"
# "13/03/2025 12.30.00". Only its place at the end tells it from a date.
_DOTTED_TIME = rf"(?i)(\d\d),? (ore )?{_HOUR}\.{_MINUTE}(\.{_SECOND})?{_HALF}( .*)?$"
_EXCEL_TIME = r"^(\d{5})[.,](\d+)$"  # A day's number, and a fraction of it.
_UNIX_TIME = r"^(\d{9,10})(\d{3}){0,3}(\.\d+)?$"  # In seconds, or down to their billionths.
_EXCEL_EPOCH = date(1899, 12, 30)
_DAY_SECONDS = 86400


def day_cells(column: pl.Series) -> pl.Series:
    """A column as strings without the time of day, so that few distinct values are left."""
    if column.dtype == pl.Datetime:
        column = column.dt.date()
    cells = as_text(column).str.strip_chars()
    days = cells.str.extract(_UNIX_TIME).cast(pl.Int64, strict=False) // _DAY_SECONDS
    cells = cells.str.replace(_TIME, " ").str.replace(_DOTTED_TIME, "$1")
    return days.cast(pl.Date).cast(pl.String).fill_null(cells.str.replace(_EXCEL_TIME, "$1"))


def clock_seconds(day: pl.Expr, cell: pl.Expr) -> pl.Expr:
    """Since 1970 on the cell's own clock, given its day. Null if it has no time."""
    cell = cell.str.strip_chars()
    fraction = ("0." + cell.str.extract(_EXCEL_TIME, 2)).cast(pl.Float64, strict=False)
    of_day = pl.coalesce(
        *(_seconds(cell.str.extract_groups(each)) for each in (_DOTTED_TIME, _TIME)),
        (fraction * _DAY_SECONDS).round().cast(pl.Int64),
    )
    unix = cell.str.extract(_UNIX_TIME).cast(pl.Int64, strict=False)
    return pl.coalesce(unix, day.dt.epoch("s") + of_day)


def _seconds(time: pl.Expr) -> pl.Expr:
    hour, minute, second = (
        pl.field(name).cast(pl.Int64, strict=False) for name in ("hour", "minute", "second")
    )
    hour = pl.coalesce(hour % 12 + 12 * (pl.field("half").str.to_lowercase() == "p"), hour)
    total = 3600 * hour + 60 * minute + second.fill_null(0)
    # Each use of `time` itself would search the cells again.
    return time.struct.with_fields(total=total).struct.field("total")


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
