"""Open each file as a `Table`, by what it holds rather than by what it is called."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby

from lexadapt.io.finding import InputFile
from lexadapt.io.formats.table import Table, blaming
from lexadapt.io.storage import open_bytes
from lexadapt.runtime.errors import InputError

_JSON_NAME = re.compile(r"\.(jsonl?|ndjson|jl)(\.\w+)?$")

_BINARY_NAME = re.compile(r"\.(parquet|pq|xlsx|xlsm|ods|gz|zst|bz2|zip)$")


def file_openers(files: list[InputFile]) -> list[Callable[[], Table]]:
    """A way to open each table. Text files that are one review each make one table together."""
    from lexadapt.io.formats.documents import Documents, is_document

    openers: list[Callable[[], Table]] = []
    for documents, group in groupby(files, is_document):
        if documents:
            openers.append(partial(Documents, list(group)))
        else:
            openers.extend(partial(_open_table, file) for file in group)
    return openers


def _open_table(file: InputFile) -> Table:
    # Each format imports its library only when it is met, to keep small runs quick.
    from lexadapt.io.formats.delimited import Delimited, is_delimited_name
    from lexadapt.io.formats.text import Text, is_packed

    with blaming(file.name):
        with open_bytes(file.location) as stream:
            magic = stream.read(4)
        name = file.location.lower()
        if magic == b"PAR1":
            from lexadapt.io.formats.parquet import Parquet

            return Parquet(file)
        if magic == b"\xd0\xcf\x11\xe0" or (magic == b"PK\x03\x04" and not name.endswith(".zip")):
            from lexadapt.io.formats.workbook import workbook_table

            return workbook_table(file)
        if not is_packed(magic) and (binary := _BINARY_NAME.search(name)):
            raise InputError(f"{file.name} is damaged, incomplete or not a {binary[0]} file.")
        text = Text(file, magic)
        looks_like_json = re.match(rb'\s*(\{\s*["}]|\[\s*[{\]\["])', text.head)
        if _JSON_NAME.search(name) or (looks_like_json and not is_delimited_name(file)):
            from lexadapt.io.formats.json_lines import JsonTable

            return JsonTable(text)

        return Delimited(text)
