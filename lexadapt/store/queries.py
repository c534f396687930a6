"""`query` and `history`. They take no lock and write nothing."""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl

from lexadapt.runtime import database
from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.store.folder import Store
from lexadapt.store.views import VIEWS, views_script

# Sums of integers would arrive as decimals, and the others cannot be written as CSV or JSON.
_CASTS = {"HUGEINT": "bigint"} | dict.fromkeys(["UHUGEINT", "INTERVAL", "BIT", "BLOB"], "varchar")


def query(sql: str, store: str | Path) -> pl.DataFrame:
    """The rows of a query over the store's views, as of its last commit."""
    opened = Store(store)
    if not opened.manifest.ledger:
        raise InputError(f"{store} holds no reviews yet.")
    with TemporaryDirectory(prefix="lexadapt-") as spill, database.connect() as connection:
        connection.execute("set temp_directory = ?", [spill])
        try:
            connection.execute(views_script(opened.root))
        except duckdb.Error as error:
            raise LexadaptError(f"Cannot open the views of {store}: {error}") from error
        try:
            return _plain(connection.sql(_only_reading(sql, connection)))
        except duckdb.Error as error:
            raise InputError(f"{error}\nThe views are {', '.join(sorted(VIEWS))}.") from error


def history(store: str | Path) -> pl.DataFrame:
    """The view `runs`: a row for each change to the store, oldest first."""
    return query("from runs", store)


def _only_reading(sql: str, connection: database.Connection) -> str:
    match [statement.type for statement in connection.extract_statements(sql)]:
        case [duckdb.StatementType.SELECT]:
            return sql
        case [duckdb.StatementType.MULTI]:  # It holds a PIVOT. As a subquery it cannot be a COPY.
            return f"from ({sql.rstrip().rstrip(';')}\n)"
    raise InputError("A query only reads: give one SELECT. To keep its rows, use -o FILE.")


def _plain(rows: duckdb.DuckDBPyRelation) -> pl.DataFrame:
    columns = []
    for place, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1):
        cast = f"::{_CASTS[str(kind)]}" if str(kind) in _CASTS else ""
        quoted = name.replace('"', '""')
        columns.append(f'#{place}{cast} as "{quoted}"')
    return rows.project(", ".join(columns)).pl()
