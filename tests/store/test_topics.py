import polars as pl
import pytest
from polars.testing import assert_frame_equal

import lexadapt
from tests.store.made_up import ask


def night(number, counts):
    """Unrated, so that no lexicon is fitted."""
    texts = [
        f"{text} That was on trip {number}{at}{n}."
        for at, (text, count) in enumerate(counts.items())
        for n in range(count)
    ]
    ids = [f"r{number}-{n}" for n in range(len(texts))]
    return pl.DataFrame({"id": ids, "text": texts, "date": f"2026-03-0{number}", "cabin": "first"})


FIRST = night(1, {"They lost my luggage.": 6, "The wifi was slow.": 4})


def add(dumps, store, reviews, **settings):
    reviews.write_csv(dumps / f"{reviews['date'][0]}.csv")
    lexadapt.run(dumps, store, **settings)


def complaints(store):
    return dict(ask(store, "select topic, count_reviews from topics where kind = 'complaint'"))


def test_the_views_are_the_verb_and_follow_edits(dumps, store, tmp_path):
    add(dumps, store, FIRST, keep="cabin")
    for view, by in (("topics", "topic"), ("topic_mentions", "mention")):
        expected = lexadapt.topics(FIRST, by=by)
        stored = lexadapt.query(f"from {view}", store).select(expected.columns)
        assert_frame_equal(stored, expected, check_row_order=False)
    assert ask(store, "select distinct cabin, date::text from topic_mentions") == [
        ("first", "2026-03-01")
    ]
    (table := tmp_path / "topics.csv").write_text("topic,term\nBags,luggage\n,wifi\n")
    lexadapt.run(dumps, store, topics=table)
    assert complaints(store) == {"Bags": 6}
    assert ask(store, "select topic, count_reviews from topic_days where kind = 'complaint'") == [
        ("Bags", 6)
    ]


@pytest.mark.parametrize("is_large", [False, True])
def test_names_last_and_a_new_topic_comes_with_its_history(dumps, store, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr("lexadapt.store.topics.SMALL_STORE", 0)
        monkeypatch.setattr("lexadapt.store.topics._LATEST_REVIEWS", 1)
    add(dumps, store, pl.concat([FIRST, night(9, {"The zipper broke.": 1})]))
    before = complaints(store)
    [luggage], [wifi] = ([name for name in before if before[name] == n] for n in (6, 4))
    add(dumps, store, night(2, {"My suitcase was damaged.": 20, "The zipper broke.": 12}))
    after = complaints(store)
    assert (after.pop(luggage), after.pop(wifi), [*after.values()]) == (26, 4, [13])


def test_forget_takes_its_words_out_of_the_topics(dumps, store):
    named = night(2, {"Quillfeather lied to us.": 3})
    add(dumps, store, pl.concat([FIRST, named]))
    assert any("quillfeather" in name for name in complaints(store))
    lexadapt.forget(named["id"].to_list(), store)
    assert sorted(complaints(store).values()) == [4, 6]
    for file in store.rglob("*.parquet"):
        assert "quillfeather" not in str(pl.read_parquet(file).rows()).lower(), file
