"""Find the header of a sheet or a delimited file, below any title rows."""

import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from lexadapt.reading.ratings import parse_rating
from lexadapt.reading.words import role

_MAX_TITLE_ROWS = 30

Row = Sequence[str | None]


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell and not cell.isspace()]


def known_roles(row: Row) -> set[str]:
    """The roles that a row names, if it is a header."""
    return {found for cell in filled(row) if len(cell) < 80 and (found := role(cell))}


def find_header(rows: Sequence[Row]) -> tuple[int, bool]:
    """The first row of the table, and whether that is a header rather than a review."""
    widths = Counter(len(filled(row)) for row in rows if filled(row))
    if not widths:
        return 0, False
    top = rows[:_MAX_TITLE_ROWS]
    usual = max(widths, key=lambda width: (widths[width], width))
    # A title fills a cell or two; the header fills at least as many as most rows do.
    wide = [place for place, row in enumerate(top) if len(filled(row)) >= min(usual, 3)]
    named = [place for place, row in enumerate(top) if known_roles(row) and _may_be_header(row)]
    if named:
        best = max(named, key=lambda place: (len(known_roles(top[place])), len(filled(top[place]))))
        is_below_reviews = (
            sum(place < best for place in wide) > 2 and len(known_roles(top[best])) < 2
        )
        if not is_below_reviews or (best <= 6 and "text" in known_roles(top[best])):
            return best, True
    first = next(place for place, row in enumerate(rows) if len(filled(row)) >= min(usual, 2))
    if usual > 1:
        return first, _may_be_header(rows[first]) and not _reads_like_prose(rows[first])
    return first, re.fullmatch(r"\w+", filled(rows[first])[0].strip()) is not None


def _may_be_header(row: Row) -> bool:
    cells = filled(row)
    numbered = cells == [str(place) for place in range(len(cells))]  # As pandas names columns.
    values = sum(_is_value(cell) for cell in cells)
    return (numbered and len(cells) > 1) or values == 0 or len(known_roles(row)) > max(values, 1)


def _is_value(cell: str) -> bool:
    return role(cell) is None and (
        parse_rating(cell) is not None or not re.search(r"[^\W\d]", cell)
    )


def _reads_like_prose(row: Row) -> bool:
    # A form's questions are headers.
    return any(len(cell.split()) > 5 and "?" not in cell for cell in filled(row))


def without_blank_rows(rows: pl.DataFrame, header: Row | None) -> pl.DataFrame:
    """Leave out rows with nothing in them, and the header where joined files repeat it."""
    first = rows.to_series().str.strip_chars("\ufeff \t\xa0")
    names = [(cell or "").strip() for cell in header or ()]
    if rows.width == 1 or not (first.has_nulls() or first.is_in(["", *names[:1]]).any()):
        return rows
    cells = [
        pl.nth(place).str.strip_chars("\ufeff \t\xa0").fill_null("") for place in range(rows.width)
    ]
    unwanted = pl.all_horizontal(cell == "" for cell in cells)
    if names:
        unwanted |= pl.all_horizontal(
            cell == name for cell, name in zip(cells, names, strict=False)
        )
    return rows.filter(~unwanted)
