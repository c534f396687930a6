"""`query` and `history`."""

import json
import re
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, echo

import lexadapt
from lexadapt.cli import arguments, options
from lexadapt.cli.arguments import text_of
from lexadapt.cli.options import FORMATS, AsJson, Store
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.files import STORE_MANIFEST

if TYPE_CHECKING:
    import polars as pl

_TABLE_ROWS = 1_000
_JSON_STRING = r'"(?:[^"\\]|\\.)*"'
# A file may stand in either kind of quotes, or bare. Comments are passed over.
_SQL_NAME = r"""(?s)--[^\n]*|/\*.*?\*/|'((?:[^']|'')*)'|"([^"]*)"|(\w+(?:\.\w+)+)"""
_LIKE_A_FILE = re.compile(r"\.\w+$|\w[/\\]")
_HISTORY = [
    "run",
    "started_at",
    "action",
    "status",
    "candidate",
    "published",
    "accuracy",
    "reviews",
]


def query(
    sql: str,
    store: Store,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    as_json: AsJson = False,
    output: Annotated[str | None, options.output(f"Write a {FORMATS} file.")] = None,
    table: Annotated[
        str | None,
        Option(metavar="NAME", help="The table to write in a database. Default: result."),
    ] = None,
) -> None:
    """Ask a store a question in SQL; - reads it from stdin.

    The views are scores, mentions, trends, alerts, reviews, tokens, counts, lexicon,
    lexicon_history, changes, versions, runs and dumps. sentiment(text) scores any text. Example:

    lexadapt query "select term, polarity from lexicon order by polarity limit 10" --store store
    """
    from lexadapt.cli.display import show_frame
    from lexadapt.io.output.writing import write_frames
    from lexadapt.store.queries import query_batches

    if as_csv + as_json + bool(output) > 1:
        raise InputError("Give only one of --csv, --json and --output.")
    sql = text_of(sql)
    if output and output != "-":
        _protect_inputs(output, sql, store.expanduser())
    with closing(query_batches(sql, store)) as frames:
        if as_json:
            _show_json_list(frames)
        elif as_csv or output:
            write_frames(frames, output or "-", table, default_table="result")
        else:
            show_frame((rows := next(frames)).head(_TABLE_ROWS))
            if len(rows) > _TABLE_ROWS:
                echo(f"Shown: the first {_TABLE_ROWS:,} rows. --csv prints them all.", err=True)


def history(store: Store, as_json: AsJson = False) -> None:
    """List a store's runs, with their versions and held-out accuracy."""
    from lexadapt.cli.display import show_frame, show_json

    runs = lexadapt.history(store)
    if as_json:
        show_json(runs)
        return
    runs = runs.with_columns(runs["started_at"].dt.truncate("1s"))
    runs = runs.rename({"version": "published", "count_reviews": "reviews"})
    show_frame(runs[_HISTORY])


def _protect_inputs(output: str, sql: str, store: Path) -> None:
    """The store, the files that it was made from and those that the query names."""
    if Path(output).expanduser().resolve().is_relative_to(store.resolve()):
        raise InputError(f"{output} is inside the store. Write the rows somewhere else.")
    manifest = store / STORE_MANIFEST
    recorded = re.findall(_JSON_STRING, manifest.read_text("utf-8")) if manifest.is_file() else []
    paths = {
        each for each in map(json.loads, recorded) if Path(each).is_absolute() or "://" in each
    }
    named = {"".join(parts).replace("''", "'") for parts in re.findall(_SQL_NAME, sql)}
    arguments.protect(output, inputs=filter(_LIKE_A_FILE.search, named), named=paths)


def _show_json_list(frames: Iterable["pl.DataFrame"]) -> None:
    for place, frame in enumerate(frames):
        echo((b"," if place else b"[") + frame.write_json()[1:-1].encode(), nl=False)
    echo(b"]")
