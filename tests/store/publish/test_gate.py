import random
from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import lexadapt
from lexadapt.adapting import Settings
from lexadapt.store.folder import Store
from lexadapt.store.publish import gate
from lexadapt.store.publish.summaries import refresh_summaries, total_summary
from lexadapt.store.soundness import is_inverted
from lexadapt.text.tagging.texts import Tagging
from tests.store.made_up import BASE, inverted, polarities, published, reviews, suspects

pytestmark = pytest.mark.usefixtures("no_reports")


def test_inverted_dumps_that_are_each_too_small_are_noticed_together(started, dumps, store):
    for night in range(2, 8):
        inverted(reviews(2, 1000 * night)).write_csv(dumps / f"night-{night}.csv")
    assert len(suspects(lexadapt.run(dumps, store))) == 6


def test_a_candidate_that_is_worse_is_rejected(started, dumps, store, tmp_path):
    backwards = pl.DataFrame({"term": ["room"], "pos": "any", "polarity": 1.0})
    lexadapt.Lexicon(backwards).write(tmp_path / "base.parquet")
    summary = lexadapt.run(dumps, store, base=tmp_path / "base.parquet", select="threshold:1000")
    assert (summary["status"], summary["version"], summary["suspects"]) == ("rejected", 1, [])
    assert summary["accuracy"] == 0.5
    assert summary["p_value"] < 0.001


def test_a_rollback_stands_until_something_is_new(started, dumps, store):
    first = published(store)
    reviews(200, 400).write_csv(dumps / "night-2.csv")
    assert lexadapt.run(dumps, store)["version"] == 2
    assert published(store) != first
    lexadapt.rollback(store)
    reviews(100).write_parquet(dumps / "old-reviews-again.parquet")
    assert [lexadapt.run(dumps, store)["status"] for _ in range(2)] == ["unchanged"] * 2
    assert published(store) == first
    assert lexadapt.history(store)["version"].to_list() == [1, 2, 1, 1]
    for version in (None, 7):
        with pytest.raises(lexadapt.InputError, match="published"):
            lexadapt.rollback(store, version)


def test_pins_take_effect_alone_and_outlast_adaptation(started, dumps, store):
    def score(text):
        return lexadapt.explain(text, store / "lexicon.parquet")["contribution"].sum()

    unpinned, pins = polarities(store), dumps / "pins.csv"
    pins.write_text("term,value\nBalcony,-40\n")
    assert lexadapt.run(dumps, store, pins=pins)["candidate"] is None
    assert score("We had a balcony") < 0
    pins.write_text("term;pos;value\nbasement;noun;40\nzorp;;-2\n")
    assert lexadapt.run(dumps, store)["status"] == "published"
    assert score("We had a balcony") == 0  # It is a cue again.
    assert score("zorp. We had a balcony") > score("zorp. We had a")
    reviews(200, 400).write_csv(dumps / "night-2.csv")
    assert lexadapt.run(dumps, store)["exit_code"] == 0
    assert score("We had a basement") > 0 > score("zorp")
    assert lexadapt.rollback(store, 1)["version"] == 5
    assert score("We had a basement") > 0 > score("zorp")
    pins.unlink()
    with pytest.raises(lexadapt.InputError, match="--pins"):
        lexadapt.run(dumps, store)
    lexadapt.run(dumps, store, pins="")
    assert polarities(store) == unpinned


def judged(labels, is_right):
    other = {"pos": "neg", "neg": "pos"}
    sentiments = [
        label if right else other[label] for label, right in zip(labels, is_right, strict=True)
    ]
    return pl.DataFrame({"label": labels, "sentiment": sentiments, "is_held_out": True})


@given(lost=st.integers(0, 30), gained=st.integers(0, 15))
def test_the_paired_test_follows_the_exact_one(lost, gained):
    labels, both = ["pos", "neg"] * 30, [True] * (60 - lost - gained)
    candidate = judged(labels, [False] * lost + [True] * gained + both)
    current = judged(labels, [True] * lost + [False] * gained + both)
    exact = binomtest(gained, lost + gained, alternative="less").pvalue if lost + gained else 1
    found = gate.p_worse(candidate, current, "is_held_out")
    # It never rejects where the exact test would not, and always where that is sure.
    if found < gate.SIGNIFICANCE or exact < gate.SIGNIFICANCE / 1.5:
        assert max(found, exact) < gate.SIGNIFICANCE
    if exact < 2 * gate.SIGNIFICANCE:
        assert found == pytest.approx(exact, abs=0.012)


def test_a_lexicon_that_leans_to_one_class_does_not_call_a_sound_dump_inverted():
    draw = random.Random(0)
    assert not is_inverted(judged(["neg"] * 200, [draw.random() < 0.4 for _ in range(200)]))
    assert is_inverted(judged(["neg"] * 200, [draw.random() < 0.1 for _ in range(200)]))


def test_unrated_reviews_are_published_with_no_accuracy_until_they_drift(dumps, store):
    reviews(300).drop("rating").write_csv(dumps / "night-1.csv")
    summary = lexadapt.run(dumps, store, base=BASE)
    assert (summary["status"], summary["exit_code"]) == ("published", 0)
    assert summary["accuracy"] is summary["base_accuracy"] is None
    assert {row[0]: row[2] for row in polarities(store)}["balcony"] > 0

    table = lexadapt.load_lexicon(BASE).table
    lexadapt.Lexicon(table.with_columns(-pl.col("polarity"))).write(
        base := dumps.parent / "b.parquet"
    )
    summary = lexadapt.run(dumps, store, base=base)
    assert (summary["status"], summary["version"]) == ("rejected", 1)
    assert "drifted" in summary["message"]


def test_the_kept_total_follows_new_and_changed_shards(started, dumps, store):
    for night in range(2, 5):
        reviews(50, 1_000 * night).write_csv(dumps / f"night-{night}.csv")
        lexadapt.run(dumps, store)
    lexadapt.forget(["r2003"], store)
    opened = Store(store)
    kept = total_summary(opened)
    opened.manifest.tables.clear()
    refresh_summaries(opened, Settings(base=BASE), Tagging())
    for table, whole in zip(kept, total_summary(opened), strict=True):
        assert Counter(table.rows()) == Counter(whole.rows())
    assert kept.days["size"].sum() == 549
