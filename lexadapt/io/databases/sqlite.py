"""SQLite files."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq

from lexadapt.io.cells import as_text
from lexadapt.io.databases.engine import OWN_MARK, quoted

ERRORS = (sqlite3.Error, OverflowError)
_BATCH_ROWS = 4096
_WAIT_SECONDS = 30
# SQLite itself prints only 15 digits of a real.
_AS_TEXT = "case typeof({0}) when 'real' then repr({0}) else cast({0} as text) end"
_TABLES = """select name, sql from sqlite_master
where type in ('table', 'view') and name not glob 'sqlite_*' order by name"""
_DEPENDENTS = "select sql from sqlite_master where tbl_name = ? collate nocase and type <> 'table'"


@contextmanager
def connect(path: Path, writes: bool) -> Iterator["SQLiteFile"]:
    uri = f"{path.absolute().as_uri()}?mode={'rwc' if writes else 'ro'}"
    connection = sqlite3.connect(uri, _WAIT_SECONDS, check_same_thread=False, uri=True)
    with closing(connection):
        connection.isolation_level = None
        connection.text_factory = lambda cell: cell.decode(errors="replace")
        connection.create_function("repr", 1, repr, deterministic=True)
        yield SQLiteFile(connection)


class SQLiteFile:
    """Any column may hold anything, so all are read as text."""

    def __init__(self, connection: sqlite3.Connection):
        self._connection = connection
        listed = connection.execute(_TABLES).fetchall()
        self.own_tables = {name for name, sql in listed if f"/* {OWN_MARK} */" in sql}
        self.tables: dict[str, list[str]] = {}
        for name, _ in listed:
            with suppress(sqlite3.OperationalError):  # It may need an extension or a lost table.
                found = connection.execute(f"select * from {quoted(name)} limit 0")
                self.tables[name] = [column[0] for column in found.description]

    def frames(self, table: str, columns: list[str], limit: int | None) -> Iterator[pl.DataFrame]:
        picked = ", ".join(_AS_TEXT.format(quoted(name)) for name in columns)
        # An index that covers the columns would give the rows in its own order.
        query = f"select {picked} from {quoted(table)} not indexed limit ?"
        cursor = self._connection.execute(query, [limit or -1])
        while True:
            rows = cursor.fetchmany(_BATCH_ROWS)
            yield pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")
            if len(rows) < _BATCH_ROWS:
                return

    def replace(self, table: str, parquet: Path) -> None:
        table = table.removeprefix("main.")
        with pq.ParquetFile(parquet) as rows:
            empty = pl.DataFrame(rows.schema_arrow.empty_table())
            named = zip(_distinct(empty.columns), empty.dtypes, strict=True)
            columns = ", ".join(f"{quoted(name)} {_affinity(dtype)}" for name, dtype in named)
            self._connection.execute("begin immediate")
            dependents = self._connection.execute(_DEPENDENTS, [table]).fetchall()
            self._connection.execute(f"drop table if exists {quoted(table)}")
            self._connection.execute(f"create table {quoted(table)} (/* {OWN_MARK} */ {columns})")
            insert = f"insert into {quoted(table)} values ({', '.join('?' * empty.width)})"
            for batch in rows.iter_batches(_BATCH_ROWS):
                self._connection.executemany(insert, _storable(pl.DataFrame(batch)).iter_rows())
            for (sql,) in dependents:
                self._connection.execute(sql or "")  # A key's own index has none.
            self._connection.execute("commit")


def _distinct(names: list[str]) -> list[str]:
    """SQLite ignores case, so `Score` beside `score` becomes `Score_1`, as it does in DuckDB."""
    taken: dict[str, str] = {}
    for name in names:
        while name.lower() in taken:
            name += "_1"
        taken[name.lower()] = name
    return list(taken.values())


def _affinity(dtype: pl.DataType) -> str:
    if dtype.is_float() or dtype.is_decimal():
        return "real" if dtype.is_float() else "numeric"
    is_integer = dtype.is_integer() and dtype not in (pl.UInt64, pl.Int128)
    return "integer" if is_integer or dtype == pl.Boolean else "text"


def _storable(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(
        as_text(x) for x in frame if _affinity(x.dtype) in ("text", "numeric")
    )
