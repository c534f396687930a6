"""Which word each token is counted as: the base's row for it, or else its lemma."""

import re
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.precedence import row_choices, winning_rows
from lexadapt.lexicon.rules import load_rules
from lexadapt.lexicon.schema import PARTS_OF_SPEECH
from lexadapt.runtime.memo import Columns, GrowingTable
from lexadapt.scoring.keys import word_keys
from lexadapt.text.tagging.tokens import Tokens, Word, Words

NO_WORD = -1
# What kind of word a token is. A topic word mostly tells what happened, and a quality judges it.
QUALITY, TOPIC, GRAMMAR, NAME = range(4)
_KINDS = (
    dict.fromkeys(["ADJ", "INTJ", "X"], QUALITY)
    | dict.fromkeys(["NOUN", "VERB", "ADV", "PROPN", "SYM"], TOPIC)
    | {"NUM": NAME}
)
_MAY_BE_FORM = ("ADJ", "NOUN")
# Plain punctuation, links, phone numbers and order numbers should not end up in a lexicon.
_NOT_A_WORD = re.compile(r"""^[-.,;:/()'"]$|://|\d{5}|.{41}""")


Identity = tuple[str, str, str, int | None]  # A word's term, key, pos and row in the base.


class Counted(NamedTuple):
    """What is known of each tagged word, and the list of words that `number` points into."""

    number: np.ndarray
    kinds: np.ndarray  # Inside a sentence, at its start, and in a review with no capitals.
    has_capital: np.ndarray
    words: list[Identity]

    def table(self, numbers: np.ndarray) -> pl.DataFrame:
        """The `term`, `key`, `pos` and `base_row` of the words with these numbers."""
        distinct, places = np.unique(numbers, return_inverse=True)
        rows = [self.words[number] for number in distinct.tolist()]
        schema = dict.fromkeys(["term", "key", "pos"], pl.String) | {"base_row": pl.UInt32}
        return pl.DataFrame(rows, schema, orient="row")[places]


class WordIndex:
    """With `by_class`, a word is counted apart for each word class, as the paper does."""

    def __init__(self, base: Lexicon, by_class: bool) -> None:
        self._pack, self._by_class = load_pack(base.language), by_class
        self._has_fallback = load_rules(base, None if by_class else "socal").adjective_fallback
        rows = winning_rows(base.table.with_row_index("base_row"), base.language)
        self.language, self.base_rows = base.language, rows
        self._rows = rows.select("term", "key", "pos", "base_row").rows()
        self._numbers = {key: number for number, key in enumerate(rows["key"].unique())}
        self._places = np.full((len(self._numbers) + 1, len(PARTS_OF_SPEECH)), NO_WORD)
        for place, (_, key, pos, _) in enumerate(self._rows):
            self._places[self._numbers[key], PARTS_OF_SPEECH.index(pos)] = place
        self._tables: WeakKeyDictionary[Words, tuple[GrowingTable, list[Identity]]] = (
            WeakKeyDictionary()
        )

    def look_up(self, tokens: Tokens) -> Counted:
        words: list[Identity] = []
        numbers: dict[tuple[str, str], int] = {}

        def describe(new: list[Word]) -> Columns:
            found = []
            for word in self._identify(new):
                if word and numbers.setdefault(word[1:3], len(words)) == len(words):
                    words.append(word)
                found.append(numbers[word[1:3]] if word else NO_WORD)
            return {
                "number": np.array(found, np.int32),
                "kinds": np.array([*map(_kinds, new)], np.uint8).reshape(-1, 3),
                "has_capital": np.array([word.form[0].isupper() for word in new], bool),
            }

        fresh = GrowingTable(tokens.words.values, describe), words
        table, known = self._tables.setdefault(tokens.words, fresh)
        return Counted(**table.columns(), words=known)

    def _identify(self, words: list[Word]) -> list[Identity | None]:
        spelling, lemma, word_class, _ = word_keys(words, self._numbers, self._pack)
        choices = row_choices(spelling, lemma, word_class, self._has_fallback)
        found = np.array([self._places[choice] for choice in choices])
        places = found[(found != NO_WORD).argmax(axis=0), np.arange(len(words))].tolist()
        is_own_class = self._by_class | self._is_form_of_another(words)

        identified: list[Identity | None] = []
        for word, place, is_own in zip(words, places, is_own_class, strict=True):
            pos, term = WORD_CLASSES.get(word.tag, "any"), word.lemma.lower()
            if _NOT_A_WORD.search(word.spelling):
                identified.append(None)
            elif place == NO_WORD:
                identified.append((term, self._pack.fold(term), pos if is_own else "any", None))
            else:
                term, key, listed_pos, row = self._rows[place]
                identified.append((term, key, pos if self._by_class else listed_pos, row))
        return identified

    def _is_form_of_another(self, words: list[Word]) -> np.ndarray:
        """An `any` row for the adjective "loved" would take the verb's tokens from "love"."""
        lemmas = list({word.lemma.lower() for word in words if word.tag in _MAY_BE_FORM})
        forms: set[str] = set()
        for tag in ("VERB", "NOUN"):
            others = self._pack.morphology.lemmas(lemmas, [tag] * len(lemmas))
            forms |= {lemma for lemma, other in zip(lemmas, others, strict=True) if lemma != other}
        return np.array([word.lemma.lower() in forms for word in words], bool)


load_word_index = lru_cache(maxsize=16)(WordIndex)


def token_kinds(tokens: Tokens, counted: Counted) -> np.ndarray:
    """The kind of each token. A capital says little at the start of a sentence."""
    stream = tokens.stream
    capitals = np.append(0, np.cumsum(counted.has_capital.take(stream.ids), dtype=np.int32))
    is_uncased = np.diff(capitals.take(stream.offsets)) == 0
    place = np.zeros(len(stream.ids), np.int8)
    place[stream.sentence_starts()] = 1
    place[np.repeat(is_uncased, np.diff(stream.offsets))] = 2
    return counted.kinds.ravel().take(3 * stream.ids + place)


def _kinds(word: Word) -> tuple[int, int, int]:
    kind = NAME if word.form[0].isdigit() else _KINDS.get(word.tag, GRAMMAR)
    as_tagged = NAME if word.tag == "PROPN" else kind
    if not word.form.istitle():
        # A tagger takes many a new word for a name. The writer would have given it a capital.
        return kind, kind, as_tagged
    # Some languages give every noun a capital.
    return NAME if kind == QUALITY else as_tagged, as_tagged, as_tagged
