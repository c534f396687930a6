"""The report of a real store."""

import shutil

import polars as pl
import pytest

import lexadapt
from lexadapt.store.folder import Store
from lexadapt.store.report import summary, write_report
from tests.store import made_up
from tests.store.report.made_up import Page

MARKUP = "<script>x()</script><img src=x>"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Two nights, of which the second brings older reviews, with markup in items and texts."""
    folder = tmp_path_factory.mktemp("store")
    reviews = made_up.reviews(120).with_columns(
        item=pl.col("id").replace_strict({"r0": "Old Inn", "r119": "Quarzel Inn"}, default=MARKUP),
        text=pl.format("{} {}", "text", pl.lit(MARKUP)),
    )
    for night in (reviews[60:], reviews[:60]):
        lexadapt.run(night, folder, base=made_up.BASE)
    return folder


def latest(store):
    return Page((store / "reports" / "latest.html").read_text(encoding="utf-8"))


def test_the_figures_are_those_of_the_views_and_users_text_is_text(store):
    page = latest(store)
    [(rating,)] = made_up.ask(store, "select avg(rating) from scores")
    assert f"The average rating is {rating:.1f} stars (120 reviews in all)" in page["verdict"]
    [(topic, count)] = made_up.ask(store, "select topic, count_reviews from topics limit 1")
    assert f"{topic} {count} (" in page["complaint"].replace(" worth most", "")
    assert MARKUP in page["each"]
    assert MARKUP in page["reviews"]
    assert not {"script", "img", "link"} & page.tags


def test_a_large_store_is_quoted_from_its_latest_shards_and_yet_every_item_is(store, monkeypatch):
    assert "in room 58" in latest(store).html
    monkeypatch.setattr(summary, "_QUOTED_REVIEWS", 10)
    opened, pages = Store(store), []
    opened.write_report = lambda _, html: pages.append(Page(html))
    write_report(opened, opened.manifest.runs[-1])
    [page] = pages
    assert "120 reviews in all" in page["verdict"]
    assert "in room 118" in page.html
    assert "in room 58" not in page.html
    assert "in room 0." in page.of_item("Old Inn")


def test_a_forgotten_review_leaves_no_trace(store, tmp_path):
    copy = shutil.copytree(store, tmp_path / "store")
    traces = ("Quarzel", "room 119", "r119")
    assert all(each in latest(copy).html for each in traces)
    lexadapt.forget("r119", copy)
    for path in (copy / "reports").iterdir():
        assert not any(each in path.read_text(encoding="utf-8") for each in traces)


def test_trends_add_up_to_the_scores_and_the_mentions(store):
    totals = """
        select item is null, sum(count_reviews), sum(count_neg) from trends
        where aspect is not distinct from {} group by all order by all
    """
    whole = "select count(score), count(*) filter (sentiment = 'neg') from scores"
    rooms = """
        select count(distinct review), count(distinct review) filter (sentiment = 'neg')
        from mentions where aspect = 'room'
    """
    for aspect, plain in (("null", whole), ("'room'", rooms)):
        [counts] = made_up.ask(store, plain)
        assert made_up.ask(store, totals.format(aspect)) == [(False, *counts), (True, *counts)]
