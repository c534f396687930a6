"""What is announced as reviews arrive, and what a night has to read."""

import polars as pl
import pytest

from lexadapt.alerts import watching
from lexadapt.alerts.incidents import INCIDENTS
from lexadapt.alerts.ledger import LEDGER, enter, identify
from tests.alerts.made_up import Archive, burst, day, reviews

DATE = pl.col("date")
DRILLING = "They were drilling next door."


def comparable(tables):
    return tables.alerts.drop("alert").to_dicts()


@pytest.fixture(scope="module")
def archive():
    return Archive(reviews(range(120), 10), burst([40], 12, DRILLING), burst(range(100, 106), 8))


@pytest.fixture(scope="module")
def whole(archive):
    return archive.watch()[0]


@pytest.fixture
def is_large(monkeypatch):
    monkeypatch.setattr(watching, "NIGHTLY_REVIEWS", 500)


def test_an_incident_is_announced_once_and_keeps_its_id_until_it_is_over(archive, whole):
    nights = list(archive.nights([99, 100, 101, 103, 105, 110, 119]))
    [(number, [alert])] = [(number, news) for number, _, news in nights if news]
    states = [tables.alerts.filter(alert=alert)["is_ongoing"].item() for _, tables, _ in nights[1:]]
    assert (number, states) == (100, [True, True, True, True, False, False])
    assert comparable(nights[-1][1]) == comparable(whole)


def test_an_alert_that_dips_for_a_night_is_not_announced_again():
    nights = reviews([181], 15, bad=1), reviews([182], 150, bad=0), reviews([183], 60, bad=1)
    archive = Archive(reviews(range(180), 10), *nights)
    assert [len(news) for *_, news in archive.nights([180, 181, 182, 183])] == [0, 1, 0, 0]


def test_a_first_run_announces_only_what_goes_on(archive):
    tables, news = archive.watch(where=day(102) >= DATE)
    assert tables.alerts["is_ongoing"].to_list() == [True, False]
    assert news == [tables.alerts["alert"][0]]


def test_reviews_that_come_late_are_announced_only_if_they_are_recent(archive, whole):
    tables, _ = archive.watch(where=~pl.col("text").str.contains("drilling|bedbugs"))
    tables, [alert] = archive.watch(tables)
    assert tables.alerts.filter(alert=alert)["since"].item() == day(100)
    assert comparable(tables) == comparable(whole)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_arrival_does_not_matter(archive, whole, seed):
    tables = None
    for part in range(3):
        tables, _ = archive.watch(tables, pl.col("review").hash(seed) % 3 <= part)
    assert comparable(tables) == comparable(whole)


@pytest.mark.parametrize("size", ["small", "large"])
def test_reviews_that_go_leave_no_trace(archive, whole, size, request):
    if size == "large":
        request.getfixturevalue("is_large")
    quoted = whole.alerts["examples"][1][0]["review"]
    tables, news = archive.watch(whole, pl.col("review") != quoted)
    assert tables.alerts["count_complaints"][1] == 11 and not news
    assert quoted not in [*tables.alert_reviews["review"], *tables.alert_hits["review"]]
    tables, _ = archive.watch(tables, ~pl.col("text").str.contains("drilling"))
    assert tables.alerts["since"].to_list() == [day(100)]


def test_a_large_store_reads_only_its_latest_reviews_until_enough_has_changed(
    archive, whole, is_large, monkeypatch
):
    is_late = pl.col("text").str.contains("drilling")
    tables, _ = archive.watch(where=(day(99) >= DATE) & ~is_late)
    first_days, find = [], watching.find

    def noting(signs, days, first_day):
        first_days.append(first_day - signs.collect()["day"].min())
        return find(signs, days, first_day)

    monkeypatch.setattr(watching, "find", noting)
    tables, news = archive.watch(tables, day(100) >= DATE)
    assert first_days == [40] and tables.alerts["alert"].to_list() == news != []
    tables, news = archive.watch(tables)
    assert comparable(tables) == comparable(whole) and not news


def test_a_slow_rise_goes_on_between_the_full_tests_of_a_large_store(is_large):
    archive = Archive(reviews(range(730), 6, bad=lambda n: 0.1 + 0.17 * max(n - 365, 0) / 365))
    for _, tables, _ in archive.nights([715, 729]):
        assert tables.alerts["is_ongoing"].to_list() == [True]


@pytest.mark.parametrize(("causes", "is_told"), [([3, 4, 5, 6], False), ([2, 3, 4], True)])
def test_what_follows_an_alert_is_news_unless_most_of_its_causes_are_the_same(causes, is_told):
    def incident(since, terms):
        row = {"item": "Alpha", "family": "cause", "since": since, "until": since + 1}
        return pl.DataFrame([row | {"causes": terms, "terms": terms}], INCIDENTS)

    first = identify(incident(10, [1, 2, 3]), LEDGER.to_frame())
    ledger = enter(first, first["alert"], LEDGER.to_frame())
    assert identify(incident(12, causes), ledger)["was_news"].item() == is_told
