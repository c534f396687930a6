"""Open each file as a `Table`, by what it holds rather than by what it is called."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from lexadapt.io.databases.engine import database_table, kind_of
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import open_bytes
from lexadapt.io.formats.json_lines import json_table
from lexadapt.io.formats.lines import documents_table, is_document, lines_table
from lexadapt.io.formats.table import Table, blaming
from lexadapt.io.formats.text import TextFile, is_packed
from lexadapt.io.options import DATABASE_SUFFIXES, ReadOptions
from lexadapt.runtime.errors import InputError

_JSON_NAME = re.compile(r"\.(jsonl?|ndjson|jl|geojson)(\.\w+)?$")
_BINARY_SUFFIXES = (".parquet", ".pq", ".xlsx", ".xlsm", ".ods", ".gz", ".zst", ".bz2", ".zip")


def file_openers(files: list[InputFile], options: ReadOptions) -> list[Callable[[], Table]]:
    """A way to open each table. Text files that are one review each make one table together."""

    openers: list[Callable[[], Table]] = []
    for documents, group in groupby(files, partial(is_document, options=options)):
        if documents:
            openers.append(partial(documents_table, list(group), options))
        else:
            openers.extend(partial(_open_table, file, options) for file in group)
    return openers


def read_magic(file: InputFile) -> bytes:
    with open_bytes(file.location) as stream:
        return stream.read(16)


def is_parquet(magic: bytes) -> bool:
    return magic.startswith(b"PAR1")


def is_workbook(file: InputFile, magic: bytes) -> bool:
    is_zip = magic.startswith(b"PK\x03\x04") and not file.location.lower().endswith(".zip")
    return is_zip or magic.startswith(b"\xd0\xcf\x11\xe0")


def _open_table(file: InputFile, options: ReadOptions) -> Table:
    with blaming(file.name):
        magic = read_magic(file)
        if is_parquet(magic):  # These two import their libraries only when they are met.
            from lexadapt.io.formats.parquet import parquet_table

            return parquet_table(file)
        if is_workbook(file, magic):
            from lexadapt.io.formats.workbook import workbook_table

            return workbook_table(file, options)
        if kind := kind_of(magic):
            return database_table(file, kind, options.table)
        return _open_text(file, magic, options)


def _open_text(file: InputFile, magic: bytes, options: ReadOptions) -> Table:

    name = file.location.lower()
    if not is_packed(magic) and name.endswith((*_BINARY_SUFFIXES, *DATABASE_SUFFIXES)):
        raise InputError(f"{file.name} is damaged, incomplete or not a {Path(name).suffix} file.")
    text = TextFile(file, magic, options)
    looks_like_json = re.match(rb'\s*(\{\s*["}]|\[\s*[{\]\["])', text.head)
    is_named_table = re.search(r"\.[ct]sv(\.\w+)?$", name) is not None
    if _JSON_NAME.search(name) or (looks_like_json and not is_named_table):
        return json_table(text)
    return lines_table(text, expects_header=is_named_table)
