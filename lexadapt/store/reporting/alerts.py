"""Significant changes in how many reviews complain, for an item, an aspect or both."""

import json
from typing import Any

import polars as pl

from lexadapt.runtime import database
from lexadapt.runtime.database import Connection
from lexadapt.store.reporting.quotes import EXAMPLES, with_examples

ALERTS = pl.Schema(
    {
        "period": pl.Date(),
        "item": pl.String(),
        "aspect": pl.String(),
        "before": pl.Float64(),
        "after": pl.Float64(),
        "count_reviews": pl.Int64(),
        "q_value": pl.Float64(),
        "examples": EXAMPLES,
        "kind": pl.String(),
        "count_complaints": pl.Int64(),
        "count_reviews_before": pl.Int64(),
        "since": pl.Date(),
        "reasons": pl.List(pl.String()),
    }
)
# How many earlier periods a period is compared with. Four whole weeks even out the weekdays.
_BASELINES = {"day": 28, "week": 12, "month": 12, "quarter": 4}
_BATCH_ROWS = 500_000
_LIMITS = {
    "min_complaints": 4,
    "min_baseline": 10,
    "busy": 30,  # With this many reviews, a period is tested only by itself.
    "max_q_value": 0.05,
    # With enough reviews any drift is significant, so a change must also be large.
    "min_odds_ratio": 2.0,
    "min_change": 0.05,
    "min_aspect_change": 0.01,
    "max_new_share": 0.1,  # A complaint is new if it was at most this common before.
}


def find_alerts(connection: Connection, period: str) -> pl.DataFrame:
    """The alerts of every period, latest first, from the views `scores` and `mentions`."""
    reach = _BASELINES[period]
    inputs = {"period": period, "reach": reach, "long_span": 3, "long_reach": 2 * reach, **_LIMITS}
    for step in ("_macros", "complaints", "sizes", "subjects", "counts"):
        database.execute(f"alerts/{step}", connection, batch_rows=_BATCH_ROWS, **inputs)
    tests = []
    for batch in connection.table("subjects").unique("batch").pl()["batch"].to_list() or [0]:
        database.execute("alerts/shares", connection, batch=batch, **inputs)
        tests.append(database.run("alerts/tests", connection, **inputs))
    database.execute("alerts/significant", connection, tests=pl.concat(tests), **inputs)
    database.execute("alerts/news", connection, **inputs)
    [alerts] = with_examples(connection, [database.run("alerts/evidence", connection, **inputs)])
    return alerts.select(ALERTS.names()).cast(ALERTS)


def new_alerts(now: pl.DataFrame, before: pl.DataFrame) -> list[dict[str, Any]]:
    """Those that were not there `before`, as plain JSON values."""
    subject = [*map(pl.col, ("period", "item", "aspect")), pl.col("kind") == "better"]
    new = now.join(before, on=subject, how="anti", nulls_equal=True, maintain_order="left")
    return json.loads(new.write_json())
