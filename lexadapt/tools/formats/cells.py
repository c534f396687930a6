"""A word list as rows of text cells, whatever it was saved as, and what its cells mean."""

import csv
import io
import math
import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import polars as pl

from lexadapt.io import InputFile, find_files
from lexadapt.io.cells import as_text
from lexadapt.io.formats.table import blaming
from lexadapt.io.formats.text import Text
from lexadapt.io.headers import header_words
from lexadapt.io.storage import open_bytes
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA, read_list

MAX_BYTES = 200_000_000

Row = list[str]

# In order of preference, since a comma may also be a decimal mark.
_SEPARATORS = "\t;|,"
_SNIFFED_LINES = 200
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
# The apostrophe that `lexadapt.io.writing` puts before text that a spreadsheet would run.
_ESCAPE = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")


def read_rows(path: str | Path, is_entry: Callable[[Row], bool]) -> list[Row]:
    """Trimmed cells, split at the separator under which most rows pass `is_entry`."""
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    file, *others = find_files([path])
    if others:
        raise InputError(f"{path} stands for several files. Name one.")
    _check_size(file, file.size)
    with blaming(file.name):
        with open_bytes(file.location) as stream:
            magic = stream.read(4)
            content = magic + stream.read() if magic == b"PAR1" else None
        if content:
            table = pl.read_parquet(content)
            rows = [table.columns, *_text_rows(table)]
        elif magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0") and not file.name.endswith(".zip"):
            rows = _best_sheet(file, is_entry)
        else:
            rows = _delimited(_text(file, magic), is_entry)
    return [[_ESCAPE.sub("", cell.strip()) for cell in row] for row in rows]


def number(cell: str) -> float | None:
    text = cell.strip().replace("−", "-").replace("–", "-")
    if not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


@lru_cache(maxsize=1024)
def meaning(kind: str, cell: str) -> str | None:
    """What a cell stands for as a `header`, a `pos` or a `polarity`."""
    return spellings(kind).get(spelling(cell))


def spelling(cell: str) -> str:
    """A cell without its case, accents, marks and any note in brackets."""
    return " ".join(header_words(re.sub(r"(?<=.)\(.*", "", cell[:80])))


@cache
def spellings(kind: str) -> dict[str, str]:
    """Each known spelling of a `kind` of cell and its meaning, the likeliest first."""
    rows = [row for row in read_list(DATA / "lexicon_words.tsv") if row["kind"] == kind]
    return {word: row["value"] for row in rows for word in row["words"].split(", ")}


def _check_size(file: InputFile, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{file.name} is over the limit of {MAX_BYTES // 10**6} MB for a list.")


def _text(file: InputFile, magic: bytes) -> str:
    content = bytearray()
    for block, _ in Text(file, magic).blocks():
        content += block
        _check_size(file, len(content))
    return content.decode()


def _text_rows(table: pl.DataFrame) -> list[Row]:
    return list(map(list, zip(*(as_text(column).fill_null("") for column in table), strict=True)))


def _best_sheet(file: InputFile, is_entry: Callable[[Row], bool]) -> list[Row]:
    from lexadapt.io.formats.workbook import read_sheets

    sheets = {name: _text_rows(cells) for name, cells in read_sheets(file).items()}
    counts = {name: sum(map(is_entry, rows)) for name, rows in sheets.items()}
    lists = [name for name, count in counts.items() if count > max(counts.values()) / 10]
    if len(lists) > 1:
        raise InputError(f"{file.name} has lists on the sheets {lists}. Save each as a file.")
    return sheets[lists[0]] if lists else next(iter(sheets.values()), [])


def _delimited(text: str, is_entry: Callable[[Row], bool]) -> list[Row]:
    head = "\n".join(text.split("\n", _SNIFFED_LINES)[:_SNIFFED_LINES])
    if declared := re.match(r"sep=(.)\r?(?=\n)", head):
        return _split(text[declared.end() :], declared[1])
    counts = {mark: sum(map(is_entry, _split(head, mark))) for mark in _SEPARATORS + " "}
    # The first separator that fits most rows: a later one may gain a few from a title or a note.
    return _split(text, next(mark for mark in counts if counts[mark] >= 0.6 * max(counts.values())))


def _split(text: str, separator: str) -> list[Row]:
    lines = io.StringIO(text, newline=None)
    if separator == " ":
        return [line.rsplit(maxsplit=1) for line in lines]
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        # Lists such as VADER's quote nothing, so a quotation mark is part of a term.
        return [line.split(separator) for line in io.StringIO(text, newline=None)]
