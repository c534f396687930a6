"""Where a word, a topic, or negative reviews as a whole became commoner.

A window is judged by its own reviews and earlier ones alone. So later reviews never change a
finding, and a night tests only the days that it brought.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
import polars as pl
from scipy.special import pdtrc

from lexadapt.alerts.scopes import Scopes, line_up, scopes_of
from lexadapt.alerts.signs import COPY_DAYS, is_first_copy
from lexadapt.alerts.windows import Limits, Places, Windows, find_rises
from lexadapt.runtime.ragged import offsets_of, take_runs

SUBJECT = pl.Schema(
    {"item": pl.String(), "segment": pl.String(), "family": pl.String(), "term": pl.Int32()}
)
RISES = pl.Schema(
    {
        **SUBJECT,
        **dict.fromkeys(["baseline_since", "since", "until"], pl.Int32()),
        "size": pl.Int64(),  # The scope's reviews from `since` to `until`.
        "share": pl.Float64(),  # Of those that have the term.
        "usual": pl.Float64(),  # That share before.
        "q_value": pl.Float64(),
        "is_inherited": pl.Boolean(),  # The baseline holds reviews from before a new value came.
        "is_from_arrival": pl.Boolean(),  # It began about when that value came.
    }
)
# The reviews that have the term of a rise.
HITS = pl.Schema({**SUBJECT, "review": pl.UInt64(), "day": pl.Int32(), "own_item": pl.String()})

MAX_Q_VALUE = 0.05
_YEAR = 365
REACH = 2 * _YEAR + COPY_DAYS  # How many days back a test can look.
_BASELINE_DAYS, _BASELINE_SPANS, _BASELINE_REVIEWS, _LEAST_BASELINE = 28, 4, 300, 10
_NEW_VALUE_ODDS_RATIO = 1.3  # A release is news at a smaller change than a week is.
_BATCH_USES = 6_000_000
_LEAST_SURGE, _SURGE_OVER_MEAN, _SURGE_OVER_PEAK = 10, 2, 1.5


@dataclass(frozen=True)
class Family:
    """Terms that are tested alike. With enough reviews any drift is significant, so a rise must
    also be large.
    """

    name: str
    least_odds_ratio: float
    limits: Limits
    tests_per_complaint: float = 0  # Otherwise there is one for each day of each scope.
    spans: tuple[int, ...] = (1, 3, 7, 14, 30, 90, _YEAR)


_NEGATIVE = Family("negative", 1.8, Limits(5, 0.05))
_BETTER = Family("better", 3, Limits(5, 0.1), 2, (14, 30, 90, _YEAR))
_TOPICS = Family("topic", 2.5, Limits(4, 0.02, 1.5), 2)
_WORDS = Family("word", 4, Limits(5, 0.03, 2.0, 11.0), 10, (1, 3, 7, 14, 30, 90))


def find(signs: pl.LazyFrame, days: np.ndarray) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The `RISES` that end on these days, which are in order, and their `HITS`."""
    found = [(RISES.to_frame(), HITS.to_frame())]
    if len(days):
        recent = signs.filter(pl.col("day").is_between(days[0] - REACH, days[-1]))
        reviews = _distinct_reviews(recent)
        for scopes in line_up(reviews):
            found += _Tests(reviews, scopes, days).run(recent)
        found += _surges(reviews, days)
    rises, hits = zip(*found, strict=True)
    return pl.concat(rises), pl.concat(hits).unique()


def _distinct_reviews(signs: pl.LazyFrame) -> pl.DataFrame:
    """In order of day. `stored` is a review's row in `signs`."""
    reviews = signs.with_row_index("stored").select(
        *("stored", "review", "day", "segments", "copy", "is_rated", "is_negative", "is_complaint"),
        pl.col("item", "source").cast(pl.Categorical),
        stratum=pl.struct("item", "source", "language", "is_rated").hash(),
    )
    distinct = reviews.collect().sort("day", "review").filter(is_first_copy()).drop("copy")
    return distinct.with_columns(pl.col("stratum").rank("dense"))


class _Tests:
    """Every family of terms, in some scopes."""

    def __init__(self, reviews: pl.DataFrame, scopes: Scopes, days: np.ndarray) -> None:
        self._reviews, self._scopes = reviews, scopes
        every_last = scopes.last_of_days()
        self._lasts = lasts = every_last[np.isin(scopes.days[every_last], days)]
        self._is_complaint = reviews["is_complaint"].to_numpy()[scopes.rows]
        strata = reviews["stratum"].to_numpy()[scopes.rows]
        counts = lasts + 1 - scopes.days_back(lasts, 0)
        windows = np.full(len(strata), -1, np.int32)
        windows[_ranges(lasts + 1 - counts, counts)] = np.repeat(np.arange(len(lasts)), counts)
        by_stratum = np.sort(strata.astype(np.int64) << 32 | np.arange(len(strata)))
        self._places = Places(
            scopes.days, windows, offsets_of(self._is_complaint), strata, by_stratum
        )
        self._monthly_days = _in_month_to(scopes.days[lasts], scopes.days[every_last])
        complaint_days = reviews.filter("is_complaint")["day"].to_numpy()
        self._monthly_complaints = _in_month_to(scopes.days[lasts], complaint_days)

    def run(self, signs: pl.LazyFrame) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        if not len(self._lasts):
            return
        is_negative = self._reviews["is_negative"].to_numpy()[self._scopes.rows]
        yield from self._test(_NEGATIVE, np.flatnonzero(is_negative))
        if self._scopes.names["segment"].has_nulls():
            yield from self._test(_BETTER, np.flatnonzero(~is_negative))
        topics = signs.select("topics").collect().to_series()
        yield from self._test(_TOPICS, self._uses(topics.list.len(), topics.explode()))
        # Words are tested a share of the vocabulary at a time, so that they fit in memory.
        words, since = pl.col("words"), self._scopes.days[self._lasts].min() - _YEAR
        count = ceil(self._is_complaint.sum() * _words_per_complaint(signs) / _BATCH_USES)
        for batch in range(count):
            own = words.list.filter(pl.element() % count == batch) if count > 1 else words
            lists = signs.select(pl.when(pl.col("day") >= since).then(own)).collect().to_series()
            uses = self._uses(lists.list.len().fill_null(0), lists.drop_nulls().explode())
            yield from self._test(_WORDS, uses)

    def _uses(self, lengths: pl.Series, terms: pl.Series) -> np.ndarray:
        """Each `term << 32 | place`, in order, from the terms of the stored rows."""
        stored = self._reviews["stored"].to_numpy()[self._scopes.rows]
        counts, firsts = lengths.to_numpy()[stored], offsets_of(lengths.to_numpy())[stored]
        uses = take_runs(terms.to_numpy(), firsts, offsets_of(counts)).astype(np.int64)
        uses <<= 32
        uses |= np.repeat(np.arange(len(stored), dtype=np.int32), counts)
        uses.sort()
        return uses

    def _test(
        self, family: Family, uses: np.ndarray
    ) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
        scopes = self._scopes
        count_tests = family.tests_per_complaint * self._monthly_complaints + self._monthly_days
        count_tests = np.maximum(count_tests, 100)
        for span in family.spans:
            windows = self._windows(family, span, MAX_Q_VALUE / count_tests)
            rises = find_rises(uses, self._places, windows, family.limits)
            if not rises:
                continue
            window, first, end, since, usual, p_value = map(np.array, zip(*rises, strict=True))
            yield _findings(
                self._reviews,
                scopes,
                family.name,
                places=(windows.bases[window], since, windows.ends[window]),
                term=uses[first] >> 32,
                share=(end - first) / (windows.ends[window] - since),
                usual=usual,
                q_value=p_value * count_tests[window],
                hits=uses[np.unique(_ranges(first, end - first))],
            )

    def _windows(self, family: Family, span: int, most_p: np.ndarray) -> Windows:
        scopes, lasts = self._scopes, self._lasts
        firsts = scopes.firsts[scopes.scope_at(lasts)]
        starts = np.maximum(scopes.days_back(lasts, span - 1), firsts)
        # A baseline is whole days: some weeks of a busy item, and up to a year of a quiet one.
        oldest = scopes.days_back(lasts, (2 * _YEAR if _YEAR in family.spans else _YEAR) - 1)
        by_days = scopes.days_back(starts, max(_BASELINE_DAYS, _BASELINE_SPANS * span))
        by_count = scopes.days_back(np.maximum(starts - _BASELINE_REVIEWS, oldest), 0)
        bases = np.maximum(np.minimum(by_days, by_count), oldest)
        has_past = starts - bases >= _LEAST_BASELINE
        is_new_value = (starts == firsts) & (family is _NEGATIVE)
        ratios = np.where(is_new_value, _NEW_VALUE_ODDS_RATIO, family.least_odds_ratio)
        return Windows(bases, np.where(has_past, starts, lasts + 1), lasts + 1, most_p, ratios)


def _surges(reviews: pl.DataFrame, days: np.ndarray) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Days and weeks in which a source has far more unrated texts than in any of late.

    The week just before is left out of the baseline, so that a surge cannot hide its own sequel.
    """
    unrated = reviews.with_row_index("row").filter(~pl.col("is_rated"))
    unrated = unrated.select("row", "day", "item", "source", segment=pl.lit(None, pl.String))
    for members in (unrated.drop_nulls("item"), unrated.with_columns(item=pl.lit(None, pl.String))):
        scopes = scopes_of(members, "source")
        every_last = scopes.last_of_days()
        for span in (1, 7):
            lasts = every_last[np.isin(scopes.days[every_last], days)]
            lasts = lasts[lasts + 1 - scopes.days_back(lasts, span - 1) >= _LEAST_SURGE]
            starts = scopes.days_back(lasts, span - 1)
            lags = np.arange(6 + span, 42 + span, span)
            edges = scopes.days_back(lasts[:, None], lags)
            earlier = edges[:, :-1] - edges[:, 1:]
            known_days = scopes.days[lasts] - scopes.days[edges[:, -1]] - lags[0]
            mean, peak = earlier.sum(1) / np.maximum(known_days, 1) * span, earlier.max(1)
            size, today = lasts + 1 - starts, lasts + 1 - scopes.days_back(lasts, 0)
            count_tests = np.maximum(_in_month_to(scopes.days[lasts], scopes.days[every_last]), 100)
            q_value = pdtrc(size - 1, np.maximum(mean, peak / 2)) * count_tests + 1e-300
            is_large = size >= np.maximum(_SURGE_OVER_MEAN * mean, _SURGE_OVER_PEAK * peak)
            has_past = (known_days >= 6 + span) & (earlier.sum(1) >= _LEAST_BASELINE)
            is_still_high = today >= _SURGE_OVER_PEAK * mean / span
            found = np.flatnonzero(is_large & has_past & is_still_high & (q_value <= MAX_Q_VALUE))
            if not len(found):
                continue
            ends, daily = lasts[found] + 1, mean[found] / span
            # It began on the day since which the most texts came, beyond a high day's worth.
            onsets = scopes.days_back(ends[:, None] - 1, np.arange(span))
            excess = ends[:, None] - onsets - _SURGE_OVER_PEAK * daily[:, None] * np.arange(span)
            since = onsets[np.arange(len(found)), excess.argmax(1)]
            yield _findings(
                reviews,
                scopes,
                "surge",
                places=(edges[found, -1], since, ends),
                term=np.zeros(len(found), np.int32),
                share=np.ones(len(found)),
                usual=daily * (excess.argmax(1) + 1) / (ends - since),
                q_value=q_value[found],
                hits=np.unique(_ranges(since, ends - since)),
            )


def _findings(
    reviews: pl.DataFrame,
    scopes: Scopes,
    family: str,
    places: tuple[np.ndarray, np.ndarray, np.ndarray],
    hits: np.ndarray,
    **columns: np.ndarray,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`places` are where the baselines start, where the rises start, and where they end."""
    bases, starts, ends = places
    firsts = scopes.firsts[scopes.scope_at(starts)]
    rises = scopes.names[scopes.scope_at(starts)].with_columns(
        family=pl.lit(family),
        baseline_since=scopes.days[bases],
        since=scopes.days[starts],
        until=scopes.days[ends - 1],
        size=ends - starts,
        is_inherited=bases < firsts,
        is_from_arrival=(bases < firsts) & (2 * (starts - firsts) <= ends - starts),
        **columns,
    )
    at = hits & 0xFFFFFFFF
    own = reviews.select("review", "day", own_item="item")[scopes.rows[at]]
    own = own.hstack(scopes.names[scopes.scope_at(at)])
    own = own.with_columns(family=pl.lit(family), term=hits >> 32)
    # Only a change that came with a new value may be small.
    share, usual = pl.col("share"), pl.col("usual")
    is_large = share * (1 - usual) >= _NEGATIVE.least_odds_ratio * usual * (1 - share)
    if family == _NEGATIVE.name:
        rises = rises.filter(pl.col("is_from_arrival") | ~pl.col("is_inherited") | is_large)
    return rises.select(RISES.names()).cast(RISES), own.select(HITS.names()).cast(HITS)


def _words_per_complaint(signs: pl.LazyFrame) -> float:
    sample = signs.filter("is_complaint").head(1000)
    return sample.select(pl.col("words").list.len().mean()).collect().item() or 1


def _ranges(firsts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    offsets = offsets_of(counts)
    return np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], counts)


def _in_month_to(days: np.ndarray, events: np.ndarray) -> np.ndarray:
    """How many of the `events`, which are days too, fall in the month up to each day."""
    events = np.sort(events)
    return np.searchsorted(events, days, "right") - np.searchsorted(events, days - 30, "right")
