from datetime import date

import numpy as np
import polars as pl
import pytest
from scipy.stats import hypergeom

from lexadapt.runtime import database
from lexadapt.store.reporting.alerts import find_alerts, new_alerts
from lexadapt.store.reporting.wording import describe_alerts

JUNE = date(2026, 6, 1)
TEXT = "We came for two nights. The thing was dreadful! Then we left."


def steady(seed=0, items=20, per_month=30):
    """Six months in which one review in ten complains of each of ten aspects."""
    random = np.random.default_rng(seed)
    rows = [
        (
            f"hotel {item}",
            date(2026, month, 9),
            [f"thing {n}" for n in range(10) if random.random() < 0.1],
        )
        for item in range(items)
        for month in range(1, 7)
        for _ in range(per_month)
    ]
    return pl.DataFrame(rows, ["item", "date", "aspect"], orient="row").with_columns(
        sentiment=pl.Series(np.where(random.random(len(rows)) < 0.15, "neg", "pos"))
    )


def among(item, count):
    place = pl.int_range(pl.len()).over("item", "date")
    return (pl.col("item") == item) & (pl.col("date") >= JUNE) & (place < count)


def with_bedbugs(reviews, item="hotel 0"):
    added = pl.concat_list("aspect", pl.lit("bedbug"))
    return reviews.with_columns(aspect=pl.when(among(item, 10)).then(added).otherwise("aspect"))


def alerts_of(reviews, period="month"):
    scores = reviews.with_row_index("review").with_columns(
        pl.col("review").cast(pl.UInt64),
        id=pl.format("r{}", "review"),
        text=pl.lit(TEXT),
        score=1.0,
    )
    mentions = (
        scores.explode("aspect")
        .drop_nulls("aspect")
        .with_columns(term="aspect", start=28, opinion=pl.lit("dreadful"), sentiment=pl.lit("neg"))
    )
    with database.connect() as connection:
        connection.register("scores", scores.drop("aspect").to_arrow())
        connection.register("mentions", mentions.to_arrow())
        return find_alerts(connection, period)


@pytest.mark.parametrize("period", ["day", "week", "month", "quarter"])
def test_steady_reviews_raise_no_alert(period):
    assert alerts_of(steady(), period).is_empty()


def test_a_new_complaint_is_named_with_its_item_and_quoted():
    [alert] = alerts_of(with_bedbugs(steady())).to_dicts()
    assert (alert["period"], alert["item"], alert["aspect"]) == (JUNE, "hotel 0", "bedbug")
    assert (alert["kind"], alert["before"], alert["after"]) == ("new complaint", 0, 1 / 3)
    assert [each["quote"] for each in alert["examples"]] == ["The thing was dreadful!"]
    assert alert["reasons"] == ["dreadful"]


def test_the_alerts_are_the_same_in_any_batches(monkeypatch):
    reviews = with_bedbugs(steady(items=3))
    whole = alerts_of(reviews)
    monkeypatch.setattr("lexadapt.store.reporting.alerts._BATCH_ROWS", 50)
    assert len(whole) and alerts_of(reviews).equals(whole)


def test_the_q_value_is_fishers_test_on_both_sides():
    reviews = steady(items=1).with_columns(
        sentiment=pl.when(among("hotel 0", 8)).then(pl.lit("neg")).otherwise(pl.lit("pos"))
    )
    [alert] = alerts_of(reviews).to_dicts()
    assert (alert["item"], alert["aspect"], alert["kind"]) == ("hotel 0", None, "worse")
    assert alert["q_value"] == pytest.approx(2 * hypergeom.sf(7, 180, 8, 30))


def test_a_complaint_that_stops_is_a_change_for_the_better():
    reviews = steady(items=1).with_columns(
        aspect=pl.when(pl.col("date") < JUNE).then(["lift"]).otherwise("aspect")
    )
    alerts = alerts_of(reviews).filter(aspect="lift")
    assert alerts.select("kind", "before", "after").rows() == [("better", 1, 0)]


def test_reviews_with_no_items_still_raise_alerts_and_those_with_no_dates_do_not():
    reviews = with_bedbugs(steady(items=1))
    alerts = alerts_of(reviews.with_columns(item=pl.lit(None, pl.String)))
    assert alerts.select("item", "aspect").rows() == [(None, "bedbug")]
    assert alerts_of(reviews.with_columns(date=pl.lit(None, pl.Date))).is_empty()


def test_a_quiet_item_is_tested_over_three_periods_and_reported_once():
    def month(number, sentiment):
        day = date(2025 + number // 12, 1 + number % 12, 5)
        return [("inn", day, ["bed"], sentiment)] * 2

    rows = [row for number in range(18) for row in month(number, "neg" if number > 13 else "pos")]
    alerts = alerts_of(pl.DataFrame(rows, ["item", "date", "aspect", "sentiment"], orient="row"))
    assert alerts.select("since", "period", "count_complaints", "count_reviews").rows() == [
        (date(2026, 2, 1), date(2026, 4, 1), 4, 6)
    ]


def test_a_change_in_the_mix_of_items_is_no_alert():
    def month(number, item, count):
        return [(item, date(2026, number, 5), ["bed"], item)] * count

    rows = [
        row for number in range(1, 6) for row in month(number, "pos", 90) + month(number, "neg", 10)
    ]
    rows += month(6, "pos", 50) + month(6, "neg", 50)
    assert alerts_of(
        pl.DataFrame(rows, ["item", "date", "aspect", "sentiment"], orient="row")
    ).is_empty()


def test_an_alert_is_new_once_and_is_printed_as_plain_text():
    name = "\x1b[2Jhotel"
    first = with_bedbugs(steady(items=2))
    second = with_bedbugs(first.with_columns(pl.col("item").replace("hotel 1", name)), name)
    new = new_alerts(alerts_of(second), alerts_of(first))
    assert [(each["period"], each["item"]) for each in new] == [("2026-06-01", name)]
    assert "\x1b" not in "".join(describe_alerts(new))
    assert "10 of 30 reviews complain about bedbug" in describe_alerts(new)[0]
