"""Reports made from frames, with no store."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from html.parser import HTMLParser

import polars as pl

from lexadapt.runtime import database
from lexadapt.store.report.about import About
from lexadapt.store.report.findings import find
from lexadapt.store.report.page import render
from lexadapt.store.report.quotes import read_quotes
from lexadapt.store.report.summary import count_by_day, openings

TODAY = date(2026, 1, 1)
FINE, POOR = [5, 4, 5, 2], [1, 2, 1, 4]
_REVIEWS = {"date": pl.Date, "item": pl.String, "rating": pl.Float32, "text": pl.String}
_REVIEWS |= {"sentiment": pl.String, "label": pl.String}
# A topic is found wherever its phrase is, and a complaint costs so many stars.
_TOPICS = pl.DataFrame(
    [
        ("noise", "complaint", "drilling all night", 2.0),
        ("wifi", "complaint", "slow wifi", 0.2),
        ("noise", "praise", "very quiet", None),
        ("parking", "request", "add parking", None),
        ("invoice", "neutral", "an invoice", None),
    ],
    ["topic", "kind", "phrase", "stars_per_review"],
    orient="row",
)
_EXAMPLE = {
    "id": "x1",
    "quote": "A flood.",
    "date": date(2025, 2, 1),
    "rating": 1.0,
    "item": "Dorset",
}
_ALERT = {
    "alert": "a1",
    "item": "Astoria",
    "aspect": "noise",
    "segment": None,
    "kind": "new complaint",
    "since": date(2025, 10, 1),
    "until": date(2025, 12, 12),
    "is_ongoing": True,
    "is_muted": False,
    "count_complaints": 146,
    "count_reviews": 292,
    "before": 0.0,
    "after": 0.5,
    "reasons": ["drilling"],
    "examples": [_EXAMPLE],
}


def reviews(first, last, ratings, item="Astoria", said="nothing of note", every=1):
    """On each day of 2025 from `first` to `last`, given as month-day, a review for each rating."""
    start, end = (date.fromisoformat(f"2025-{each}") for each in (first, last))
    rows = [
        (day, item, rating, f"On {day} guest {number} at {item} had {said}.", _side(rating), None)
        for day in (start + timedelta(n) for n in range(0, (end - start).days + 1, every))
        for number, rating in enumerate(ratings)
    ]
    return pl.DataFrame(rows, _REVIEWS, orient="row")


def _side(rating):
    return "pos" if rating > 3 else "neg"


def without(frame, *columns):
    return frame.with_columns(pl.lit(None, frame.schema[each]).alias(each) for each in columns)


def report(*frames, alerts=(), about=None, is_parsed=True):
    scores = (
        pl.concat(frames)
        .with_row_index("review")
        .with_columns(
            pl.col("review").cast(pl.UInt64),
            id=pl.format("r{}", "review"),
            language=pl.lit("en"),
            count_tokens=pl.col("text").str.count_matches(r"\w+"),
            stars=pl.col("sentiment").replace_strict({"pos": 4.5, "neg": 1.5}, default=None),
        )
    )
    mentions = (
        scores.join(_TOPICS, how="cross")
        .with_columns(start=pl.col("text").str.find(pl.col("phrase")), weight=1.0)
        .drop_nulls("start")
        .with_columns(end=pl.col("start") + pl.col("phrase").str.len_chars())
    )
    is_rated = scores["rating"].count() > 0
    tables = {
        "scores": scores,
        "alerts": (alerts := pl.DataFrame([_ALERT | each for each in ({}, *alerts)])[1:]),
        "alert_reviews": alerts.join(
            mentions.filter(kind="complaint"), left_on="aspect", right_on="topic"
        )
        .filter(pl.col("date").is_between("since", "until"))
        .select("alert", "review", "start", "end", place=pl.int_range(pl.len())),
        "topic_mentions": mentions,
        "openings": openings(scores),
        "days": count_by_day(scores),
        "topic_days": mentions.group_by("item", "topic", "kind", day="date").len("count_reviews"),
        "topics": _TOPICS.with_columns(
            pl.when(is_rated).then("stars_per_review"), phrases="phrase"
        ),
    }
    with database.connect() as connection:
        for name, table in tables.items():
            connection.register(name, table.to_arrow())
        findings = find(connection, TODAY)
        html = render(findings, read_quotes(connection, findings), about or About(TODAY))
    return Page(html) if is_parsed else html


@dataclass
class Section:
    text: str = ""
    links: list[str] = field(default_factory=list)


class Page(HTMLParser):
    """`page["verdict"]` is the text of that section, with single spaces."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.ids = html, set(), []
        self.sections = {"head": Section()}
        self._section = self.sections["head"]
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.ids += [attributes["id"]] if "id" in attributes else []
        if tag == "section":
            self._section = self.sections[attributes["id"]] = Section()
        self._section.links += [attributes["href"]] if "href" in attributes else []
        self._section.text += " " * (tag not in {"a", "b", "bdi", "mark", "span"})

    def handle_data(self, data):
        self._section.text += data

    def __getitem__(self, name):
        return re.sub(r"\s+", " ", self.sections[name].text).strip()

    def of_item(self, name):
        [found] = (
            self[each] for each in self.ids if each[0] == "i" and self[each].startswith(name)
        )
        return found
