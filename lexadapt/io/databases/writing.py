"""One table of a database file, as an output. No other table is touched."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from lexadapt.io.databases.engine import SUFFIXES, find_table, kind_of, open_database
from lexadapt.io.databases.reading import choose_table
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import drafting
from lexadapt.io.output.overwriting import files_on_disk
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.files import local_path


def write_to_database(
    write_parquet: Callable[[IO[bytes]], None], target: str, table: str, is_named: bool
) -> None:
    """Finish the rows in a temporary file first, so that the database is locked only briefly."""
    path = local_path(target, "A database")
    kind = _kind(path) or SUFFIXES[path.suffix.lower()]
    if path.exists() and path.stat().st_size > 0:
        if not _kind(path):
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
            nullcontext(path) if _kind(path) else drafting(path) as file,
            open_database(kind, file, target, writes=True) as database,
        ):
            database.replace(table, rows)


def assign_table(
    inputs: Sequence[str | Path | InputFile], target: str, name: str | None, default: str
) -> tuple[str | None, str | None]:
    """What one `--table` names: the table to read, or else the table of `target` to write."""
    read, written = None, name
    for path in files_on_disk(inputs):
        if not (kind := _kind(path)):
            continue
        with open_database(kind, path, str(path)) as database:
            tables = database.tables()
            is_target = Path(target).exists() and path.samefile(target)
            found = find_table(tables, name) if name else None
            # A name that the output got on an earlier run stays the output's.
            if found and not (is_target and database.is_own(found) and len(tables) > 1):
                read, written = name, None
            source = choose_table(database, read, str(path)) if is_target else ""
            if source.lower() == (written or default).lower():
                raise InputError(
                    f"The table {source!r} of {target} is the input. Write to another file."
                )
    return read, written


def _kind(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as stream:
        return kind_of(stream.read(16))
