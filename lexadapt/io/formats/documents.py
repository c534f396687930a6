"""Text files that are one review each, as in folders named pos/ and neg/."""

from collections.abc import Iterator
from functools import cached_property

import polars as pl

from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import open_bytes
from lexadapt.io.formats.decoding import decode
from lexadapt.io.formats.dialect import find_dialect
from lexadapt.io.formats.header_row import known_roles
from lexadapt.io.formats.lines import are_labelled
from lexadapt.io.formats.table import Table, blaming
from lexadapt.io.options import MAX_REVIEW_BYTES, SHARD_BYTES
from lexadapt.runtime.errors import InputError

_MAX_UNLABELLED_BYTES = 20_000
_MAX_PARAGRAPHS = 20


def is_document(file: InputFile) -> bool:
    """A labelled text file is. So is a short one in a folder, unless it is a table or a list."""
    if file.label:
        return True
    if not (file.is_text and file.in_folder) or file.size > _MAX_UNLABELLED_BYTES:
        return False
    text = _read(file)
    dialect = find_dialect(text.encode(), expects_header=False)
    is_table = known_roles(dialect.header or ()) or dialect.separator == "\t"
    return not (is_table or text.startswith(("{", "[{")) or _is_list(text.splitlines()))


def _is_list(lines: list[str]) -> bool:
    """Whether each line is a review. One review has fewer, or blank or wrapped ones among them."""
    is_wrapped = sum(line[:1].islower() for line in lines) > len(lines) / 2
    return are_labelled(lines) or (len(lines) > _MAX_PARAGRAPHS and all(lines) and not is_wrapped)


class Documents(Table):
    is_typed = True
    has_own_ids = False  # Another night's folder may use the same file names.

    def __init__(self, files: list[InputFile]):
        super().__init__(files[0].name + (f" and {len(files) - 1:,} more" if files[1:] else ""))
        self._files = files
        self.rows = len(files)
        self.schema = dict.fromkeys(["id", "text", "label"], pl.String())

    @cached_property
    def sample(self) -> pl.DataFrame:
        return self._frame(self._files[:1], list(self.schema))

    def batches(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        start = size = 0
        for end, file in enumerate(self._files, 1):
            size += file.size
            if size >= SHARD_BYTES or end == len(self._files):
                yield self._frame(self._files[start:end], columns)
                start, size = end, 0

    def _frame(self, files: list[InputFile], columns: list[str]) -> pl.DataFrame:
        cell = {"id": lambda file: file.name, "text": _read, "label": lambda file: file.label}
        return pl.DataFrame(
            {name: [cell[name](file) for file in files] for name in columns},
            dict.fromkeys(columns, pl.String),
        )


def _read(file: InputFile) -> str:
    if file.size > MAX_REVIEW_BYTES:
        raise InputError(
            f"{file.name} is over the limit of {MAX_REVIEW_BYTES // 10**6} MB for one review."
        )
    with blaming(file.name), open_bytes(file.location) as stream:
        return decode(stream.read(), file.name).strip()
