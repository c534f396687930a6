"""From last night's tables and tonight's signs to tonight's alerts."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import polars as pl

from lexadapt.alerts.evidence import count_reviews, reviews_in_scope, telling_words
from lexadapt.alerts.incidents import PAUSE_DAYS, join_rises
from lexadapt.alerts.quoting import quote
from lexadapt.alerts.rises import HITS, REACH, RISES, SUBJECT, find
from lexadapt.alerts.signs import topic_terms

_EXAMPLE = {"review": pl.UInt64(), "id": pl.String(), "quote": pl.String()}
_EXAMPLE |= {"date": pl.Date(), "rating": pl.Float64(), "item": pl.String()}
ALERTS = pl.Schema(
    {
        "period": pl.Date(),
        "item": pl.String(),
        "aspect": pl.String(),
        "before": pl.Float64(),
        "after": pl.Float64(),
        "count_reviews": pl.Int64(),
        "q_value": pl.Float64(),
        "examples": pl.List(pl.Struct(_EXAMPLE)),
        "kind": pl.String(),
        "count_complaints": pl.Int64(),
        "count_reviews_before": pl.Int64(),
        "since": pl.Date(),
        "reasons": pl.List(pl.String()),
        "alert": pl.String(),
        "until": pl.Date(),
        "segment": pl.String(),
        "is_muted": pl.Boolean(),
        "is_ongoing": pl.Boolean(),
    }
)
ALERT_REVIEWS = pl.Schema(
    {"alert": pl.String(), "review": pl.UInt64()}
    | dict.fromkeys(["place", "start", "end"], pl.UInt32())
)
DAYS = pl.Schema({"day": pl.Int32(), "count_reviews": pl.Int64(), "digest": pl.Int64()})
# Every alert that there has been, so that one that comes back is known. It holds no words.
LEDGER = pl.Schema(
    {
        **dict.fromkeys(["alert", "scope"], pl.String()),
        **dict.fromkeys(["since", "until"], pl.Int32()),
        "terms": pl.List(pl.Int32()),
        "was_news": pl.Boolean(),
        "counted_from": pl.UInt64(),
    }
)
RECENT_DAYS = 31
_LONGEST_SILENCE = 90  # Days.
_EXPECTED_BY_NOW = 3  # When so many reviews should have told of it and none did, it is over.

# Gives `review`, `id`, `text`, `language`, `date`, `rating` and `item` of these reviews.
ReadReviews = Callable[[pl.Series], pl.DataFrame]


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


@dataclass(frozen=True)
class Reviews:
    signs: pl.LazyFrame
    days: pl.DataFrame  # The `sum_days` of any parts of the signs.
    topics: pl.Series  # The names behind the signs' hashes.
    read: ReadReviews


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
    rises, hits = _update_rises(
        reviews.signs, both["day"].unique().sort().to_numpy(), changed, last
    )
    incidents = _identify(join_rises(rises, hits), last.alert_ledger)
    incidents = incidents.with_columns(counted_from=incidents.drop("was_news").hash_rows())
    is_changed = _holds_any(incidents["baseline_since"], incidents["until"], changed)
    is_counted = pl.col("counted_from").is_in(last.alert_ledger["counted_from"].implode())
    is_there = pl.col("alert").is_in(last.alerts["alert"].implode())
    kept = incidents.filter(is_counted & is_there & ~is_changed)["alert"].implode()
    alerts, behind = _describe(reviews, incidents.filter(~pl.col("alert").is_in(kept)))
    alerts = pl.concat([alerts, last.alerts.filter(pl.col("alert").is_in(kept))])
    behind = pl.concat([behind, last.alert_reviews.filter(pl.col("alert").is_in(kept))])
    today = max(days["day"], default=0)
    alerts = _with_state(alerts, reviews.signs, today)
    news = _news(alerts, days, last.alert_days).join(
        incidents.filter(~pl.col("was_news")), on="alert", how="semi", maintain_order="left"
    )["alert"]
    entries = incidents.with_columns(
        was_news=pl.col("was_news") | pl.col("alert").is_in(news.implode())
    )
    ledger = (
        pl.concat([entries.select(LEDGER.names()), last.alert_ledger])
        .group_by("alert")
        .agg(pl.exclude("terms").first(), pl.col("terms").explode().unique())
    )
    tables = Tables(
        alerts, behind, days, rises, hits, ledger.select(LEDGER.names()).sort("since", "alert")
    )
    return tables, news.to_list()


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


def _identify(incidents: pl.DataFrame, ledger: pl.DataFrame) -> pl.DataFrame:
    """An incident keeps the id of an earlier alert about the same days and the same matter."""
    known = defaultdict(list)
    for entry in ledger.iter_rows(named=True):
        known[entry["scope"]].append(entry)
    ids: dict[str, tuple[str, bool]] = {}
    for incident in incidents.iter_rows(named=True):
        is_better, since, until = (
            incident["family"] == "better",
            incident["since"],
            incident["until"],
        )
        scope, overall = _hashed(incident["item"], is_better), _hashed(None, is_better)
        pool = known[scope] + known[overall] if incident["item"] else ledger.to_dicts()
        causes = set(incident["terms"]) - {0}
        same = [
            entry
            for entry in pool
            if entry["since"] <= until + PAUSE_DAYS and since <= entry["until"] + PAUSE_DAYS
            if causes.intersection(entry["terms"])
            or (
                entry["scope"] == scope
                and (entry["since"] == since or (0 in entry["terms"] and 0 in incident["terms"]))
            )
        ]
        free = [entry["alert"] for entry in same if entry["alert"] not in ids]
        alert = next(iter(free), _hashed(scope, since, incident["segment"], incident["terms"]))
        ids[alert] = scope, any(entry["was_news"] for entry in same)
    rows = [(alert, *rest) for alert, rest in ids.items()]
    schema = {name: LEDGER[name] for name in ("alert", "scope", "was_news")}
    return incidents.hstack(pl.DataFrame(rows, schema, orient="row"))


def _hashed(*values: object) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return "a" + hashlib.sha256(repr(values).encode()).hexdigest()[:9]


def _describe(reviews: Reviews, incidents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`ALERTS` and `ALERT_REVIEWS`."""
    if incidents.is_empty():
        return ALERTS.to_frame(), ALERT_REVIEWS.to_frame()
    in_scope = reviews_in_scope(reviews.signs, incidents)
    counted = count_reviews(in_scope, incidents).drop("words")
    counted = counted.join(telling_words(reviews.signs, in_scope, incidents), on="alert")
    texts = reviews.read(counted["sample"].explode().unique()).sort("date", "review")
    hashes = reviews.topics.implode().list.eval(topic_terms(reviews.topics)).explode()
    topics = dict(zip(hashes, reviews.topics, strict=True))
    rows, places = [], []
    for incident in counted.iter_rows(named=True):
        sample = texts.filter(pl.col("review").is_in(incident["sample"]))
        found = quote(sample, incident["words"])
        aspect = topics.get(incident["topic"]) or next(iter(found.phrases), None)
        rows.append(
            incident
            | {"reasons": found.phrases, "examples": found.examples}
            | {"aspect": aspect if incident["family"] == "cause" else None}
        )
        ids = sample["review"].to_list()
        places += [
            (incident["alert"], ids[row], place, *((start, end) if end else (None, None)))
            for place, (row, start, end) in enumerate(found.uses)
        ]
    behind = (
        in_scope.filter("is_now", "tells")
        .select("alert", "review")
        .join(
            pl.DataFrame(places, ALERT_REVIEWS, orient="row"),
            on=["alert", "review"],
            how="left",
            maintain_order="left",
        )
        .join(counted, on="alert", how="semi", maintain_order="left")
    )
    behind = behind.sort("alert", "place", nulls_last=True, maintain_order=True)
    behind = behind.with_columns(place=pl.int_range(pl.len(), dtype=pl.UInt32).over("alert"))
    days = dict.fromkeys(["since", "until"], pl.Int32())
    return pl.DataFrame(rows, {**ALERTS, **days}).cast(ALERTS), behind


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


def is_recent(today: int, is_ongoing: pl.Expr | bool = pl.col("is_ongoing")) -> pl.Expr:  # noqa: B008
    return is_ongoing | (pl.col("until").cast(pl.Int32) >= today - RECENT_DAYS)


def _news(alerts: pl.DataFrame, days: pl.DataFrame, last_days: pl.DataFrame) -> pl.DataFrame:
    """Those that go on, and recent ones whose reviews have just come. The rest is history."""
    grown = days.join(last_days, on="day", how="left", maintain_order="left").filter(
        pl.col("count_reviews") > pl.col("count_reviews_right").fill_null(0)
    )["day"]
    has_arrived = _holds_any(alerts["since"], alerts["until"], grown.to_numpy()) & (
        len(last_days) > 0
    )
    return alerts.filter(
        pl.col("is_ongoing") | (is_recent(max(days["day"], default=0)) & has_arrived)
    )


def _holds_any(since: pl.Series, until: pl.Series, days: np.ndarray) -> pl.Series:
    """Whether each span holds one of the days, which are in order."""
    first, last = (each.cast(pl.Int32).to_numpy() for each in (since, until))
    return pl.Series(np.searchsorted(days, last, "right") > np.searchsorted(days, first))
