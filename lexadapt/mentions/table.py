"""A user's own table of aspects and terms."""

import re
from functools import cache
from pathlib import Path

from lexadapt.io.formats.frames import frame_table
from lexadapt.io.lists import Row, read_rows, text_rows
from lexadapt.io.meanings.headers import header_words
from lexadapt.io.options import Source
from lexadapt.lexicon.terms import MAX_TOKENS
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA, read_list

MAX_TERMS = 200_000
_MAX_TITLE_ROWS = 30
_COLUMNS = ("aspect", "term")
_BETWEEN_TERMS = re.compile(r";|,(?!\d)")


def read_aspect_table(source: Source) -> tuple[str, tuple[tuple[str, str], ...]]:
    """A name for a file or frame, and its distinct pairs of aspect and term."""
    if isinstance(source, str | Path):
        name, rows = Path(source).name, read_rows(source)
    elif isinstance(source, dict | list | tuple):
        raise InputError("Give aspects as a set's name, or as a file or frame of aspect and term.")
    else:
        frame = frame_table(source)
        columns = list(frame.schema)
        cells = (row for batch in frame.batches(columns) for row in text_rows(batch))
        name, rows = "The aspects frame", [columns, *cells]
    at = next((at for at, row in enumerate(rows[:_MAX_TITLE_ROWS]) if _places(row)), None)
    if at is None:
        first = next((", ".join(row)[:80] for row in rows if any(row)), "nothing")
        raise InputError(f"{name} needs columns headed aspect and term, but starts with: {first}")
    if len(rows) - at - 1 > MAX_TERMS:
        raise InputError(f"{name} is over the limit of {MAX_TERMS:,} terms.")

    header, places = rows[at], _places(rows[at])
    pairs = []
    for number, row in enumerate(rows[at + 1 :], at + 2):
        if not any(map(str.strip, row)) or row == header:
            continue
        aspect, term = (" ".join("".join(row[place : place + 1]).split()) for place in places)
        if not (aspect and term):
            raise InputError(
                f"{name}, row {number}: the {'term' if aspect else 'aspect'} is empty."
            )
        if any(row[len(header) :]):
            raise InputError(
                f"{name}, row {number} has more cells than the header. Give each term a row."
            )
        pairs += [(aspect, each) for each in _terms(term)]
    if not pairs:
        raise InputError(f"{name} lists no terms.")
    return name, tuple(dict.fromkeys(pairs))


def _terms(cell: str) -> list[str]:
    """A cell with commas is most likely a list of terms, but may be one term that holds a comma."""
    parts = [part.strip() for part in _BETWEEN_TERMS.split(cell) if part.strip()]
    return [cell, *parts] if len(cell.split()) + len(parts) < MAX_TOKENS // 2 else parts


def _places(row: Row) -> list[int]:
    """Where a header has the aspect and the term. It is empty for any other row."""
    cells = [header_words(cell[:80]) for cell in row]
    found = [[cells.index(name) for name in _headers()[each] if name in cells] for each in _COLUMNS]
    return [places[0] for places in found] if all(found) else []


@cache
def _headers() -> dict[str, list[tuple[str, ...]]]:
    rows = read_list(DATA / "aspects" / "headers.tsv")
    return {row["column"]: [*map(header_words, row["names"].split(", "))] for row in rows}
