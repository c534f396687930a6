"""The one place that runs the files of `sql/` in DuckDB.

A step is a file's path under `sql/`, less its suffix. An input that is a Polars frame is the table
of its name, and any other input is the parameter `$name`.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from lexadapt.runtime.errors import LexadaptError
from lexadapt.runtime.resources import SQL

Connection = duckdb.DuckDBPyConnection
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    # By default each thread keeps 128 MB that it has freed.
    "allocator_flush_threshold": "16MB",
    "allocator_bulk_deallocation_flush_threshold": "16MB",
}
_OWN_LIMIT = "select parse_formatted_bytes(current_setting('memory_limit'))"


def connect() -> Connection:
    """A database in memory, which never downloads an extension or follows the machine's zone."""
    connection = duckdb.connect(config=_SETTINGS)
    connection.execute("set enable_progress_bar = false; set global TimeZone = 'UTC'")
    return connection


def limit_memory(connection: Connection, thread_megabytes: int, spill: str | Path) -> None:
    """Work on disk, in `spill`, past so much memory a thread, or half of what is allowed."""
    # DuckDB's own limit follows the container's. Polars and the kernels need the other half.
    [(allowed,)] = connection.sql(_OWN_LIMIT).fetchall()
    megabytes = min(thread_megabytes * max(pl.thread_pool_size(), 2), allowed // 2_000_000)
    threads = min(pl.thread_pool_size(), max(megabytes // thread_megabytes, 1))
    settings = {"memory_limit": f"{megabytes}MB", "threads": threads, "temp_directory": str(spill)}
    for name, value in settings.items():
        connection.execute(f"set {name} = ?", [value]).fetchall()


def run(step: str, connection: Connection | None = None, /, **inputs: Any) -> pl.DataFrame:
    """The rows of a step's query."""
    with ExitStack() as stack:
        connection = connection or stack.enter_context(_shared().cursor())
        query, parameters = stack.enter_context(_prepared(step, connection, inputs))
        return connection.sql(query, params=parameters).pl()


def execute(step: str, connection: Connection, /, **inputs: Any) -> None:
    """Run a step that gives no rows."""
    with _prepared(step, connection, inputs) as (query, parameters):
        connection.execute(query, parameters).fetchall()


_shared = cache(connect)


def close_shared() -> None:
    """Give back the hundred megabytes that DuckDB keeps for as long as a database is open."""
    _shared.cache_clear()


@cache
def _read(step: str) -> tuple[str, set[str]]:
    """The query and its parameters. DuckDB refuses one that the query does not use."""
    query = (SQL / f"{step}.sql").read_text(encoding="utf-8")
    with _shared().cursor() as connection:
        return query, connection.extract_statements(query)[-1].named_parameters


@contextmanager
def _prepared(
    step: str, connection: Connection, inputs: dict[str, Any]
) -> Iterator[tuple[str, dict[str, Any]]]:
    query, used = _read(step)
    tables = {name: value for name, value in inputs.items() if isinstance(value, pl.DataFrame)}
    try:
        for name, table in tables.items():
            connection.register(name, table.to_arrow())
        yield query, {name: value for name, value in inputs.items() if name in used}
    except (duckdb.Error, RuntimeError) as error:
        if "interrupted" in str(error).lower():  # This is how DuckDB reports Ctrl-C.
            raise KeyboardInterrupt from error
        raise LexadaptError(f"sql/{step}.sql failed: {error}") from error
    for name in tables:
        connection.unregister(name)
