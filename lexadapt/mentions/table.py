"""A user's own table of terms, and the aspect or the topic of each."""

import re
from functools import cache, partial
from pathlib import Path
from typing import Literal

from lexadapt.io.formats.frames import frame_table
from lexadapt.io.formats.header_row import header_place
from lexadapt.io.lists import Row, read_rows, text_rows
from lexadapt.io.meanings.headers import header_words
from lexadapt.io.options import Source
from lexadapt.lexicon.terms import MAX_TOKENS
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA, read_list

MAX_TERMS = 200_000
_BETWEEN_TERMS = re.compile(r";|,(?!\d)")


def read_term_table(
    source: Source, group: Literal["aspect", "topic"] = "aspect"
) -> tuple[str, tuple[tuple[str, str], ...]]:
    """A name for a file or frame, and its distinct pairs of `group` and term.

    A table of topics only holds edits, so it may have no rows, and a term may have no topic.
    """
    is_whole = group == "aspect"
    if isinstance(source, str | Path):
        name, rows = Path(source).name, read_rows(source)
    elif isinstance(source, dict | list | tuple):
        named = "as a set's name, or " * is_whole
        raise InputError(f"Give {group}s {named}as a file or frame of {group} and term.")
    else:
        frame = frame_table(source)
        columns = list(frame.schema)
        cells = (row for batch in frame.batches(columns) for row in text_rows(batch))
        name, rows = f"The {group}s frame", [columns, *cells]
    at = header_place(rows, partial(_places, group))
    if at is None:
        first = next((", ".join(row)[:80] for row in rows if any(row)), "nothing")
        raise InputError(f"{name} needs columns headed {group} and term, but starts with: {first}")
    if len(rows) - at - 1 > MAX_TERMS:
        raise InputError(f"{name} is over the limit of {MAX_TERMS:,} terms.")

    header, places = rows[at], _places(group, rows[at])
    pairs = []
    for number, row in enumerate(rows[at + 1 :], at + 2):
        if not any(map(str.strip, row)) or row == header:
            continue
        owner, term = (" ".join("".join(row[place : place + 1]).split()) for place in places)
        if not term or (is_whole and not owner):
            raise InputError(f"{name}, row {number}: the {group if term else 'term'} is empty.")
        if any(row[len(header) :]):
            raise InputError(
                f"{name}, row {number} has more cells than the header. Give each term a row."
            )
        pairs += [(owner, each) for each in _terms(term)]
    if is_whole and not pairs:
        raise InputError(f"{name} lists no terms.")
    return name, tuple(dict.fromkeys(pairs))


def _terms(cell: str) -> list[str]:
    """A cell with commas is most likely a list of terms, but may be one term that holds a comma."""
    parts = [part.strip() for part in _BETWEEN_TERMS.split(cell) if part.strip()]
    return [cell, *parts] if len(cell.split()) + len(parts) < MAX_TOKENS // 2 else parts


def _places(group: str, row: Row) -> list[int]:
    """Where a header has the group and the term. It is empty for any other row."""
    cells = [header_words(cell[:80]) for cell in row]
    found = [
        [cells.index(name) for name in _headers()[each] if name in cells]
        for each in (group, "term")
    ]
    return [places[0] for places in found] if all(found) else []


@cache
def _headers() -> dict[str, list[tuple[str, ...]]]:
    rows = read_list(DATA / "aspects" / "headers.tsv")
    return {row["column"]: [*map(header_words, row["names"].split(", "))] for row in rows}
