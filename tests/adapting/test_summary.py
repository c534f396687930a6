"""Counts beside a plain reference, and summaries and samples in any split."""

from collections import Counter
from datetime import date, timedelta

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexadapt import InputError
from lexadapt.adapting import Settings, Summary, sample, summarise, text_hashes
from lexadapt.adapting.recency import Recency, parse_half_life
from lexadapt.languages.identification import load_identifier
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Words

WORDS = ["door", "lamp", "roof"]
reviews = st.lists(
    st.tuples(
        st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join),
        st.sampled_from(["pos", "neg", None]),
        st.sampled_from([None, date(2020, 1, 5), date(2024, 7, 1)]),
        st.booleans(),
    ),
    min_size=1,
    max_size=30,
)
SCHEMA = {"text": pl.String, "label": pl.String, "date": pl.Date, "is_held_out": pl.Boolean}


def summary_of(rows):
    frame = pl.DataFrame(rows, SCHEMA, orient="row")
    frame = frame.with_columns(text_hashes(frame["text"]), rating=None)
    return summarise(
        frame, tag_texts(frame["text"], Tagging(language="en", is_forced=True)), Settings()
    )


def contents(summary):
    return [Counter(table.rows()) for table in summary]


@settings(max_examples=25)
@given(reviews)
def test_the_counts_agree_with_counting_by_hand(rows):
    expected = Counter()
    for text, label, *_ in rows:
        for word, uses in Counter(text.split() * bool(label)).items():
            expected.update({(word, f"tf_{label}"): uses, (word, f"df_{label}"): 1})
    counts = summary_of(rows).words.group_by("term").agg(pl.col("^.f_(pos|neg)$").sum())
    assert (
        Counter({(term, name): n for term, name, n in counts.unpivot(index="term").rows()})
        == expected
    )


@settings(max_examples=25)
@given(reviews, st.integers(0, 30))
def test_any_split_merges_to_the_same_summary(rows, cut):
    whole, first, rest = (
        Summary.merge([summary_of(each)]) for each in (rows, rows[:cut], rows[cut:])
    )
    assert contents(Summary.merge([rest, first])) == contents(whole)
    assert contents(first.plus([rest])) == contents(whole)
    assert contents(whole.plus([rest.negated()]))[:3] == contents(first)[:3]


def test_a_word_is_counted_alike_whatever_words_came_with_it():
    def identities(*tags):
        words = Words("en")
        words.add(["heating"] * len(tags), list(tags), [None] * len(tags))
        counted = Settings().word_index("en").look_up(words)
        return counted.words[counted.number].rows()

    assert identities("PROPN") == identities("PROPN", "NOUN")[:1]
    assert identities("PROPN") == [("heating", "heating", "noun", None)]


def test_a_summary_survives_parquet(tmp_path):
    summary = summary_of([("door lamp", "pos", None, False), ("door", "neg", None, True)])
    for name, table in summary._asdict().items():
        table.write_parquet(tmp_path / name)
    back = Summary.merge([Summary(*(pl.read_parquet(tmp_path / n) for n in Summary._fields))])
    assert (back.languages, back.class_sizes("en")) == (["en"], {"count_pos": 1, "count_neg": 1})


def test_the_recipe_follows_the_base_and_the_method_but_not_the_half_life():
    recipe = Settings().summary_recipe
    assert recipe == Settings(half_life="6m").summary_recipe
    assert recipe not in {
        Settings("sentiwordnet").summary_recipe,
        Settings(method="flip").summary_recipe,
    }


def test_the_sample_is_bounded_favours_recent_reviews_and_takes_few_copies(monkeypatch):
    monkeypatch.setattr(sample, "SAMPLE_SIZE", 200)
    hashes = text_hashes(pl.Series([*map(str, range(2_000)), *["Good"] * 500]))
    frame = hashes.to_frame().with_columns(
        language=pl.lit("en"),
        is_positive=pl.int_range(pl.len()) % 2 == 0,
        is_unrated=False,
        is_held_out=False,
        weight=pl.when(pl.int_range(pl.len()) < 1_000).then(0.1).otherwise(1.0),
        date=date(2024, 1, 1),
        rating=1.0,
        item=0,
    )
    drawn = sample.draw_sample(frame)
    assert drawn.equals(sample.draw_sample(frame.reverse()))
    assert len(sample.draw_sample(frame.tail(500))) == 6
    assert 200 <= len(drawn) <= 206
    assert drawn["text_hash"].is_in(hashes.head(1_000).implode()).sum() < 40

    even = frame.with_columns(weight=1.0)
    kept = sample.may_be_drawn(even)
    assert len(kept) <= 406
    assert sample.draw_sample(kept).equals(sample.draw_sample(even))


def test_a_mistyped_year_ages_no_review():
    dates = pl.Series("date", [date(2024, 1, 1) - timedelta(n // 3) for n in range(30)])
    dates.append(pl.Series([date(2204, 1, 1), None, date(2022, 1, 1)]))
    days = dates.to_frame().with_columns(size=1)
    weights = dates.to_frame().select(Recency.of(days, 730).weight(pl.col("date"))).to_series()
    assert [weights[0], *weights[-3:]] == pytest.approx([1, 1, 1, 0.5])


def test_half_lives_as_people_type_them():
    assert parse_half_life("2y") == parse_half_life("24 months") == 730.5
    assert (parse_half_life("90D"), parse_half_life("none")) == (90, float("inf"))
    for text in ("0d", "2", "-1y", "soon"):
        with pytest.raises(InputError, match="Cannot read --half-life"):
            Settings(half_life=text)


def test_a_dump_in_every_language_has_each_base_indexed_once():
    languages = load_identifier().languages
    first, second = ([Settings().word_index(code) for code in languages] for _ in range(2))
    assert first == second
