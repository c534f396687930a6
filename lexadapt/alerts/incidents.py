"""Rises that share their reviews or their days, joined into one incident."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from math import log
from typing import Any

import polars as pl

from lexadapt.alerts.rises import SUBJECT
from lexadapt.alerts.windows import log_likelihood_ratio

INCIDENTS = pl.Schema(
    {
        **dict.fromkeys(["item", "segment"], pl.String()),
        "counted_segment": pl.String(),  # Null if it shows in the whole item too.
        "is_inherited": pl.Boolean(),
        "family": pl.String(),  # "cause", "negative", "better" or "surge".
        **dict.fromkeys(["baseline_since", "since", "until"], pl.Int32()),
        "cost": pl.Int64(),  # About how many reviews it is judged by.
        "q_value": pl.Float64(),
        "causes": pl.List(pl.Int32()),  # The terms that tell of it.
        "terms": pl.List(pl.Int32()),  # Those, and 0 if it shows in the reviews as a whole.
    }
)
_CLEARER = 1.1
_MOST_BASELINE = 100_000  # Reviews.
PAUSE_DAYS = 7  # A term that rises again so soon is still the same matter.
_LEAST_EVIDENCE_LEFT = 12  # A log likelihood ratio.
_MOST_FROM_ONE_ITEM = 2 / 3
_ORDER = {"cause": 0, "surge": 1, "negative": 1, "better": 2}


@dataclass(frozen=True, eq=False)
class Episode:
    """The rises of one term in one scope that follow each other."""

    item: str | None
    segment: str | None
    family: str
    term: int
    baseline_since: int
    since: int
    until: int
    size: int
    size_before: int
    usual: float
    q_value: float
    is_inherited: bool
    is_from_arrival: bool
    reviews: dict[int, int]  # With the day of each.

    @property
    def excess(self) -> float:
        return len(self.reviews) - self.usual * self.size

    def evidence(self, count_explained: int = 0) -> float:
        hits = len(self.reviews) - count_explained
        return hits and log_likelihood_ratio(hits, self.size - count_explained, self.usual)

    def overlap(self, other: "Episode") -> int:
        """In days. It is negative for episodes that lie apart."""
        return min(self.until, other.until) - max(self.since, other.since) + 1

    @cached_property
    def days(self) -> list[int]:
        return sorted(self.reviews.values())

    def holds(self, other: "Episode") -> bool:
        """Whether most of the other's reviews lie in its days, give or take one."""
        count = bisect_right(other.days, self.until + 1) - bisect_left(other.days, self.since - 1)
        return 2 * count > len(other.days)

    def is_same_matter(self, other: "Episode") -> bool:
        """Whether it is one cause, seen in a segment and in the whole item."""
        is_same = (self.family, self.term) == (other.family, other.term)
        return is_same and self.family == "cause" and self.overlap(other) > 0

    def coincides(self, other: "Episode") -> bool:
        return self.holds(other) and other.holds(self)


@dataclass(eq=False)
class Incident:
    lead: Episode
    members: list[Episode] = field(default_factory=list)  # All that it accounts for.
    reviews: dict[int, int] = field(default_factory=dict)

    def add(self, episode: Episode) -> None:
        self.members.append(episode)
        self.reviews |= episode.reviews

    @property
    def causes(self) -> list[Episode]:
        """The words and topics that tell of it."""
        lead = self.lead
        return [
            each
            for each in self.members
            if each.family == "cause" and lead.item in (None, each.item) and lead.holds(each)
        ]

    @property
    def core(self) -> list[Episode]:
        """Its causes, unless they explain little of a change in the reviews as a whole."""
        told = set().union(*(each.reviews for each in self.causes))
        for each in self.members:
            is_whole = each.family != "cause" and each.item == self.lead.item
            if is_whole and each.coincides(self.lead) and 2 * len(told) < each.excess:
                return [e for e in self.members if e.family == each.family and e.coincides(each)]
        return self.causes or [self.lead]

    def hides(self, episode: Episode) -> bool:
        """Whether the episode is a later burst, with a cause that the other days lack."""
        count_then = sum(episode.since <= day <= episode.until for day in self.reviews.values())
        dilution = len(self.reviews) / max(count_then, 1)
        count_shared = len(episode.reviews.keys() & self.reviews.keys())
        is_later = episode.since > self.lead.since + 1 and episode.family == "cause"
        is_short = episode.until - episode.since < PAUSE_DAYS
        return (
            is_later
            and is_short
            and not episode.coincides(self.lead)
            and count_shared * log(dilution) >= _LEAST_EVIDENCE_LEFT
        )

    def outline(self) -> dict[str, Any]:
        """A row of `INCIDENTS`."""
        core = self.core
        wide = [each for each in core if not each.segment and each.item == self.lead.item]
        counted = max(wide or core, key=Episode.evidence)
        named = _clearest_segment(core)
        if named and named.family != "cause":  # A cause is counted wherever people tell of it.
            counted, wide = named, [named]
        clear = [e for e in wide or core if e.evidence() >= counted.evidence() * 2 / 3]
        # A very large baseline would cost much to count, and tell no more.
        part = min(_MOST_BASELINE / counted.size_before, 1)
        baseline_days = max(round(part * (counted.since - counted.baseline_since)), 1)
        return {
            "item": self.lead.item,
            "segment": named and named.segment,
            "counted_segment": counted.segment,
            "is_inherited": counted.is_inherited,
            "family": counted.family,
            "baseline_since": counted.since - baseline_days,
            "since": counted.since,
            "until": max(each.until for each in clear),
            "cost": counted.size + round(part * counted.size_before),
            "q_value": min(each.q_value for each in core),
            "causes": sorted({each.term for each in self.causes}),
            "terms": sorted({e.term for e in self.members if e in self.causes or not e.term}),
        }


def _clearest_segment(core: list[Episode]) -> Episode | None:
    """That of a value which holds most of a rise, and is new or shows it better than the item."""
    wide = max((each for each in core if not each.segment), key=Episode.evidence, default=None)
    for each in sorted(core, key=Episode.evidence, reverse=True):
        if not wide:
            return each
        if each.segment and (each.is_from_arrival or each.evidence() > _CLEARER * wide.evidence()):
            own = set().union(*(e.reviews for e in core if e.segment == each.segment))
            told = set().union(*(e.reviews for e in core))
            return each if 2 * len(own) > len(told) - wide.usual * wide.size else None
    return None


def join_rises(rises: pl.DataFrame, hits: pl.DataFrame) -> pl.DataFrame:
    """The `INCIDENTS`.

    The strongest episode leads. Single items go before all items, and causes before whole reviews,
    so that the vaguer finding never swallows the clearer one.
    """
    by_item: defaultdict[str | None, list[Incident]] = defaultdict(list)
    incidents: list[Incident] = []
    episodes = _episodes(rises, hits)
    for episode in sorted(episodes, key=lambda e: (_ORDER[e.family], not e.item, -e.evidence())):
        related = [*by_item[episode.item], *by_item[None]] if episode.item else incidents
        if episode.family == "better" and any(_is_recovery(episode, each) for each in related):
            continue
        parts = [] if episode.item else _parts(episode, incidents)
        if parts or not (incident := _incident_of(episode, related)):
            incidents.append(incident := Incident(episode))
            by_item[episode.item].append(incident)
        incident.add(episode)
        for part in parts:
            incidents.remove(part)
            by_item[part.lead.item].remove(part)
            for member in part.members:
                incident.add(member)
    return pl.DataFrame([each.outline() for each in incidents], INCIDENTS)


def _parts(episode: Episode, incidents: list[Incident]) -> list[Incident]:
    """The incidents of single items that are one with an episode of all items."""
    parts = [
        each
        for each in incidents
        if each.lead.item and episode.coincides(each.lead)
        if any((own.family, own.term) == (episode.family, episode.term) for own in each.core)
    ]
    began_together = all(abs(each.lead.since - episode.since) <= 2 for each in parts)
    return parts if len(parts) > (1 if began_together else 2) else []


def _incident_of(episode: Episode, incidents: list[Incident]) -> Incident | None:
    """The one that accounts for its reviews, or else one of the same item and days."""
    is_better = episode.family == "better"
    for each in incidents:
        if episode.item and any(episode.is_same_matter(own) for own in each.members):
            return each
    alike = [
        each
        for each in incidents
        if (each.lead.family == "better") == is_better
        if each.lead.overlap(episode) > -PAUSE_DAYS and not each.hides(episode)
    ]
    shared = [episode.reviews.keys() & each.reviews.keys() for each in alike]
    explained = len(set().union(*shared))
    if 4 * explained >= max(episode.excess, 1) and (
        episode.evidence(explained) < _LEAST_EVIDENCE_LEFT or 3 * explained >= episode.excess
    ):
        return max(zip(alike, shared, strict=True), key=lambda each: len(each[1]))[0]
    for each in (each for each in alike if each.lead.item == episode.item):
        began_together = abs(each.lead.since - episode.since) <= 1 and episode.family != "cause"
        if began_together or each.lead.coincides(episode):
            return each
    return None


def _is_recovery(episode: Episode, incident: Incident) -> bool:
    """The end of an incident is told by its own alert."""
    lead = incident.lead
    is_in_baseline = lead.until >= episode.baseline_since and lead.since <= episode.until
    return is_in_baseline and lead.family != "better"


def _episodes(rises: pl.DataFrame, hits: pl.DataFrame) -> list[Episode]:
    subject, since, until = SUBJECT.names(), pl.col("since"), pl.col("until")
    rises = rises.sort(*subject, "since", "until", "q_value")
    number = (since > until.cum_max().shift() + PAUSE_DAYS).fill_null(True).over(subject).cum_sum()
    # Weak rises before and after a burst would blur its days.
    rise = pl.col("share") - pl.col("usual")
    peak, onset = (
        each.sort_by("q_value", "until", "usual").first().over("episode") for each in (rise, since)
    )
    numbered = rises.with_columns(episode=number, days=until - since + 1).filter(3 * rise >= peak)
    numbered = numbered.with_columns(since=since.clip(pl.when(until >= onset).then(onset)))
    numbered = numbered.sort(*subject, "since").with_columns(episode=number)
    strongest = pl.col("baseline_since", "size_before", "usual", "q_value", "^is_.*$")
    episodes = numbered.group_by("episode", *subject).agg(
        strongest.sort_by("q_value", "until", "usual").first(),
        since.min(),
        until.max(),
        daily=(pl.col("size") / pl.col("days")).sort_by("days", "size").last(),
    )
    own = episodes.join(hits, on=subject, nulls_equal=True).filter(
        pl.col("day").is_between(since, until)
    )
    reviews = own.group_by("episode").agg("review", "day", items=pl.col("own_item").drop_nulls())
    size = (pl.col("daily") * (until - since + 1)).round().cast(pl.Int64)
    rows = episodes.join(reviews, on="episode").sort("episode")
    rows = rows.with_columns(size=pl.max_horizontal(size, pl.col("review").list.len()))
    return [
        Episode(reviews=dict(zip(row.pop("review"), row.pop("day"), strict=True)), **row)
        for row in rows.drop("episode", "daily").iter_rows(named=True)
        if _is_its_own(row, row.pop("items"))
    ]


def _is_its_own(episode: dict[str, Any], items: list[str]) -> bool:
    """What happens to all items is not what happens to one of them."""
    most = max(Counter(items).values(), default=0)
    return bool(episode["item"]) or most <= _MOST_FROM_ONE_ITEM * len(episode["review"])
