"""One self-contained HTML page: what the reviews say, and then the lexicon's health."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, FileSystemLoader

from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.terms import NEGATED
from lexadapt.runtime import database
from lexadapt.runtime.database import Connection
from lexadapt.store.reporting.quotes import with_examples
from lexadapt.store.reporting.wording import describe_alert

_DAYS = {"quarter": 91, "month": 30, "week": 7, "day": 1}
_MIN_STEPS, _MAX_STEPS = 4, 36
_ALERTS = 8
_TERMS = 12
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class Health:
    """What the report says of the run and its lexicon."""

    run: int
    started_at: str
    status: str
    message: str
    problems: Sequence[str]  # A sentence for each dump that was left out or held back.
    version: int | None
    lexicon: Lexicon | None
    accuracy: float | None
    base_accuracy: float | None
    count_held_out: int
    accuracies: Sequence[tuple[int, float]]  # Of the published versions, by their numbers.


def render_report(connection: Connection, period: str, alerts: pl.DataFrame, health: Health) -> str:
    """The page, from the views `scores` and `mentions`."""
    overview = database.run("report/overview", connection, period=period).row(0, named=True)

    def ask(name: str, **inputs: Any) -> pl.DataFrame:
        return database.run(f"report/{name}", connection, **overview, **inputs)

    unit = _timeline_unit(overview["first_date"], overview["last_date"], period)
    quoting = [ask("movers", count=5), ask("topics", count=8), ask("disagreements", count=3)]
    movers, topics, disagreements = with_examples(connection, quoting)
    alerts = alerts.unique(["item", "aspect", "kind"], keep="first", maintain_order=True)
    is_new = pl.col("kind") == "new complaint"
    tables = {
        "movers": movers,
        "topics": topics,
        "disagreements": disagreements,
        "new_complaints": alerts.filter(is_new).head(_ALERTS),
        "alerts": alerts.remove(is_new).head(_ALERTS),
    }
    return _TEMPLATES.get_template("report.html").render(
        {name: table.to_dicts() for name, table in tables.items()},
        overview=overview,
        period=period,
        unit=unit,
        timeline=ask("timeline", unit=unit, count=_MAX_STEPS).to_dicts(),
        standings=ask("standings", count=5).to_dicts(),
        health=health,
        terms=_most_changed(health.lexicon) if health.lexicon else [],
        describe_alert=describe_alert,
    )


def _timeline_unit(first: date | None, last: date | None, period: str) -> str:
    """The store's period, or a shorter one where that would leave too little to draw."""
    days = (last - first).days if first and last else 0
    units = [unit for unit, length in _DAYS.items() if length <= _DAYS[period]]
    return next((unit for unit in units if days >= _MIN_STEPS * _DAYS[unit]), units[-1])


def _most_changed(lexicon: Lexicon) -> list[dict[str, Any]]:
    change = pl.col("polarity") - pl.col("base_polarity").fill_null(0)
    return (
        lexicon.table.filter(change != 0, ~pl.col("term").str.starts_with(NEGATED))
        .sort(-change.abs() * pl.col("df").fill_null(0).log1p(), "term")
        .head(_TERMS)
        .to_dicts()
    )
