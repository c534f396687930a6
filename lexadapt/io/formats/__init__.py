"""Open each file as a `Table`, by what it holds rather than by what it is called.

Each format imports its library only when it is met, to keep small runs quick.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from lexadapt.io.databases.engine import SUFFIXES, kind_of
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import open_bytes
from lexadapt.io.formats.table import Table, blaming
from lexadapt.io.options import ReadOptions
from lexadapt.runtime.errors import InputError

_JSON_NAME = re.compile(r"\.(jsonl?|ndjson|jl|geojson)(\.\w+)?$")
_BINARY_SUFFIXES = (".parquet", ".pq", ".xlsx", ".xlsm", ".ods", ".gz", ".zst", ".bz2", ".zip")


def file_openers(files: list[InputFile], options: ReadOptions) -> list[Callable[[], Table]]:
    """A way to open each table. Text files that are one review each make one table together."""
    if not any(file.is_text for file in files):
        return [partial(_open_table, file, options) for file in files]
    from lexadapt.io.formats.lines import Documents, is_document

    openers: list[Callable[[], Table]] = []
    for documents, group in groupby(files, partial(is_document, options=options)):
        if documents:
            openers.append(partial(Documents, list(group), options))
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
        if is_parquet(magic):
            from lexadapt.io.formats.parquet import Parquet

            return Parquet(file)
        if is_workbook(file, magic):
            from lexadapt.io.formats.workbook import workbook_table

            return workbook_table(file, options)
        if kind := kind_of(magic):
            from lexadapt.io.databases.reading import DatabaseTable

            return DatabaseTable(file, kind, options.table)
        return _open_text(file, magic, options)


def _open_text(file: InputFile, magic: bytes, options: ReadOptions) -> Table:
    from lexadapt.io.formats.delimited import is_delimited_name
    from lexadapt.io.formats.json_lines import JsonTable
    from lexadapt.io.formats.lines import open_lines
    from lexadapt.io.formats.text import TextFile, is_packed

    name = file.location.lower()
    if not is_packed(magic) and name.endswith((*_BINARY_SUFFIXES, *SUFFIXES)):
        raise InputError(f"{file.name} is damaged, incomplete or not a {Path(name).suffix} file.")
    text = TextFile(file, magic, options)
    looks_like_json = re.match(rb'\s*(\{\s*["}]|\[\s*[{\]\["])', text.head)
    if _JSON_NAME.search(name) or (looks_like_json and not is_delimited_name(file)):
        return JsonTable(text)
    return open_lines(text)
