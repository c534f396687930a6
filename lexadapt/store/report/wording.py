"""Numbers, dates and reviews' text as the report prints them."""

import re
from datetime import date

from ftfy import fix_encoding
from ftfy.fixes import unescape_html

from lexadapt.store.report.spans import Step
from lexadapt.store.report.trends import RATING, Measure

# Not `strftime`, whose names follow the locale of the program that calls us.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# Control characters, and marks that would turn the rest of a line around.
_UNSEEN = re.compile(r"(?:[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|<br ?/?>)+")
# As after a title. In Chinese and Japanese, lines are also broken in mid-word.
_BARE_LINE_END = re.compile(r"\n(?<=[^\W\u2e80-\uffff]\n)(?=\s*\w|\Z)")


def tidy(text: str) -> str:
    text = unescape_html(text if text.isascii() else fix_encoding(text)).replace("\r\n", "\n")
    return _UNSEEN.sub(" ", _BARE_LINE_END.sub(" – ", text))


def name(text: str, most: int = 100) -> str:
    """Long names often differ only at the end, so the middle is left out."""
    text = _UNSEEN.sub(" ", text).strip()
    return text if len(text) <= most else f"{text[: most - 21]}…{text[-20:]}"


def number(count: int) -> str:
    return f"{count:,}"


def short_number(count: int) -> str:
    if count < 10_000:
        return str(count)
    return f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:.1f}M"


def counted(count: int, noun: str = "review") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"


def value(mean: float, measure: Measure, digits: int = 1) -> str:
    return f"{mean:.{digits}f}" if measure is RATING else f"{mean:.0%}"


def month(when: date) -> str:
    return _MONTHS[when.month - 1]


def day(when: date) -> str:
    return f"{when.day} {month(when)} {when.year}"


def days(first: date, last: date) -> str:
    if first == last:
        return day(first)
    start = day(first).removesuffix(f" {last.year}").removesuffix(f" {month(last)}")
    return f"{start} to {day(last)}"


def length(count_days: int) -> str:
    return {7: "week", 365: "year"}.get(count_days, f"{count_days} days")


def step_start(step: Step, unit: str) -> str:
    return f"{month(step.first)} {step.first.year}" if unit == "month" else day(step.first)
