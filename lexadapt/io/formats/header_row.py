"""Find the header of a sheet or a delimited file, below any title rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence, Sized
from functools import partial
from typing import TypeVar

import polars as pl

from lexadapt.io.formats.table import column_names
from lexadapt.io.meanings.headers import role
from lexadapt.io.meanings.ratings import Number, parse_rating
from lexadapt.io.meanings.words import plain, word_list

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
    return first, _may_be_header(rows[first]) or _heads_values(rows[first], rows[first + 1 :])


def subheaders(header: Cells, below: Sequence[Cells]) -> tuple[int, dict[str, str]]:
    """How many more header rows a survey tool has put on top, and the questions that they hold."""
    places = [place for place, row in enumerate(below) if filled(row)]
    top, rest = [below[place] for place in places[:2]], [below[place] for place in places[2:]]
    marks = word_list("subheader").keys() - {plain(cell) for row in rest for cell in filled(row)}
    count = 0
    for depth, row in enumerate(top, 1):
        heads = filled(above_values(row, rest))
        if any(map(_is_value, heads)):
            break
        is_marked = any(plain(cell) in marks or '"ImportId"' in cell for cell in filled(row))
        if is_marked or (depth == 1 and heads[1:] and (known_roles(heads) or "?" in str(heads))):
            count = depth
    said = zip(column_names(header), top[0] if count else (), strict=False)
    questions = {
        name: cell
        for name, cell in said
        if cell
        and len(cell.split()) > len(name.split())
        and not (role(name) or plain(cell) in marks)
    }
    return places[count - 1] + 1 if count else 0, questions


def is_number(cell: str | None) -> bool:
    return isinstance(parse_rating(cell or ""), Number)


def _is_value(cell: str | None) -> bool:
    """Whether a cell is a number or a date."""
    return bool(re.match(r"\d[\d\W]*$|\d+[-/.]\d+[-/.]\d", cell or "")) or is_number(cell)


def above_values(row: Cells, below: Sequence[Cells]) -> list[str | None]:
    """A row's cells in the columns that hold numbers or dates."""
    below = [each for each in below[:20] if len(each) == len(row)]
    columns = zip(row, map(filled, zip(*below, strict=True)), strict=False)
    return [cell for cell, cells in columns if cells and all(map(_is_value, cells))]


def _heads_values(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row has names above numbers or dates, as "y" is above 0 and 1."""
    cells = filled(above_values(row, below)) if len(below) > 1 else []
    heads = [cell for cell in cells if not _is_value(cell) and parse_rating(cell) != "missing"]
    is_names = all(len(cell.split()) < 4 and not is_number(cell) for cell in filled(row))
    is_named = is_names or bool(known_roles(row) - {"liked", "disliked"})
    return bool(heads) and (is_named or (len(heads) > 1 and heads == cells))


def _may_be_header(row: Cells) -> bool:
    cells, roles = filled(row), known_roles(row)
    if len(cells) > 1 and cells == [str(place) for place in range(len(cells))]:
        return True  # As pandas names columns.
    ratings = [parse_rating(cell) for cell in cells]
    values = sum(
        isinstance(rating, Number)
        or bool(re.fullmatch(r"\W*\d[\d\W]*", cell))
        or _is_sentence(cell)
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
