"""What is asked of a database, which kind a file is, and one of its tables as an input."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Protocol

import polars as pl

from lexadapt.io.cells import quoted as quoted
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import S3
from lexadapt.io.formats.table import Table, listed
from lexadapt.io.meanings.headers import ranks
from lexadapt.io.options import DATABASE_SUFFIXES, SAMPLE_ROWS
from lexadapt.runtime.errors import InputError, LexadaptError

# A table that was written here carries this, and may be replaced without being named.
OWN_MARK = "Written by lexadapt"


class Database(Protocol):
    """An open file. A table outside the main schema is named `schema.table`."""

    tables: dict[str, list[str]]  # The columns of each table and view.
    own_tables: set[str]

    def frames(self, table: str, columns: list[str], limit: int | None) -> Iterator[pl.DataFrame]:
        """At least one frame."""

    def replace(self, table: str, parquet: Path) -> None:
        """Put these rows in place of the table, in one transaction."""


def is_database_name(name: str) -> bool:
    return Path(name).suffix.lower() in DATABASE_SUFFIXES


def kind_of(magic: bytes) -> str | None:
    if magic.startswith(b"SQLite format 3\0"):
        return "sqlite"
    return "duckdb" if magic[8:12] == b"DUCK" and 0 in magic[12:] else None


def kind_on_disk(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return kind_of(stream.read(16))


@contextmanager
def open_database(
    kind: str, path: str | Path, name: str, writes: bool = False
) -> Iterator[Database]:
    """`kind` is also the name of the module that opens it. `name` is for messages."""
    module = import_module(f"lexadapt.io.databases.{kind}")
    try:
        with module.connect(Path(path), writes) as database:
            yield database
    except module.ERRORS as error:
        reason = str(error).partition("\n")[0]
        if re.search("is locked|Could not set lock|already attached|used by another", reason):
            raise LexadaptError(f"{name} is open elsewhere. Close it there. {reason}") from error
        if writes:
            raise LexadaptError(f"Cannot write {name}: {reason}") from error
        raise InputError(f"Cannot read {name}: {reason}") from error


def find_table(tables: Iterable[str], asked: str, in_any_schema: bool = False) -> str | None:
    """Databases and workbooks ignore the case of a name, and `main` is the default schema."""
    names = {asked.lower().strip(), asked.lower().replace('"', "").removeprefix("main.")}
    found = [table for table in tables if table.lower().strip() in names]
    if in_any_schema and not found:
        found = [table for table in tables if table.lower().partition(".")[2] in names]
    return found[0] if len(found) == 1 else None


def database_table(file: InputFile, kind: str, asked: str | None) -> Table:
    """The file is open only while it is read, so the results can be written to it afterwards."""

    def read(columns: list[str]) -> Iterator[pl.DataFrame]:
        with open_database(kind, file.location, file.name) as database:
            yield from database.frames(name, columns, None)

    if file.location.startswith(S3):
        raise InputError(f"{file.name} is a database, which must be on a disk to be read.")
    with open_database(kind, file.location, file.name) as database:
        name = choose_table(database, asked, file.name)
        head = pl.concat(database.frames(name, database.tables[name], SAMPLE_ROWS))
    table = Table(f"{file.name}, table {name}", head, read)
    table.is_typed, table.held_bytes = kind == "duckdb", int(head.estimated_size())
    table.rows = head.height if head.height < SAMPLE_ROWS else None
    return table


def choose_table(database: Database, asked: str | None, name: str) -> str:
    """The table that is asked for, or the only one that could hold reviews."""
    if not (tables := database.tables):
        raise InputError(f"{name} has no table.")
    if asked:
        if found := find_table(tables, asked, in_any_schema=True):
            return found
        raise InputError(f"{name} has no table {asked!r}. It has {listed(tables)}.")
    theirs = [table for table in tables if table not in database.own_tables] or list(tables)
    candidates = [table for table in theirs if _has_text(tables[table])] or theirs
    if len(candidates) > 1:
        raise InputError(
            f"{name}: any of the tables {listed(candidates)} could hold the reviews. "
            "Choose with --table."
        )
    return candidates[0]


def _has_text(columns: list[str]) -> bool:
    # A table of products has a "description", which is no reason to ask.
    return any(ranks(name).get("text", 5) < 5 or "liked" in ranks(name) for name in columns)
