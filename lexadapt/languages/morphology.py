"""One language's spellings and lemmas. A language with no dictionary has stems for lemmas."""

import re
from contextlib import suppress

import numpy as np
import polars as pl

from lexadapt.languages.dictionary import (
    CLASS_NAMES,
    LONGEST_WORD,
    ROW,
    WORD,
    WORD_CLASS,
    Dictionary,
)
from lexadapt.languages.frequencies import Frequencies
from lexadapt.languages.settings import PackSettings
from lexadapt.languages.spelling import Speller

WORD_CLASSES = {
    "ADJ": "adj",
    "ADV": "adv",
    "NOUN": "noun",
    "PROPN": "noun",
    "VERB": "verb",
    "AUX": "verb",
}
WORDS_SCHEMA = pl.Schema(dict.fromkeys(("word", "entry", "lemma"), pl.String()))

_CLASS_NUMBERS = {tag: CLASS_NAMES.index(name) for tag, name in WORD_CLASSES.items()}
_STEMMER_CODES = {"nb": "no", "nn": "no", "ms": "id", "hr": "sr", "bs": "sr"}


class Morphology:
    """`words` is a pack's `words.parquet`, and `rules` are the rows of its `suffixes.tsv`."""

    def __init__(
        self,
        language: str,
        words: pl.DataFrame,
        rules: list[dict[str, str]],
        settings: PackSettings,
        frequencies: Frequencies,
    ) -> None:
        is_spelling = words["entry"] == "spelling"
        spellings, entries = words.filter(is_spelling), words.filter(~is_spelling)
        standard = spellings["lemma"].fill_null(spellings["word"])
        listed = dict(zip(spellings["word"].to_list(), standard.to_list(), strict=True))
        self.fold, self.fold_each = settings.fold, settings.fold_each
        self.dictionary = Dictionary(entries, rules, settings)
        self.speller = Speller(listed, self.dictionary, frequencies, settings)
        self.spellings = self.speller.spellings
        self._stemmer_code = _STEMMER_CODES.get(language, language) if entries.is_empty() else None
        self._guesses = {
            tag: [
                (suffix, re.compile(f"(?<={rule['guess_after']}){suffix}$"), rule["replacement"])
                for rule in rules
                if rule["guess_after"] and rule["entry"] == name
                for suffix in settings.fold_letters(rule["suffixes"]).split()
            ]
            for tag, name in WORD_CLASSES.items()
            if tag != "PROPN"
        }

    def spelling(self, form: str) -> str:
        """The standard lower-case spelling: accents restored, drawn-out letters shortened."""
        return self.spellings([form])[0]

    def lemma(self, spelling: str, tag: str) -> str:
        """The dictionary form of a word with this Universal POS tag."""
        return self.lemmas([spelling], [tag])[0]

    def lemmas(self, spellings: list[str], tags: list[str]) -> list[str]:
        if self._stemmer_code:
            return _stems(spellings, self._stemmer_code)
        words = self.fold_each(spellings)
        classes = np.array([_CLASS_NUMBERS.get(tag, -1) for tag in tags], np.int64)
        rows = np.full(len(words), -1)
        closed = np.flatnonzero(classes < 0).tolist()
        rows[closed] = self.dictionary.rows_of(
            [words[at] for at in closed], [tags[at] for at in closed]
        )
        # The last write stays. A word that cannot have its tag is most often a missed adjective.
        readings = self.dictionary.read(words)[::-1]
        readings = readings[classes[readings[:, WORD]] >= 0]
        for wanted in (CLASS_NAMES.index("adj"), classes[readings[:, WORD]]):
            own = readings[readings[:, WORD_CLASS] == wanted]
            rows[own[:, WORD]] = own[:, ROW]
        found = iter(self.dictionary.lemmas_at(rows[rows >= 0]))
        return [
            next(found) if row >= 0 else self._guess(spelling, word, tag)
            for row, spelling, word, tag in zip(rows.tolist(), spellings, words, tags, strict=True)
        ]

    def knows(self, spelling: str, word_class: str | None = None, as_compound: bool = True) -> bool:
        """Whether the dictionary can derive the word, as an adj, adv, noun or verb if asked."""
        read = self.dictionary.read if as_compound else self.dictionary.read_simple
        classes = read([self.fold(spelling)])[:, WORD_CLASS].tolist()
        return any(word_class in (None, CLASS_NAMES[number]) for number in classes)

    def _guess(self, spelling: str, word: str, tag: str) -> str:
        """The lemma of an unknown word: its spelling, less a plain ending."""
        for suffix, pattern, replacement in self._guesses.get(tag, ()):
            if word.endswith(suffix) and len(word) <= LONGEST_WORD and pattern.search(word):
                return spelling[: -len(suffix)] + replacement
        return spelling


def _stems(spellings: list[str], code: str) -> list[str]:
    import Stemmer

    with suppress(KeyError):  # Snowball has no stemmer for this language.
        # A stemmer is for one thread, and its cache is of no use to words that are all distinct.
        stemmer = Stemmer.Stemmer(code, 0)
        stems = (stemmer.stemWord(word) if len(word) <= LONGEST_WORD else "" for word in spellings)
        return [stem or word for stem, word in zip(stems, spellings, strict=True)]
    return spellings
