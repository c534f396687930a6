"""`query` and `history`."""

import sys
from pathlib import Path

from click import argument, command, echo, option

import lexadapt
from lexadapt.cli import options
from lexadapt.runtime.errors import InputError

_TABLE_ROWS = 1_000


@command()
@argument("sql")
@options.store
@option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@options.as_json
@options.output(help="Write a .parquet, .csv, .tsv, .jsonl, .duckdb or .sqlite file.")
def query(sql: str, store: Path, as_csv: bool, as_json: bool, output: str | None) -> None:
    """Ask a store a question in SQL; - reads it from stdin.

    The views are scores, mentions, trends, alerts, reviews, tokens, counts, lexicon,
    lexicon_history, changes, versions, runs and dumps. sentiment(text) scores any text. Example:

    lexadapt query "select term, polarity from lexicon order by polarity limit 10" --store store
    """
    from lexadapt.cli.display import show_json, show_table
    from lexadapt.io.output.writing import write_frames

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
        show_json(rows)
    elif as_csv or output:
        write_frames([rows], output or "-", default_table="result")
    else:
        show_table(rows.columns, [[*map(_cell, row)] for row in rows.head(_TABLE_ROWS).rows()])
        if len(rows) > _TABLE_ROWS:
            echo(f"Shown: {_TABLE_ROWS:,} of {len(rows):,} rows. --csv prints them all.", err=True)


@command()
@options.store
@options.as_json
def history(store: Path, as_json: bool) -> None:
    """List a store's runs, with their versions and held-out accuracy."""
    from lexadapt.cli.display import show_json, show_table

    runs = lexadapt.history(store)
    if as_json:
        show_json(runs)
        return
    columns = {name: name for name in ("run", "started_at", "action", "status", "candidate")}
    columns |= {"version": "published", "accuracy": "accuracy", "count_reviews": "reviews"}
    rows = runs.with_columns(runs["started_at"].dt.truncate("1s")).select(*columns).rows()
    show_table(list(columns.values()), [[*map(_cell, row)] for row in rows])


def _cell(value: object) -> str:
    """Control characters in a review must not reach the terminal."""
    text = "" if value is None else str(round(value, 4) if isinstance(value, float) else value)
    return "".join(char if char.isprintable() else " " for char in text)
