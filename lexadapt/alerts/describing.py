"""Incidents as rows of `alerts`: their numbers, the words that set them apart, and quotations."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import log
from typing import Any

import polars as pl

from lexadapt.alerts.evidence import around, count_reviews, reviews_in_scope
from lexadapt.alerts.quoting import quote
from lexadapt.alerts.signs import rarest_words, topic_terms
from lexadapt.alerts.windows import log_likelihood_ratio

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
_SAMPLE, _COMPARED, _PRAISE, _DAILY_BACKGROUND = 150, 1_500, 50, 10  # Reviews.
_BACKGROUND_WEIGHT = 30  # An item with few earlier complaints is compared with all items.
_LEAST_LIFT, _MOST_WORDS = 2, 24
_AT_ONCE = 50  # Incidents, so that their reviews fit in memory.


@dataclass(frozen=True)
class Reviews:
    signs: pl.LazyFrame
    days: pl.DataFrame  # The `sum_days` of any parts of the signs.
    topics: pl.Series  # The names behind the signs' hashes.
    # Gives `review`, `id`, `text`, `language`, `date`, `rating` and `item` of these reviews.
    read: Callable[[pl.Series], pl.DataFrame]


def describe(reviews: Reviews, incidents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`ALERTS` and `ALERT_REVIEWS`. An incident may turn out to be nothing."""
    parts = [(ALERTS.to_frame(), ALERT_REVIEWS.to_frame())]
    for some in incidents.sort("until").iter_slices(_AT_ONCE):
        parts.append(_describe(reviews, some))
        # Words that praise shares are no cause. What is left may be a change in whole reviews.
        vague = some.join(parts[-1][0], on="alert", how="anti").filter(family="cause")
        if len(wholes := vague.filter(pl.col("terms").list.contains(0))):
            parts.append(_describe(reviews, wholes.with_columns(family=pl.lit("negative"))))
    alerts, behind = zip(*parts, strict=True)
    return pl.concat(alerts), pl.concat(behind)


def _describe(reviews: Reviews, incidents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    in_scope = reviews_in_scope(reviews.signs, incidents)
    review, is_now, tells = pl.col("review"), pl.col("is_now"), pl.col("tells")
    is_complaint = pl.col("is_complaint")
    # The sample is the first reviews to tell of it, so it stays the same as an incident goes on.
    groups = in_scope.group_by("alert").agg(
        behind=review.filter(is_now, tells),
        sample=review.filter(is_now, tells).head(_SAMPLE),
        now=review.filter(is_now, tells | is_complaint).head(_COMPARED),
        earlier=review.filter(~is_now, tells | is_complaint).tail(_COMPARED),
        praise=review.filter("is_rated", ~tells, ~is_complaint).tail(_PRAISE),
    )
    incidents = count_reviews(in_scope, incidents).join(groups, on="alert")
    incidents = incidents.filter(pl.col("sample").list.len() > 0)
    if incidents.is_empty():
        return ALERTS.to_frame(), ALERT_REVIEWS.to_frame()
    reader, rows, behind = _Reader(reviews, incidents), [], [ALERT_REVIEWS.to_frame()]
    for incident in incidents.iter_rows(named=True):
        if told := reader.tell(incident):
            rows.append(incident | told[0])
            behind.append(told[1])
    days = dict.fromkeys(["since", "until"], pl.Int32())
    return pl.DataFrame(rows, {**ALERTS, **days}).cast(ALERTS), pl.concat(behind)


class _Reader:
    """The words of the reviews that some incidents are compared by."""

    def __init__(self, reviews: Reviews, incidents: pl.DataFrame) -> None:
        def among(*groups: str) -> pl.Series:
            return pl.concat(incidents[name].explode() for name in groups).unique()

        signs, review = around(reviews.signs, incidents), pl.col("review")
        daily = signs.filter("is_complaint").group_by("day").agg(review.bottom_k(_DAILY_BACKGROUND))
        self._background = daily.collect()["review"].explode()
        wanted = pl.concat([among("sample", "now", "earlier", "praise"), self._background])
        signs = signs.select("review", "day", "language", "words", "topics")
        # Signs hold no words of praise.
        texts = reviews.read(among("sample", "praise")).sort("date", "review")
        words = rarest_words(texts)
        words = words.select("words", review=texts["review"].gather(words["row"]))
        self._signs = signs.filter(review.is_in(wanted.implode())).collect().update(words, "review")
        hashes = reviews.topics.implode().list.eval(topic_terms(reviews.topics)).explode()
        self._texts, self._topics = texts, dict(zip(hashes, reviews.topics, strict=True))

    def tell(self, incident: dict[str, Any]) -> tuple[dict[str, Any], pl.DataFrame] | None:
        """What is said of an incident, and its `ALERT_REVIEWS`."""
        sample = self._texts.filter(pl.col("review").is_in(incident["sample"]))
        words, topics = ([], []) if incident["family"] == "better" else self._risen(incident)
        topics = [each for each in topics if each in incident["topics"]] or topics
        if not words:  # People may say one thing in many ways.
            topics = topics or incident["topics"]
        topic = self._topics[topics[0]] if topics else None
        if topic and not words:
            name = pl.DataFrame({"text": topic, "language": sample["language"].mode().sort()[:1]})
            words = rarest_words(name)["words"].explode().to_list()
        found = quote(sample, words, incident["item"] or "")
        aspect = topic or next(iter(found.phrases), None)
        if incident["family"] != "cause":
            aspect = None
        elif not aspect:
            return None
        rows, starts, ends = zip(*found.uses, strict=True)
        quoted = pl.DataFrame(
            {"review": sample["review"].gather(rows), "start": starts, "end": ends}
        )
        quoted = quoted.with_columns(pl.when(pl.col("end") > 0).then(pl.col("start", "end")))
        others = pl.Series("review", incident["behind"][_SAMPLE:], pl.UInt64).to_frame()
        behind = pl.concat([quoted, others], how="diagonal").with_row_index("place")
        behind = behind.with_columns(alert=pl.lit(incident["alert"])).select(ALERT_REVIEWS.names())
        said = {"aspect": aspect, "reasons": found.phrases, "examples": found.examples}
        return said, behind.cast(ALERT_REVIEWS)

    def _risen(self, incident: dict[str, Any]) -> tuple[list[int], list[int]]:
        review = pl.col("review")
        sample, now, earlier, praise = (
            self._signs.filter(review.is_in(incident[name]))
            for name in ("sample", "now", "earlier", "praise")
        )
        background = self._signs.filter(
            review.is_in(self._background.implode()) & ~review.is_in(incident["now"]),
            pl.col("day").is_between(incident["baseline_since"], incident["until"]),
            pl.col("language").is_in(sample["language"].mode().implode()),
        )
        groups = sample, now, earlier, background, praise
        return _rank("words", 0.1, *groups), _rank("topics", 0.25, *groups)


def _rank(name: str, least_share: float, *groups: pl.DataFrame) -> list[int]:
    """The sample's terms that are commoner in complaints now than before, and than in praise.

    The clearest is first.
    """
    count_sample, count_now, count_earlier, count_background, count_praise = map(len, groups)
    sample, now, earlier, background, praise = (
        Counter(each[name].explode().drop_nulls().to_list()) for each in groups
    )
    least = 1 + log(len(now) + 1)  # Among more terms, the best stands out further by chance.
    evidence = {}
    for term in (term for term, count in sample.items() if count >= least_share * count_sample):
        prior = _BACKGROUND_WEIGHT * (background[term] + 0.5) / (count_background + 1)
        usual = (earlier[term] + prior + 0.1) / (count_earlier + _BACKGROUND_WEIGHT + 1)
        in_praise = praise[term] / (count_praise + _PRAISE / 10)
        own = log_likelihood_ratio(now[term], count_now, usual)
        is_marked = now[term] / count_now >= _LEAST_LIFT * max(usual, in_praise)
        if own >= least and is_marked and sample[term] >= 3:
            evidence[term] = own
    return sorted(evidence, key=lambda term: (-evidence[term], term))[:_MOST_WORDS]
