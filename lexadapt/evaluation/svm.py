"""The baseline of Brooke, Tofiloski and Taboada 2009, section 4.2: a linear SVM on unigrams."""

from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from scipy.stats import chi2_contingency
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from lexadapt.runtime.errors import InputError

FOLDS = 10
MIN_COUNT = 4
SEED = 0


def cross_validate(reviews: pl.DataFrame) -> dict[str, Any]:
    """The SVM's figures on a `LEMMA_SAMPLE`, beside the lexicon's."""
    is_positive = (reviews["label"] == "pos").to_numpy()
    sizes = int(is_positive.sum()), int((~is_positive).sum())
    if min(sizes) < FOLDS:
        raise InputError(
            f"--svm needs {FOLDS} positive and {FOLDS} negative reviews for its {FOLDS} folds, "
            f"and has {sizes[0]:,} and {sizes[1]:,}."
        )
    features = _presence(reviews)
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=SEED)
    guesses = cross_val_predict(LinearSVC(random_state=SEED), features, is_positive, cv=folds)
    right = int((guesses == is_positive).sum())
    lexicon_right = int((reviews["label"] == reviews["sentiment"]).sum())
    return {
        "reviews": len(reviews),
        "unigrams": features.shape[1],
        "accuracy": right / len(reviews),
        "balanced_accuracy": float(balanced_accuracy_score(is_positive, guesses)),
        "lexicon_accuracy": lexicon_right / len(reviews),
        "p_value": chi_square_p(right, lexicon_right, len(reviews)),
    }


def _presence(reviews: pl.DataFrame) -> csr_matrix:
    """Which of the frequent lemmas each review has, scaled to unit length."""
    cells = (
        reviews.select("lemmas")
        .with_row_index("row")
        .explode("lemmas")
        .drop_nulls()
        .filter(pl.len().over("lemmas") >= MIN_COUNT)
        .unique()
        .select("row", column=pl.col("lemmas").rank("dense") - 1)
        .sort("row", "column")
    )
    if cells.is_empty():
        raise InputError(f"--svm found no word that occurs {MIN_COUNT} times in the reviews.")
    places = cells["row"].to_numpy(), cells["column"].to_numpy()
    shape = len(reviews), cells["column"].n_unique()
    return normalize(csr_matrix((np.ones(len(cells)), places), shape))


def chi_square_p(first_right: int, second_right: int, size: int) -> float:
    """The p-value of Pearson's chi-square test, for two methods that each judged `size` reviews."""
    if first_right == second_right:
        return 1.0
    table = [[right, size - right] for right in (first_right, second_right)]
    return float(chi2_contingency(table, correction=False).pvalue)
