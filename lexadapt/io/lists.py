"""A small table, such as a word list, as rows of text cells: titles and header included."""

import io
from collections.abc import Callable
from pathlib import Path

import polars as pl

from lexadapt.io.cells import as_text, without_apostrophe
from lexadapt.io.files.finding import InputFile, find_files
from lexadapt.io.files.storage import read_bytes
from lexadapt.io.formats.dialect import csv, find_dialect
from lexadapt.io.formats.header_row import filled
from lexadapt.io.formats.opening import is_parquet, is_workbook, read_magic
from lexadapt.io.formats.table import Rows, blaming, flattened, load
from lexadapt.io.formats.text import TextFile
from lexadapt.io.options import ReadOptions
from lexadapt.runtime.errors import InputError

MAX_LIST_BYTES = 200_000_000

Row = list[str]


def read_rows(
    path: str | Path | InputFile, is_entry: Callable[[Row], bool] = lambda row: len(filled(row)) > 1
) -> list[Row]:
    """Trimmed cells. Of a workbook's sheets, the one whose rows pass `is_entry` is read."""
    if not isinstance(path, InputFile) and Path(path).is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if len(files := find_files([path])) != 1:
        raise InputError(f"{path} stands for {len(files)} files. Name one.")
    [file] = files
    _check_size(file, file.size)
    with blaming(file.name):
        magic = read_magic(file)
        if is_parquet(magic):
            table = flattened(pl.read_parquet(read_bytes(file.location)))
            rows = [table.columns, *text_rows(table)]
        elif is_workbook(file, magic):
            rows = _best_sheet(file, is_entry)
        else:
            rows = _delimited(TextFile(file, magic, ReadOptions()))
    return [[without_apostrophe(cell.strip()) for cell in row] for row in rows]


def text_rows(table: Rows) -> list[Row]:
    return list(map(list, zip(*(as_text(x).fill_null("") for x in load(table)), strict=True)))


def _check_size(file: InputFile, size: int) -> None:
    if size > MAX_LIST_BYTES:
        limit = MAX_LIST_BYTES // 10**6
        raise InputError(f"{file.name} is over the limit of {limit} MB for a list.")


def _best_sheet(file: InputFile, is_entry: Callable[[Row], bool]) -> list[Row]:
    from lexadapt.io.formats.workbook import read_sheets

    sheets = {name: text_rows(cells) for name, cells in read_sheets(file, ReadOptions()).items()}
    counts = {name: sum(map(is_entry, rows)) for name, rows in sheets.items()}
    lists = [name for name, count in counts.items() if count > max(counts.values()) / 10]
    if len(lists) > 1:
        raise InputError(f"{file.name} has lists on the sheets {lists}. Save each as a file.")
    return sheets[lists[0]] if lists else next(iter(sheets.values()), [])


def _delimited(text: TextFile) -> list[Row]:
    content = bytearray()
    for block, _ in text.blocks():
        content += block
        _check_size(text.file, len(content))
    separator = find_dialect(text.head, expects_header=False, is_list=True).separator
    lines = list(io.StringIO(content.decode(), newline=None))
    if lines and lines[0].lower().startswith("sep="):
        lines[0] = "\n"
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        # Lists such as VADER's quote nothing, so a quotation mark is part of a term.
        return [line.split(separator) for line in lines]
