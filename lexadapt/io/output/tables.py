"""One `--table` may name the table or sheet to read, or the table to write."""

from pathlib import Path

from lexadapt.io.databases.engine import find_table, is_database_name, kind_on_disk, open_database
from lexadapt.io.databases.reading import choose_table
from lexadapt.io.formats import is_workbook, read_magic
from lexadapt.io.formats.table import blaming
from lexadapt.io.output.overwriting import Inputs, files_on_disk, refuse_overwriting
from lexadapt.runtime.errors import InputError


def plan_output(
    inputs: Inputs, target: str | Path, table: str | None = None, default_table: str = "scores"
) -> tuple[str | None, str | None]:
    """Refuse to write over an input, and give the names of the tables to read and to write.

    A database may be both input and output, as long as the tables differ.
    """
    if not is_database_name(str(target)):
        refuse_overwriting(inputs, target)
        return table, None
    output = Path(target).expanduser()
    read, written = None, table
    for file in files_on_disk(inputs):
        path = Path(file.location)
        if table and is_workbook(file, read_magic(file)):
            from lexadapt.io.formats.workbook import read_sheets

            with blaming(file.name):
                if table in read_sheets(file):
                    read, written = table, None
        if not (kind := kind_on_disk(path)):
            continue
        with open_database(kind, path, file.name) as database:
            tables = database.tables()
            is_output = output.exists() and path.samefile(output)
            found = find_table(tables, table) if table else None
            # A name that the output got on an earlier run stays the output's.
            if found and not (is_output and database.is_own(found) and len(tables) > 1):
                read, written = table, None
            source = choose_table(database, read, file.name) if is_output else ""
            if source.lower() == (written or default_table).lower():
                raise InputError(
                    f"The table {source!r} of {target} is the input. Write to another file."
                )
    return read, written
