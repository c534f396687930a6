"""Results as tables for a terminal. Colour is left out when the output is piped."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text
from typer import echo

from lexadapt.runtime.terminal import printable


def show_table(header: Sequence[str], rows: Sequence[Sequence[str | Text]]) -> None:
    """Print rows of cells. Their text is never read as markup, and never cut short."""
    columns = (Column(Text(printable(name)), overflow="fold") for name in header)
    table = Table(*columns, box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 10_000
    console.print(table)


def show_frame(rows: pl.DataFrame) -> None:
    show_table(rows.columns, [[*map(_cell, row)] for row in rows.rows()])


def _cell(value: object) -> str:
    return "" if value is None else str(round(value, 4) if isinstance(value, float) else value)


def show_json(rows: pl.DataFrame) -> None:
    """JSON is UTF-8, whatever the console's own encoding."""
    echo(rows.write_json().encode())


def _signed(value: float, text: str | None = None) -> Text:
    """A number, or the text that it belongs to, in the colour of its sign."""
    colour = "green" if value > 0 else "red" if value < 0 else "dim"
    return Text(printable(text or f"{value:+.3f}"), style=colour)


def show_explanation(rows: pl.DataFrame) -> None:
    cells: list[list[str | Text]] = [
        [
            _signed(row["value"], row["text"]),
            f"{row['term']} ({row['pos']}{', cue' * (row['kind'] == 'cue')})",
            f"{row['polarity']:+.3g}",
            ", ".join(row["shifters"]),
            f"{row['value']:+.3g}",
            _signed(row["contribution"]),
        ]
        for row in rows.iter_rows(named=True)
    ]
    total = _signed(float(rows["contribution"].sum()))
    cells.append(
        [Text("score", style="bold"), "" if cells else "no term matched", "", "", "", total]
    )
    show_table(["text", "term", "polarity", "shifters", "value", "contribution"], cells)


def show_changes(rows: pl.DataFrame, with_examples: bool) -> None:
    polarities, counts = ["before", "after", "change"], ["tf_pos", "tf_neg", "df"]
    cells: list[list[str | Text]] = [
        [
            row["term"],
            row["pos"],
            row["kind"],
            *(_signed(row[name]) for name in polarities),
            *("-" if row[name] is None else f"{row[name]:,}" for name in counts),
            *[_examples(row["examples"])] * with_examples,
        ]
        for row in rows.iter_rows(named=True)
    ]
    show_table(["term", "pos", "kind", *polarities, *counts, *["examples"] * with_examples], cells)


def _examples(examples: list[dict[str, str]]) -> Text:
    return Text("\n".join(printable(f"{each['id']}: {each['text']}") for each in examples))


def show_comparison(rows: pl.DataFrame) -> None:
    layouts = ["", ",", ",", ",", ".1%", ".1%", "+.3f", ".3f"]
    cells = [
        ["-" if cell is None else f"{cell:{how}}" for cell, how in zip(row, layouts, strict=True)]
        for row in rows.rows()
    ]
    show_table([name.replace("_", " ") for name in rows.columns], cells)


def show_evaluation(report: dict[str, Any]) -> None:
    print(f"{report['labelled']:,} labelled of {report['reviews']:,} reviews")
    for name in ("accuracy", "balanced_accuracy", "coverage"):
        print(f"{name.replace('_', ' '):<18} {_percent(report[name])}")
    if report["stars_error"] is not None:
        print(f"{'error in stars':<18} {report['stars_error']:.2f}", end=" ")
        print(f"(root mean square {report['stars_rmse']:.2f})")
    print()
    show_table(
        ["label", "scored pos", "scored neg", "no sentiment", "precision", "recall"],
        [
            [
                label,
                *(f"{count:,}" for count in counts.values()),
                _percent(report["precision"][label]),
                _percent(report["recall"][label]),
            ]
            for label, counts in report["confusion"].items()
        ],
    )
    if svm := report.get("svm"):
        print(
            f"\nSVM, 10-fold on {svm['reviews']:,} reviews and {svm['unigrams']:,} unigrams: "
            f"accuracy {svm['accuracy']:.1%}, balanced {svm['balanced_accuracy']:.1%}\n"
            f"The lexicon on the same reviews: {svm['lexicon_accuracy']:.1%} "
            f"(chi-square p = {svm['p_value']:.2g})"
        )


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
