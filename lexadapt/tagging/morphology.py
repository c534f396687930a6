"""Standard spellings and lemmas, from a dictionary and a table of suffix rules.

A rule swaps a word's ending and looks the result up in one part of the dictionary: "failed" gives
"fail verb". Irregular forms are dictionary entries too ("went verb form"), reached by a rule with
no suffix. Look-ups ignore accents, so text typed without them gets the same lemmas.
"""

import re
from functools import cache
from itertools import product
from typing import NamedTuple

import polars as pl

from lexadapt.resources import DATA, read_list
from lexadapt.tokenising.forms import fold, lower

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
    ending: str  # what takes the suffix's place, then the name of the entry; empty for a clitic
    priority: int
    inflection: str


class Morphology:
    """One language's word forms.

    `words` has `word`, `entry` and `lemma` (null where it is the word), frequent words first.
    """

    def __init__(self, words: pl.DataFrame, rules: list[dict[str, str]]) -> None:
        is_spelling = words["entry"] == "spelling"
        spellings, entries = words.filter(is_spelling), words.filter(~is_spelling)
        standard = spellings["lemma"].fill_null(spellings["word"])
        self._spellings = dict(zip(spellings["word"].to_list(), standard.to_list(), strict=True))
        self._keys: list[str] = (entries["word"] + " " + entries["entry"]).to_list()
        self._rows = dict(zip(self._keys, range(len(entries)), strict=True))
        self._lemmas: list[str | None] = entries["lemma"].to_list()
        self._rules = {"any": _by_suffix(rules)} | {
            name: _by_suffix([rule for rule in rules if rule["entry"].split()[0] == name])
            for name in WORD_CLASSES.values()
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
            row = self._rows.get(f"{word} {tag}")
            return spelling if row is None else self._lemma_at(row)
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
        rules, rows = self._rules[word_class], self._rows
        found: list[Reading] = []
        for cut in range(len(word), 0, -1):
            matching = rules.get(word[cut:])
            if matching is None:
                break
            stem = word[:cut]
            for ending, priority, inflection in matching:
                if not ending:
                    found += self._hosts(stem, priority)
                elif (row := rows.get(stem + ending)) is not None:
                    found.append((priority, row, inflection))
        return found

    def _lemma_at(self, row: int) -> str:
        return self._lemmas[row] or self._keys[row].partition(" ")[0]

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


def _by_suffix(rules: list[dict[str, str]]) -> dict[str, list[Rule]]:
    """Rules by suffix. Every tail of a suffix is a key, so a search can stop at the first miss."""
    table: dict[str, list[Rule]] = {}
    for rule in rules:
        ending = "" if rule["entry"] == "verb host" else f"{rule['replacement']} {rule['entry']}"
        parsed = Rule(ending, int(rule["priority"]), rule["inflection"])
        for suffix in fold(rule["suffixes"]).split() or [""]:
            for start in range(len(suffix) + 1):
                table.setdefault(suffix[start:], [])
            table[suffix].append(parsed)
    return table
