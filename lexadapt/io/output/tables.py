"""Which file and table an output goes to: never an input, and no table that is another's."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import IO

from lexadapt.io.databases import engine
from lexadapt.io.databases.engine import choose_table, find_table, kind_on_disk, open_database
from lexadapt.io.files.finding import InputFile, expand
from lexadapt.io.files.storage import S3, as_location, drafting
from lexadapt.io.formats.opening import is_workbook, read_magic
from lexadapt.io.formats.table import blaming
from lexadapt.io.options import DATABASE_SUFFIXES, ReadOptions
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.files import local_path

Inputs = Sequence[str | Path]


def plan_output(
    inputs: Inputs, target: str | Path, table: str | None = None, default_table: str = "scores"
) -> tuple[str | None, str | None]:
    """Refuse to write over an input, and give the names of the tables to read and to write.

    `table` may name either. A database may be both input and output, as long as the tables differ.
    """
    if not engine.is_database_name(str(target)):
        refuse_overwriting(inputs, target)
        return table, None
    output, files = Path(target).expanduser(), list(_stored_files(inputs))
    others = [file for file in files if not _is_at(file, output)]
    held = [_table_names(file) for file in others] if table else []
    is_held = table and any(find_table(x, table, in_any_schema=True) for x in held)
    read = table if is_held else None
    if kind := kind_on_disk(output):
        with open_database(kind, output, str(target)) as database:
            tables = database.tables
            found = find_table(tables, table) if table else None
            is_users = found and found not in database.own_tables
            if len(others) < len(files):
                # A name that the output got on an earlier run stays the output's.
                is_nested = table and not found and find_table(tables, table, in_any_schema=True)
                read = table if is_users or is_nested or (found and len(tables) == 1) else read
                source = choose_table(database, read, str(target))
                if source == find_table(tables, default_table if read else table or default_table):
                    raise InputError(
                        f"The table {source!r} of {target} is the input. Write to another file."
                    )
            elif is_users and not read and (any(held) or any(map(_is_pipe, inputs))):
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
        if kind := engine.kind_of(magic := read_magic(file)):
            with open_database(kind, file.location, file.name) as database:
                return list(database.tables)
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
    kind = kind_on_disk(path) or DATABASE_SUFFIXES[path.suffix.lower()]
    if path.exists() and path.stat().st_size > 0:
        if not kind_on_disk(path):
            raise InputError(f"{target} is there already, and is no DuckDB or SQLite file.")
        with open_database(kind, path, target) as database:
            found = find_table(database.tables, table)
            if found and not (is_named or found in database.own_tables):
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


def refuse_overwriting(inputs: Inputs, target: str | Path) -> None:
    """Raise `InputError` if `target` is one of the files that `inputs` stand for."""
    if str(target) != "-" and _is_among(inputs, str(target)):
        raise InputError(f"{target} is also an input. Write the output somewhere else.")


def _stored_files(inputs: Inputs) -> Iterator[InputFile]:
    """The files among the inputs that can be found. Pipes stay unread."""
    for given in inputs:
        if not _is_pipe(given):
            with suppress(OSError, ValueError):
                yield from expand(str(given))[0]


def _is_pipe(given: str | Path) -> bool:
    with suppress(OSError, ValueError):
        return given == "-" or Path(given).is_fifo() or Path(given).is_char_device()
    return False


def _is_among(inputs: Inputs, target: str) -> bool:
    """Whether `target` is an existing file among the inputs, by any name."""
    is_remote = as_location(target).startswith(S3)
    near = [each for each in inputs if as_location(str(each)).startswith(S3) == is_remote]
    locations = (file.location for file in _stored_files(near))
    if is_remote:
        return as_location(target) in locations
    if not (path := Path(target).expanduser()).is_file():
        return False
    is_piped = any(map(_is_pipe, inputs))
    with suppress(OSError, ValueError):
        if is_piped and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno())):
            return True
    return any(path.samefile(each) for each in locations)
