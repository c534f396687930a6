"""Rises that share their reviews or their days, joined into one incident."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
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
        "q_value": pl.Float64(),
        # The first two tell of it. `terms` are all that it accounts for, with 0 for whole reviews.
        **dict.fromkeys(["words", "topics", "terms"], pl.List(pl.Int32())),
    }
)
_CLEARER = 1.1
PAUSE_DAYS = 7  # A term that rises again so soon is still the same matter.
_LEAST_EVIDENCE_LEFT = 12  # A log likelihood ratio.
_MOST_FROM_ONE_ITEM = 2 / 3
_CAUSES = ("word", "topic")


@dataclass(frozen=True)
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
    usual: float
    q_value: float
    is_inherited: bool
    reviews: frozenset[int]

    @property
    def excess(self) -> float:
        return len(self.reviews) - self.usual * self.size

    def evidence(self, count_explained: int = 0) -> float:
        hits = len(self.reviews) - count_explained
        return hits and log_likelihood_ratio(hits, self.size - count_explained, self.usual)

    def overlap(self, other: "Episode") -> int:
        """In days. It is negative for episodes that lie apart."""
        return min(self.until, other.until) - max(self.since, other.since) + 1

    def coincides(self, other: "Episode") -> bool:
        whole = max(self.until, other.until) - min(self.since, other.since) + 1
        return self.overlap(other) > 0 and 2 * self.overlap(other) + 2 >= whole


@dataclass
class Incident:
    lead: Episode
    members: list[Episode] = field(default_factory=list)  # All that it accounts for.
    reviews: set[int] = field(default_factory=set)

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
            if each.family in _CAUSES
            and lead.item in (None, each.item)
            and (each.coincides(lead) or 2 * each.overlap(lead) > each.until - each.since)
        ]

    @property
    def core(self) -> list[Episode]:
        """Its causes, unless they explain little of a change in the reviews as a whole."""
        told = set().union(*(each.reviews for each in self.causes))
        for each in self.members:
            is_whole = each.family not in _CAUSES and each.item == self.lead.item
            if is_whole and each.coincides(self.lead) and 2 * len(told) < each.excess:
                return [e for e in self.members if e.family == each.family and e.coincides(each)]
        return self.causes or [self.lead]

    def outline(self) -> dict[str, Any]:
        """A row of `INCIDENTS`."""
        core = self.core
        strongest = max(core, key=Episode.evidence)
        wide = [each for each in core if not each.segment and each.item == self.lead.item]
        counted = max(wide, key=Episode.evidence, default=strongest)
        return {
            "item": self.lead.item,
            "segment": self._segment(),
            "counted_segment": counted.segment,
            "is_inherited": counted.is_inherited,
            "family": "cause" if counted.family in _CAUSES else counted.family,
            "baseline_since": min(counted.baseline_since, min(e.since for e in core) - 1),
            "since": min(each.since for each in core if each.coincides(strongest)),
            "until": max(each.until for each in core),
            "q_value": min(each.q_value for each in core),
            "words": sorted({each.term for each in self.causes if each.family == "word"}),
            "topics": sorted({each.term for each in self.causes if each.family == "topic"}),
            "terms": sorted({each.term for each in self.members}),
        }

    def _segment(self) -> str | None:
        """A value that holds most of it, and is new or shows it more clearly than the item does."""
        core = self.core
        told = set().union(*(each.reviews for each in core))
        wide = max((each.evidence() for each in core if not each.segment), default=0)
        for each in sorted(core, key=Episode.evidence, reverse=True):
            if each.segment and (each.is_inherited or each.evidence() > _CLEARER * wide):
                own = set().union(*(e.reviews for e in core if e.segment == each.segment))
                return each.segment if not wide or 2 * len(own) > len(told) else None
        return None


def join_rises(rises: pl.DataFrame, hits: pl.DataFrame) -> pl.DataFrame:
    """The `INCIDENTS`.

    The strongest episode leads. Causes go first, so that a bad spell does not swallow them.
    """
    by_item: defaultdict[str | None, list[Incident]] = defaultdict(list)
    incidents: list[Incident] = []
    order = {"word": 0, "topic": 0, "surge": 1, "negative": 1, "better": 2}
    for episode in sorted(_episodes(rises, hits), key=lambda e: (order[e.family], -e.evidence())):
        related = [*by_item[episode.item], *by_item[None]] if episode.item else incidents
        if episode.family == "better" and any(_is_recovery(episode, each) for each in related):
            continue
        if not (incident := _incident_of(episode, related)):
            incidents.append(incident := Incident(episode))
            by_item[episode.item].append(incident)
        incident.add(episode)
    return pl.DataFrame([each.outline() for each in incidents], INCIDENTS)


def _incident_of(episode: Episode, incidents: list[Incident]) -> Incident | None:
    is_better = episode.family == "better"
    alike = [each for each in incidents if (each.lead.family == "better") == is_better]
    shared = [episode.reviews & each.reviews for each in alike]
    explained = len(set().union(*shared))
    if 4 * explained >= episode.excess and (
        episode.evidence(explained) < _LEAST_EVIDENCE_LEFT or 2 * explained >= episode.excess
    ):
        return max(zip(alike, shared, strict=True), key=lambda each: len(each[1]))[0]
    same_days = (e for e in alike if e.lead.item == episode.item and e.lead.coincides(episode))
    return next(same_days, None)


def _is_recovery(episode: Episode, incident: Incident) -> bool:
    """The end of an incident is told by its own alert."""
    lead = incident.lead
    is_in_baseline = lead.until >= episode.baseline_since and lead.since <= episode.until
    return is_in_baseline and lead.family != "better"


def _episodes(rises: pl.DataFrame, hits: pl.DataFrame) -> list[Episode]:
    subject, since, until = SUBJECT.names(), pl.col("since"), pl.col("until")
    is_new = (since > until.cum_max().shift() + PAUSE_DAYS).fill_null(True).over(subject)
    numbered = rises.sort(*subject, "since", "until", "q_value").with_columns(
        episode=is_new.cum_sum(), days=until - since + 1
    )
    strongest = pl.col("baseline_since", "usual", "q_value", "is_inherited")
    episodes = numbered.group_by("episode", *subject).agg(
        strongest.sort_by("q_value", "until", "usual").first(),
        since.min(),
        until.max(),
        daily=(pl.col("size") / pl.col("days")).sort_by("days", "size").last(),
    )
    own = episodes.join(hits, on=subject, nulls_equal=True).filter(
        pl.col("day").is_between(since, until)
    )
    reviews = own.group_by("episode").agg(reviews="review", items=pl.col("own_item").drop_nulls())
    size = (pl.col("daily") * (until - since + 1)).round().cast(pl.Int64)
    rows = episodes.join(reviews, on="episode").sort("episode")
    rows = rows.with_columns(size=pl.max_horizontal(size, pl.col("reviews").list.len()))
    return [
        Episode(reviews=frozenset(row.pop("reviews")), **row)
        for row in rows.drop("episode", "daily").iter_rows(named=True)
        if _is_its_own(row, row.pop("items"))
    ]


def _is_its_own(episode: dict[str, Any], items: list[str]) -> bool:
    """What happens to all items is not what happens to one of them."""
    most = max(Counter(items).values(), default=0)
    return bool(episode["item"]) or most <= _MOST_FROM_ONE_ITEM * len(episode["reviews"])
