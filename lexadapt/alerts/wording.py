"""Alerts in words, for the terminal, a message and the report."""

from collections.abc import Mapping, Sequence
from typing import Any

from lexadapt.runtime.terminal import printable

Alert = Mapping[str, Any]
_SHOWN = 8
_WHOLE = {
    "worse": "more negative reviews",
    "better": "fewer negative reviews",
    "surge": "a surge of tickets",
}


def headline(alert: Alert) -> str:
    """Where it happens, and what people say."""
    where = alert["item"] or "Overall"
    if alert["segment"]:
        where += f", {alert['segment'].replace('=', ' ', 1)}"
    phrases = ", ".join(f'"{each}"' for each in alert["reasons"])
    if alert["aspect"]:
        return f"{where}: {phrases or alert['aspect']}"
    return f"{where}: {_WHOLE.get(alert['kind'], alert['kind'])}" + (
        phrases and f", with {phrases}"
    )


def sentence(alert: Alert) -> str:
    """How many reviews tell of it, against how many did before."""
    count, after, before = alert["count_complaints"], alert["after"], alert["before"]
    if alert["kind"] == "surge":
        return (
            f"{count:,} came without a rating ({after:,.0f} a day, against {before:,.1f} before)."
        )
    what = "tell of it" if alert["aspect"] else "are negative"
    earlier = "under 1%" if 0 < before < 0.005 else f"{before:.0%}"
    share = f"{after:.0%}, against {earlier} before"
    return f"{count:,} of {alert['count_reviews']:,} reviews {what} ({share})."


def details(alert: Alert, count_quotes: int = 3) -> list[str]:
    since, until = alert["since"], alert["until"]
    when = f"On {since}." if since == until else f"From {since} to {until}."
    when = f"Since {since}, and still going on." if alert["is_ongoing"] else when
    quotes = [f'"{example["quote"]}"' for example in alert["examples"][:count_quotes]]
    return [printable(line) for line in (f"{when} {sentence(alert)}", *quotes)]


def describe_history(count: int) -> str:
    """What a first run adds to its message."""
    incidents = "1 earlier incident is" if count == 1 else f"{count:,} earlier incidents are"
    return f"\n{incidents} over: see the report, or the view `alerts`." if count else ""


def describe_alerts(alerts: Sequence[Alert], count_quotes: int = 1) -> list[str]:
    """A paragraph for each. Past the first few, an alert gets only its headline."""
    paragraphs = []
    for place, alert in enumerate(alerts):
        lines = details(alert, count_quotes) if place < _SHOWN else []
        paragraphs.append(
            "\n    ".join([printable(f"{headline(alert)}  [{alert['alert']}]"), *lines])
        )
    return paragraphs
