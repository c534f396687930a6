"""DuckDB files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl

from lexadapt.io.databases.engine import OWN_MARK, quoted
from lexadapt.runtime import database
from lexadapt.runtime.errors import InputError, LexadaptError

_BATCH_ROWS = 8192
# It would keep all that it has read, up to most of the machine's memory. Each thread needs some.
_SETTINGS = "set memory_limit = '256MB'; set threads = 2"
_UNKNOWN_TO_POLARS = re.compile(r"INTERVAL|UNION\(|GEOMETRY|BIGNUM|VARIANT|\bBIT\b")


@contextmanager
def open_duckdb(path: Path, name: str, writes: bool) -> Iterator["DuckDBFile"]:
    literal = str(path).replace("'", "''")
    try:
        with TemporaryDirectory(prefix="lexadapt-") as spill, database.connect() as connection:
            connection.execute(_SETTINGS)
            connection.execute("set temp_directory = ?", [spill]).fetchall()
            connection.execute(f"attach '{literal}' as file (read_only {not writes})")
            yield DuckDBFile(connection)
    except (duckdb.Error, OSError) as error:
        reason = str(error).partition("\n")[0]
        if re.search("Could not set lock|already attached|used by another", reason):
            raise LexadaptError(f"{name} is open elsewhere. Close it there. {reason}") from error
        if writes:
            raise LexadaptError(f"Cannot write {name}: {reason}") from error
        raise InputError(f"Cannot read {name}: {reason}") from error


class DuckDBFile:
    is_typed = True

    def __init__(self, connection: database.Connection):
        self._connection = connection
        listed = database.run("files/duckdb_tables", connection).iter_rows(named=True)
        self._tables = {row["name"]: row for row in listed}

    def tables(self) -> dict[str, list[str]]:
        return {name: row["columns"] for name, row in self._tables.items()}

    def is_own(self, table: str) -> bool:
        return self._tables[table]["comment"] == OWN_MARK

    def frames(self, table: str, columns: list[str], limit: int | None) -> Iterator[pl.DataFrame]:
        rows = self._connection.sql(
            f"select {', '.join(map(quoted, columns))} from {self._at(table)}"
        )
        picked = [
            f"{name}::varchar as {name}" if _UNKNOWN_TO_POLARS.search(str(dtype)) else name
            for name, dtype in zip(map(quoted, columns), rows.types, strict=True)
        ]
        rows = rows.select(", ".join(picked))
        if limit:
            yield rows.limit(limit).pl()
        else:
            yield from map(pl.DataFrame, rows.to_arrow_reader(_BATCH_ROWS))

    def replace(self, table: str, parquet: Path) -> None:
        place = self._at(table)
        self._connection.execute("begin")
        create = f"create or replace table {place} as from read_parquet(?, hive_partitioning = 0)"
        self._connection.execute(create, [str(parquet)]).fetchall()
        self._connection.execute(f"comment on table {place} is '{OWN_MARK}'")
        self._connection.execute("commit")
        self._connection.execute("checkpoint file")

    def _at(self, table: str) -> str:
        row = self._tables.get(table, {"schema_name": "main", "table_name": table})
        return f"file.{quoted(row['schema_name'])}.{quoted(row['table_name'])}"
