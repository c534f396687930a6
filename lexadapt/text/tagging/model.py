"""The built-in tagger: a linear model over a five-word window, with no tag history.

Every feature belongs to one form, so a form's votes for each label, from each place in the window,
are added up once. Tagging a token is then the sum of five rows and an argmax, and only
ambiguous words need that.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain, repeat

import numpy as np
import polars as pl

from lexadapt.languages.cleaning import BREAK
from lexadapt.languages.morphology import Morphology
from lexadapt.languages.packs import load_pack
from lexadapt.runtime.growing import Columns
from lexadapt.runtime.kernels import ahead, kernel, prefetch
from lexadapt.runtime.tables import read_ipc
from lexadapt.text.tagging.features import grouped_features

Label = tuple[str, str | None]

WINDOW = 5
# One width for every language, so that the compiler can unroll the inner loop.
LABEL_SLOTS = 24
AMBIGUOUS = -1
_VOTES = WINDOW * LABEL_SLOTS
# The sums run over this many slots, which suits vector registers. The surplus ones get no weight.
_LANES = 32
_ROW = _VOTES + _LANES - LABEL_SLOTS
# A label rides in the low bits of its total, so that a plain maximum finds it.
_WEIGHTS = np.array([_LANES * (lane < LABEL_SLOTS) for lane in range(_LANES)], np.int16)
_RIDERS = np.where(_WEIGHTS, np.arange(_LANES), -(2**15)).astype(np.int16)
LABELS: list[Label] = [
    *((tag, None) for tag in ("NOUN", "PROPN", "ADJ", "ADV", "VERB", "AUX", "PRON", "DET", "ADP")),
    *((tag, None) for tag in ("CCONJ", "SCONJ", "PART", "NUM", "INTJ", "PUNCT", "SYM", "X")),
    *(("VERB", mood) for mood in ("Ind", "Sub", "Cnd", "Imp")),
    *(("AUX", mood) for mood in ("Ind", "Sub", "Cnd")),
]


class TaggerModel:
    """`weights` has a row per `feature`, with its int8 `votes` by place in the window and label.

    A feature is its kind, a space and its value. A word that always has the same label names it
    in `only_label`; other rows hold `AMBIGUOUS`.
    """

    def __init__(self, weights: pl.DataFrame, morphology: Morphology) -> None:
        self._morphology = morphology
        self._rows: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for row, feature in enumerate(weights["feature"].to_list()):
            self._rows[feature[:1]][feature[2:]] = row
        self._votes = weights["votes"].to_numpy()
        self._only_labels = weights["only_label"].to_numpy()

    def describe(self, forms: list[str], spellings: list[str]) -> Columns:
        """Each form's `votes` by place in the window and label, and its `only_label`."""
        own, shared, groups = grouped_features(forms, spellings, self._morphology)
        ids = np.concatenate([self._look_up(own), self._look_up(shared).take(groups, axis=1)])
        votes = _add_votes(ids, self._votes)
        votes[np.fromiter(map(BREAK.__eq__, forms), bool, len(forms))] = 0
        return {"votes": votes, "only_label": self._only_labels[ids[0]]}

    def _look_up(self, features: Mapping[str, Iterable[str]]) -> np.ndarray:
        # Row 0 is all zeros, and stands for a feature that training never met.
        rows = (map(self._rows[kind].get, values, repeat(0)) for kind, values in features.items())
        return np.fromiter(chain.from_iterable(rows), np.int32).reshape(len(features), -1)

    def choose(self, described: Columns, form_ids: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        """Each token's index in `LABELS`. Form 0 must be `BREAK`; `sentences` never decreases."""
        return _choose(described["votes"], described["only_label"], form_ids, sentences)


@cache
def load_model(language: str) -> TaggerModel | None:
    pack = load_pack(language)
    path = pack.file("tagger.arrow")
    return TaggerModel(read_ipc(path), pack.morphology) if path else None


@kernel
def _add_votes(features: np.ndarray, votes: np.ndarray) -> np.ndarray:
    rows, total = np.zeros((features.shape[1], _ROW), np.int8), np.empty(_VOTES, np.int16)
    for form in range(len(rows)):
        total[:] = 0
        for feature in features[:, form]:
            for vote in range(_VOTES):
                total[vote] += votes[feature, vote]
        for vote in range(_VOTES):
            rows[form, vote] = min(max(total[vote], -128), 127)
    return rows


@kernel
def _choose(
    rows: np.ndarray, only_labels: np.ndarray, form_ids: np.ndarray, sentences: np.ndarray
) -> np.ndarray:
    chosen, ambiguous = np.empty(len(form_ids), np.int8), np.empty(len(form_ids), np.uint32)
    if not len(form_ids):
        return chosen
    # Where each token's votes start, with two breaks before and after each sentence.
    before = 2 * sentences[0]
    padded = np.zeros(len(form_ids) + 2 * sentences[-1] - before + 4, np.uint32)
    for token in range(len(form_ids)):
        form = np.uint64(form_ids[token])
        padded[np.uint64(token + 2 * sentences[token] - before + 2)] = form * np.uint64(_ROW)
        chosen[token] = only_labels[form]
    count = np.uint64(0)
    for token in range(len(form_ids)):
        ambiguous[count] = token
        count += np.uint64(chosen[token] == AMBIGUOUS)

    votes = rows.ravel()
    fetched = np.uint64(0)
    for each in range(count):
        token = ambiguous[each]
        # Two rows for each ambiguous token keep up with the text, and need no branch.
        fetched = max(fetched, np.uint64(token))
        for _ in range(2):
            row = ahead(form_ids, fetched) * np.uint64(_ROW)
            prefetch(votes, row)
            prefetch(votes, row + np.uint64(_ROW // 2))
            fetched = min(fetched + np.uint64(1), np.uint64(token + 16))
        first = token + 2 * sentences[token] - before
        best = np.int16(-(2**15))
        for lane in range(_LANES):
            total = 0
            for place in range(WINDOW):
                start = padded[np.uint64(first + place)]
                total += votes[start + np.uint64(place * LABEL_SLOTS + lane)]
            best = max(best, np.int16(np.int16(total) * _WEIGHTS[lane] + _RIDERS[lane]))
        chosen[token] = best & _LANES - 1
    return chosen
