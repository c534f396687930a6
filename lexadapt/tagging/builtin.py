"""The default tagger: the linear model's labels, joined to lemmas once per distinct word."""

from dataclasses import replace

import numpy as np

from lexadapt.memo import Described
from lexadapt.tagging.model import load_model
from lexadapt.tagging.tokens import Tokens, Words
from lexadapt.tokenising.vocabulary import Stream


class BuiltinTagger:
    """Tags streams of numbers that point into `forms`."""

    def __init__(self, forms: list[str]) -> None:
        self._forms = forms
        self._languages: dict[str, tuple[Described[str], Words]] = {}

    def tag(self, stream: Stream, language: str, rows: np.ndarray) -> Tokens:
        model = load_model(language)
        if language not in self._languages:
            scores = Described(self._forms, model.describe)
            self._languages.setdefault(language, (scores, Words(language)))
        scores, words = self._languages[language]
        labels = model.choose(scores.rows(), stream.ids, stream.sentences)

        def add_words(new: np.ndarray) -> list[int]:
            pairs = zip(stream.ids[new].tolist(), labels[new].tolist(), strict=True)
            return [words.add(self._forms[form], *model.labels[label]) for form, label in pairs]

        keys = np.left_shift(stream.ids, 8, dtype=np.int64)
        keys |= labels
        return Tokens(words, replace(stream, ids=words.numbers.get(keys, add_words)), rows)
