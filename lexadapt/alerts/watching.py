"""From last night's tables and tonight's signs to tonight's alerts."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np
import polars as pl

from lexadapt.alerts.describing import ALERT_REVIEWS, ALERTS, Reviews, describe
from lexadapt.alerts.incidents import PAUSE_DAYS, join_rises
from lexadapt.alerts.ledger import LEDGER, enter, identify
from lexadapt.alerts.rises import HITS, REACH, RISES, SUBJECT, Found, find
from lexadapt.runtime import database
from lexadapt.runtime.memory import release_memory
from lexadapt.text.tagging.cache import forget_vocabulary

DAYS = pl.Schema({"day": pl.Int32(), "count_reviews": pl.Int64(), "digest": pl.Int64()})
RECENT_DAYS = 31
# A store with more reviews than this tests only its recent days, against about so many reviews,
# until a twentieth of it has changed. Then it tests all that has changed, against all it has.
NIGHTLY_REVIEWS = 150_000
_NIGHTLY_DAYS, _MOST_UNSETTLED = 60, 0.05
_LONGEST_SILENCE = 90  # Days.


@dataclass(frozen=True)
class Tables:
    """What one night leaves for the next."""

    alerts: pl.DataFrame = field(default_factory=ALERTS.to_frame)
    alert_reviews: pl.DataFrame = field(default_factory=ALERT_REVIEWS.to_frame)
    alert_days: pl.DataFrame = field(default_factory=DAYS.to_frame)
    alert_settled_days: pl.DataFrame = field(
        default_factory=DAYS.to_frame
    )  # At the last full test.
    alert_rises: pl.DataFrame = field(default_factory=RISES.to_frame)
    alert_hits: pl.DataFrame = field(default_factory=HITS.to_frame)
    alert_ledger: pl.DataFrame = field(default_factory=LEDGER.to_frame)

    @property
    def today(self) -> int:
        return _last_day(self.alert_days)


def sum_days(signs: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """`DAYS`. A day's digest changes with its signs, and with all that is quoted of its reviews."""
    rows = signs.join(reviews.select("review", "text_hash", "rating"), on="review")
    days = rows.select("day", digest=rows.hash_rows() % 2**32).group_by("day")
    return days.agg(count_reviews=pl.len(), digest=pl.col("digest").sum()).cast(DAYS)


def watch(reviews: Reviews, last: Tables) -> tuple[Tables, list[str]]:
    """Tonight's tables, and the alerts that have just become news."""
    # A date in the future is a mistake, and must not make all else look old.
    tomorrow = (date.today() - date(1970, 1, 1)).days + 1
    days = reviews.days.filter(pl.col("day") <= tomorrow).group_by("day").sum().sort("day")
    today, total = _last_day(days), int(days["count_reviews"].sum())
    changes, settled = _changes(days, last.alert_settled_days), days
    if total <= NIGHTLY_REVIEWS or changes["count_changed"].sum() > _MOST_UNSETTLED * total:
        changed = np.union1d(changes["day"], _changes(days, last.alert_days)["day"])
        rises, hits = _test_in_full(reviews.signs, days, changed, last)
    else:
        changes, settled = _changes(days, last.alert_days), last.alert_settled_days
        # A review that comes late can wait, but one that has gone must leave no trace.
        is_urgent = (pl.col("day") >= today - RECENT_DAYS) | (pl.col("gain") <= 0)
        changed = changes.filter(is_urgent)["day"].to_numpy()
        rises, hits = _test_lately(reviews.signs, days, changed, last)
    spans = rises.group_by(SUBJECT.names()).agg(pl.col("since").min(), pl.col("until").max())
    hits = hits.unique().join(spans, on=SUBJECT.names(), nulls_equal=True)
    hits = hits.filter(pl.col("day").is_between("since", "until")).select(HITS.names())
    incidents = identify(join_rises(rises, hits), last.alert_ledger)

    is_changed = _holds_any(incidents["baseline_since"], incidents["until"], changed)
    is_counted = pl.col("counted_from").is_in(last.alert_ledger["counted_from"].implode())
    is_kept = pl.col("alert").is_in(incidents.filter(is_counted, ~is_changed)["alert"].implode())
    alerts, behind = describe(reviews, incidents.filter(~is_kept))
    alerts = pl.concat([alerts, last.alerts.filter(is_kept)])
    behind = pl.concat([behind, last.alert_reviews.filter(is_kept)])
    alerts = _with_state(alerts, reviews.signs, today, _last_day(settled))

    told = incidents.filter("was_news")["alert"].implode()
    news = _news(alerts.filter(~pl.col("alert").is_in(told)), days, last.alert_days)
    ledger = enter(incidents, news["alert"], last.alert_ledger)
    news = _without_echoes(news, alerts.filter(pl.col("alert").is_in(told)))
    return Tables(alerts, behind, days, settled, rises, hits, ledger), news["alert"].to_list()


def _last_day(days: pl.DataFrame) -> int:
    return max(days["day"], default=0)


def _changes(days: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """The days that differ, in order, with their `gain` in reviews."""
    both = days.join(earlier, on="day", how="full", coalesce=True).fill_null(0).sort("day")
    gain = pl.col("count_reviews") - pl.col("count_reviews_right")
    return both.filter(pl.col("digest") != pl.col("digest_right")).select(
        "day",
        gain=gain,
        count_changed=pl.when(gain == 0).then("count_reviews").otherwise(gain.abs()),
    )


def _test_in_full(
    signs: pl.LazyFrame, days: pl.DataFrame, changed: np.ndarray, last: Tables
) -> Found:
    """Test the days that changed, and those that look back on them."""
    every = np.union1d(days["day"], changed)
    due = every[np.searchsorted(changed, every, "right") > np.searchsorted(changed, every - REACH)]
    if days["count_reviews"].sum() > NIGHTLY_REVIEWS:  # The signs need its room.
        forget_vocabulary()
        database.close_shared()
        release_memory()
    rises, hits = find(signs, due, min(due, default=0) - REACH)
    old_rises = last.alert_rises.filter(~pl.col("until").is_in(due.tolist()))
    old_hits = last.alert_hits.filter(~pl.col("day").is_in(changed.tolist()))
    return pl.concat([old_rises, rises]), pl.concat([old_hits, hits])


def _test_lately(
    signs: pl.LazyFrame, days: pl.DataFrame, changed: np.ndarray, last: Tables
) -> Found:
    """Test the recent days that changed. Earlier findings stand, less reviews that have gone."""
    today, later = _last_day(days), pl.col("count_reviews").cum_sum(reverse=True)
    affordable = days.filter((later <= NIGHTLY_REVIEWS) | (pl.col("day") >= today - _NIGHTLY_DAYS))[
        "day"
    ]
    due = changed[changed >= today - RECENT_DAYS]
    rises, hits = find(signs, due, max(affordable[0], today - REACH))
    old_hits = last.alert_hits
    if len(doubtful := old_hits.filter(pl.col("day").is_in(changed.tolist()))):
        standing = signs.filter(pl.col("day").is_in(doubtful["day"].unique().implode())).select(
            "review", "day"
        )
        gone = doubtful.join(standing.collect(), on=["review", "day"], how="anti")
        old_hits = old_hits.join(gone, on=["review", "day"], how="anti")
    return pl.concat([last.alert_rises, rises]).unique(), pl.concat([old_hits, hits])


def _with_state(
    alerts: pl.DataFrame, signs: pl.LazyFrame, today: int, settled: int
) -> pl.DataFrame:
    """With `is_ongoing`, and in the order of the view."""
    ages = today - alerts["until"].cast(pl.Int32)
    oldest = max(ages.filter(ages <= _LONGEST_SILENCE), default=0)
    later = (
        signs.filter(pl.col("day").is_between(today - oldest + 1, today))
        .group_by("item", "day")
        .len()
    )
    ongoing = database.run(
        "alerts/ongoing",
        alerts=alerts.select(
            "alert", "item", "kind", "before", "after", pl.col("since", "until").cast(pl.Int32)
        ),
        later=later.collect() if oldest > 1 else later.clear().collect(),
        today=today,
        settled=settled,
        least_silence=PAUSE_DAYS,
        most_silence=_LONGEST_SILENCE,
    )
    alerts = alerts.with_columns(is_ongoing=pl.col("alert").is_in(ongoing["alert"].implode()))
    return alerts.sort("is_ongoing", "until", "count_complaints", "alert", descending=True)


def ended_lately(today: int) -> pl.Expr:
    return pl.col("until").cast(pl.Int32) >= today - RECENT_DAYS


def _news(alerts: pl.DataFrame, days: pl.DataFrame, last_days: pl.DataFrame) -> pl.DataFrame:
    """Those that go on, and recent ones whose reviews have just come. The rest is history."""
    grown = _changes(days, last_days).filter(pl.col("gain") > 0, len(last_days) > 0)["day"]
    has_arrived = _holds_any(alerts["since"], alerts["until"], grown.to_numpy())
    return alerts.filter(pl.col("is_ongoing") | (ended_lately(_last_day(days)) & has_arrived))


def _without_echoes(news: pl.DataFrame, told: pl.DataFrame) -> pl.DataFrame:
    """A slow rise is no news if an alert for the same item and days gave one of its phrases."""
    slow = news.filter((pl.col("until") - pl.col("since")).dt.total_days() > PAUSE_DAYS)
    phrases, given = (
        each.select("alert", "item", "since", "until", "reasons").explode("reasons")
        for each in (slow, told)
    )
    echoes = phrases.join(given, on=["item", "reasons"], nulls_equal=True).filter(
        pl.col("since") <= pl.col("until_right"), pl.col("since_right") <= pl.col("until")
    )
    return news.join(echoes, on="alert", how="anti", maintain_order="left")


def _holds_any(since: pl.Series, until: pl.Series, days: np.ndarray) -> pl.Series:
    """Whether each span holds one of the days, which are in order."""
    first, last = (each.cast(pl.Int32).to_numpy() for each in (since, until))
    return pl.Series(np.searchsorted(days, last, "right") > np.searchsorted(days, first))
