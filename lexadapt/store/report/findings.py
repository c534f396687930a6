"""All that the report claims, worked out from the summaries by day."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from lexadapt.runtime import database
from lexadapt.runtime.database import Connection
from lexadapt.store.report.spans import Spans, choose_spans
from lexadapt.store.report.trends import FEW_REVIEWS, POSITIVE, RATING, Measure, Trend

Row = dict[str, Any]

MOST_ITEMS = 5000
_MOST_TOPICS = {"complaint": 40, "request": 12, "praise": 12, "neutral": 12}
_MOST_ALERTS = 60
_CURRENT_DAYS = 30  # An alert that ended longer ago is folded away.
_MOST_ITEM_COMPLAINTS = 5
_MIN_STAKE = 0.015
# For each measure, the columns that hold its count of reviews, its sum, and its sum of squares.
_SUMS = {
    RATING: ["count_rated", "sum_ratings", "sum_squares"],
    POSITIVE: ["count_sided", "count_pos", "count_pos"],
}
_ITEM_SPANS = pl.Schema(
    {"item": pl.String, "since": pl.Date, "before_from": pl.Date, "direction": pl.Int8}
)


@dataclass
class Standing:
    """How one item is doing, or all of them. `count` and `mean` are of its recent reviews, or of
    all if it has none. `mean` is None if none has a rating or takes a side.
    """

    name: str | None
    is_recent: bool
    count: int
    count_measured: int
    count_ever: int
    mean: float | None
    last_day: date | None
    trend: Trend
    number: int = 0  # Its place in the report's table.
    since: date | None = None  # Its complaints are counted from then, or from the beginning.
    complaints: list[Row] = field(default_factory=list)
    alerts: list[Row] = field(default_factory=list)

    @property
    def is_thin(self) -> bool:
        return self.count_measured < FEW_REVIEWS


@dataclass(frozen=True)
class Findings:
    spans: Spans
    whole: Standing
    count_items: int
    count_undated: int
    count_before: int  # In as many days as the recent ones, just before them.
    items: list[Standing]  # The lowest first. One item alone is the whole, and is not listed.
    topics: dict[str, list[Row]]  # By kind, in the order of the sections, the commonest first.
    alerts: list[Row]  # Those still going on, then the latest.
    count_alerts: int

    @property
    def best_fix(self) -> Row | None:
        """The complaint with most stars at stake, if any has enough to tell it from the rest."""
        costly = (
            each for each in self.topics["complaint"] if (each["stars_at_stake"] or 0) >= _MIN_STAKE
        )
        return max(costly, key=lambda each: each["stars_at_stake"], default=None)

    def movers(self, direction: int) -> list[Standing]:
        """Items that still get reviews and have clearly moved this way, the furthest first."""

        def moved(item: Standing) -> float:
            change = item.trend.change
            return direction * change.size / item.trend.measure.min_change if change else 0

        found = [each for each in self.items if each.is_recent and moved(each) > 0]
        return sorted(found, key=moved, reverse=True)


def find(connection: Connection, today: date) -> Findings:
    """`connection` has `days`, `topic_days`, `topics` and `alerts`."""
    calendar = database.run("report/calendar", connection)
    count_items = calendar["count_items"][0]
    spans = choose_spans(calendar, count_items, today)
    chart_from = spans.steps[0].first if spans.steps else None
    database.execute("report/_spans", connection, **vars(spans), chart_from=chart_from)
    database.execute("report/_macros", connection)
    database.execute("report/_tallies", connection)
    totals = database.run("report/totals", connection, most_items=MOST_ITEMS)
    whole, items = _standings(totals, spans)
    if count_items == 1 and items[0].count_ever == whole.count_ever:
        whole.name, items = items[0].name, []
    _add_complaints(connection, items, spans)
    alerts = database.run("report/alerts", connection, most=_MOST_ALERTS, days=_CURRENT_DAYS)
    by_item = alerts.rows_by_key("item", named=True, include_key=True)
    for item in items:
        item.alerts = by_item.get(item.name, [])
    return Findings(
        spans=spans,
        whole=whole,
        count_items=count_items,
        count_undated=int(calendar.filter(pl.col("day").is_null())["count_reviews"].sum()),
        count_before=int(totals["count_before"].sum()),
        items=items,
        topics=_topics(connection, whole),
        alerts=alerts.to_dicts(),
        count_alerts=alerts["count_alerts"][0] if len(alerts) else 0,
    )


def item_spans(items: list[Standing], spans: Spans) -> pl.DataFrame:
    """From when each item's complaints count, and if it has changed, what they are set against."""
    rows = [
        (item.name, item.since, spans.steps[change.before_from].first, 1 if change.size > 0 else -1)
        if (change := item.trend.change)
        else (item.name, item.since, None, None)
        for item in items
    ]
    return pl.DataFrame(rows, _ITEM_SPANS, orient="row")


def _topics(connection: Connection, whole: Standing) -> dict[str, list[Row]]:
    shares = database.run("report/topic_shares", connection, few=FEW_REVIEWS)
    topics = {kind: shares.filter(kind=kind).head(n).to_dicts() for kind, n in _MOST_TOPICS.items()}
    top = {kind: rows[0]["count_reviews"] if rows else 0 for kind, rows in topics.items()}
    # What is merely mentioned matters in tickets and questions, and not beside opinions.
    is_rated = whole.trend.measure is RATING and whole.mean is not None
    if top["complaint"] and (is_rated or 2 * top["neutral"] < top["complaint"]):
        topics["neutral"] = []
    elif top["neutral"] > top["complaint"]:
        return {"neutral": topics.pop("neutral")} | topics
    return topics


def _standings(totals: pl.DataFrame, spans: Spans) -> tuple[Standing, list[Standing]]:
    names = totals["item"].unique(maintain_order=True).to_list()
    places = totals["item"].rle_id().to_numpy()
    # A last step holds what the chart does not show.
    steps = totals["step"].fill_null(len(spans.steps)).to_numpy()
    is_recent = totals["is_recent"].cast(pl.Int8).to_numpy()
    last_days = totals.group_by("item", maintain_order=True).agg(pl.max("last_day"))["last_day"]

    def spread(columns: list[str]) -> np.ndarray:
        """By item, then whether recent, then step."""
        cells = np.zeros((len(names), 2, len(spans.steps) + 1, len(columns)))
        cells[places, is_recent, steps] = np.column_stack([totals[each] for each in columns])
        return cells

    counts = spread(["count_reviews"]).sum((2, 3))
    sums = {measure: spread(columns) for measure, columns in _SUMS.items()}
    oldest_news = spans.oldest_news

    def standing(name: str | None, rows: slice, last_day: Any, count_tested: int) -> Standing:
        earlier, recent = counts[rows].sum(0).astype(int).tolist()
        part = int(recent > 0)
        measured = {each: cells[rows, part].sum((0, 1)) for each, cells in sums.items()}
        # Real ratings speak for the reviews, unless most have none.
        measure: Measure = RATING if 2 * measured[RATING][0] >= measured[POSITIVE][0] else POSITIVE
        count, total, _ = measured[measure]
        return Standing(
            name=name,
            is_recent=recent > 0,
            count=recent or earlier,
            count_measured=int(count),
            count_ever=recent + earlier,
            mean=total / count if count else None,
            last_day=last_day,
            trend=Trend(measure, sums[measure][rows, :, :-1].sum(1), count_tested, oldest_news),
        )

    whole = standing(None, slice(None), spans.last, 1)
    items = [
        standing(name, slice(place, place + 1), last_day, len(names))
        for place, (name, last_day) in enumerate(zip(names, last_days, strict=True))
        if name is not None
    ]
    items.sort(
        key=lambda each: (
            not each.is_recent,
            each.is_thin,
            each.trend.measure is not whole.trend.measure,
            each.mean is None,
            each.mean,
        )
    )
    for number, item in enumerate(items):
        item.number = number
    return whole, items


def _add_complaints(connection: Connection, items: list[Standing], spans: Spans) -> None:
    if not items:
        return
    for item in items:
        if change := item.trend.change:
            item.since = spans.steps[change.since].first
        elif item.is_recent:
            item.since = spans.recent_from
    apart = [item.name for item in items if item.trend.change or not item.is_recent]
    by_name = {item.name: item for item in items}
    inputs = {"items": item_spans(items, spans), "most": _MOST_ITEM_COMPLAINTS, "apart": apart}
    for row in database.run("report/item_complaints", connection, **inputs).to_dicts():
        by_name[row["item"]].complaints.append(row)
