"""The baseline of Brooke, Tofiloski and Taboada 2009, section 4.2: a linear SVM on unigrams."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from lexadapt.evaluation import metrics
from lexadapt.evaluation.significance import chi_square_p
from lexadapt.pipeline.batches import Batch
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.scores import Scoring, score_reviews
from lexadapt.text.tagging.tokens import Tokens

FOLDS = 10
MIN_COUNT = 4
MAX_REVIEWS = 10_000
SEED = 0

Sampled = tuple[tuple[metrics.Tally, int], pl.DataFrame]


def sample(batch: Batch, scoring: Scoring) -> Sampled:
    """A shard's tally, and its labelled reviews' `lemmas`, each with a random `draw`."""
    chunks = list(batch.tokens)
    scored = score_reviews(replace(batch, tokens=iter(chunks)), scoring, keep=["label"])
    draws = np.random.default_rng([SEED, batch.number]).random(len(batch.reviews))
    none = pl.DataFrame(schema={"row": pl.UInt32, "lemmas": pl.List(pl.String)})
    reviews = (
        scored.frame.select("label", "sentiment", draw=pl.Series(draws))
        .with_row_index("row")
        .drop_nulls("label")
        .join(pl.concat([none, *map(_lemmas, chunks)]), on="row", how="left")
    )
    return metrics.tally_scored(scored), reviews


def summarise(shards: Iterable[Sampled]) -> dict[str, Any]:
    """The lexicon's report, with the SVM's under `svm`."""
    kept: list[pl.DataFrame] = []

    def tallies() -> Iterator[tuple[metrics.Tally, int]]:
        for tally, reviews in shards:
            # The lowest draws are a uniform sample of all the shards so far.
            kept[:] = [pl.concat([*kept, reviews]).sort("draw").head(MAX_REVIEWS)]
            yield tally

    return metrics.summarise(tallies()) | {"svm": _cross_validate(kept[0])}


def _lemmas(tokens: Tokens) -> pl.DataFrame:
    used, word = tokens.used_words()
    lemmas = pl.Series([each.lemma.lower() for each in used], dtype=pl.String)
    rows = pl.Series(tokens.rows[tokens.stream.reviews()], dtype=pl.UInt32)
    return pl.DataFrame({"row": rows, "lemmas": lemmas.gather(word)}).group_by("row").agg("lemmas")


def _cross_validate(reviews: pl.DataFrame) -> dict[str, Any]:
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
