"""Find the header of a sheet or a delimited file, below any title rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence, Sized
from functools import partial
from typing import TypeVar

import polars as pl

from lexadapt.io.meanings.headers import role
from lexadapt.io.meanings.ratings import Number, parse_rating
from lexadapt.io.meanings.words import word_list

_MAX_TITLE_ROWS = 30
_SPACE = "\ufeff \t\xa0"

Cells = Sequence[str | None]
Row = TypeVar("Row", bound=Cells)


def filled(row: Cells) -> list[str]:
    return [cell for cell in row if cell and not cell.isspace()]


def known_roles(row: Cells) -> set[str]:
    """The roles that a row names, if it is a header."""
    return {found for cell in filled(row) if len(cell) < 80 and (found := role(cell))}


def header_place(
    rows: Sequence[Row], names: Callable[[Row], Sized], is_entry: Callable[[Row], bool] = any
) -> int | None:
    """The header of any table, below its titles: the first row that `names` the most columns.

    A row that names just one is a header only if no entry stands above it.
    """
    counts = [len(names(row)) for row in rows[:_MAX_TITLE_ROWS]]
    if not any(counts):
        return None
    best = counts.index(max(counts))
    return best if counts[best] > 1 or not any(map(is_entry, rows[:best])) else None


def find_header(rows: Sequence[Cells], expects_one: bool = True) -> tuple[int, bool]:
    """The first row of a table of reviews, and whether that is a header rather than a review.

    One column under an unknown word has a header only in a kind of file that `expects_one`.
    """
    widths = [len(filled(row)) for row in rows]
    counts = Counter(filter(None, widths))
    if not counts:
        return 0, False
    usual = max(counts, key=lambda width: (counts[width], width))
    # A title fills a cell or two; the header fills as many as most rows do.
    wide = [place for place, width in enumerate(widths) if width >= min(usual, 2)]
    title = rows[wide[0]] if usual == 1 else None

    def is_entry(row: Cells) -> bool:
        return len(filled(row)) >= usual and row is not title

    def roles(least: int, row: Cells) -> set[str]:
        found = known_roles(row) if len(filled(row)) >= least else set()
        return found if found and _may_be_header(row) else set()

    for least in (usual, min(usual, 2)):
        if (place := header_place(rows, partial(roles, least), is_entry)) is not None:
            return place, True
    if usual == 1:
        is_name = re.fullmatch(r"\w+", filled(rows[wide[0]])[0].strip()) is not None
        return wide[0], expects_one and is_name and _may_be_header(rows[wide[0]])
    first = next(place for place in wide if len(rows[place]) >= usual)
    return first, _may_be_header(rows[first]) or _heads_numbers(rows[first], rows[first + 1 :])


def has_number_column(rows: Sequence[Cells]) -> bool:
    columns = zip(*rows, strict=False)
    return len(rows) > 1 and any(all(map(is_number, column)) for column in columns)


def is_number(cell: str | None) -> bool:
    return isinstance(parse_rating(cell or ""), Number)


def _heads_numbers(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row has a name above a column of numbers, as "y" is above 0 and 1."""
    below = [each for each in below if len(each) == len(row) and filled(each)]
    is_names = all(len(cell.split()) < 4 and not is_number(cell) for cell in filled(row))
    return (is_names or "text" in known_roles(row)) and any(
        not is_number(name)
        and parse_rating(name or "") != "missing"
        and has_number_column([[each[place]] for each in below])
        for place, name in enumerate(row)
    )


def _may_be_header(row: Cells) -> bool:
    cells, roles = filled(row), known_roles(row)
    if len(cells) > 1 and cells == [str(place) for place in range(len(cells))]:
        return True  # As pandas names columns.
    ratings = [parse_rating(cell) for cell in cells]
    values = sum(
        isinstance(rating, Number) or not re.search(r"[^\W\d]", cell) or _is_sentence(cell)
        for cell, rating in zip(cells, ratings, strict=True)
    )
    if len(cells) == 2 and cells[0].endswith(":"):
        return False  # A note above the table, such as "Title:" and "Our reviews".
    if len(roles) > max(values, 1):
        return True
    # "positive" alone is a label, though beside "negative" it heads a column.
    return not values and (bool(roles - {"liked", "disliked"}) or not any(ratings))


def _is_sentence(cell: str) -> bool:
    # A form's questions and prompts are headers.
    is_prompt = "?" in cell or cell.endswith(":")
    return not is_prompt and (len(cell.split()) > 7 or cell.rstrip().endswith("!"))


def only_reviews(rows: pl.DataFrame, header: Cells | None) -> pl.DataFrame:
    """Leave out blank rows, a row of totals, and the header where joined files repeat it."""
    names = [(cell or "").strip() for cell in header or ()]
    first = rows.to_series()
    totals = [f"{word}{mark}" for word in word_list("total") for mark in ("", ":")]
    suspects = "|".join(map(pl.escape_regex, ["", *totals, *names[:1]]))
    pattern = f"(?i)^[{_SPACE}]*({suspects})[{_SPACE}]*$"
    if rows.width == 1 or not (first.has_nulls() or first.str.contains(pattern).any()):
        return rows
    cells = [pl.nth(place).str.strip_chars(_SPACE).fill_null("") for place in range(rows.width)]
    is_blank = pl.all_horizontal(cell == "" for cell in cells)
    has_words = pl.any_horizontal(cell.str.contains(r"\p{L}") for cell in cells[1:])
    unwanted = is_blank | (cells[0].str.to_lowercase().is_in(totals) & ~has_words)
    if names:
        unwanted |= pl.all_horizontal(a == b for a, b in zip(cells, names, strict=True))
    return rows.filter(~unwanted)
