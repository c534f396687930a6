"""Findings and quotes as one HTML file of bounded size."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lexadapt.alerts.wording import headline, sentence
from lexadapt.store.report import charts, wording
from lexadapt.store.report.about import About
from lexadapt.store.report.findings import MOST_ITEMS, Findings
from lexadapt.store.report.quotes import MOST_QUOTES, Quote, Quotes
from lexadapt.store.report.trends import FEW_REVIEWS, RATING

MOST_BYTES = 5_000_000
_MOST_CHARTS = 1000

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
    auto_reload=False,
)
_TEMPLATES.globals |= {"say": wording, "charts": charts, "RATING": RATING, "FEW": FEW_REVIEWS}
_TEMPLATES.globals |= {"alert_headline": headline, "alert_sentence": sentence}


def render(findings: Findings, quotes: Quotes, about: About) -> str:
    """A page that is too large is made again with fewer quotes and charts, and at last items."""
    room = 1.0
    while len((page := _render(findings, quotes, about, room)).encode()) > MOST_BYTES:
        room *= 0.6
    return page


def _render(findings: Findings, quotes: Quotes, about: About, room: float) -> str:
    # Those that moved are the last to lose anything, and then those with most reviews.
    ranked = sorted(findings.items, key=lambda each: (not each.trend.change, -each.count))
    listed, quoted, charted = (
        {each.name for each in ranked[: int(most * room)]}
        for most in (4 * MOST_ITEMS, MOST_ITEMS, _MOST_CHARTS)
    )

    def quotes_of(
        name: str, item: str | None = None, subject: str | None = None, kind: str | None = None
    ) -> list[Quote]:
        if item is not None and item not in quoted:
            return []
        found = quotes.get((name, item, subject, kind), [])
        return found[: max(round((len(found) if item else MOST_QUOTES) * room), 1)]

    items = [each for each in findings.items if each.name in listed]
    return _TEMPLATES.get_template("report.html").render(
        vars(findings),
        items=items,
        numbers={each.name: each.number for each in items},
        charted=charted,
        fell=[each for each in findings.movers(-1) if each.name in listed],
        rose=[each for each in findings.movers(1) if each.name in listed],
        best_fix=findings.best_fix,
        quotes_of=quotes_of,
        about=about,
    )
