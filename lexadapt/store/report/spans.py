"""The stretches of time that the report speaks of, chosen from the reviews' dates."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

# Each length of "lately" in days, and the unit and number of the steps of its chart.
_CHARTS = {
    7: ("day", 28),
    14: ("week", 26),
    30: ("week", 26),
    90: ("month", 13),
    180: ("month", 13),
    365: ("month", 25),
}
_INTERVALS = {"day": "1d", "week": "1w", "month": "1mo"}
_USUAL_DAYS = 30
_AMPLE_REVIEWS, _AMPLE_PER_ITEM = 1000, 20
_FEWEST_REVIEWS = 100
_DAY = timedelta(1)


@dataclass(frozen=True)
class Step:
    """A day, week or month of a chart, less any days outside the reviews' dates."""

    first: date
    last: date
    is_partial: bool


@dataclass(frozen=True)
class Spans:
    """Recent reviews are those from `recent_from` on, or all of them where that is None.

    They are set against as many days before, from `before_from`.
    """

    first: date | None = None
    last: date | None = None
    recent_from: date | None = None
    before_from: date | None = None
    unit: str = "month"
    steps: tuple[Step, ...] = ()

    @property
    def oldest_news(self) -> int:
        """The first step that is not over a year old."""
        return sum((self.steps[-1].first - each.first).days > 366 for each in self.steps)

    @property
    def recent_days(self) -> int | None:
        return (self.last - self.recent_from).days + 1 if self.last and self.recent_from else None


def choose_spans(days: pl.DataFrame, count_items: int, today: date) -> Spans:
    """`days` has `day` and `count_reviews`."""
    days = _believable(days.drop_nulls("day").sort("day"), today)
    if days.is_empty():
        return Spans()
    first, last = days["day"][0], days["day"][-1]

    def count_within(length: int) -> int:
        return int(days.filter(pl.col("day") > last - length * _DAY)["count_reviews"].sum())

    possible = [length for length in _CHARTS if 2 * length <= (last - first).days + 1]
    ample = max(_AMPLE_REVIEWS, _AMPLE_PER_ITEM * count_items)
    good = (each for each in possible if each >= _USUAL_DAYS and count_within(each) >= ample)
    length = next(good, max(possible, default=min(_CHARTS)))
    unit, most_steps = _CHARTS[length]
    steps = _steps(first, last, unit, most_steps)
    if not possible or count_within(length) < _FEWEST_REVIEWS:
        return Spans(first, last, None, None, unit, steps)
    recent_from = last - (length - 1) * _DAY
    return Spans(first, last, recent_from, recent_from - length * _DAY, unit, steps)


def _believable(days: pl.DataFrame, today: date) -> pl.DataFrame:
    """A mistyped date must become neither the present nor the beginning."""
    day, count = pl.col("day"), pl.col("count_reviews")

    def quantile(share: float) -> pl.Expr:
        return day.filter(count.cum_sum() >= share * count.sum()).first()

    return days.filter(
        day >= quantile(0.005) - 365 * _DAY,
        day <= quantile(0.995) + 90 * _DAY,
        (day <= today + _DAY) | (quantile(0.5) > today),
    )


def _steps(first: date, last: date, unit: str, most: int) -> tuple[Step, ...]:
    interval = _INTERVALS[unit]
    starts = pl.date_range(pl.lit(first).dt.truncate(interval), last, interval, eager=True)
    starts = starts.tail(most)
    ends = starts.dt.offset_by(interval).dt.offset_by("-1d")
    return tuple(
        Step(max(start, first), min(end, last), start < first or end > last)
        for start, end in zip(starts, ends, strict=True)
    )
