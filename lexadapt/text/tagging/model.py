"""The built-in tagger: a linear model over a five-word window, with no tag history.

Every feature belongs to one form, so a form's votes for each label, from each place in the window,
are added up once. Tagging a token is then the sum of five rows and an argmax, and only
ambiguous words need that.
"""

from functools import cache
from itertools import chain, repeat

import numpy as np
import polars as pl

from lexadapt.languages.morphology import Morphology
from lexadapt.languages.packs import load_pack
from lexadapt.runtime.kernels import kernel
from lexadapt.text.tagging.features import REACH, form_features

Label = tuple[str, str | None]

WINDOW = 5
# One width for every language, so that the compiler can unroll the inner loop.
LABEL_SLOTS = 24
AMBIGUOUS = -1
_VOTES = WINDOW * LABEL_SLOTS
LABELS: list[Label] = [
    *((tag, None) for tag in ("NOUN", "PROPN", "ADJ", "ADV", "VERB", "AUX", "PRON", "DET", "ADP")),
    *((tag, None) for tag in ("CCONJ", "SCONJ", "PART", "NUM", "INTJ", "PUNCT", "SYM", "X")),
    *(("VERB", mood) for mood in ("Ind", "Sub", "Cnd", "Imp")),
    *(("AUX", mood) for mood in ("Ind", "Sub", "Cnd")),
]


class TaggerModel:
    """`weights` has a row per `feature`, with its int8 `votes` by place in the window and label.

    A word that always has the same label names it in `only_label`; other rows hold `AMBIGUOUS`.
    """

    def __init__(self, weights: pl.DataFrame, morphology: Morphology) -> None:
        self._morphology = morphology
        features = weights["feature"].to_list()
        self._feature_ids = dict(zip(features, range(len(features)), strict=True))
        self._votes = weights["votes"].to_numpy()
        self._only_labels = weights["only_label"].to_numpy()

    def describe(self, forms: list[str], spellings: list[str]) -> np.ndarray:
        """An int16 row per form: votes by place in the window and label, then `only_label`."""
        features = chain.from_iterable(form_features(forms, spellings, self._morphology))
        # Row 0 is all zeros, and stands for a feature that training never met.
        ids = np.fromiter(map(self._feature_ids.get, features, repeat(0)), np.int32)
        return _add_votes(ids.reshape(len(REACH), len(forms)), self._votes, self._only_labels)

    def choose(self, rows: np.ndarray, form_ids: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """Each token's index in `LABELS`. `form_ids` index `rows`; `sentences` never decreases."""
        return _choose(np.ascontiguousarray(rows), form_ids, sentences)


@cache
def load_model(language: str) -> TaggerModel | None:
    pack = load_pack(language)
    path = pack.file("tagger.arrow")
    return TaggerModel(pl.read_ipc(path.read_bytes()), pack.morphology) if path else None


@kernel
def _add_votes(features: np.ndarray, votes: np.ndarray, only_labels: np.ndarray) -> np.ndarray:
    rows = np.zeros((features.shape[1], _VOTES + 1), np.int16)
    for form in range(len(rows)):
        for feature in features[:, form]:
            for vote in range(_VOTES):
                rows[form, vote] += votes[feature, vote]
        rows[form, _VOTES] = only_labels[features[0, form]]
    return rows


@kernel
def _choose(rows: np.ndarray, form_ids: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    # Neither loop branches on the text: a wrong guess by the processor costs more than the sums.
    chosen = np.empty(len(form_ids), np.uint8)
    ambiguous = np.empty(len(form_ids), np.int32)
    count = 0
    for token in range(len(form_ids)):
        only_label = rows[np.uint32(form_ids[token]), _VOTES]
        chosen[token] = only_label
        ambiguous[np.uint32(count)] = token
        count += only_label == AMBIGUOUS

    last = len(form_ids) - 1
    for token in ambiguous[:count]:
        a, b = np.uint32(max(token - 2, 0)), np.uint32(max(token - 1, 0))
        c = np.uint32(token)
        d, e = np.uint32(min(token + 1, last)), np.uint32(min(token + 2, last))
        has_a = np.int16((token >= 2) & (sentences[a] == sentences[c]))
        has_b = np.int16((token >= 1) & (sentences[b] == sentences[c]))
        has_d = np.int16((token < last) & (sentences[d] == sentences[c]))
        has_e = np.int16((token < last - 1) & (sentences[e] == sentences[c]))
        best = np.int32(-(2**30))
        for label in range(LABEL_SLOTS):
            votes = np.int16(
                has_a * rows[np.uint32(form_ids[a]), label]
                + has_b * rows[np.uint32(form_ids[b]), LABEL_SLOTS + label]
                + rows[np.uint32(form_ids[c]), 2 * LABEL_SLOTS + label]
                + has_d * rows[np.uint32(form_ids[d]), 3 * LABEL_SLOTS + label]
                + has_e * rows[np.uint32(form_ids[e]), 4 * LABEL_SLOTS + label]
            )
            # The label rides in the low bits, so that a plain maximum finds it.
            best = max(best, np.int32(votes * 32 + label))
        chosen[c] = best & 31
    return chosen
