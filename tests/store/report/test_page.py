import re
from datetime import date

import polars as pl
import pytest

from lexadapt.store.report.about import About
from lexadapt.store.report.page import MOST_BYTES
from tests.store.report.made_up import FINE, POOR, TODAY, report, reviews, without


def test_it_opens_on_a_verdict_and_the_fix_worth_most(fallen):
    assert list(fallen.sections)[1] == "verdict"
    assert fallen["verdict"].startswith(
        "Worse since Oct 2025 The average rating is 3.1 stars since then (515 reviews), "
        "down from 4.0 (1,914 reviews, 1 Jan to 30 Sep 2025)."
    )
    assert (
        "The fix worth most: noise (“drilling all night”). 147 reviews (23%)" in fallen["verdict"]
    )
    assert "would be about 0.46 stars higher" in fallen["verdict"]  # 2 * 147 / 634
    assert "The biggest fall: Astoria, from 4.0 to 2.5 stars since Oct 2025" in fallen["verdict"]


def test_complaints_come_by_their_count_with_growth_and_stars_at_stake(fallen):
    rows = "wifi 270 (43%) was 43% 0.09 .* noise worth most 147 (23%) ▲ up from 0% 0.46"
    assert re.search(rows.replace("(", r"\(").replace(")", r"\)"), fallen["complaint"])


def test_a_quotation_agrees_with_its_claim_and_says_when_where_and_how_rated(fallen):
    assert re.search(
        r"drilling all night\. Rated [12]/5 12 Dec 2025 Astoria no", fallen["complaint"]
    )
    assert "<mark>drilling all night</mark>" in fallen.html
    assert "very quiet" not in fallen["complaint"] + fallen["complaint-2"]
    assert "Shown here: 25 of these 147 reviews" in fallen["complaint-2"]


def test_alerts_say_whether_they_go_on_and_old_ones_are_folded_away(fallen):
    assert re.search("Going on now: Astoria.*drilling.* since 1 Oct 2025", fallen["verdict"])
    shown, _, folded = fallen["alerts"].partition("1 earlier alert")
    assert "Since 1 Oct 2025, and still going on. 146 of 292 reviews" in shown
    assert "1 to 3 Feb 2025" in folded
    assert "hushed" not in fallen.html
    assert fallen["alert-now"].count("had drilling all night") == 100
    assert "A flood. Rated 1/5 1 Feb 2025 Dorset no. x1" in fallen["alert-old"]


def test_every_item_has_a_row_and_a_page_and_thin_evidence_says_so(fallen):
    assert (
        "Astoria 2.8 360 ▼ worse noise Bristol 4.0 271 no clear change wifi "
        "Carlton 1.0 3 few too little history Dorset 2.0 3 older too little history"
    ) in fallen["each"]
    assert "More complain of noise: 146 reviews (50%, against 0% before)" in fallen["each"]
    assert "Worse since Oct 2025" in fallen.of_item("Astoria")
    assert "Too early to say" in fallen.of_item("Carlton")
    assert "at Dorset had nothing" in fallen.of_item("Dorset")


def test_every_link_leads_somewhere_and_every_page_is_linked(fallen):
    links = {link for each in fallen.sections.values() for link in each.links}
    assert len(fallen.ids) == len(set(fallen.ids))
    assert links == {f"#{each}" for each in fallen.ids}


def test_it_speaks_in_the_readers_words(fallen):
    said = " ".join(fallen[name] for name in fallen.sections if name != "head")
    assert not re.search(r"(?i)\b(items?|held-out|lexicon|sentiment|aspect|nan)\b", said)


def test_a_chart_shows_empty_months_and_marks_a_partial_one():
    page = report(reviews("01-01", "03-31", FINE), reviews("06-01", "07-12", FINE))
    assert "4.0 4.0 4.0 4.0 4.0 124 112 124 0 0 120 48" in page["verdict"]
    assert "* Only part of a month: 1 to 12 Jul 2025" in page["verdict"]
    assert "Jan 2025 Feb Mar Apr May Jun Jul*" in page["head"]
    assert page.html.count('class="thin"') == 1
    assert re.search(r'd="M0 \d+L1 \d+L2 \d+M5 \d+L6 \d+"', page.html)


def test_a_new_item_with_low_ratings_does_not_make_things_worse():
    page = report(reviews("01-01", "12-31", FINE), reviews("09-01", "12-31", POOR, "Bristol"))
    assert page["verdict"].startswith("No clear change since Jan 2025")
    assert "only be because the mix of what is reviewed has changed" in page["verdict"]


def test_a_change_of_over_a_year_ago_is_not_the_verdict():
    old = pl.concat([reviews("01-01", "06-30", POOR), reviews("07-01", "12-31", FINE)])
    old = old.with_columns(pl.col("date").dt.offset_by("-1y"))
    page = report(old, reviews("01-01", "12-31", FINE))
    assert page["verdict"].startswith("No clear change since Jul 2024 The average rating is 4.0")


def test_a_fall_that_no_complaint_explains_quotes_an_unhappy_review():
    page = report(
        reviews("01-01", "12-31", FINE * 3, "Bristol"),
        reviews("01-01", "06-30", FINE * 3),
        reviews("07-01", "12-30", POOR * 3),
        reviews("12-01", "12-09", [5], said="slow wifi"),  # Too few to be the reason.
        reviews("12-31", "12-31", [5] * 9),
    )
    assert re.search(r"before\. On 2025-12-30 .{30,50} Rated [12]/5", page["each"])
    assert "More complain" not in page["each"]
    assert "wifi 9 " in page["complaint"]
    assert "Rated 5/5" not in page["complaint"]


def test_an_item_with_no_recent_reviews_keeps_its_complaints_and_one_review_is_no_topic():
    page = report(
        reviews("01-01", "12-31", FINE),
        reviews("12-31", "12-31", [4], said="add parking"),
        reviews("02-01", "02-05", [2], "Dorset", "slow wifi"),
    )
    assert "Complaint: wifi 5 reviews" in page.of_item("Dorset")
    assert "request" not in page.sections


def test_a_recovery_is_told_with_what_came_before():
    year = [("01-01", "06-30", [5, 5, 4]), ("07-01", "09-30", POOR), ("10-01", "12-31", [2, 4])]
    page = report(*(reviews(*each) for each in year))
    assert page["verdict"].startswith("Better since Oct 2025, but not back to where it was")
    assert "still below the 4.7 of 1 Jan to 30 Jun 2025" in page["verdict"]
    assert "What the reviews say of Astoria" in page["head"]
    assert "each" not in page.sections


TWO_HALVES = pl.concat(
    [reviews("01-01", "06-30", FINE), reviews("07-01", "12-31", POOR, said="slow wifi")]
)


@pytest.mark.parametrize(
    ("missing", "verdict"),
    [
        (
            ["rating"],
            "Worse since Jul 2025 The reviews that take a side are 25% positive since then",
        ),
        (["date"], "3.0 stars overall"),
        (["item"], "Worse since Jul 2025 The average rating is 2.0 stars"),
        (["sentiment"], "Worse since Jul 2025 The average rating is 2.0 stars"),
        (["rating", "date", "item"], "Opinion is divided"),
        (["rating", "sentiment"], "No way to tell better from worse"),
    ],
)
def test_it_reads_well_without(missing, verdict):
    page = report(without(TWO_HALVES, *missing))
    assert page["verdict"].startswith(verdict)
    assert ("commonest complaint: wifi" in page["verdict"]) == ("rating" in missing)
    assert "at Astoria had" in page["reviews"]
    assert not re.search(r"\b(None|nan)\b", page.html)


def test_tickets_lead_with_what_they_are_about_and_how_many_came():
    asked = reviews("07-01", "12-31", [3] * 5, said="an invoice")
    page = report(without(pl.concat([TWO_HALVES, asked]), "rating"))
    assert "Most written about: invoice, in 900 reviews (56%)" in page["verdict"]
    assert "1,620 in the 180 days to 31 Dec 2025, against 740 in the 180 days" in page["verdict"]
    assert list(page.sections)[3:5] == ["neutral", "complaint"]


def test_a_first_night_of_twenty_reviews_claims_little():
    page = report(
        reviews("12-30", "12-30", FINE * 4), reviews("12-30", "12-30", POOR, said="slow wifi")
    )
    assert page["verdict"].startswith("Too early to say better or worse")
    assert "stars higher" not in page["verdict"]
    assert "4 reviews (20%) complain of it, which is too few to be sure" in page["verdict"]


def test_a_fix_that_wins_narrowly_names_its_rival():
    noisy = reviews("12-30", "12-30", [1] * 10, said="drilling all night")
    page = report(noisy, reviews("12-30", "12-30", [4] * 95, said="slow wifi"))
    assert "0.19 stars higher. Nearly as much is at stake in wifi." in page["verdict"]


def test_no_fix_is_called_worth_most_for_a_hundredth_of_a_star():
    slow = reviews("12-30", "12-30", [4] * 10, said="slow wifi")
    page = report(slow, reviews("12-30", "12-30", [4] * 190))
    assert "The commonest complaint: wifi" in page["verdict"]
    assert "wifi 10 (5.0%) 0.01" in page["complaint"]


def test_a_mistyped_date_is_not_the_present():
    stray = reviews("01-01", "01-01", [1]).with_columns(date=date(2052, 1, 1))
    page = report(reviews("12-01", "12-10", FINE), stray)
    assert "41 reviews, 1 to 10 Dec 2025" in page["head"]
    assert "2052" not in page.html


def test_a_dump_that_was_left_out_is_told_at_the_top():
    about = About(TODAY, left_out=["Held back <b>.csv: all its ratings are 5."])
    page = report(reviews("12-01", "12-10", FINE), about=about)
    assert "Some reviews are missing" in page["verdict"]
    assert about.left_out[0] in page["about"]


def test_two_thousand_items_all_appear_within_the_limit_whatever_their_text():
    one = reviews("01-01", "12-31", [3], said="slow wifi", every=120)
    items = pl.select(name=pl.format("Hotel {}.", pl.int_range(2000)))
    many = one.join(items, how="cross").with_columns(item="name", text=pl.col("text") + "<" * 300)
    html = report(many.drop("name"), is_parsed=False)
    assert len(html.encode()) <= MOST_BYTES
    assert set(re.findall(r"<h2><bdi>(Hotel \d+\.)", html)) == set(items["name"])
    assert html.count('class="spark"') == 2000
