"""`query` and `history`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, echo

import lexadapt
from lexadapt.cli.options import AsJson, StoreFolder
from lexadapt.runtime.errors import InputError

app = Typer()

_TABLE_ROWS = 1_000


@app.command()
def query(
    sql: Annotated[
        str, Argument(metavar="SQL", help="A DuckDB query, or - to read it from stdin.")
    ],
    store: StoreFolder,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="FILE", help="Write a .parquet, .csv, .tsv or .jsonl file."
        ),
    ] = None,
) -> None:
    """Ask a store a question in SQL.

    The views are lexicon, lexicon_history, changes, versions, runs, dumps, counts, reviews and
    tokens. Example:

    lexadapt query "select term, polarity from lexicon order by polarity limit 10" --store store
    """
    from lexadapt.cli.display import show_table
    from lexadapt.io.writing import write_frames

    if as_csv + as_json + bool(output) > 1:
        raise InputError("Give only one of --csv, --json and --output.")
    if (
        output
        and output != "-"
        and Path(output).expanduser().resolve().is_relative_to(store.expanduser().resolve())
    ):
        raise InputError(f"{output} is inside the store. Write the rows somewhere else.")
    rows = lexadapt.query(sys.stdin.read() if sql == "-" else sql, store)
    if as_json:
        echo(rows.write_json())
    elif as_csv or output:
        write_frames([rows], output or "-")
    else:
        show_table(rows.columns, [[*map(_cell, row)] for row in rows.head(_TABLE_ROWS).rows()])
        if len(rows) > _TABLE_ROWS:
            echo(f"Shown: {_TABLE_ROWS:,} of {len(rows):,} rows. --csv prints them all.", err=True)


@app.command()
def history(store: StoreFolder, as_json: AsJson = False) -> None:
    """List a store's runs, with their versions and held-out accuracy."""
    from lexadapt.cli.display import show_table

    runs = lexadapt.history(store)
    if as_json:
        echo(runs.write_json())
        return
    columns = {name: name for name in ("run", "started_at", "action", "status", "candidate")}
    columns |= {"version": "published", "accuracy": "accuracy", "count_reviews": "reviews"}
    rows = runs.with_columns(runs["started_at"].dt.truncate("1s")).select(*columns).rows()
    show_table(list(columns.values()), [[*map(_cell, row)] for row in rows])


def _cell(value: object) -> str:
    """Control characters in a review must not reach the terminal."""
    text = "" if value is None else str(round(value, 4) if isinstance(value, float) else value)
    return "".join(char if char.isprintable() else " " for char in text)
