"""Findings and quotes as one HTML file of bounded size."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lexadapt.alerts.wording import headline, sentence
from lexadapt.store.report import charts, wording
from lexadapt.store.report.about import About
from lexadapt.store.report.findings import MOST_ITEMS, Findings, Standing
from lexadapt.store.report.quotes import FEATURED_ALERTS, MOST_QUOTES, Quote, Quotes
from lexadapt.store.report.trends import FEW_REVIEWS, RATING

MOST_BYTES = 5_000_000
_CHART_PLACE = re.compile(r"<!--chart (\d+)-->")  # No user can write one: `<` is escaped.

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
    auto_reload=False,
)
_TEMPLATES.globals |= {"say": wording, "charts": charts, "RATING": RATING, "FEW": FEW_REVIEWS}
_TEMPLATES.globals |= {
    "alert_headline": headline,
    "alert_sentence": sentence,
    "FEATURED_ALERTS": FEATURED_ALERTS,
}


def render(findings: Findings, quotes: Quotes, about: About) -> str:
    """A page that is too large is made again with fewer quotes, and at last fewer items.

    The items' charts get what room is left.
    """
    # Those that moved are the last to lose anything, and then those with most reviews.
    ranked = sorted(findings.items, key=lambda each: (not each.trend.change, -each.count))
    room = 1.0
    while (
        size := len((page := _render(findings, quotes, about, ranked, room)).encode())
    ) > MOST_BYTES:
        room *= 0.8 * MOST_BYTES / size
    drawn = {}
    for item in ranked if len(findings.spans.steps) > 1 else ():
        if any(item.trend.counts):
            chart = charts.chart(item.trend, findings.spans)
            if (size := size + len(chart.encode())) > MOST_BYTES:
                break
            drawn[str(item.number)] = chart
    return _CHART_PLACE.sub(lambda place: drawn.get(place[1], ""), page)


def _render(
    findings: Findings, quotes: Quotes, about: About, ranked: list[Standing], room: float
) -> str:
    listed = {each.name for each in ranked[: int(4 * MOST_ITEMS * room)]}
    quoted = {each.name for each in ranked[: int(MOST_ITEMS * room)]}

    def quotes_of(
        name: str, item: str | None = None, subject: str | None = None, kind: str | None = None
    ) -> list[Quote]:
        if item is not None and item not in quoted:
            return []
        found = quotes.get((name, item, subject, kind), [])
        return found[: max(round(max(len(found), 0 if item else MOST_QUOTES) * room), 1)]

    items = [each for each in findings.items if each.name in listed]
    return _TEMPLATES.get_template("report.html").render(
        vars(findings),
        items=items,
        numbers={each.name: each.number for each in items},
        fell=[each for each in findings.movers(-1) if each.name in listed],
        rose=[each for each in findings.movers(1) if each.name in listed],
        best_fix=findings.best_fix,
        quotes_of=quotes_of,
        about=about,
    )
