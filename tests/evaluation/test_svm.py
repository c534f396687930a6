import random

import polars as pl
import pytest

import lexadapt
from lexadapt import InputError
from lexadapt.evaluation import metrics
from lexadapt.evaluation.svm import chi_square_p


def reviews(size, rare=""):
    """Only "garden" and "cellar" tell the classes apart, and no lexicon rates them."""
    texts = [f"the {('garden', 'cellar')[row % 2]}" for row in range(size)]
    texts[0] += rare
    return pl.DataFrame({"text": texts, "label": ["pos", "neg"] * (size // 2)})


def test_the_svm_learns_what_the_lexicon_lacks_from_words_seen_four_times():
    frame = reviews(40, " door door door wall wall wall walls")
    report = lexadapt.evaluate(frame, svm=True)
    found = report.pop("svm")
    assert (found["accuracy"], found["lexicon_accuracy"], found["unigrams"]) == (1, 0, 4)
    assert found["p_value"] < 0.001
    assert report == lexadapt.evaluate(frame)


def test_no_review_is_judged_by_a_model_that_saw_it_and_runs_agree():
    words = [a + b + c for a in "bcdfg" for b in "aeiou" for c in "lmnprst"]
    draw = random.Random(0)
    texts = [" ".join(draw.sample(words, 30)) for _ in range(100)]
    noise = pl.DataFrame({"text": texts, "label": ["pos", "neg"] * 50})
    first, second = (lexadapt.evaluate(noise, svm=True, lang="en")["svm"] for _ in range(2))
    assert first == second
    assert first["accuracy"] < 0.7


def test_a_large_input_is_sampled_for_the_svm_alone(monkeypatch):
    monkeypatch.setattr(metrics, "MAX_REVIEWS", 50)
    report = lexadapt.evaluate(reviews(400).sort("label"), svm=True)
    assert (report["labelled"], report["svm"]["reviews"]) == (400, 50)


def test_too_few_reviews_get_a_message():
    with pytest.raises(InputError, match=r"needs 10 positive and 10 negative.*has 9 and 9"):
        lexadapt.evaluate(reviews(18), svm=True)


def test_chi_square():
    # Expected counts are 70 and 30, so the statistic is 2 * (100/70 + 100/30) = 9.52.
    assert chi_square_p(80, 60, 100) == pytest.approx(0.00203, abs=1e-5)
    assert chi_square_p(100, 100, 100) == 1
