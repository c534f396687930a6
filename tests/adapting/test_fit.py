import json

import numpy as np
import polars as pl
import pytest

import lexadapt
from lexadapt.adapting import fit, review_keys
from lexadapt.adapting.calibration import calibrate
from lexadapt.adapting.candidates import find_candidates, frequent_phrases
from lexadapt.adapting.sample import Sample
from lexadapt.runtime.resources import DATA
from lexadapt.text.tagging.texts import Tagging, tag_texts

SAMPLE = DATA / "sample" / "reviews.csv"


@pytest.fixture(scope="module")
def fitted(make_reviews):
    return lexadapt.adapt(make_reviews(200, 200))


def row(lexicon, term):
    return lexicon.table.filter(term=term).row(0, named=True)


def test_it_learns_words_negated_forms_and_phrases(fitted, make_reviews):
    assert row(fitted, "fireplace")["polarity"] > 0 > row(fitted, "cellar")["polarity"]
    assert row(fitted, "be back")["polarity"] > 0 > row(fitted, "said so")["polarity"]
    negated = fitted.table.filter(pl.col("term") == "NOT leak", pl.col("df") > 0)
    assert negated["polarity"].item() > 0
    assert lexadapt.evaluate(make_reviews(200, 200, seed=1), fitted)["accuracy"] > 0.93


def test_each_row_shows_its_evidence(fitted, make_reviews):
    uses = make_reviews(200, 200).select("label", n=pl.col("text").str.count_matches("cellar"))
    found = row(fitted, "cellar")
    assert (found["tf_pos"], found["tf_neg"], found["df"]) == (
        *(uses.filter(label=label)["n"].sum() for label in ("pos", "neg")),
        (uses["n"] > 0).sum(),
    )
    assert (found["base_polarity"], found["source"]) == (0, "fit")
    assert found["delta_tf_idf"] < 0


def test_unseen_words_keep_their_base_polarity(fitted):
    for term in ("atrocious", "superb"):
        general = row(lexadapt.load_lexicon("general"), term)
        assert row(fitted, term)["polarity"] == general["polarity"] != 0
        assert row(fitted, term)["source"] == general["source"]


def test_the_file_alone_scores_and_explains_the_same(fitted, tmp_path):
    fitted.write(path := tmp_path / "lexicon.parquet")
    json.loads(pl.read_parquet_metadata(path)["lexadapt"], parse_constant=pytest.fail)
    text = "Lovely garden!\nIt has a cellar but it did not leak, and we will be back."
    score = lexadapt.score(pl.DataFrame({"text": [text]}), fitted)["score"].item()
    assert lexadapt.explain(text, path)["contribution"].sum() == pytest.approx(score)


@pytest.mark.parametrize(("name", "language"), [("reviews", "en"), ("resenas", "es")])
def test_the_fitted_weights_are_what_the_scorer_computes(name, language):
    frame = pl.read_csv(DATA / "sample" / f"{name}.csv", infer_schema=False)
    texts = frame[max(frame.columns, key=lambda column: frame[column].str.len_chars().sum())]
    labels = ["pos", "neg"] * (len(texts) // 2)
    reviews = pl.DataFrame({"key": review_keys(texts), "label": labels, "rating": None})
    sample = Sample.of(reviews, tag_texts(texts, Tagging("builtin", language, True)), language)
    base = lexadapt.load_lexicon("general", language)
    rules, candidates = fit.fitted_rules(base), find_candidates(base, sample)
    design, _ = fit.measure(candidates, base, rules, sample)

    polarities = np.random.default_rng(0).normal(size=design.shape[1])
    polarities[len(candidates) :: 2] = np.nan
    terms = candidates.select("term", "pos", "overlaps")
    table = pl.concat([terms, terms.with_columns(term="NOT " + pl.col("term"))])
    lexicon = lexadapt.Lexicon(table.with_columns(polarity=polarities).drop_nans(), language)
    scores = fit.Calculator(lexicon, rules).matches(sample.tokens).scores
    weights = fit.Model(candidates, rules, 5).weights(polarities)
    assert design @ weights == pytest.approx(scores, abs=1e-5)


def test_phrases_are_runs_of_words_within_a_sentence():
    texts = pl.Series(["Never again, sir. Paper thin walls"] * 3 + ["once only", "never AGAIN"])
    (tokens,) = tag_texts(texts, Tagging(language="en", is_forced=True))
    expected = ["never again", "paper thin", "thin walls", "paper thin walls"]
    assert frequent_phrases(tokens)["term"].to_list() == expected


def test_skewed_ratings_tilt_the_probability_but_not_the_sign(make_reviews):
    lexicon = lexadapt.adapt(make_reviews(900, 100))
    recall = lexadapt.evaluate(make_reviews(300, 300, seed=1), lexicon)["recall"]
    assert min(recall.values()) > 0.9
    scored = lexadapt.score(make_reviews(900, 100, seed=2), lexicon)
    assert scored["probability"].mean() == pytest.approx(0.9, abs=0.02)


def test_calibration_recovers_a_known_line_for_the_full_mix():
    draw = np.random.default_rng(0)
    is_positive = np.arange(20_000) % 2 == 0
    scores = draw.normal(np.where(is_positive, 1, -1))  # The log odds are twice the score.
    found = calibrate(scores, None, is_positive, share_positive=0.8)
    assert (found.slope, found.intercept) == pytest.approx((2, np.log(4)), abs=0.08)


def test_ratings_that_contradict_the_base_overrule_it(make_reviews):
    def inverted(seed):
        return make_reviews(300, 300, seed).with_columns(pl.col("label").reverse())

    assert lexadapt.evaluate(inverted(1), lexadapt.adapt(inverted(0)))["accuracy"] > 0.9


def test_any_lexicon_can_be_the_base(fitted):
    for base, scale in ((fitted, 5), ("sentiwordnet", 1)):
        lexicon = lexadapt.adapt(SAMPLE, base)
        assert (lexicon.scale, lexicon.scorer) == (scale, "socal")
        assert lexadapt.evaluate(SAMPLE, lexicon)["accuracy"] > 0.9


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_it_scores_the_same_after_export_and_import_or_a_merge(fitted, tmp_path, suffix):
    lexadapt.export_lexicon(fitted, path := tmp_path / f"edit.{suffix}")
    expected = lexadapt.score(SAMPLE, fitted)["score"].to_list()
    for copy in lexadapt.import_lexicon(path, like=fitted), lexadapt.merge_lexicons(fitted, fitted):
        assert lexadapt.score(SAMPLE, copy)["score"].to_list() == pytest.approx(expected)


def test_common_terms_that_say_nothing_get_no_row(fitted):
    assert not {"our", "our number", "."} & set(fitted.table.filter(source="fit")["term"])
