"""From last night's tables and tonight's signs to tonight's alerts."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np
import polars as pl

from lexadapt.alerts.describing import ALERT_REVIEWS, ALERTS, Reviews, describe
from lexadapt.alerts.incidents import PAUSE_DAYS, join_rises
from lexadapt.alerts.ledger import LEDGER, enter, identify
from lexadapt.alerts.rises import HITS, REACH, RISES, SUBJECT, find

DAYS = pl.Schema({"day": pl.Int32(), "count_reviews": pl.Int64(), "digest": pl.Int64()})
RECENT_DAYS = 31
_LONGEST_SILENCE = 90  # Days.
_EXPECTED_BY_NOW = 3  # When so many reviews should have told of it and none did, it is over.


@dataclass(frozen=True)
class Tables:
    """What one night leaves for the next."""

    alerts: pl.DataFrame = field(default_factory=ALERTS.to_frame)
    alert_reviews: pl.DataFrame = field(default_factory=ALERT_REVIEWS.to_frame)
    alert_days: pl.DataFrame = field(default_factory=DAYS.to_frame)
    alert_rises: pl.DataFrame = field(default_factory=RISES.to_frame)
    alert_hits: pl.DataFrame = field(default_factory=HITS.to_frame)
    alert_ledger: pl.DataFrame = field(default_factory=LEDGER.to_frame)

    @property
    def today(self) -> int:
        """The day of the latest review."""
        return max(self.alert_days["day"], default=0)


def sum_days(signs: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
    """`DAYS`. A day's digest changes with its signs, and with all that is quoted of its reviews."""
    rows = signs.join(reviews.select("review", "text_hash", "rating"), on="review")
    days = rows.select("day", digest=rows.hash_rows() % 2**32).group_by("day")
    return days.agg(count_reviews=pl.len(), digest=pl.col("digest").sum()).cast(DAYS)


def watch(reviews: Reviews, last: Tables) -> tuple[Tables, list[str]]:
    """Tonight's tables, and the alerts that have just become news.

    Only the days whose reviews changed are tested again, with those that look back on them.
    """
    # A date in the future is a mistake, and must not make all else look old.
    tomorrow = (date.today() - date(1970, 1, 1)).days + 1
    days = reviews.days.filter(pl.col("day") <= tomorrow).group_by("day").sum().sort("day")
    both = pl.concat([days, last.alert_days])
    changed = both.filter(both.is_unique())["day"].unique().sort().to_numpy()
    rises, hits = _update_rises(reviews.signs, np.unique(both["day"]), changed, last)
    incidents = identify(join_rises(rises, hits), last.alert_ledger)

    is_changed = _holds_any(incidents["baseline_since"], incidents["until"], changed)
    is_counted = pl.col("counted_from").is_in(last.alert_ledger["counted_from"].implode())
    is_kept = pl.col("alert").is_in(incidents.filter(is_counted, ~is_changed)["alert"].implode())
    alerts, behind = describe(reviews, incidents.filter(~is_kept))
    alerts = pl.concat([alerts, last.alerts.filter(is_kept)])
    behind = pl.concat([behind, last.alert_reviews.filter(is_kept)])
    alerts = _with_state(alerts, reviews.signs, max(days["day"], default=0))

    told = incidents.filter("was_news")["alert"].implode()
    news = _news(alerts.filter(~pl.col("alert").is_in(told)), days, last.alert_days)
    ledger = enter(incidents, news["alert"], last.alert_ledger)
    news = _without_echoes(news, alerts.filter(pl.col("alert").is_in(told)))
    return Tables(alerts, behind, days, rises, hits, ledger), news["alert"].to_list()


def _update_rises(
    signs: pl.LazyFrame, days: np.ndarray, changed: np.ndarray, last: Tables
) -> tuple[pl.DataFrame, pl.DataFrame]:
    due = days[np.searchsorted(changed, days, "right") > np.searchsorted(changed, days - REACH)]
    rises, hits = find(signs, due)
    rises = pl.concat([last.alert_rises.filter(~pl.col("until").is_in(due.tolist())), rises])
    hits = pl.concat([last.alert_hits.filter(~pl.col("day").is_in(changed.tolist())), hits])
    spans = rises.group_by(SUBJECT.names()).agg(pl.col("since").min(), pl.col("until").max())
    hits = hits.unique().join(spans, on=SUBJECT.names(), nulls_equal=True)
    return rises, hits.filter(pl.col("day").is_between("since", "until")).select(HITS.names())


def _with_state(alerts: pl.DataFrame, signs: pl.LazyFrame, today: int) -> pl.DataFrame:
    """An incident goes on until enough reviews have shown its end, or too long has passed."""
    since, until = (pl.col(name).cast(pl.Int32) for name in ("since", "until"))
    silence = (until - since + 1).clip(PAUSE_DAYS, _LONGEST_SILENCE)
    open_ended = alerts.filter(today - until <= silence).select("alert", "item", last=until)
    later = signs.filter(
        pl.col("day").is_between(min(open_ended["last"], default=today) + 1, today)
    )
    counts = later.group_by("item", "day").len().collect()
    counts = pl.concat(
        [counts.drop_nulls("item"), counts.with_columns(item=pl.lit(None, pl.String))]
    )
    pairs = open_ended.join(counts, on="item", nulls_equal=True, how="left").group_by("alert")
    since_then = pairs.agg(count_later=pl.col("len").filter(pl.col("day") > pl.col("last")).sum())
    expected = pl.col("count_later") * (pl.col("after") - pl.col("before")).abs()
    is_untested = (pl.col("kind") != "surge") & (expected < _EXPECTED_BY_NOW)
    is_ongoing = (until >= today - 1) | is_untested.fill_null(False)
    alerts = alerts.join(since_then, on="alert", how="left").with_columns(is_ongoing=is_ongoing)
    return alerts.select(ALERTS.names()).sort(
        "is_ongoing", "until", "count_complaints", "alert", descending=True
    )


def ended_lately(today: int) -> pl.Expr:
    return pl.col("until").cast(pl.Int32) >= today - RECENT_DAYS


def _news(alerts: pl.DataFrame, days: pl.DataFrame, last_days: pl.DataFrame) -> pl.DataFrame:
    """Those that go on, and recent ones whose reviews have just come. The rest is history."""
    grown = days.join(last_days, on="day", how="left", maintain_order="left").filter(
        pl.col("count_reviews") > pl.col("count_reviews_right").fill_null(0)
    )["day"]
    has_arrived = _holds_any(alerts["since"], alerts["until"], grown.to_numpy()) & (
        len(last_days) > 0
    )
    return alerts.filter(
        pl.col("is_ongoing") | (ended_lately(max(days["day"], default=0)) & has_arrived)
    )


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
