"""Standard spellings and lemmas, from a dictionary and a table of suffix rules.

A rule swaps a word's ending and looks the result up in one part of the dictionary: "failed" gives
"fail verb". Irregular forms are dictionary entries too ("went verb form"), reached by a rule with
no suffix. Look-ups ignore accents, so text typed without them gets the same lemmas.
"""

import re
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from lexadapt.languages.forms import fold, lower
from lexadapt.runtime.resources import DATA, read_list

WORD_CLASSES = {
    "ADJ": "adj",
    "ADV": "adv",
    "NOUN": "noun",
    "PROPN": "noun",
    "VERB": "verb",
    "AUX": "verb",
}

# A letter three times over, or a last vowel twice ("buenoo").
_ELONGATION = re.compile(r"([^\W\d_])\1(?:\1+|(?<=[aeiouy])$)")
_MOST_ELONGATIONS = 4
_CLITIC_HOSTS = {"Inf", "Ger", "Imp", "Sub", "Ind/Imp"}

# Priority, dictionary row (frequent words come first) and inflection: the least is the likeliest.
Reading = tuple[int, int, str]


class Rule(NamedTuple):
    entry: int  # The number of the dictionary's part to look in.
    priority: int
    inflection: str


# By suffix: what may take its place (None for a clitic), and the rules that do that.
Rules = dict[str, dict[str | None, list[Rule]]]


class Morphology:
    """One language's word forms.

    `words` has `word`, `entry` and `lemma` (null where it is the word), frequent words first.
    """

    def __init__(self, words: pl.DataFrame, rules: list[dict[str, str]]) -> None:
        is_spelling = words["entry"] == "spelling"
        spellings, entries = words.filter(is_spelling), words.filter(~is_spelling)
        standard = spellings["lemma"].fill_null(spellings["word"])
        self._spellings = dict(zip(spellings["word"].to_list(), standard.to_list(), strict=True))
        self._words: list[str] = entries["word"].to_list()
        self._lemmas: list[str | None] = entries["lemma"].to_list()
        # One look-up by word settles most questions, as most rare forms are not there at all.
        self._numbers = dict(zip(self._words, range(len(entries)), strict=True))
        names = entries["entry"].unique().to_list()
        self._entries = {name: number for number, name in enumerate(names)}
        rows = np.full((len(entries), len(names)), -1, np.int32)
        numbers = np.fromiter(map(self._numbers.__getitem__, self._words), np.int32)
        parts = entries["entry"].cast(pl.Enum(names)).to_physical().to_numpy()
        rows[numbers, parts] = np.arange(len(entries))
        self._rows = rows.data
        self._rules = {"any": self._by_suffix(rules)} | {
            name: self._by_suffix([rule for rule in rules if rule["entry"].split()[0] == name])
            for name in set(WORD_CLASSES.values())
        }
        self._guesses = {
            name: [
                (re.compile(f"(?<={rule['guess_after']}){fold(suffix)}$"), rule["replacement"])
                for rule in rules
                if rule["guess_after"] and rule["entry"] == name
                for suffix in rule["suffixes"].split()
            ]
            for name in WORD_CLASSES.values()
        }

    def spelling(self, form: str) -> str:
        """The standard lower-case spelling: accents restored, drawn-out letters shortened."""
        word = lower(form)
        if standard := self._spellings.get(word):
            return standard
        return self._shorten(word) if _ELONGATION.search(word) else word

    def lemma(self, spelling: str, tag: str) -> str:
        """The dictionary form of a word with this Universal POS tag."""
        word = fold(spelling)
        word_class = WORD_CLASSES.get(tag)
        if word_class is None:
            is_listed = word in self._numbers and tag in self._entries
            row = self._rows[self._numbers[word], self._entries[tag]] if is_listed else -1
            return spelling if row < 0 else self._lemma_at(row)
        # A word that cannot have its tag is most often an adjective that the tagger missed.
        if readings := self.readings(word, word_class) or self.readings(word, "adj"):
            return self._lemma_at(min(readings)[1])
        if tag != "PROPN":
            for pattern, replacement in self._guesses[word_class]:
                if suffix := pattern.search(word):
                    return spelling[: suffix.start()] + replacement
        return spelling

    def readings(self, word: str, word_class: str = "any") -> list[Reading]:
        """Every way to derive `word`, which has no accents, from the dictionary."""
        rules = self._rules[word_class]
        found: list[Reading] = []
        for cut in range(len(word), 0, -1):
            replacements = rules.get(word[cut:])
            if replacements is None:
                break
            for replacement, matching in replacements.items():
                if replacement is None:
                    found += self._hosts(word[:cut], matching[0].priority)
                elif (number := self._numbers.get(word[:cut] + replacement)) is not None:
                    for entry, priority, inflection in matching:
                        if (row := self._rows[number, entry]) >= 0:
                            found.append((priority, row, inflection))
        return found

    def _by_suffix(self, rules: list[dict[str, str]]) -> Rules:
        """Every tail of a suffix is a key, so a search can stop at the first miss."""
        table: Rules = {}
        for rule in rules:
            is_clitic = rule["entry"] == "verb host"
            if not is_clitic and rule["entry"] not in self._entries:
                continue
            entry = self._entries.get(rule["entry"], -1)
            parsed = Rule(entry, int(rule["priority"]), rule["inflection"])
            for suffix in fold(rule["suffixes"]).split() or [""]:
                for start in range(len(suffix) + 1):
                    table.setdefault(suffix[start:], {})
                replacement = None if is_clitic else rule["replacement"]
                table[suffix].setdefault(replacement, []).append(parsed)
        return table

    def _lemma_at(self, row: int) -> str:
        return self._lemmas[row] or self._words[row]

    def _hosts(self, stem: str, priority: int) -> list[Reading]:
        """The readings of a verb that was followed by a pronoun, as in "dámelo"."""
        # No verb is this long, and "lalala..." must not recurse without end.
        readings = self.readings(stem, "verb") if len(stem) < 20 else []
        return [(priority, row, f"{kind}+") for _, row, kind in readings if kind in _CLITIC_HOSTS]

    def _shorten(self, word: str) -> str:
        """The longest common word, or else the longest known one, that `word` draws out."""
        parts = _ELONGATION.split(word)
        if len(parts) > 2 * _MOST_ELONGATIONS + 1 or len(set(word)) == 1:
            return word
        choices = [(part * 2, part) if i % 2 else (part,) for i, part in enumerate(parts)]
        candidates = ["".join(choice) for choice in product(*choices)]
        if word in candidates and self.readings(fold(word)):
            return word
        for candidate in candidates:
            if standard := self._spellings.get(candidate):
                return standard
        return next((known for known in candidates if self.readings(fold(known))), word)


def read_rules(language: str) -> list[dict[str, str]]:
    return read_list(DATA / language / "suffixes.tsv")


@cache
def load_morphology(language: str) -> Morphology:
    return Morphology(pl.read_parquet(DATA / language / "words.parquet"), read_rules(language))
