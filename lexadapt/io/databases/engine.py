"""What is asked of a database, and which kind a file is."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

import polars as pl

# A table that was written here carries this, and may be replaced without being named.
OWN_MARK = "Written by lexadapt"
SUFFIXES = {
    ".duckdb": "duckdb",
    ".ddb": "duckdb",
    ".sqlite": "sqlite",
    ".sqlite3": "sqlite",
    ".db": "sqlite",
}


class Database(Protocol):
    """An open file. A table outside the main schema is named `schema.table`."""

    is_typed: bool

    def tables(self) -> dict[str, list[str]]:
        """The columns of each table and view."""

    def is_own(self, table: str) -> bool: ...

    def frames(self, table: str, columns: list[str], limit: int | None) -> Iterator[pl.DataFrame]:
        """At least one frame."""

    def replace(self, table: str, parquet: Path) -> None:
        """Put these rows in place of the table, in one transaction."""


def is_database_name(name: str) -> bool:
    return Path(name).suffix.lower() in SUFFIXES


def kind_of(magic: bytes) -> str | None:
    if magic.startswith(b"SQLite format 3\0"):
        return "sqlite"
    return "duckdb" if magic[8:12] == b"DUCK" and 0 in magic[12:] else None


def kind_on_disk(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return kind_of(stream.read(16))


def open_database(
    kind: str, path: str | Path, name: str, writes: bool = False
) -> AbstractContextManager[Database]:
    """`name` is for messages."""
    if kind == "sqlite":
        from lexadapt.io.databases.sqlite import open_sqlite

        return open_sqlite(Path(path), name, writes)
    from lexadapt.io.databases.duck import open_duckdb

    return open_duckdb(Path(path), name, writes)


def find_table(tables: Iterable[str], asked: str) -> str | None:
    """Databases and workbooks ignore the case of a name, and `main` is the default schema."""
    names = {asked.lower().strip(), asked.lower().replace('"', "").removeprefix("main.")}
    return next((table for table in tables if table.lower().strip() in names), None)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
