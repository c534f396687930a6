"""`query` and `history`. They take no lock and write nothing."""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl

from lexadapt import database
from lexadapt.errors import InputError, LexadaptError
from lexadapt.store.folder import Store
from lexadapt.store.views import VIEWS, views_script

# Tables that a script creates live in memory. EXPLAIN ANALYZE would run a COPY.
_HARMLESS = (duckdb.StatementType.SELECT, duckdb.StatementType.CREATE)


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
            kinds = [statement.type for statement in connection.extract_statements(sql)]
            if kinds[-1:] != [duckdb.StatementType.SELECT] or not set(kinds) <= set(_HARMLESS):
                raise InputError(
                    "A query only reads: give a SELECT. To keep its rows, use -o FILE."
                )
            return _plain(connection.sql(sql))
        except duckdb.Error as error:
            raise InputError(f"{error}\nThe views are {', '.join(sorted(VIEWS))}.") from error


def history(store: str | Path) -> pl.DataFrame:
    """The view `runs`: a row for each change to the store, oldest first."""
    return query("from runs", store)


def _plain(rows: duckdb.DuckDBPyRelation) -> pl.DataFrame:
    """DuckDB's sums of integers would be decimals, and Polars lacks some of its other types."""
    casts = {"HUGEINT": "bigint", "UHUGEINT": "varchar", "INTERVAL": "varchar", "BIT": "varchar"}
    columns = (
        f'#{place}::{casts.get(str(kind), kind)} as "{name.replace(chr(34), chr(34) * 2)}"'
        for place, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), 1)
    )
    return rows.project(", ".join(columns)).pl()
