"""Demiroz et al. 2012: its worked values, and each query beside a plain reference."""

from math import exp, log

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csc_array

import lexadapt
from lexadapt import Lexicon
from lexadapt.adapting.paper import climb
from lexadapt.lexicon.sentiwordnet import read_triplets
from lexadapt.runtime import database

SIZES = {"count_pos": 1500, "count_neg": 1500}


def delta(tf_pos, tf_neg, df_pos, df_neg, **sizes):
    words = pl.DataFrame({"tf_pos": tf_pos, "tf_neg": tf_neg, "df_pos": df_pos, "df_neg": df_neg})
    return database.run("adapt/delta_tf_idf", words=words, **sizes)["delta_tf_idf"].item()


def polarity(lexicon, term, pos):
    return lexicon.table.filter(term=term, pos=pos)["polarity"].item()


def reviews(positive, negative):
    """Thirty distinct reviews of each class, a third of which hold its sentence."""
    texts = [
        f"We had room {number}. {sentence * (number % 3 == 0)}"
        for sentence in (positive, negative)
        for number in range(30)
    ]
    return pl.DataFrame({"text": texts, "label": ["pos"] * 30 + ["neg"] * 30})


@pytest.mark.parametrize(
    ("term", "pos", "triplet", "dominant"),
    [
        ("sufficient", "adj", (0.75, 0.125, 0.125), -0.75),
        ("comfy", "adj", (0.75, 0.25, 0), -0.75),
        ("moldy", "adj", (0.375, 0.625, 0), 0),
        ("joke", "noun", (0.19, 0.28, 0.53), 0.53),
        ("fireplace", "noun", (0, 1, 0), 0),
        ("fail", "verb", (0.28, 0.72, 0), 0),
    ],
)
def test_table_1(term, pos, triplet, dominant):
    row = read_triplets("en").filter(term=term, pos=pos).select("negative", "objective", "positive")
    assert row.row(0) == pytest.approx(triplet, abs=0.005)
    shipped = lexadapt.load_lexicon("sentiwordnet")
    assert polarity(shipped, term, pos) == pytest.approx(dominant, abs=0.005)


@pytest.mark.parametrize(
    ("tf_pos", "tf_neg", "idf", "expected"),
    [
        pytest.param(21, 0, 4.96, 15.34, id="treat"),
        pytest.param(15, 0, 5.23, 14.51, id="exceeded"),
        pytest.param(19, 2, 5.01, 9.51, id="neat"),
        pytest.param(19, 249, 2.65, -6.7, id="dirty"),
        pytest.param(0, 24, 4.79, -15.41, id="smelly"),
        pytest.param(37, 1, 4.57, 13.46, id="fireplace"),
        pytest.param(72, 13, 3.64, 6.01, id="comfy"),
        pytest.param(41, 11, 4.09, 5.13, id="pleased"),
        pytest.param(5, 40, 4.29, -8.25, id="joke"),
    ],
)
def test_table_2(tf_pos, tf_neg, idf, expected):
    df = round(3000 / exp(idf))
    assert delta(tf_pos, tf_neg, df, 0, **SIZES) == pytest.approx(expected, abs=0.015)


def test_the_flip_column_of_table_7():
    """Less "garbage", whose triplet in SentiWordNet 3.0 is not the paper's."""
    frame = reviews(
        "The bed is comfy. The plot is complicated. It is sufficient. "
        "It was a treat. It was a gem. They had the courage.",
        "The lift failed. It was a joke. It is ludicrous. It is implausible. It is laughable.",
    )
    lexicon = lexadapt.adapt(frame, "sentiwordnet", "flip", "threshold:1")
    expected = {
        "verb": {"fail": -0.28},
        "noun": {"joke": -0.19, "courage": 0.375, "treat": 0.25, "gem": 0.15},
        "adj": {"ludicrous": -0.125, "implausible": -0.25, "laughable": 0}
        | {"comfy": 0, "complicated": 0.125, "sufficient": 0.125},
    }
    for pos, values in expected.items():
        found = {term: polarity(lexicon, term, pos) for term in values}
        assert found == pytest.approx(values, abs=0.005)
    assert (lexicon.scorer, lexicon.scale) == ("average", 1)


@given(st.integers(1, 40), st.integers(0, 40), st.integers(1, 9))
def test_copying_one_class_does_not_tilt_delta(df_pos, df_neg, copies):
    tf_pos, tf_neg = 2 * df_pos, 3 * df_neg
    plain = (log(tf_pos + 1) - log(tf_neg + 1)) * log(100 / (df_pos + df_neg))
    skewed = delta(
        copies * tf_pos, tf_neg, copies * df_pos, df_neg, count_pos=50 * copies, count_neg=50
    )
    assert skewed == pytest.approx(plain)


quarters = st.sampled_from([0.0, 0.25, 0.5])
word_tables = st.lists(
    st.fixed_dictionaries(
        {
            "base_polarity": st.sampled_from([-0.5, 0.0, 0.75]),
            "negative": quarters,
            "positive": quarters,
            "delta_tf_idf": st.integers(-8, 8).map(float),
        }
    ),
    min_size=1,
    max_size=12,
).map(lambda rows: [{"key": f"w{i:02}", "pos": "adj", **row} for i, row in enumerate(rows)])


def disagrees(word):
    return word["delta_tf_idf"] != 0 and word["delta_tf_idf"] * word["base_polarity"] <= 0


@given(word_tables, st.integers(1, 100), st.integers(-6, 0), st.integers(0, 6))
def test_each_selection_agrees_with_a_plain_reference(words, percent, low, high):
    share = len(words) * percent // 100
    top = sorted(words, key=lambda word: -abs(word["delta_tf_idf"]))[:share]
    middle = sorted(words, key=lambda word: abs(word["delta_tf_idf"]))[:share]
    inside = [word for word in words if low <= word["delta_tf_idf"] <= high]
    expected = {
        "top": filter(disagrees, top),
        "threshold": filter(disagrees, (word for word in words if word not in inside)),
        "middle_percent": (word for word in middle if word["base_polarity"]),
        "middle_band": (word for word in inside if word["base_polarity"]),
    }
    inputs = {"words": pl.DataFrame(words), "percent": percent, "low": low, "high": high}
    for name, chosen in expected.items():
        found = database.run(f"adapt/select_{name}", **inputs)
        assert set(found["key"]) == {word["key"] for word in chosen}, name


@given(word_tables)
def test_each_update_agrees_with_a_plain_reference(words):
    largest = max(abs(word["delta_tf_idf"]) for word in words)

    def updates(word):
        sign, base = np.sign(word["delta_tf_idf"]), word["base_polarity"]
        side = word["positive"] if sign > 0 else word["negative"]
        return {
            "flip": sign * side,
            "objective_flip": 0 if base else sign * (side or 0.3),
            "shift": base + sign * 0.3,
            "delta_score": 5 * word["delta_tf_idf"] / largest,
        }

    table = pl.DataFrame(words)
    expected = {word["key"]: updates(word) for word in words if disagrees(word)}
    inputs = {"words": table, "selected": table.filter(map(disagrees, words)).select("key", "pos")}
    for name in ("flip", "objective_flip", "shift", "delta_score"):
        found = database.run(f"adapt/update_{name}", scale=5, step=0.3, **inputs)
        assert dict(found.select("key", "polarity").rows()) == pytest.approx(
            {key: values[name] for key, values in expected.items()}
        )


@given(st.integers(0, 1000))
def test_climbing_agrees_with_rescoring_every_review(seed):
    draw = np.random.default_rng(seed)
    is_positive = np.arange(15) < 10
    sums = draw.integers(-2, 3, 15).astype(float)
    changes = draw.integers(-3, 4, (15, 8)) * (draw.random((15, 8)) < 0.3)

    def balanced_hits(scores):
        return (scores[:10] > 0).sum() + 2 * (scores[10:] <= 0).sum()

    expected, scores = [], sums
    for change in changes.T:
        expected.append(balanced_hits(scores + change) > balanced_hits(scores))
        scores = scores + change * expected[-1]
    assert climb(sums, csc_array(changes), is_positive).tolist() == expected


def test_an_updated_row_is_the_one_that_its_tokens_match():
    rows = [
        ("good", "adj", 3),
        ("best", "adj", 5),
        ("sturdy", "any", -2),
        ("worst ever", "any", -5),
    ]
    base = Lexicon(pl.DataFrame(rows, schema=["term", "pos", "polarity"], orient="row"))
    frame = reviews("The beds are good. A bed is sturdy.", "It is the best.")
    lexicon = lexadapt.adapt(frame, base, "shift", "threshold:1")
    columns = ["term", "pos", "polarity", "base_polarity", "tf_pos", "tf_neg", "df", "source"]
    assert lexicon.table.select(columns).rows() == [
        ("good", "adj", 3, 3, 10, 0, 10, None),
        ("best", "adj", 3.75, 5, 0, 10, 10, "shift"),
        ("sturdy", "any", -2, -2, None, None, None, None),
        ("worst ever", "any", -5, -5, None, None, None, None),
        ("bed", "noun", 1.25, 0, 20, 0, 10, "shift"),
        ("sturdy", "adj", -0.75, -2, 10, 0, 10, "shift"),
    ]
    explained = lexadapt.explain("The best beds are sturdy.", lexicon)
    assert explained["polarity"].to_list() == [3.75, 1.25, -0.75]


def test_the_middle_band_makes_undecided_words_objective():
    frame = reviews("It is nice. It is lovely.", "It is nice.")
    lexicon = lexadapt.adapt(frame, method="objective-flip", select="middle:-1,2")
    assert lexicon.table.filter(source="objective-flip").select("term", "polarity").rows() == [
        ("nice", 0)
    ]


@pytest.mark.parametrize("method", ["objective-flip", "shift", "delta-score"])
def test_the_rules_improve_the_general_lexicon(make_reviews, method):
    lexicon = lexadapt.adapt(make_reviews(600, 200), "general", method, "top:60")
    unseen = make_reviews(100, 100, seed=1)
    before, after = (lexadapt.evaluate(unseen, each)["accuracy"] for each in ("general", lexicon))
    assert after > before
    assert (lexicon.scorer, lexicon.scale) == ("socal", 5)


def test_iterative_selection_improves_a_weak_base(make_reviews):
    base = Lexicon(pl.DataFrame({"term": ["lovely"], "pos": "adj", "polarity": 3.0}))
    lexicon = lexadapt.adapt(make_reviews(600, 200), base, "delta-score", "iterative")
    unseen = make_reviews(100, 100, seed=1)
    before, after = (lexadapt.evaluate(unseen, each)["accuracy"] for each in (base, lexicon))
    assert after > before + 0.2


def test_not_counts_as_the_adverb_that_it_is_in_the_papers_tags():
    assert lexadapt.explain("We didn't go.", "sentiwordnet")["polarity"].to_list() == [-0.625]
