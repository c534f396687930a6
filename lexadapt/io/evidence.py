"""What the first rows of a column say about it."""

import polars as pl

from lexadapt.io.cells import as_text
from lexadapt.io.dates import ORDERS, day_cells, parse_date
from lexadapt.io.formats.table import Table
from lexadapt.io.ratings import parse_rating


def values(table: Table, name: str) -> pl.Series:
    """The cells that hold something."""
    cells = as_text(table.sample[name]).str.strip_chars()
    return cells.filter(cells != "")


def mean_words(table: Table, name: str) -> float:
    words = values(table, name).str.count_matches(r"(^|\s)[¡¿\"'(]?\p{L}")
    return float(words.sum()) / max(len(words), 1)


def rating_share(table: Table, name: str) -> float:
    """How much of a column reads as ratings or labels. An empty one may yet, so it gets 1."""
    cells = values(table, name)
    return sum(parse_rating(cell) is not None for cell in cells) / len(cells) if len(cells) else 1


def only_ratings(table: Table, name: str) -> bool:
    cells = values(table, name)
    return len(cells) > 0 and all(parse_rating(cell) is not None for cell in cells)


def only_words(table: Table, name: str) -> bool:
    """Whether a column holds labels such as "pos", and no numbers."""
    return all(isinstance(parse_rating(cell), str) for cell in values(table, name))


def looks_like_stars(table: Table, name: str) -> bool:
    """Whether a column has a few readable values, and does not just number the rows."""
    cells = values(table, name).to_list()
    counting = ([str(row + start) for row in range(len(cells))] for start in (0, 1))
    is_short = all(len(cell) < 4 or not cell.isdigit() for cell in cells)
    is_few = 0 < len(set(cells)) <= 11 and (len(cells) < 3 or cells not in counting)
    return is_few and is_short and rating_share(table, name) > 0.9


def has_dates(table: Table, name: str) -> bool:
    cells = day_cells(table.sample[name]).drop_nulls()
    return cells.is_empty() or any(parse_date(cell, order) for cell in cells for order in ORDERS)


def repeats(table: Table, name: str, text: str, times: int) -> bool:
    """Whether each value of a column goes with this many different texts, or more."""
    if table.sample.height < 2 * times:
        return False
    cells, texts = as_text(table.sample[name]), as_text(table.sample[text])
    filled = cells != ""
    return texts.filter(filled).n_unique() >= times * max(cells.filter(filled).n_unique(), 2)
