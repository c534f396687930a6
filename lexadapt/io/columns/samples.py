"""What the first rows of a column say about it."""

from collections.abc import Callable

import polars as pl

from lexadapt.io.cells import as_text
from lexadapt.io.formats.table import Table
from lexadapt.io.meanings.dates import ORDERS, day_cells, parse_date
from lexadapt.io.meanings.headers import ranks
from lexadapt.io.meanings.ratings import Number, parse_rating
from lexadapt.runtime.errors import InputError


def values(table: Table, name: str) -> pl.Series:
    """The cells that hold something."""
    cells = as_text(table.sample[name]).str.strip_chars()
    return cells.filter(cells != "")


def share(table: Table, name: str, test: Callable[[str], object]) -> float:
    """How much of a column passes a test. An empty one may yet, so it gets 1."""
    cells = values(table, name)
    return sum(bool(test(cell)) for cell in cells) / len(cells) if len(cells) else 1


def flat_columns(table: Table) -> list[str]:
    return [name for name, dtype in table.schema.items() if not isinstance(dtype, pl.Struct)]


def best_named(table: Table, wanted: str, fits: Callable[[str], bool] = bool) -> list[str]:
    """The best-ranked columns of a role; of several, those that hold something."""
    found = {n: ranks(n)[wanted] for n in flat_columns(table) if wanted in ranks(n) and fits(n)}
    best = [name for name, rank in found.items() if rank == min(found.values())]
    return [name for name in best if len(best) == 1 or len(values(table, name))] or best


def only_one(table: Table, candidates: list[str], what: str, flag: str) -> str | None:
    """The only candidate. Copies of a column count as one."""
    if any(not values(table, name).equals(values(table, candidates[0])) for name in candidates[1:]):
        raise InputError(
            f"{table.name}: any of {listed(candidates)} could be {what}. Choose with {flag}."
        )
    return next(iter(candidates), None)


def listed(names: list[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:40]) + (", ..." if names[40:] else "")


def mean_words(table: Table, name: str) -> float:
    # A script without spaces has a word in about every two characters.
    word = r"(^|\s)[¡¿\"'(\[]*\p{L}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}"
    words = values(table, name).str.head(2000).str.count_matches(word)
    return float(words.sum()) / max(len(words), 1)


def is_sentence_case(table: Table, name: str) -> bool:
    """Whether later words often start in lower case, as they do not in names and places."""
    cells = values(table, name)
    return cells.str.contains(r"\s\p{Ll}").sum() > len(cells) / 4


def rating_share(table: Table, name: str) -> float:
    return share(table, name, lambda cell: parse_rating(cell) is not None)


def only_ratings(table: Table, name: str) -> bool:
    return len(values(table, name)) > 0 and rating_share(table, name) == 1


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


def says_it_is_rating(table: Table, name: str) -> bool:
    """Whether the cells are such as "4 of 5 bubbles", "4 stars" or "★★★★"."""
    if not looks_like_stars(table, name):
        return False
    said = {cell: parse_rating(cell) for cell in values(table, name).unique()}
    numbers = {cell: each for cell, each in said.items() if isinstance(each, Number)}
    tops = {each.top for each in numbers.values()}
    has_unit = all(sum(map(str.isalpha, cell)) > 3 for cell in numbers)
    return tops in ({5}, {10}) or (tops == {None} and has_unit)


def date_share(table: Table, name: str) -> float:
    """How much of a column reads as dates. An empty one may yet, so it gets 1."""
    cells = day_cells(values(table, name)).drop_nulls()
    dates = sum(any(parse_date(cell, order) for order in ORDERS) for cell in cells)
    return dates / len(cells) if len(cells) else 1


def looks_like_dates(table: Table, name: str) -> bool:
    """Whether a column holds dates that nothing else could pass for, as ids or versions can."""
    cells = values(table, name)
    is_spelled = cells.str.contains(r"\d[-/]\d+[-/]\d|\d\.\d\d\.\d{4}|\p{L}\.?,? [\d, ]*\d{4}\b")
    is_short = cells.str.len_chars() < 80
    return (is_spelled & is_short).sum() > 0.8 * len(cells) and date_share(table, name) > 0.8


def repeats(table: Table, name: str, text: str, times: float) -> bool:
    """Whether each value of a column goes with this many different texts, or more."""
    if table.sample.height < 2 * times:
        return False
    pairs = pl.DataFrame({"cell": as_text(table.sample[name]), "text": as_text(table.sample[text])})
    pairs = pairs.filter(pl.col("cell") != "").unique()
    return pairs.height >= times * max(pairs["cell"].n_unique(), 2)


def comes_in_runs(table: Table, name: str) -> bool:
    """Whether equal cells are next to each other, as when a scraper goes from place to place."""
    cells = values(table, name)
    return len(cells.rle()) == cells.n_unique()
