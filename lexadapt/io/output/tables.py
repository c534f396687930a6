"""Tables as outputs. One `--table` may name the table or sheet to read, or the table to write."""

import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import IO

from lexadapt.io.databases.engine import (
    SUFFIXES,
    find_table,
    is_database_name,
    kind_of,
    kind_on_disk,
    open_database,
)
from lexadapt.io.databases.reading import choose_table, find_in_schemas
from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import drafting
from lexadapt.io.formats import is_workbook, read_magic
from lexadapt.io.formats.table import blaming
from lexadapt.io.options import ReadOptions
from lexadapt.io.output.overwriting import Inputs, is_pipe, refuse_overwriting, stored_files
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.files import local_path


def plan_output(
    inputs: Inputs, target: str | Path, table: str | None = None, default_table: str = "scores"
) -> tuple[str | None, str | None]:
    """Refuse to write over an input, and give the names of the tables to read and to write.

    A database may be both input and output, as long as the tables differ.
    """
    if not is_database_name(str(target)):
        refuse_overwriting(inputs, target)
        return table, None
    output, files = Path(target).expanduser(), list(stored_files(inputs))
    others = [file for file in files if not _is_at(file, output)]
    held = [_table_names(file) for file in others] if table else []
    is_held = table and any(find_table(x, table) or find_in_schemas(x, table) for x in held)
    read = table if is_held else None
    if kind := kind_on_disk(output):
        with open_database(kind, output, str(target)) as database:
            tables = database.tables()
            found = find_table(tables, table) if table else None
            is_users = found and not database.is_own(found)
            if len(others) < len(files):
                # A name that the output got on an earlier run stays the output's.
                is_nested = table and not found and find_in_schemas(tables, table)
                read = table if is_users or is_nested or (found and len(tables) == 1) else read
                source = choose_table(database, read, str(target))
                if source == find_table(tables, default_table if read else table or default_table):
                    raise InputError(
                        f"The table {source!r} of {target} is the input. Write to another file."
                    )
            elif is_users and not read and (any(held) or any(map(is_pipe, inputs))):
                raise InputError(
                    f"{target} has a table {found!r} that lexadapt did not write, and --table may "
                    "have been meant for the input. Name another table, or write to another file."
                )
    return read, None if read else table


def _is_at(file: InputFile, path: Path) -> bool:
    return path.exists() and Path(file.location).exists() and path.samefile(file.location)


def _table_names(file: InputFile) -> list[str]:
    """The sheets of a workbook, or the tables of a database."""
    with blaming(file.name):
        if kind := kind_of(magic := read_magic(file)):
            with open_database(kind, file.location, file.name) as database:
                return list(database.tables())
        if is_workbook(file, magic):
            from lexadapt.io.formats.workbook import read_sheets

            return list(read_sheets(file, ReadOptions(is_quiet=True)))
    return []


def write_to_database(
    write_parquet: Callable[[IO[bytes]], None], target: str, table: str, is_named: bool
) -> None:
    """No other table is touched.

    The rows are finished in a temporary file first, so that the database is locked only briefly.
    """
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
