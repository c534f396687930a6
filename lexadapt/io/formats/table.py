"""What every format is opened as."""

import logging
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import polars as pl

from lexadapt.io.files.storage import cannot_read
from lexadapt.io.formats.decoding import Decoder
from lexadapt.io.options import MAX_NESTING, SAMPLE_ROWS, SHARD_BYTES
from lexadapt.runtime.errors import InputError

ROW_BYTES = 40  # What a row costs beyond its text, so that shards of empty reviews end too.
_SHOWN_ROWS = 5
_READ_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    NotImplementedError,
    zipfile.BadZipFile,
    zlib.error,
    pl.exceptions.PolarsError,
)


class Stored(NamedTuple):
    """Rows that are still in their file."""

    height: int
    size: int
    load: Callable[[], pl.DataFrame]


Rows = pl.DataFrame | Stored


class Table:
    """Columns that can be read in batches, more than once. Nested fields have dotted names.

    `head` is the first rows, and `read` gives all rows of some columns.
    """

    rows: int | None = None
    is_typed = False  # Otherwise every column comes as strings, whatever it holds.
    has_own_ids = True
    held_bytes = 0
    decoder: Decoder | None = None

    def __init__(self, name: str, head: pl.DataFrame, read: Callable[[list[str]], Iterable[Rows]]):
        self.name, self._read, self._roots = name, read, head.columns
        self.sample = flattened(head.head(SAMPLE_ROWS), name)
        self.schema = dict(self.sample.schema)
        self.broken = BrokenRows(name)
        self.questions: dict[str, str] = {}  # What a second header row says of a column.

    def batches(self, columns: list[str]) -> Iterable[Rows]:
        """All rows, with these columns and any that hold them. `load` gives a batch's frame."""
        wanted = [f"{name}." for name in columns]
        return self._read([x for x in self._roots if any(y.startswith(f"{x}.") for y in wanted)])


def flattened(frame: pl.DataFrame, name: str = "A table") -> pl.DataFrame:
    """With a column for each nested field."""
    pending = [(column, 1) for column in frame if column.dtype == pl.Struct]
    for column, depth in pending:
        if depth > MAX_NESTING:
            raise too_deep(name)
        if column.dtype == pl.Struct:
            fields = column.struct.unnest()
            pending += [(x.alias(f"{column.name}.{x.name}"), depth + 1) for x in fields]
    nested = {column.name: column for column, _ in pending if column.name not in frame}
    return frame.hstack(list(nested.values()))


def load(batch: Rows) -> pl.DataFrame:
    return flattened(batch if isinstance(batch, pl.DataFrame) else batch.load())


def cut(batch: Rows) -> Iterator[tuple[Rows, int]]:
    """A batch in parts that fit a shard, each with its size in bytes."""
    if not isinstance(batch, pl.DataFrame):
        yield batch, batch.size
        return
    size = int(batch.estimated_size()) + ROW_BYTES * batch.height
    if size > 1.5 * SHARD_BYTES and batch.height > 1:
        half = batch.height // 2
        yield from cut(batch[:half])
        yield from cut(batch[half:])
    elif batch.height:
        yield batch, size


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Report a library's failure to read a file as a fault of that file."""
    try:
        yield
    except InputError:
        raise
    except _READ_ERRORS as error:
        if getattr(error, "errno", None) or "AWS Error" in str(error):
            raise cannot_read(name, error) from error
        reason = str(error).strip().partition("\n")[0][:300]
        raise InputError(f"{name} is damaged, incomplete or unreadable: {reason}") from error


def too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested over the limit of {MAX_NESTING} deep.")


def column_names(header: Iterable[str | None]) -> list[str]:
    """A header's names, trimmed, with blanks and repeats named by their place from 1."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = " ".join((cell or "").replace("\ufeff", "").split()) or f"column_{place}"
        while name in names:
            name = f"{name} ({place})"
        names[name] = None
    return list(names)


def listed(names: Iterable[str]) -> str:
    shown = [repr(name[:60]) for name in names]
    return ", ".join(shown[:40]) + (", ..." if shown[40:] else "")


def is_unnamed(name: str) -> bool:
    return re.fullmatch(r"column_\d+", name) is not None


class BrokenRows:
    """A file's few broken rows are reported, and a file with many is refused."""

    def __init__(self, name: str):
        self._name = name
        self._first: list[str] = []
        self._last_line = self._count = self._lost = 0

    def add(self, line: int, fault: str, lost: bool = True) -> None:
        """Note a row. A `lost` one keeps its place in the output, but has no text."""
        if line <= self._last_line:  # Noted on an earlier pass.
            return
        self._last_line = line
        self._count += 1
        self._lost += lost
        if self._count <= _SHOWN_ROWS:
            self._first.append(f"{self._name}, line {line}: {fault}")
        if self._lost > max(_SHOWN_ROWS, line / 10):
            raise InputError(f"{self._first[0]}. {self._lost} rows up to line {line} are broken.")

    def report(self, log: logging.Logger) -> None:
        for message in self._first:
            log.warning("%s", message)
        if self._count > _SHOWN_ROWS:
            log.warning("%s: %d more broken rows", self._name, self._count - _SHOWN_ROWS)
