"""`adapt` and `score` as a scikit-learn estimator."""

from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted

from lexadapt.api.adapting import adapt
from lexadapt.api.scoring import score
from lexadapt.lexicon.file import LexiconLike
from lexadapt.runtime.errors import InputError

_PLAINLY_REVERSED = -0.1  # As a covariance. On a scale of school marks, 1 is best.


class LexiconClassifier(ClassifierMixin, BaseEstimator):
    """Classifies texts with a lexicon adapted to them, which is `lexicon_` once it is fitted.

    `y` holds ratings, or classes of any names. The parameters are those of `adapt`.
    """

    def __init__(
        self,
        base: LexiconLike = "general",
        method: str | None = None,
        select: str | None = None,
        tagger: str | None = None,
        lang: str | None = None,
    ) -> None:
        self.base = base
        self.method = method
        self.select = select
        self.tagger = tagger
        self.lang = lang

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        texts, y = _texts(X), column_or_1d(y)
        check_consistent_length(texts, y)
        assert_all_finite(y, input_name="y")
        self.classes_, classes = np.unique(y, return_inverse=True)
        self.class_stars_ = self._stars_of_classes(texts, classes)
        self.class_shares_ = np.bincount(classes) / len(classes)
        reviews = pl.DataFrame({"text": texts, "rating": self.class_stars_[classes]})
        self.lexicon_ = adapt(
            reviews,
            self.base,
            self.method,
            self.select,
            tagger=self.tagger,
            lang=self.lang,
            scale="1-5",
        )
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """A text with no verdict gets the shares that the classes had in training."""
        check_is_fitted(self)
        scores = score(_texts(X), self.lexicon_, lang=self.lang)
        if len(self.classes_) == 2:
            positive = scores["probability"].to_numpy()[:, None]
            # `probability` takes both classes to be equally common.
            chances = np.where(self.class_stars_ > 3, positive, 1 - positive) * self.class_shares_
            chances /= chances.sum(axis=1, keepdims=True)
        else:
            # A bell around the expected rating, about as wide as its usual error.
            chances = softmax(-((scores["stars"].to_numpy()[:, None] - self.class_stars_) ** 2), 1)
        return np.where(np.isnan(chances), self.class_shares_, chances)

    def predict(self, X: ArrayLike) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Log odds: of the second class where there are two, and else of each."""
        logs = np.log(self.predict_proba(X).clip(1e-300))
        return logs[:, 1] - logs[:, 0] if len(self.classes_) == 2 else logs

    def _stars_of_classes(self, texts: pl.Series, classes: np.ndarray) -> np.ndarray:
        """Neither names nor numbers say which class is the happy one, so the base lexicon does."""
        names = self.classes_
        if len(names) < 2:
            raise InputError(f"y needs at least two classes. It has {names}.")
        signs = np.sign(score(texts, self.base, tagger=self.tagger)["score"].fill_null(0))
        moods = np.bincount(classes, signs) / np.bincount(classes)
        # 0, 1 and 2 are as often codes in any order. A wider range is a scale.
        if len(names) > 2 and np.issubdtype(names.dtype, np.number) and np.ptp(names) > 2:
            stars = np.interp(names, names[[0, -1]], [1, 5])
            is_reversed = np.cov(stars[classes], signs)[0, 1] < _PLAINLY_REVERSED
            return 6 - stars if is_reversed else stars
        return np.linspace(1, 5, len(names))[moods.argsort(kind="stable").argsort()]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(X: ArrayLike) -> pl.Series:
    cells = np.asarray(X, dtype=object)
    if not (cells.ndim == 1 or cells.shape[1:] == (1,)):
        raise InputError("X is a list or one column of texts.")
    if any(isinstance(cell, bytes) for cell in cells.flat):
        raise InputError("X holds bytes. Decode them, as load_files does with an `encoding`.")
    return pl.Series(
        [cell if isinstance(cell, str) else None for cell in cells.flat], dtype=pl.String
    )
