"""Lists of terms as an index, and the numbers by which a word is looked up in it."""

from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.languages.packs import Pack
from lexadapt.lexicon.precedence import first_rows, row_choices
from lexadapt.lexicon.schema import PARTS_OF_SPEECH
from lexadapt.lexicon.terms import ANY_WORD, TermParser
from lexadapt.runtime.growing import Columns
from lexadapt.scoring.phrases import NONE, Automaton, Phrase
from lexadapt.text.tagging.tokens import Word

_ANY = PARTS_OF_SPEECH.index("any")
_CLASS_OF_TAG = {tag: PARTS_OF_SPEECH.index(name) for tag, name in WORD_CLASSES.items()}


class WordKeys(NamedTuple):
    """A key is `NONE` where no term has it."""

    spelling: np.ndarray
    lemma: np.ndarray
    word_class: np.ndarray
    in_phrases: np.ndarray  # Four for each word, the most exact first.


class Entry(NamedTuple):
    number: int  # What a use of it is reported as.
    term: str
    pos: str = "any"
    context: str = ""  # What must follow the term, and is no part of it.


class TermIndex:
    """Several lists of terms, found in one search. Of equal matches, the earlier entry wins.

    `numbers[list, state]` is the entry that ends in a state of the search, or `NONE`.
    `widths[list, state]` is how many of the tokens are its own, and not its context.
    """

    def __init__(self, lists: list[list[Entry]], pack: Pack, with_phrases: bool = True) -> None:
        self._pack, parser = pack, TermParser(pack)
        contexts = {entry.context: None for own in lists for entry in own}
        texts = [*(entry.term for own in lists for entry in own), *contexts]
        patterns = dict(zip(texts, parser.patterns_of(texts), strict=True))
        singles: list[tuple[int, int, int, int]] = []
        phrases: list[Phrase] = []
        labels: dict[tuple[int, int, int], int] = {}
        for at, entries in enumerate(lists):
            for number, term, pos, context in entries:
                for own in filter(None, patterns[term]):
                    for after in patterns[context]:
                        if len(own) == 1 and not after:
                            word_class = PARTS_OF_SPEECH.index(pos)
                            singles += [(at, key, word_class, number) for key in own[0]]
                        elif with_phrases:
                            label = labels.setdefault((at, number, len(own)), len(labels))
                            phrases.append((label, own + after))
        self.keys = parser.keys
        shape = len(lists), len(self.keys) + 1, len(PARTS_OF_SPEECH)
        self._singles = np.full(shape, NONE, np.int32)
        *places, numbers = np.array(singles[::-1], np.int64).reshape(-1, 4).T
        self._singles[tuple(places)] = numbers

        self.automaton = Automaton(phrases, np.array([key[0] == "<" for key in self.keys], bool))
        ends = np.full((2, len(lists), len(self.automaton.ends)), NONE, np.int32)
        by_label = list(labels)
        for state, ended in enumerate(self.automaton.ends):
            for at, number, width in map(by_label.__getitem__, reversed(ended)):
                ends[0, at, state], ends[1, at, state] = number, width
        self.numbers, self.widths = ends

    def word_keys(self, words: list[Word]) -> WordKeys:
        return word_keys(words, self.keys, self._pack)

    def choose(
        self, at: int, keys: WordKeys, adjective_fallback: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each word's entry in one list, and whether it has one under its very spelling."""
        choices = row_choices(keys.spelling, keys.lemma, keys.word_class, adjective_fallback)
        rows = self._singles[at]
        return first_rows(rows, choices), first_rows(rows, choices[:2]) != NONE

    def searched(self, keys: WordKeys) -> Columns:
        """The `keys` and `sketches` of each word, which `automaton.search` needs."""
        return self.automaton.describe(keys.in_phrases)


def word_keys(words: list[Word], keys: dict[str, int], pack: Pack) -> WordKeys:
    def look_up(names: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(keys.get, names, repeat(NONE)), np.int32)

    forms, spellings, lemmas, tags, _ = zip(*words, strict=True) if words else [()] * 5
    spelling = look_up(pack.settings.fold_each(spellings))
    lemma = look_up(pack.settings.fold_each(map(str.lower, lemmas)))
    word_class = np.fromiter(map(_CLASS_OF_TAG.get, tags, repeat(_ANY)), np.int64)
    key_of_tag = {tag: keys.get(f"<{tag.lower()}>", NONE) for tag in set(tags)}
    by_tag = np.fromiter(map(key_of_tag.__getitem__, tags), np.int32)
    is_word = np.array([form[0].isalnum() for form in forms], bool)
    by_any = np.where(is_word, np.int32(keys.get(ANY_WORD, NONE)), NONE)
    other_lemma = np.where(lemma != spelling, lemma, NONE)
    return WordKeys(
        spelling, lemma, word_class, np.stack([spelling, other_lemma, by_tag, by_any], 1)
    )
