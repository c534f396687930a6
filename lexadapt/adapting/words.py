"""Which word each token is counted as: the base's row for it, or else its lemma."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.precedence import first_rows, row_choices, winning_rows
from lexadapt.lexicon.rules import load_rules
from lexadapt.lexicon.schema import PARTS_OF_SPEECH
from lexadapt.runtime.growing import Columns, GrowingTable
from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.keys import word_keys
from lexadapt.text.tagging.tokens import Tokens, Word, Words

NO_WORD = -1
# What kind of word a token is. A topic word mostly tells what happened, and a quality judges it.
COUNT_KINDS = 4
QUALITY, TOPIC, GRAMMAR, NAME = range(COUNT_KINDS)
_KINDS = (
    dict.fromkeys(["ADJ", "INTJ", "X"], QUALITY)
    | dict.fromkeys(["NOUN", "VERB", "ADV", "PROPN", "SYM"], TOPIC)
    | {"NUM": NAME}
)
# Plain punctuation, links, phone numbers and order numbers should not end up in a lexicon.
_NOT_A_WORD = re.compile(r"""^[-.,;:/()'"]$|://|\d{5}|.{41}""")

_IDENTITY = pl.Schema(
    dict.fromkeys(["term", "key", "pos"], pl.String()) | {"base_row": pl.UInt32()}
)

Identity = tuple[str, str, str, int | None]


class Counted(NamedTuple):
    """What is known of each tagged word, and the table of `words` that `number` points into."""

    number: np.ndarray
    kinds: np.ndarray  # Inside a sentence, at its start, and in a review with no capitals.
    has_capital: np.ndarray
    words: pl.DataFrame


class _Counting:
    """Numbers the counted words of one growing list of tagged words."""

    def __init__(self, identify: Callable[[list[Word]], list[Identity | None]]) -> None:
        self._identify = identify
        self._numbers: dict[tuple[str, str], int] = {}
        self.words = _IDENTITY.to_frame()

    def describe(self, tagged: list[Word]) -> Columns:
        numbers, found, new = self._numbers, [], []
        for word in self._identify(tagged):
            if word and word[1:3] not in numbers:
                numbers[word[1:3]] = len(numbers)
                new.append(word)
            found.append(numbers[word[1:3]] if word else NO_WORD)
        added = pl.DataFrame(new, _IDENTITY, orient="row")
        self.words = pl.concat([self.words, added], rechunk=True)
        forms = [word.form for word in tagged]
        return {
            "number": np.array(found, np.int32),
            "kinds": _kinds(forms, [word.tag for word in tagged]),
            "has_capital": np.array([form[0].isupper() for form in forms], bool),
        }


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
        self._tables: WeakKeyDictionary[Words, tuple[GrowingTable, _Counting]] = WeakKeyDictionary()

    def look_up(self, tagged: Words) -> Counted:
        counting = _Counting(self._identify)
        fresh = GrowingTable(tagged.values, counting.describe), counting
        table, counting = self._tables.setdefault(tagged, fresh)
        return Counted(**table.columns(), words=counting.words)

    def _identify(self, words: list[Word]) -> list[Identity | None]:
        spelling, lemma, word_class, _ = word_keys(words, self._numbers, self._pack)
        choices = row_choices(spelling, lemma, word_class, self._has_fallback)
        places = first_rows(self._places, choices).tolist()
        lemmas = [word.lemma.lower() for word in words]
        classes = [WORD_CLASSES.get(word.tag, "any") for word in words]
        unlisted = zip(lemmas, classes, places, strict=True)
        forms = self._forms_of_others(
            {lemma for lemma, pos, place in unlisted if pos != "any" and place == NO_WORD}
        )

        identified: list[Identity | None] = []
        for word, term, pos, place in zip(words, lemmas, classes, places, strict=True):
            if _NOT_A_WORD.search(word.spelling):
                identified.append(None)
            elif place == NO_WORD:
                pos = pos if self._by_class or term in forms else "any"
                identified.append((term, self._pack.fold(term), pos, None))
            else:
                term, key, listed_pos, row = self._rows[place]
                identified.append((term, key, pos if self._by_class else listed_pos, row))
        return identified

    def _forms_of_others(self, lemmas: set[str]) -> set[str]:
        """An `any` row for the adjective "loved" would take the verb's tokens from "love"."""
        listed = list(lemmas)
        return {
            lemma
            for tag in ("VERB", "NOUN")
            for lemma, other in zip(
                listed, self._pack.morphology.lemmas(listed, [tag] * len(listed)), strict=True
            )
            if lemma != other
        }


load_word_index = lru_cache(maxsize=16)(WordIndex)


def token_kinds(tokens: Tokens, counted: Counted) -> np.ndarray:
    """The kind of each token. A capital says little at the start of a sentence."""
    stream = tokens.stream
    return _token_kinds(
        stream.ids, stream.sentences, stream.offsets, counted.kinds, counted.has_capital
    )


@kernel
def _token_kinds(
    ids: np.ndarray,
    sentences: np.ndarray,
    offsets: np.ndarray,
    kinds: np.ndarray,
    has_capital: np.ndarray,
) -> np.ndarray:
    found = np.empty(len(ids), np.uint8)
    for review in range(len(offsets) - 1):
        first, end = offsets[review], offsets[review + 1]
        capital, sentence = first, -1
        while capital < end and not has_capital[ids[capital]]:
            capital += 1
        for at in range(np.uint64(first), np.uint64(end)):
            place = 2 if capital == end else int(sentences[at] != sentence)
            found[at], sentence = kinds[np.uint64(ids[at]), np.uint64(place)], sentences[at]
    return found


def _kinds(forms: list[str], tags: list[str]) -> np.ndarray:
    kind = np.array([_KINDS.get(tag, GRAMMAR) for tag in tags], np.uint8)
    kind[np.array([form[0].isdigit() for form in forms], bool)] = NAME
    as_tagged = np.where([tag == "PROPN" for tag in tags], NAME, kind)
    # A tagger takes many a new word for a name. The writer would have given it a capital.
    is_title = np.fromiter(map(str.istitle, forms), bool)
    at_start = np.where(is_title, as_tagged, kind)
    # Some languages give every noun a capital.
    inside = np.where(is_title & (kind == QUALITY), NAME, at_start)
    return np.stack([inside, at_start, as_tagged], axis=1)
