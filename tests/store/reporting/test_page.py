from datetime import date
from html.parser import HTMLParser
from pathlib import Path

import polars as pl
import pytest

import lexadapt
from tests.store import made_up

SAMPLE = pl.read_csv(made_up.SAMPLE, try_parse_dates=True)
MARKUP = "<script>x()</script><img src=x>"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.headings, self.text = [], [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data
        if self.tags[-1:] == ["h2"] and data.strip():
            self.headings.append(data)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """The sample with markup in its items and texts, and one date in the far future."""
    reviews = SAMPLE.with_columns(
        item=pl.col("item") + MARKUP,
        title=pl.col("title") + f" {MARKUP}",
        date=pl.when(pl.int_range(pl.len()) == 7).then(date(2052, 1, 1)).otherwise("date"),
    )
    folder = tmp_path_factory.mktemp("store")
    lexadapt.run(reviews, folder)
    return folder


def test_the_page_opens_on_the_reviews_and_keeps_their_text_as_text(store):
    page = Page(store / "reports" / "latest.html")
    assert page.headings[:3] == [
        "Sentiment over time",
        "Items that fell and rose",
        "New complaints",
    ]
    assert page.headings[-1] == "The lexicon's health"
    assert f"Harbour View{MARKUP}: drilling" in page.text
    assert not {"script", "img", "link"} & set(page.tags)
    assert "2052" not in page.text.partition("Sentiment over time")[0]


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
        counts = lexadapt.query(plain, store).row(0)
        rows = lexadapt.query(totals.format(aspect), store).rows()
        assert rows == [(False, *counts), (True, *counts)]


def test_the_page_makes_sense_without_dates_or_items(tmp_path):
    undated = made_up.reviews(60).drop("date")
    page = Page(lexadapt.run(undated, tmp_path, base=made_up.BASE)["report"])
    assert page.headings[0] == "What people complain about, and what they praise"
    assert not {"Sentiment over time", "Items that fell and rose"} & set(page.headings)
    assert "None" not in page.text
