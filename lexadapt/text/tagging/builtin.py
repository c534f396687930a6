"""The default tagger: the linear model's labels, joined to lemmas once per distinct word."""

import unicodedata
from dataclasses import replace
from functools import partial

import numpy as np

from lexadapt.languages.packs import load_pack
from lexadapt.runtime.growing import Columns, GrowingTable
from lexadapt.runtime.kernels import gather, kernel
from lexadapt.runtime.memo import DenseMap
from lexadapt.text.tagging.model import LABEL_SLOTS, LABELS, load_model
from lexadapt.text.tagging.tokens import Tokens, Words
from lexadapt.text.tokenising.vocabulary import Stream

# With no model, a form is tagged by the Unicode category of its first character.
_TAGS_BY_CATEGORY = {"N": "NUM", "P": "PUNCT", "S": "SYM"}


class BuiltinTagger:
    """Tags streams of one language, whose numbers point into `forms`."""

    def __init__(self, forms: list[str], language: str) -> None:
        self._forms = forms
        self._model = load_model(language)
        self._words = Words(language)
        self._word_numbers = DenseMap()
        # A method here would make a cycle, which keeps a forgotten vocabulary in memory.
        self._described = GrowingTable(forms, partial(_describe, language))

    def tag(self, stream: Stream, rows: np.ndarray) -> Tokens:
        def add_words(new: np.ndarray) -> list[int]:
            forms, chosen = stream.ids[new].tolist(), labels[new].tolist()
            return self._words.add(
                [self._forms[form] for form in forms],
                [LABELS[label][0] for label in chosen],
                [LABELS[label][1] for label in chosen],
                described["spelling"].take(forms).tolist(),
            )

        described = self._described.columns()
        if self._model:
            labels = self._model.choose(described, stream.ids, stream.sentences)
        else:
            labels = gather(described["only_label"], stream.ids)
        words = self._word_numbers.get(_pairs(stream.ids, labels), add_words)
        return Tokens(self._words, replace(stream, ids=words), rows)


def _describe(language: str, forms: list[str]) -> Columns:
    spellings = load_pack(language).morphology.spellings(forms)
    spelt = {"spelling": np.array(spellings, object)}
    if model := load_model(language):
        return spelt | model.describe(forms, spellings)
    tags = (_TAGS_BY_CATEGORY.get(unicodedata.category(form[0])[0], "X") for form in forms)
    return spelt | {"only_label": np.array([LABELS.index((tag, None)) for tag in tags], np.int8)}


@kernel
def _pairs(forms: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A key for each form and label. Neighbouring forms with one label share a cache line."""
    keys = np.empty(len(forms), np.int32)
    for token in range(len(keys)):
        keys[token] = ((forms[token] >> 4) * LABEL_SLOTS + labels[token]) << 4 | forms[token] & 15
    return keys
