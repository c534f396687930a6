"""One table of a database file, as an output. No other table is touched."""

import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from lexadapt.io.databases.engine import SUFFIXES, find_table, kind_on_disk, open_database
from lexadapt.io.files.storage import drafting
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.files import local_path


def write_to_database(
    write_parquet: Callable[[IO[bytes]], None], target: str, table: str, is_named: bool
) -> None:
    """Finish the rows in a temporary file first, so that the database is locked only briefly."""
    path = local_path(target, "A database")
    kind = kind_on_disk(path) or SUFFIXES[path.suffix.lower()]
    if path.exists() and path.stat().st_size > 0:
        if not kind_on_disk(path):
            raise InputError(f"{target} is there already, and is no DuckDB or SQLite file.")
        with open_database(kind, path, target) as database:
            found = find_table(database.tables(), table)
            if found and not (is_named or database.is_own(found)):
                raise InputError(
                    f"{target} has a table {found!r} that lexadapt did not write. "
                    "Name the table to write with --table, or write to another file."
                )
            table = found or table
    with tempfile.TemporaryDirectory(prefix="lexadapt-") as folder:
        with (rows := Path(folder) / "rows.parquet").open("wb") as stream:
            write_parquet(stream)
        with (
            nullcontext(path) if kind_on_disk(path) else drafting(path) as file,
            open_database(kind, file, target, writes=True) as database,
        ):
            database.replace(table, rows)
