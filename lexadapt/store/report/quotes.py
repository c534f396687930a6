"""The reviews behind each claim, cut down to the sentences that show it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from itertools import starmap

import polars as pl

from lexadapt.runtime import database
from lexadapt.runtime.database import Connection
from lexadapt.store.report.findings import Findings, item_spans
from lexadapt.store.report.wording import tidy

MOST_QUOTES = 25  # In one list.
FEATURED_ALERTS, _QUOTES_OF_ALERT = 6, 100
_QUOTES_OF_ITEMS = 3000  # All items share these, and each gets one at least.
_FEATURED_MOVERS = 10
_REACH = 160  # How many characters are read before the words that show a claim.
PIECE_LENGTH = 4 * _REACH + 1
MOST_OPENINGS = 2
_SENTENCE_END = re.compile(r"[.!?]+(?:\s+|(?=[A-Z][a-z ]))|[。！？\n]+")
_SHOWN = pl.Schema({"item": pl.String, "topic": pl.String, "kind": pl.String, "most": pl.Int64})


@dataclass(frozen=True)
class Quote:
    """A review, or of a long one the `piece` about the words that show a claim, if some do."""

    piece: str
    id: str | None = None
    item: str | None = None
    day: date | None = None
    rating: float | None = None
    language: str | None = None
    start: int = 0  # Where those words are in the piece.
    length: int = 0
    is_opening: bool = True  # Whether the piece begins where the review does.

    def is_at_odds(self, kind: str) -> bool:
        """Whether its rating speaks against a complaint, or against praise."""
        return {"complaint": 1, "praise": -1}.get(kind, 0) * ((self.rating or 3) - 3) >= 1

    def parts(self, is_brief: bool) -> tuple[str, str, str]:
        """The text before those words, the words, and the text after, cut between sentences."""
        start, end = self.start, self.start + min(self.length, _REACH)
        before, after = self.piece[:start], self.piece[end:]
        ends = [each.end() for each in _SENTENCE_END.finditer(before)]
        if ends and is_brief:
            before = f"… {before[ends[-1] :]}"
        elif not self.is_opening:
            before = f"… {before[ends[0] if ends else before.find(' ', 0, 30) + 1 :]}"
        after = _shortened(after, _REACH if is_brief else 2 * _REACH, is_brief and end > 0)
        return tidy(before).lstrip(), tidy(self.piece[start:end]), tidy(after).rstrip()


# By the list's name, item, subject and kind, as in sql/report/lists.sql.
Quotes = dict[tuple[str, str | None, str | None, str | None], list[Quote]]


def read_quotes(connection: Connection, findings: Findings) -> Quotes:
    """`connection` has `scores`, `topic_mentions`, `alert_reviews` and `openings`."""
    spans, change = findings.spans, findings.whole.trend.change
    shown, latest = _share_out(findings)
    alerts = [
        (each["alert"], _QUOTES_OF_ALERT if place < FEATURED_ALERTS else MOST_QUOTES)
        for place, each in enumerate(findings.alerts)
    ]
    rows = database.run(
        "report/lists",
        connection,
        items=item_spans(findings.items, spans).with_columns(
            most=pl.Series(latest, dtype=pl.Int64)
        ),
        shown=shown,
        shown_alerts=pl.DataFrame(alerts, {"alert": pl.String, "most": pl.Int64}, orient="row"),
        verdict_from=spans.steps[change.since].first if change else spans.recent_from,
        most=MOST_QUOTES,
        reach=_REACH,
        piece_length=PIECE_LENGTH,
    )
    lists: dict[tuple, dict[str, Quote]] = defaultdict(dict)
    for row in rows.iter_rows():
        quote = Quote(*row[4:])
        lists[row[:4]].setdefault(quote.piece.casefold(), quote)  # Copies are shown once.
    found = {key: list(quotes.values()) for key, quotes in lists.items()}
    return _from_other_shards(connection, findings, found) | found


def _from_other_shards(connection: Connection, findings: Findings, found: Quotes) -> Quotes:
    """The few quotations that are kept ready, for alerts and items that have got none."""
    quotes: Quotes = defaultdict(list)
    for alert in findings.alerts:
        quotes["alert", None, alert["alert"], None] = [
            Quote(each["quote"], each["id"], each["item"], each["date"], each["rating"])
            for each in alert["examples"] or ()
        ]
    names = (each.name for each in findings.items)
    if items := [name for name in names if ("latest", name, None, None) not in found]:
        rows = database.run("report/openings", connection, items=items, most=MOST_OPENINGS)
        for quote in starmap(Quote, rows.iter_rows()):
            quotes["latest", quote.item, None, None].append(quote)
    return dict(quotes)


def _share_out(findings: Findings) -> tuple[pl.DataFrame, list[int]]:
    """How many reviews to show of each topic, overall and by item, and of each item's latest."""
    shown: list[tuple[str | None, str, str, int]] = [
        (None, each["topic"], kind, MOST_QUOTES)
        for kind, topics in findings.topics.items()
        for each in topics
    ]
    movers = {each.name for way in (-1, 1) for each in findings.movers(way)[:_FEATURED_MOVERS]}
    latest = []
    for item in findings.items:
        room = MOST_QUOTES
        if item.name not in movers:
            room = min(room, max(_QUOTES_OF_ITEMS // len(findings.items), 1))
        for complaint in item.complaints[: room - 1]:
            shown.append((item.name, complaint["topic"], "complaint", max(room // 6, 1)))
        latest.append(max(room // 4, 1))
    return pl.DataFrame(shown, _SHOWN, orient="row"), latest


def _shortened(text: str, most: int, is_eager: bool) -> str:
    """Cut at the last end of a sentence that fits, or if `is_eager`, at one of the first."""
    if len(text) <= most:
        return text
    if ends := [each.end() for each in _SENTENCE_END.finditer(text, 0, most)]:
        cut = next((end for end in ends if is_eager and end > most // 4), ends[-1])
        if cut > most // 4:
            return f"{text[:cut].rstrip()} …"
    space = text.rfind(" ", most - 30, most)
    return f"{text[: space if space > 0 else most]} …"
