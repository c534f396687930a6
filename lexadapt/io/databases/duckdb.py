"""DuckDB files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl

from lexadapt.io.databases.engine import OWN_MARK, quoted
from lexadapt.io.formats.frames import relation_frames
from lexadapt.runtime import database

ERRORS = (duckdb.Error, OSError)
# DuckDB keeps all that it has read, up to its limit. Only a view needs much, to sort or join.
_TABLE_MEGABYTES, _VIEW_MEGABYTES = 128, 4096


@contextmanager
def connect(path: Path, writes: bool) -> Iterator["DuckDBFile"]:
    # A view may name its database, which DuckDB calls after the file.
    literal, stem = str(path).replace("'", "''"), path.name.partition(".")[0]
    alias = quoted("file" if stem.lower() in ("", "main", "memory", "system", "temp") else stem)
    with TemporaryDirectory(prefix="lexadapt-") as spill, database.connect() as connection:
        # A new file is in the format that every DuckDB since 1.0 opens.
        version = "" if path.exists() else ", storage_version 'v1.0.0'"
        connection.execute(f"attach '{literal}' as {alias} (read_only {not writes}{version})")
        connection.execute(f"use {alias}")  # Or its views do not find its tables.
        yield DuckDBFile(connection, alias, spill)


class DuckDBFile:
    def __init__(self, connection: database.Connection, alias: str, spill: str):
        self._connection, self._alias, self._spill = connection, alias, spill
        listed = database.run("files/duckdb_tables", connection).iter_rows(named=True)
        self._tables = {row["name"]: row for row in listed}
        self.tables = {name: row["columns"] for name, row in self._tables.items()}
        self.own_tables = {name for name, row in self._tables.items() if row["comment"] == OWN_MARK}

    def frames(self, table: str, columns: list[str], limit: int | None) -> Iterator[pl.DataFrame]:
        megabytes = _VIEW_MEGABYTES if self._tables[table]["is_view"] else _TABLE_MEGABYTES
        database.limit_memory(self._connection, megabytes, self._spill)
        picked = ", ".join(map(quoted, columns))
        rows = self._connection.sql(f"select {picked} from {'.'.join(self._at(table))}")
        return relation_frames(rows.limit(limit) if limit else rows)

    def replace(self, table: str, parquet: Path) -> None:
        database.limit_memory(self._connection, _TABLE_MEGABYTES, self._spill)
        run, old = self._connection.execute, self._tables.get(table, {})
        place = self._at(table)
        run(f"begin; create schema if not exists {'.'.join(place[:2])}")
        create = "create or replace table {} as from read_parquet(?, hive_partitioning = 0)"
        run(create.format(".".join(place)), [str(parquet)]).fetchall()
        for index in old.get("indexes") or ():
            run(index)
        run(f"comment on table {'.'.join(place)} is '{OWN_MARK}'; commit; checkpoint")

    def _at(self, table: str) -> list[str]:
        schema, _, name = table.replace('"', "").rpartition(".")
        row = self._tables.get(table, {"schema_name": schema or "main", "table_name": name})
        return [self._alias, quoted(row["schema_name"]), quoted(row["table_name"])]
