"""The built-in tagger: a linear model over a five-word window, with no tag history.

Every feature belongs to one form, so a form's votes for each label, from each place in the window,
are added up once. Tagging a token is then the sum of five rows and an argmax.
"""

from functools import cache
from itertools import chain, repeat

import numba
import numpy as np
import polars as pl

from lexadapt.resources import DATA
from lexadapt.tagging.features import REACH, form_features
from lexadapt.tagging.morphology import Morphology, load_morphology

Label = tuple[str, str | None]

WINDOW = 5
# One width for every language, so that the compiler can unroll the inner loop.
LABEL_SLOTS = 24
LABELS: list[Label] = [
    *((tag, None) for tag in ("NOUN", "PROPN", "ADJ", "ADV", "VERB", "AUX", "PRON", "DET", "ADP")),
    *((tag, None) for tag in ("CCONJ", "SCONJ", "PART", "NUM", "INTJ", "PUNCT", "SYM", "X")),
    *(("VERB", mood) for mood in ("Ind", "Sub", "Cnd", "Imp")),
    *(("AUX", mood) for mood in ("Ind", "Sub", "Cnd")),
]


class Model:
    """`weights` has a row per `feature`, with its int8 `votes` by place in the window and label."""

    labels = LABELS

    def __init__(self, weights: pl.DataFrame, morphology: Morphology) -> None:
        self._morphology = morphology
        features = weights["feature"].to_list()
        self._feature_ids = dict(zip(features, range(len(features)), strict=True))
        self._votes = weights["votes"].to_numpy()

    def describe(self, forms: list[str]) -> np.ndarray:
        """The votes of each form: int16, by form, then place in the window and label."""
        features = chain.from_iterable(map(form_features, forms, repeat(self._morphology)))
        # Row 0 is all zeros, and stands for a feature that training never met.
        ids = np.fromiter(map(self._feature_ids.get, features, repeat(0)), np.int32)
        rows = np.zeros((len(forms), WINDOW * LABEL_SLOTS), np.int16)
        for column in ids.reshape(len(forms), len(REACH)).T:
            rows += self._votes[column]
        return rows

    def choose(self, rows: np.ndarray, form_ids: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """Each token's index in `labels`. `form_ids` index `rows`; `sentences` never decreases."""
        return _choose(np.ascontiguousarray(rows), form_ids, sentences)


@cache
def load_model(language: str) -> Model:
    return Model(pl.read_ipc(DATA / language / "tagger.arrow"), load_morphology(language))


@numba.njit(cache=True, nogil=True)
def _choose(rows: np.ndarray, form_ids: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    last = len(form_ids) - 1
    chosen = np.empty(len(form_ids), np.uint8)
    for token in range(len(form_ids)):
        best = np.int32(-(2**30))
        a, b = max(token - 2, 0), max(token - 1, 0)
        d, e = min(token + 1, last), min(token + 2, last)
        # A neighbour outside the sentence is multiplied by 0, which is cheaper than a branch.
        has_a = np.int16((token >= 2) & (sentences[a] == sentences[token]))
        has_b = np.int16((token >= 1) & (sentences[b] == sentences[token]))
        has_d = np.int16((token < last) & (sentences[d] == sentences[token]))
        has_e = np.int16((token < last - 1) & (sentences[e] == sentences[token]))
        row_a, row_b = rows[np.uint32(form_ids[a])], rows[np.uint32(form_ids[b])]
        row_d, row_e = rows[np.uint32(form_ids[d])], rows[np.uint32(form_ids[e])]
        own = rows[np.uint32(form_ids[token])]
        for label in range(LABEL_SLOTS):
            votes = np.int16(
                has_a * row_a[label]
                + has_b * row_b[LABEL_SLOTS + label]
                + own[2 * LABEL_SLOTS + label]
                + has_d * row_d[3 * LABEL_SLOTS + label]
                + has_e * row_e[4 * LABEL_SLOTS + label]
            )
            # The label rides in the low bits, so that a plain maximum finds it.
            best = max(best, np.int32(votes * 32 + label))
        chosen[token] = best & 31
    return chosen
