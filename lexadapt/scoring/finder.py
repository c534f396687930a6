"""Finds the terms of a list in a token stream, looking each distinct word up once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from lexadapt.languages.forms import fold
from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.lexicon.precedence import row_choices
from lexadapt.lexicon.schema import PARTS_OF_SPEECH
from lexadapt.lexicon.terms import ANY_WORD, TermParser
from lexadapt.runtime.memo import Columns
from lexadapt.scoring.phrases import NONE, Automaton, Phrase
from lexadapt.text.tagging.tokens import Word
from lexadapt.text.tokenising.vocabulary import Stream

_ANY = PARTS_OF_SPEECH.index("any")
_CLASS_OF_TAG = {tag: PARTS_OF_SPEECH.index(name) for tag, name in WORD_CLASSES.items()}


@dataclass(frozen=True)
class Spans:
    """Where terms were found. `term` is an index into the list of terms."""

    start: np.ndarray
    length: np.ndarray
    term: np.ndarray

    def take(self, which: np.ndarray) -> "Spans":
        return Spans(self.start.take(which), self.length.take(which), self.term.take(which))

    def __add__(self, other: "Spans") -> "Spans":
        pairs = (self.start, other.start), (self.length, other.length), (self.term, other.term)
        return Spans(*map(np.concatenate, pairs))


class Finder:
    """Matches a token by its spelling or its lemma, whatever its case and accents.

    Of two terms that match the very same words, the earlier one in `terms` wins.
    """

    def __init__(
        self,
        terms: Sequence[tuple[str, str]],
        parser: TermParser,
        with_phrases: bool = True,
        adjective_fallback: bool = False,
    ) -> None:
        self._adjective_fallback = adjective_fallback
        singles: list[tuple[int, int, int]] = []
        phrases: list[Phrase] = []
        for index, (term, pos) in enumerate(terms):
            for pattern in parser.patterns(term):
                if len(pattern) == 1:
                    singles += [(key, PARTS_OF_SPEECH.index(pos), index) for key in pattern[0]]
                elif pattern and with_phrases:
                    phrases.append((index, pattern))
        self._keys = parser.keys
        self._automaton = Automaton(phrases, np.array([key[0] == "<" for key in self._keys], bool))
        self._singles = np.full((len(self._keys) + 1, len(PARTS_OF_SPEECH)), NONE, np.int32)
        keys, word_classes, indices = np.array(singles[::-1], np.int64).reshape(-1, 3).T
        self._singles[keys, word_classes] = indices

    def describe(self, words: list[Word]) -> Columns:
        """For each distinct word: the `term` that it is alone, and what the phrase search needs."""
        spelling = self._look_up([fold(word.spelling) for word in words])
        lemma = self._look_up([fold(word.lemma.lower()) for word in words])
        tags = [word.tag for word in words]
        word_class = np.fromiter(map(_CLASS_OF_TAG.get, tags, repeat(_ANY)), np.int64)
        choices = row_choices(spelling, lemma, word_class, self._adjective_fallback)
        found = np.array([self._singles[choice] for choice in choices])

        slot_of_tag = {tag: f"<{tag.lower()}>" for tag in set(tags)}
        by_tag = self._look_up(map(slot_of_tag.__getitem__, tags))
        by_any = self._look_up([ANY_WORD if word.form[0].isalnum() else "" for word in words])
        keys = np.stack([spelling, np.where(lemma != spelling, lemma, NONE), by_tag, by_any], 1)
        return {
            "term": found[(found != NONE).argmax(axis=0), np.arange(len(words))],
            "is_listed_form": (found[:2] != NONE).any(axis=0) & (spelling != lemma),
            "keys": keys.astype(np.int32),
            "sketches": self._automaton.sketch(keys),
        }

    def phrases(self, described: Columns, stream: Stream) -> Spans:
        return Spans(*self._automaton.search(described["keys"], described["sketches"], stream))

    def _look_up(self, keys: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self._keys.get, keys, repeat(NONE)), np.int64)
