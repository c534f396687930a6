"""One table of a database file, as an input."""

from collections.abc import Iterable, Iterator
from functools import partial

import polars as pl

from lexadapt.io.databases.engine import Database, find_table, open_database
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import S3
from lexadapt.io.formats.frames import flat_schema, pick, roots
from lexadapt.io.formats.table import Table, listed
from lexadapt.io.meanings.headers import ranks
from lexadapt.io.options import SAMPLE_ROWS
from lexadapt.runtime.errors import InputError


class DatabaseTable(Table):
    """The file is open only while it is read, so the results can be written to it afterwards."""

    def __init__(self, file: InputFile, kind: str, asked: str | None):
        if file.location.startswith(S3):
            raise InputError(f"{file.name} is a database, which must be on a disk to be read.")
        self._open = partial(open_database, kind, file.location, file.name)
        with self._open() as database:
            self._table = choose_table(database, asked, file.name)
            first = pl.concat(
                database.frames(self._table, database.tables()[self._table], SAMPLE_ROWS)
            )
            self.is_typed = database.is_typed
        super().__init__(f"{file.name}, table {self._table}")
        self._paths, self.schema = flat_schema(first.schema, self.name)
        self._sample = pick(first, self._paths)
        self.held_bytes = int(first.estimated_size())
        self.rows = first.height if first.height < SAMPLE_ROWS else None

    @property
    def sample(self) -> pl.DataFrame:
        return self._sample

    def batches(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        paths = {name: self._paths[name] for name in columns}
        with self._open() as database:
            for frame in database.frames(self._table, roots(paths.values()), None):
                yield pick(frame, paths)


def choose_table(database: Database, asked: str | None, name: str) -> str:
    """The table that is asked for, or the only one that could hold reviews."""
    if not (tables := database.tables()):
        raise InputError(f"{name} has no table.")
    if asked:
        if found := find_table(tables, asked) or find_in_schemas(tables, asked):
            return found
        raise InputError(f"{name} has no table {asked!r}. It has {listed(list(tables))}.")
    theirs = [table for table in tables if not database.is_own(table)] or list(tables)
    candidates = [table for table in theirs if _has_text(tables[table])] or theirs
    if len(candidates) > 1:
        raise InputError(
            f"{name}: any of the tables {listed(candidates)} could hold the reviews. "
            "Choose with --table."
        )
    return candidates[0]


def find_in_schemas(tables: Iterable[str], asked: str) -> str | None:
    """A table to read needs no schema before its name, if only one has it."""
    found = [table for table in tables if table.lower().endswith(f".{asked.lower()}")]
    return found[0] if len(found) == 1 else None


def _has_text(columns: list[str]) -> bool:
    # A table of products has a "description", which is no reason to ask.
    return any(ranks(name).get("text", 5) < 5 or "liked" in ranks(name) for name in columns)
