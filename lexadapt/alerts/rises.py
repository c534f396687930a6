"""Where a word, a topic, or negative reviews as a whole became commoner.

A window is judged by its own reviews and earlier ones alone. So later reviews never change a
finding, and a night tests only the days that it brought.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.special import pdtrc

from lexadapt.alerts.scopes import Scopes, line_up, scopes_of
from lexadapt.alerts.signs import COPY_DAYS
from lexadapt.alerts.windows import Limits, Places, Windows, find_rises, find_uses
from lexadapt.runtime.ragged import offsets_of

SUBJECT = pl.Schema(
    {"item": pl.String(), "segment": pl.String(), "family": pl.String(), "term": pl.Int32()}
)
RISES = pl.Schema(
    {
        **SUBJECT,
        **dict.fromkeys(["baseline_since", "since", "until"], pl.Int32()),
        "size": pl.Int64(),  # The scope's reviews from `since` to `until`.
        "size_before": pl.Int64(),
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
_LEAST_TESTS = 100
_BATCH_USES = 3_000_000
_LEAST_SURGE, _SURGE_OVER_MEAN, _SURGE_OVER_PEAK = 10, 2, 1.5

Found = tuple[pl.DataFrame, pl.DataFrame]  # `RISES` and their `HITS`.


@dataclass(frozen=True)
class Family:
    """Terms that are tested alike. With enough reviews any drift is significant, so a rise must
    also be large.
    """

    name: str
    least_odds_ratio: float
    limits: Limits
    tests: str  # The column of `_count_tests` that it adds to a test for each scope and day.
    spans: tuple[int, ...] = (1, 3, 7, 14, 30, 90, _YEAR)


_NEGATIVE = Family("negative", 1.8, Limits(5, 0.05), "overall")
_BETTER = Family("better", 3, Limits(5, 0.1), "reviews", (14, 30, 90, _YEAR))
_TOPICS = Family("cause", 2.5, Limits(4, 0.02, 1.5, 8.0, 30), "topics")
_WORDS = Family("cause", 4, Limits(5, 0.03, 2.0, 11.0), "words", (1, 3, 7, 14, 30, 90))


def find(signs: pl.LazyFrame, days: np.ndarray, first_day: int) -> Found:
    """The rises that end on these days, which are in order, by the reviews from `first_day` on."""
    found = [(RISES.to_frame(), HITS.to_frame())]
    if len(days):
        reviews, terms = _distinct(signs.filter(pl.col("day").is_between(first_day, days[-1])))
        tests = _count_tests(reviews, days)
        for scopes in line_up(reviews):
            found += _Tests(reviews, scopes, tests).run(terms)
        found += _surges(reviews, days)
    rises, hits = zip(*found, strict=True)
    return pl.concat(rises), pl.concat(hits).unique()


def _distinct(signs: pl.LazyFrame) -> tuple[pl.DataFrame, np.ndarray]:
    """The reviews in order of day, less each text that was also posted in the month before.

    All their terms lie in one array. A review's start at its `first_term`, with the topics.
    """
    terms = pl.col("terms")
    signs = signs.with_columns(
        pl.col("item", "source").cast(pl.Categorical),
        stratum=pl.struct("item", "source", "language", "is_rated").hash(),
        count_terms=terms.list.len(),
        count_topics=terms.list.eval(pl.element() < 0).list.sum(),
    )
    # A large store's signs are the peak of its memory, so none of this holds them twice.
    flat, reviews = bytearray(), signs.drop("language", "terms").clear().collect()
    for batch in signs.drop("language").collect_batches():
        flat += batch.drop_in_place("terms").explode().drop_nulls().to_numpy().data
        reviews.vstack(batch, in_place=True)
    firsts = offsets_of(reviews["count_terms"].to_numpy())[:-1]
    reviews = reviews.with_columns(pl.col("stratum").rank("dense"), first_term=firsts)
    is_copy = (pl.col("copy").diff() == 0) & (pl.col("day").diff() <= COPY_DAYS)
    alike = reviews["copy", "day", "review", "is_stock"].with_row_index()
    alike = alike.filter(pl.col("copy").is_duplicated()).sort("copy", "day", "review")
    copies = alike.filter(is_copy, ~pl.col("is_stock"))["index"]
    order = np.argsort(reviews["review"].to_numpy()).astype(np.uint32)
    order = order[np.argsort(reviews["day"].to_numpy()[order], kind="stable")]
    order, reviews = order[~np.isin(order, copies)], reviews.drop("copy", "is_stock")
    columns = [reviews.drop_in_place(name).rechunk().gather(order) for name in reviews.columns]
    return pl.DataFrame(columns), np.frombuffer(flat, np.int32)


def _count_tests(reviews: pl.DataFrame, days: np.ndarray) -> pl.DataFrame:
    """For each `day`, what there was to test in the month up to it, in the whole store."""
    values = reviews["day", "item", "segments"].filter(pl.col("segments").list.len() > 0)
    is_critic = ~pl.col("is_positive")
    daily = reviews.group_by("day").agg(
        items=pl.col("item").n_unique(),
        reviews=is_critic.sum(),
        topics=pl.col("count_topics").filter(is_critic).sum(),
        words=pl.col("count_terms").filter(is_critic).sum(),
    )
    return pl.DataFrame(
        {each.name: _in_month_to(days, daily["day"], each) for each in daily.drop("day")}
    ).with_columns(
        day=days,
        overall=0,
        segments=_in_month_to(days, values.explode("segments").unique()["day"]),
    )


class _Tests:
    """Every family of terms, in some scopes."""

    def __init__(self, reviews: pl.DataFrame, scopes: Scopes, tests: pl.DataFrame) -> None:
        self._reviews, self._scopes, days = reviews, scopes, tests["day"].to_numpy()
        every_last = scopes.last_of_days()
        self._lasts = lasts = every_last[np.isin(scopes.days[every_last], days)]
        strata = reviews["stratum"].to_numpy()[scopes.rows]
        counts = lasts + 1 - scopes.days_back(lasts, 0)
        windows = np.full(len(strata), -1, np.int32)
        windows[_ranges(lasts + 1 - counts, counts)] = np.repeat(np.arange(len(lasts)), counts)
        by_stratum = np.sort(strata.astype(np.int64) << 32 | np.arange(len(strata)))
        self._places = Places(scopes.days, windows, np.arange(len(strata) + 1), strata, by_stratum)
        self._tests = tests[np.searchsorted(days, scopes.days[lasts])]

    def run(self, terms: np.ndarray) -> Iterator[Found]:
        if not len(self._lasts):
            return
        is_negative, firsts, count_terms, count_topics = (
            self._reviews[name].to_numpy()[self._scopes.rows]
            for name in ("is_negative", "first_term", "count_terms", "count_topics")
        )
        yield from self._test(_NEGATIVE, [np.flatnonzero(is_negative)], self._places)
        if self._scopes.kind != "segments":
            yield from self._test(_BETTER, [np.flatnonzero(~is_negative)], self._places)
        for family, starts, counts in (
            (_TOPICS, firsts, count_topics),
            (_WORDS, firsts + count_topics, count_terms - count_topics),
        ):
            # A share of the vocabulary is tested at a time, so that its uses fit in memory.
            parts = ceil(counts.sum() / _BATCH_USES)
            uses = (np.sort(find_uses(terms, starts, counts, n, parts)) for n in range(parts))
            yield from self._test(
                family, uses, self._places._replace(terms_before=offsets_of(counts))
            )

    def _test(
        self, family: Family, batches: Iterable[np.ndarray], places: Places
    ) -> Iterator[Found]:
        scopes = self._scopes
        count_tests = (self._tests[scopes.kind] + self._tests[family.tests]).to_numpy()
        count_tests = np.maximum(count_tests, _LEAST_TESTS)
        spans = [self._windows(family, span, MAX_Q_VALUE / count_tests) for span in family.spans]
        for uses, windows in ((uses, windows) for uses in batches for windows in spans):
            rises = find_rises(uses, places, windows, family.limits)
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


def _surges(reviews: pl.DataFrame, days: np.ndarray) -> Iterator[Found]:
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
            count_tests = np.maximum(
                _in_month_to(scopes.days[lasts], scopes.days[every_last]), _LEAST_TESTS
            )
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
) -> Found:
    """`places` are where the baselines start, where the rises start, and where they end."""
    bases, starts, ends = places
    firsts = scopes.firsts[scopes.scope_at(starts)]
    rises = scopes.names[scopes.scope_at(starts)].with_columns(
        family=pl.lit(family),
        baseline_since=scopes.days[bases],
        since=scopes.days[starts],
        until=scopes.days[ends - 1],
        size=ends - starts,
        size_before=starts - bases,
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


def _ranges(firsts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    offsets = offsets_of(counts)
    return np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], counts)


def _in_month_to(
    days: np.ndarray, events: ArrayLike, counts: ArrayLike | None = None
) -> np.ndarray:
    """How many of the `events`, which are days too, fall in the month up to each day."""
    events, order = np.asarray(events), np.argsort(events, kind="stable")
    before = offsets_of(np.ones(len(events), int) if counts is None else np.asarray(counts)[order])
    last, first = (np.searchsorted(events[order], days - back, "right") for back in (0, 30))
    return before[last] - before[first]
