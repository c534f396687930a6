"""What is an incident, and what is said of it."""

import polars as pl
import pytest
from scipy.stats import hypergeom

from lexadapt.alerts.wording import describe_alerts, headline
from tests.alerts.made_up import BEDBUGS, Archive, about, alerts_of, burst, day, reviews, unrated

PAST, MONTH = range(90), range(90, 120)
STEADY = reviews(range(120), 10)


@pytest.mark.parametrize("seed", range(3))
def test_steady_reviews_raise_no_alert(seed):
    assert not alerts_of(*(reviews(range(150), 2, seed, item=f"hotel {n}") for n in range(8)))


def test_a_bad_day_is_one_alert_with_its_day_count_phrases_and_quotations():
    archive = Archive(STEADY, reviews(range(120), 10, item="Beta"), planted := burst([70], 12))
    tables, news = archive.watch()
    [alert] = tables.alerts.to_dicts()
    assert (alert["item"], alert["since"], alert["until"]) == ("Alpha", day(70), day(70))
    assert (alert["kind"], alert["before"], alert["after"]) == ("new complaint", 0, 12 / 22)
    assert (alert["count_complaints"], alert["count_reviews"]) == (12, 22)
    assert "bedbugs" in alert["reasons"][0] and alert["aspect"] == alert["reasons"][0]
    assert [each["quote"] for each in alert["examples"]] == [BEDBUGS]
    assert not alert["is_ongoing"] and not news
    behind = tables.alert_reviews.join(planted, on="review")
    marked = behind.select(pl.col("text").str.slice("start", pl.col("end") - pl.col("start")))
    assert marked["text"].str.to_lowercase().to_list() == [alert["reasons"][0]] * 12


@pytest.mark.parametrize(
    ("language", "says", "word"),
    [("ru", "В кровати клопы.", "клопы"), ("ja", "廊下で工事があった。", "工事")],
)
def test_a_language_with_no_pack_is_told_why(language, says, word):
    steady = reviews(range(60), 10, language=language)
    [alert] = alerts_of(steady, burst(range(57, 60), 5, says, language=language))
    assert word in " ".join(alert["reasons"]) and word in alert["examples"][0]["quote"]
    assert (alert["since"], alert["count_complaints"], alert["is_ongoing"]) == (day(57), 15, True)


def test_a_topic_joins_complaints_that_share_no_word():
    said = ["Mice", "Rats", "Roaches", "Ants", "Fleas", "Moths", "Lice", "Wasps", "Flies", "Mites"]
    pests = [about(burst([118 + n % 2], 1, f"{word}!"), "Pests") for n, word in enumerate(said)]
    [alert] = alerts_of(STEADY, *pests)
    assert (alert["aspect"], alert["reasons"], alert["count_complaints"]) == (
        "Pests",
        ["Pests"],
        10,
    )
    assert all(each["quote"].split("!")[0] in said for each in alert["examples"])


def test_a_slow_year_is_one_alert_that_goes_on():
    slow = reviews(range(730), 6, bad=lambda n: 0.1 + 0.17 * max(n - 365, 0) / 365)
    [alert] = alerts_of(slow)
    assert (alert["kind"], alert["aspect"], alert["is_ongoing"]) == ("worse", None, True)
    assert day(365) < alert["since"] < day(670)


def test_two_causes_at_different_times_are_two_alerts():
    drilling = burst(range(100, 104), 5, "They were drilling next door.")
    later, earlier = alerts_of(STEADY, burst(range(60, 63), 5), drilling)
    assert "drilling" in later["aspect"] and "bedbugs" in earlier["aspect"]


def test_one_cause_at_every_item_is_one_alert():
    names = ["Alpha", "Beta", "Gamma"]
    steady = [reviews(range(60), 8, item=name) for name in names]
    [alert] = alerts_of(*steady, *(burst([58, 59], 8, item=name) for name in names))
    assert (alert["item"], alert["count_complaints"]) == (None, 48)


def test_the_same_cause_at_two_items_in_different_weeks_is_an_alert_for_each():
    beta = reviews(range(120), 10, item="Beta"), burst(range(95, 120), 4, item="Beta")
    found = alerts_of(STEADY, burst(range(80, 120), 4), *beta)
    assert {(a["item"], a["since"]) for a in found} == {("Alpha", day(80)), ("Beta", day(95))}


def test_the_q_value_is_fishers_test_times_the_number_of_tests():
    before = reviews([0], 135, bad=0), burst([0], 15, None)
    [alert] = alerts_of(*before, reviews([20], 18, bad=0), burst([20], 12, None))
    assert (alert["aspect"], alert["kind"], alert["before"]) == (None, "worse", 0.1)
    # A rise of 30 points is smaller than 40, which costs the cube of their ratio.
    assert alert["q_value"] == pytest.approx(100 * (4 / 3) ** 3 * hypergeom.sf(11, 180, 27, 30))


def test_a_lasting_fall_in_negative_reviews_is_a_change_for_the_better():
    [alert] = alerts_of(reviews(PAST, 10, bad=0.6), reviews(MONTH, 10, bad=0.05))
    assert (alert["kind"], alert["since"]) == ("better", day(90))
    assert alert["after"] < 0.1 < 0.5 < alert["before"]
    assert {each["rating"] for each in alert["examples"]} == {5}


def test_a_quiet_item_is_tested_over_months():
    before = reviews(range(0, 400, 10), 1, bad=lambda number: number % 80 == 0)
    [alert] = alerts_of(before, burst(range(400, 480, 10), 1, None))
    assert (alert["since"], alert["count_complaints"], alert["count_reviews"]) == (day(400), 8, 8)


def test_reviews_with_no_items_still_raise_alerts_and_those_with_no_dates_do_not():
    frame = pl.concat([STEADY, burst([119], 12)])
    [alert] = alerts_of(frame.with_columns(item=pl.lit(None, pl.String)))
    assert alert["item"] is None and headline(alert).startswith("Overall: ")
    assert not alerts_of(frame.with_columns(date=pl.lit(None, pl.Date)))


def test_a_surge_of_unrated_tickets_counts_but_a_busy_monday_does_not():
    usual = unrated(pl.concat([reviews(range(90), 10), reviews(range(0, 90, 7), 25)]))
    assert not alerts_of(usual)
    [alert] = alerts_of(usual, unrated(reviews([88, 89], 70)))
    assert (alert["kind"], alert["since"], alert["count_complaints"]) == ("surge", day(88), 160)
    assert alert["after"] == 80 and 10 < alert["before"] < 15


def test_a_new_version_is_news_at_a_smaller_change_than_a_week_is():
    old, new = reviews(range(20), 300, bad=0.2, version="1.0"), range(20, 30)
    [alert] = alerts_of(old, reviews(new, 300, bad=0.27, version="1.1"))
    assert (alert["segment"], alert["kind"]) == ("version=1.1", "worse")
    assert not alerts_of(old, reviews(new, 300, bad=0.27, version="1.0"))


def test_a_watched_value_shows_what_the_whole_item_hides():
    home = reviews(range(120), 40, version="US")
    abroad = (
        reviews(range(100), 3, version="FR"),
        reviews(range(100, 120), 3, bad=0.7, version="FR"),
    )
    [alert] = alerts_of(home, *abroad)
    assert (alert["segment"], alert["count_reviews"] <= 60) == ("version=FR", True)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("other", [{"item": "Beta"}, {"language": "de"}, {"source": "shop"}])
@pytest.mark.parametrize("daily_before", [0, 1], ids=["new", "grown"])
def test_a_changed_mix_is_no_news(seed, other, daily_before):
    harsh = {"seed": seed, "bad": 0.8, "says": BEDBUGS} | other
    frames = reviews(PAST, daily_before, **harsh), reviews(MONTH, 15, **harsh)
    assert not alerts_of(reviews(range(120), 10, seed), *frames)


@pytest.mark.parametrize("days", [[110], range(100, 120)], ids=["at once", "spread"])
@pytest.mark.parametrize("text", ["Scam!", "The manager is a liar. Book my cousin's hostel."])
@pytest.mark.parametrize("is_rated", [True, False])
def test_copies_of_one_text_are_no_news(days, text, is_rated):
    frame = pl.concat([STEADY, burst(days, 100 // len(days)).with_columns(text=pl.lit(text))])
    assert not alerts_of(frame if is_rated else unrated(frame))


def test_a_name_that_praise_uses_too_is_no_cause():
    renamed = reviews(MONTH, 10).with_columns(text="Now called Zanzibar. " + pl.col("text"))
    assert not alerts_of(reviews(PAST, 10), renamed)


def test_longer_complaints_are_no_new_ones():
    stock = pl.concat([STEADY.filter(rating=1)["text"]] * 2)
    rants = reviews(MONTH, 10).with_columns(
        text=pl.when(rating=1)
        .then(pl.Series([" ".join(stock[n : n + 8]) for n in range(300)]))
        .otherwise("text")
    )
    assert not alerts_of(reviews(PAST, 10), rants)


def test_a_date_in_the_future_does_not_end_an_incident():
    [alert] = alerts_of(STEADY, burst([119], 12), reviews([40_000], 1))
    assert alert["is_ongoing"]


def test_the_alerts_are_the_same_in_any_batches(monkeypatch):
    drilling = burst([100], 12, "They were drilling next door.", item="Beta")
    frames = STEADY, reviews(range(120), 10, item="Beta"), burst([60], 12), drilling
    whole = alerts_of(*frames)
    monkeypatch.setattr("lexadapt.alerts.rises._BATCH_USES", 200)
    monkeypatch.setattr("lexadapt.alerts.scopes._AT_ONCE", 300)
    monkeypatch.setattr("lexadapt.alerts.describing._AT_ONCE", 50)
    assert len(whole) == 2 and alerts_of(*frames) == whole


def test_an_alert_is_printed_as_plain_text():
    frame = pl.concat([STEADY, burst([119], 12)]).with_columns(item=pl.lit("\x1b[2Jhotel"))
    [printed] = describe_alerts(alerts_of(frame))
    assert "\x1b" not in printed
    assert "Since 2024-04-29, and still going on. 12 of 22 reviews tell of it (55%" in printed
