from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexadapt.store.report import wording
from lexadapt.store.report.quotes import Quote
from lexadapt.store.report.spans import choose_spans
from lexadapt.store.report.trends import RATING, Trend

LAST = date(2025, 12, 12)


def trend(ratings):
    """From an array of steps by reviews."""
    sums = np.stack([np.ones_like(ratings), ratings, ratings**2], -1).sum(1)
    return Trend(RATING, sums[None].astype(float))


def test_chance_is_seldom_called_a_change_and_half_a_star_mostly_is():
    draw = np.random.default_rng(0)
    steady = draw.choice([1, 2, 3, 4, 5], (200, 24, 30), p=[0.1, 0.05, 0.1, 0.25, 0.5])
    assert sum(bool(trend(each).change) for each in steady) <= 10
    fallen = np.where(
        (draw.random(steady.shape) < 0.17) & (np.arange(24) >= 18)[:, None], 1, steady
    )
    changes = [trend(each).change for each in fallen]
    assert sum(bool(each and each.size < 0 and abs(each.since - 18) <= 2) for each in changes) > 140


def test_a_tiny_drift_is_no_change_however_many_reviews_show_it():
    ratings = np.full((2, 100_000), 4)
    ratings[1, :5000] = 3
    assert trend(ratings).change is None


@pytest.mark.parametrize(
    ("length", "daily", "recent", "unit"),
    [
        (5, 500, None, "day"),
        (25, 500, 7, "day"),
        (400, 500, 30, "week"),
        (400, 20, 90, "month"),
        (400, 4, 180, "month"),
        (2000, 4, 365, "month"),
        (190, 1, None, "month"),
    ],
)
def test_the_spans_follow_the_length_and_the_volume(length, daily, recent, unit):
    days = pl.DataFrame({"day": [LAST - timedelta(n) for n in range(length)]})
    spans = choose_spans(days.with_columns(count_reviews=daily), 1, LAST)
    assert (spans.recent_days, spans.unit) == (recent, unit)
    assert spans.steps[-1].last == LAST


def test_a_brief_quotation_starts_at_its_sentence_and_a_full_one_keeps_the_title():
    text = "Never again\nWe came by car. The room was damp. " + "It rained all day. " * 30
    quote = Quote(text, start=text.index("room"), length=13)
    assert quote.parts(is_brief=True) == (
        "… The ",
        "room was damp",
        ". " + "It rained all day. " * 3 + "…",
    )
    assert quote.parts(is_brief=False)[0] == "Never again – We came by car. The "


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.text("ab 。.\n", max_size=160), st.text("xy", min_size=1), st.text("ab 。.\n"), st.booleans()
)
def test_a_quotation_always_keeps_the_words_that_show_its_claim(before, marked, after, is_brief):
    quote = Quote(
        before + marked + after * 30, start=len(before), length=len(marked), is_opening=False
    )
    parts = quote.parts(is_brief)
    assert parts[1] == marked
    assert len("".join(parts)) < 1000


def test_a_quotation_is_shown_as_it_was_typed():
    typed = {
        "From Â£20 ðŸ˜¡<br />never\u202e again": "From £20 😡 never again",
        "Bed &amp; breakfast\r\nAT&T": "Bed & breakfast – AT&T",
        "もう一度よ\nく考えて": "もう一度よ く考えて",
    }
    assert {text: Quote(text).parts(True)[2] for text in typed} == typed


def test_spans_of_days_say_each_part_once():
    ends = [LAST, date(2025, 12, 1), date(2025, 11, 1), date(2024, 12, 1)]
    assert [wording.days(first, LAST).removesuffix("12 Dec 2025") for first in ends] == [
        "",
        "1 to ",
        "1 Nov to ",
        "1 Dec 2024 to ",
    ]
