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
    cells, width = rows.ravel(), np.uint64(_VOTES + 1)
    chosen, ambiguous = np.empty(len(form_ids), np.uint8), np.empty(len(form_ids), np.uint32)
    only_labels, count = rows[:, _VOTES].astype(np.int8), np.uint64(0)
    for place in range(len(form_ids)):
        only_label = only_labels[np.uint64(form_ids[place])]
        chosen[place], ambiguous[count] = only_label, place
        count += np.uint64(only_label == AMBIGUOUS)

    last = len(form_ids) - 1
    for each in range(count):
        token, own = ambiguous[each], sentences[ambiguous[each]]
        a, b = np.uint64(max(token - 2, 0)), np.uint64(max(token - 1, 0))
        d, e = np.uint64(min(token + 1, last)), np.uint64(min(token + 2, last))
        has_a = np.int16(-np.int16((token >= 2) & (sentences[a] == own)))
        has_b = np.int16(-np.int16((token >= 1) & (sentences[b] == own)))
        has_d = np.int16(-np.int16((token < last) & (sentences[d] == own)))
        has_e = np.int16(-np.int16((token < last - 1) & (sentences[e] == own)))
        # From here on, each is the place of its form's votes.
        a = np.uint64(form_ids[a]) * width
        b = np.uint64(form_ids[b]) * width + np.uint64(LABEL_SLOTS)
        c = np.uint64(form_ids[ambiguous[each]]) * width + np.uint64(2 * LABEL_SLOTS)
        d = np.uint64(form_ids[d]) * width + np.uint64(3 * LABEL_SLOTS)
        e = np.uint64(form_ids[e]) * width + np.uint64(4 * LABEL_SLOTS)
        best = np.int32(-(2**30))
        for label in range(LABEL_SLOTS):
            at = np.uint64(label)
            before = (cells[a + at] & has_a) + (cells[b + at] & has_b)
            after = (cells[d + at] & has_d) + (cells[e + at] & has_e)
            # The label rides in the low bits, so that a plain maximum finds it.
            best = max(
                best,
                np.int32(
                    np.int32(np.int16(before + cells[c + at] + after)) * np.int32(32)
                    + np.int32(label)
                ),
            )
        chosen[np.uint64(token)] = best & 31
    return chosen
