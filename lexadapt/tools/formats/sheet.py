"""A user's own table of terms: find its columns by their headers, or else by what they hold."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest

from lexadapt.io.formats import header_row
from lexadapt.io.formats.header_row import filled
from lexadapt.io.lists import Row
from lexadapt.io.meanings.headers import header_words
from lexadapt.io.meanings.words import language_code, word_list
from lexadapt.lexicon.schema import KINDS, SCHEMA
from lexadapt.runtime.errors import InputError
from lexadapt.tools.formats.entries import Entries

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_STATISTICS = [name for name, dtype in SCHEMA.items() if dtype.is_numeric() and name != "polarity"]


def is_entry(row: Row) -> bool:
    """Whether a row is a term with a value, or a header."""
    cells = filled(row)
    return len(cells) > 1 and (
        any(_polarity(cell) is not None for cell in cells) or _is_header(row)
    )


def header_place(rows: list[Row]) -> int | None:
    """The header's index. Any rows above it are a title."""
    return header_row.header_place(
        rows, lambda row: _named_columns(row) if _is_header(row) else (), is_entry
    )


def read_table(rows: list[Row], name: str, entries: Entries) -> None:
    """Add the rated rows to `entries`. A row with a blank value is simply not rated yet."""
    at = header_place(rows)
    header, start = ([], 0) if at is None else (rows[at], at + 1)
    if not any(map(any, rows[start:])):
        return
    columns = _columns(header, rows[start:], name)
    if at is None:
        start = next(index for index, row in enumerate(rows) if is_entry(row))
    for index, row in enumerate(rows[start:], start + 1):
        cells = {role: row[column] if column < len(row) else "" for role, column in columns.items()}
        term, place = cells["term"], f"{name}, row {index}"
        if not cells["polarity"] or row == header:
            continue
        polarity, pos = _polarity(cells["polarity"]), word_class(cells.get("pos", ""))
        if polarity is None:
            entries.skip(place, term, "its value is not a number")
        elif term.lower() in word_list("total") and _is_sum(polarity, entries, name):
            entries.skip(place, term, "it is the total of the rows above")
        elif pos is None:
            entries.skip(place, term, "its pos is not adj, adv, noun, verb or any")
        elif cells.get("language") and not (language := _language(cells["language"])):
            entries.skip(place, term, "its language is not a code such as en")
        elif header and any(number(cell) is not None for cell in row[len(header) :]):
            entries.skip(place, term, "it has more cells than the header (an unquoted comma?)")
        else:
            kept: dict[str, object] = {
                role: number(cells[role]) for role in _STATISTICS if role in cells
            }
            if "language" in cells:
                kept["language"] = language if cells["language"] else None
            if cells.get("kind", "").lower() in KINDS:
                kept["kind"] = cells["kind"].lower()
            if "overlaps" in cells:
                kept["overlaps"] = cells["overlaps"].lower() in ("true", "verdadero", "1")
            entries.add(place, term, pos, polarity, source=cells.get("source") or name, **kept)


def word_class(cell: str) -> str | None:
    return meaning("word class", cell) if cell.strip("-*") else "any"


def _is_sum(value: float, entries: Entries, name: str) -> bool:
    above = [row["polarity"] for row in entries.rows.values() if row["place"].startswith(name)]
    return len(above) > 2 and math.isclose(value, sum(above), abs_tol=0.01)


def _language(cell: str) -> str | None:
    try:
        return language_code(cell)
    except InputError:
        return None


def _polarity(cell: str) -> float | None:
    value = number(cell)
    return number(meaning("polarity", cell) or "") if value is None else value


def _is_header(row: Row) -> bool:
    has_value = any(
        _polarity(cell) is not None and not meaning("list header", cell) for cell in row
    )
    return sum(map(bool, row)) > 1 and not has_value and bool(_named_columns(row))


def _named_columns(header: Row) -> dict[str, int]:
    places = {spelling(cell): place for place, cell in reversed(list(enumerate(header)))}
    known = reversed(word_list("list header").items())
    return {role: places[word] for word, role in known if word in places}


def _columns(header: Row, rows: list[Row], name: str) -> dict[str, int]:
    """Which column is the term, the polarity and so on."""
    found = _named_columns(header)
    own = [*_STATISTICS, "source", "overlaps", "kind"]
    found |= {role: header.index(role) for role in own if role in header}
    full = [row for row in rows if sum(map(bool, row)) > 1]
    cells = [[cell for cell in column if cell] for column in zip_longest(*full)]

    def holding(test: Callable[[str], object]) -> list[int]:
        free = [place for place in range(len(cells)) if place not in found.values()]
        return [
            at for at in free if sum(bool(test(cell)) for cell in cells[at]) > len(cells[at]) / 2
        ]

    # A "category" may be a topic and not a word class.
    if "pos" in found and spelling(header[found["pos"]]) != "pos":
        place = found.pop("pos")
        found |= {"pos": place} if place in holding(word_class) else {}
    if "polarity" not in found:
        values = holding(lambda cell: _polarity(cell) is not None)
        if header:  # Under a header of another meaning, only signs tell a value from a count.
            values = [at for at in values if any((_polarity(cell) or 0) < 0 for cell in cells[at])]
        if len(values) != 1:
            problem = "several columns could be" if values else "no column holds"
            raise InputError(
                f"{name}: {problem} the terms' values. Head the columns term and polarity."
            )
        found["polarity"] = values[0]
    classes = holding(lambda cell: meaning("word class", cell))
    if "term" not in found:
        words = holding(lambda cell: number(cell) is None)
        if not words:
            raise InputError(f"{name}: no column holds terms. Head the columns term and polarity.")
        found["term"] = next((place for place in words if place not in classes), words[0])
    if classes := [place for place in classes if place != found["term"]]:
        found.setdefault("pos", classes[0])
    return found


def number(cell: str) -> float | None:
    text = cell.strip().replace("−", "-").replace("–", "-")
    if len(text) < 20:  # Accountants write -2 as "(2)" or "2-".
        text = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", text)
    if len(text) > 400 or not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


@lru_cache(maxsize=1024)
def meaning(kind: str, cell: str) -> str | None:
    """What a cell stands for as a "list header", a "word class" or a "polarity"."""
    return word_list(kind).get(spelling(cell))


def spelling(cell: str) -> str:
    """A cell without its case, accents, marks and any note in brackets."""
    return " ".join(header_words(re.sub(r"(?<=.)\(.*", "", cell[:80])))
