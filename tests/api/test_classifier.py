import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import lexadapt
from lexadapt import LexiconClassifier
from lexadapt.runtime.resources import DATA

RATED = pl.read_csv(DATA / "sample" / "reviews.csv").head(300)
REVIEWS = RATED.filter(pl.col("rating") != 3)
TEXTS, IS_POSITIVE = REVIEWS["text"].to_list(), (REVIEWS["rating"] > 3).to_numpy()
PLAIN = ["A wonderful, lovely stay.", "An awful, filthy room."]


def test_it_is_cross_validated_inside_a_pipeline():
    pipeline = make_pipeline(
        make_column_transformer(("passthrough", ["text"])), LexiconClassifier()
    )
    areas = cross_val_score(pipeline, REVIEWS.to_pandas(), IS_POSITIVE, cv=2, scoring="roc_auc")
    assert areas.min() > 0.8


@pytest.mark.parametrize(("happy", "unhappy"), [("pos", "neg"), ("glad", "sad"), (0, 1)])
def test_two_classes_may_have_any_names_and_survive_pickling(happy, unhappy):
    fitted = LexiconClassifier().fit(TEXTS, np.where(IS_POSITIVE, happy, unhappy))
    fitted = pickle.loads(pickle.dumps(fitted))
    assert fitted.predict(PLAIN).tolist() == [happy, unhappy]
    assert lexadapt.score(pl.Series(PLAIN), fitted.lexicon_)["sentiment"].to_list() == [
        "pos",
        "neg",
    ]
    assert fitted.predict_proba([*PLAIN, None, ""]).sum(axis=1) == pytest.approx(1)


def test_ratings_are_predicted_as_ratings():
    high, low = LexiconClassifier().fit(RATED["text"], RATED["rating"]).predict(PLAIN)
    assert high in (4, 5)
    assert low in (1, 2)


@pytest.mark.parametrize(
    "names", [["neg", "neg", "mixed", "pos", "pos"], [0, 0, 2, 1, 1], [5, 4, 3, 2, 1]]
)
def test_classes_may_come_in_any_order(names):
    fitted = LexiconClassifier().fit(RATED["text"], np.array(names)[RATED["rating"] - 1])
    high, low = fitted.predict(PLAIN)
    assert high in names[3:]
    assert low in names[:2]


def test_a_text_with_no_evidence_leans_to_the_commoner_class():
    fitted = LexiconClassifier().fit(TEXTS, IS_POSITIVE)
    assert fitted.predict_proba(["The", ""])[:, 1] == pytest.approx(IS_POSITIVE.mean(), abs=0.05)


def test_misuse_is_explained():
    with pytest.raises(NotFittedError):
        LexiconClassifier().predict(PLAIN)
    with pytest.raises(ValueError, match="two classes"):
        LexiconClassifier().fit(PLAIN, ["x", "x"])
    with pytest.raises(ValueError, match="NaN"):
        LexiconClassifier().fit(PLAIN, [1, np.nan])
    with pytest.raises(ValueError, match="bytes"):
        LexiconClassifier().fit([b"good", b"bad"], [1, 0])
    with pytest.raises(ValueError, match="one column"):
        LexiconClassifier().fit([["a", "b"]], [1])
