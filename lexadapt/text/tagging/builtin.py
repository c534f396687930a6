"""The default tagger: the linear model's labels, joined to lemmas once per distinct word."""

from dataclasses import replace

import numpy as np

from lexadapt.runtime.memo import DenseMap, GrowingTable, Numbering
from lexadapt.text.tagging.model import load_model
from lexadapt.text.tagging.tokens import Tokens, Words
from lexadapt.text.tokenising.vocabulary import Stream


class BuiltinTagger:
    """Tags streams of one language, whose numbers point into `forms`."""

    def __init__(self, forms: list[str], language: str) -> None:
        self._forms = forms
        self._model = load_model(language)
        self._words = Words(language)
        self._word_numbers = DenseMap()
        # Numbered again, so that one stray review does not cost a language every form there is.
        self._own_numbers = DenseMap()
        self._own_forms: Numbering[str] = Numbering()
        self._votes = GrowingTable(self._own_forms.values, self._model.describe)

    def tag(self, stream: Stream, rows: np.ndarray) -> Tokens:
        def add_forms(new: np.ndarray) -> list[int]:
            return [self._own_forms.add(self._forms[form]) for form in stream.ids[new].tolist()]

        def add_words(new: np.ndarray) -> list[int]:
            tagged = zip(stream.ids[new].tolist(), labels[new].tolist(), strict=True)
            return [
                self._words.add(self._forms[form], *self._model.labels[label])
                for form, label in tagged
            ]

        forms = self._own_numbers.get(stream.ids, add_forms)
        labels = self._model.choose(self._votes.rows(), forms, stream.sentences)
        words = self._word_numbers.get(forms * len(self._model.labels) + labels, add_words)
        return Tokens(self._words, replace(stream, ids=words), rows)
