"""Which word each token is counted as: the base's row for it, or else its lemma."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.adapting.admission import ordinary_words
from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.precedence import first_rows, row_choices, winning_rows
from lexadapt.lexicon.rules import load_rules
from lexadapt.lexicon.schema import PARTS_OF_SPEECH, SCHEMA
from lexadapt.runtime.growing import Columns, GrowingTable
from lexadapt.runtime.kernels import gather, kernel
from lexadapt.scoring.keys import word_keys
from lexadapt.scoring.markers import read_intensifiers
from lexadapt.text.tagging.tokens import Tokens, Word, Words

NO_WORD = -1


class Kind(IntEnum):
    """How a token is used."""

    QUALITY = 0  # An adjective.
    GRADED = 1  # An adjective after "very", or after "it was".
    CONTENT = 2  # A noun, verb or adverb. Most only tell what happened.
    GRAMMAR = 3
    NAME = 4


class _Role(IntEnum):
    """What a token says of an adjective that follows it."""

    NONE = 0
    DEGREE = 1
    COPULA = 2
    PERSON = 3  # "The driver was" may go on with a name.


_KINDS = (
    dict.fromkeys(["ADJ", "INTJ", "X"], Kind.QUALITY)
    | dict.fromkeys(["NOUN", "VERB", "ADV", "PROPN", "SYM"], Kind.CONTENT)
    | {"NUM": Kind.NAME}
)
# A review is in its language unless it has so many unknown words, and they are such a share.
_STRAY_WORDS, _STRAY_SHARE = 2, 0.4
_COMMON_WORD = 40  # In tenths of a zipf.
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
    role: np.ndarray
    is_unknown: np.ndarray  # 1 for a word that the language lacks, 0 for its own, -1 for no word.
    words: pl.DataFrame


class _Counting:
    """Numbers the counted words of one growing list of tagged words."""

    def __init__(self, index: "WordIndex") -> None:
        self._index = index
        self._numbers: dict[tuple[str, str], int] = {}
        self.words = _IDENTITY.to_frame()

    def describe(self, tagged: list[Word]) -> Columns:
        numbers, found, new = self._numbers, [], []
        for word in self._index.identify(tagged):
            if word and word[1:3] not in numbers:
                numbers[word[1:3]] = len(numbers)
                new.append(word)
            found.append(numbers[word[1:3]] if word else NO_WORD)
        added = pl.DataFrame(new, _IDENTITY, orient="row")
        self.words = pl.concat([self.words, added], rechunk=True)
        forms = [word.form for word in tagged]
        return {
            "number": np.array(found, np.int32),
            "kinds": _kinds(tagged, self._index.language),
            "has_capital": np.array([form[0].isupper() for form in forms], bool),
            "role": _roles(tagged, self._index.language),
            "is_unknown": _unknown(tagged, self._index.language),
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
        counting = _Counting(self)
        fresh = GrowingTable(tagged.values, counting.describe), counting
        table, counting = self._tables.setdefault(tagged, fresh)
        return Counted(**table.columns(), words=counting.words)

    def identify(self, words: list[Word]) -> list[Identity | None]:
        spelling, lemma, word_class, _ = word_keys(words, self._numbers, self._pack)
        choices = row_choices(spelling, lemma, word_class, self._has_fallback)
        places = first_rows(self._places, choices).tolist()
        lemmas = [word.lemma.lower() for word in words]
        classes = [WORD_CLASSES.get(word.tag, "any") for word in words]
        unlisted = zip(lemmas, classes, places, strict=True)
        others = {lemma for lemma, pos, place in unlisted if pos != "any" and place == NO_WORD}
        forms = others if self._by_class else self._forms_of_others(others)

        identified: list[Identity | None] = []
        for word, term, pos, place in zip(words, lemmas, classes, places, strict=True):
            if _NOT_A_WORD.search(word.spelling):
                identified.append(None)
            elif place == NO_WORD:
                pos = pos if term in forms else "any"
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


# Each batch asks for every language in turn, so there is room for all that can be told apart.
load_word_index = lru_cache(maxsize=64)(WordIndex)


@cache
def lemma_index(language: str) -> WordIndex:
    """Counts every word by its lemma and word class."""
    return WordIndex(Lexicon(SCHEMA.to_frame(), language), by_class=True)


def is_in_language(tokens: Tokens, index: WordIndex) -> np.ndarray:
    """Marks each review, unless its words are mostly not its language's: Hindi in Latin letters."""
    states = gather(index.look_up(tokens.words).is_unknown, tokens.stream.ids)
    unknown, words = _count_unknown(states, tokens.stream.offsets)
    return (unknown < _STRAY_WORDS) | (unknown < _STRAY_SHARE * words)


@kernel
def _count_unknown(states: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    counts = np.zeros((2, len(offsets) - 1), np.int64)
    for review in range(len(offsets) - 1):
        own = states[offsets[review] : offsets[review + 1]]
        counts[0, review], counts[1, review] = (own > 0).sum(), (own >= 0).sum()
    return counts


def token_kinds(tokens: Tokens, counted: Counted) -> np.ndarray:
    """The kind of each token. A capital says little at the start of a sentence."""
    stream = tokens.stream
    return _token_kinds(
        stream.ids,
        stream.sentences,
        stream.offsets,
        counted.kinds,
        counted.has_capital,
        counted.role,
    )


@kernel
def _token_kinds(
    ids: np.ndarray,
    sentences: np.ndarray,
    offsets: np.ndarray,
    kinds: np.ndarray,
    has_capital: np.ndarray,
    roles: np.ndarray,
) -> np.ndarray:
    found = np.empty(len(ids), np.uint8)
    for review in range(len(offsets) - 1):
        first, end = offsets[review], offsets[review + 1]
        capital, sentence = first, -1
        while capital < end and not has_capital[ids[capital]]:
            capital += 1
        last = before_last = 0
        for at in range(np.uint64(first), np.uint64(end)):
            word, place = (
                np.uint64(ids[at]),
                2 if capital == end else int(sentences[at] != sentence),
            )
            kind, sentence = kinds[word, np.uint64(place)], sentences[at]
            grades = (last == _Role.DEGREE) | (last == _Role.COPULA) & (before_last != _Role.PERSON)
            found[at] = kind + (grades & (kind == Kind.QUALITY))
            last, before_last = roles[word], last
    return found


def _kinds(words: list[Word], language: str) -> np.ndarray:
    forms, tags = [word.form for word in words], [word.tag for word in words]
    kind = np.array([_KINDS.get(tag, Kind.GRAMMAR) for tag in tags], np.uint8)
    # The tagger takes "long" in "it was long" for an adverb.
    adverbs = np.flatnonzero([tag == "ADV" for tag in tags])
    lemmas, dictionary = (
        [words[at].lemma for at in adverbs],
        load_pack(language).morphology.dictionary,
    )
    kind[adverbs[dictionary.rows_of(lemmas, ["adj"] * len(lemmas)) >= 0]] = Kind.QUALITY
    kind[np.array([form[0].isdigit() for form in forms], bool)] = Kind.NAME
    as_tagged = np.where([tag == "PROPN" for tag in tags], Kind.NAME, kind)
    # A tagger takes many a new word for a name. The writer would have given it a capital.
    is_title = np.fromiter(map(str.istitle, forms), bool)
    at_start = np.where(is_title, as_tagged, kind)
    # Some languages give every noun a capital.
    inside = np.where(is_title & (kind == Kind.QUALITY), Kind.NAME, at_start)
    return np.stack([inside, at_start, as_tagged], axis=1)


def _roles(words: list[Word], language: str) -> np.ndarray:
    degrees = {row["term"] for row in read_intensifiers(language) if row["side"] != "after"}
    ordinary, fold = ordinary_words(language), load_pack(language).fold

    def role(word: Word) -> _Role:
        if word.tag in ("NOUN", "PROPN"):
            return _Role.NONE if fold(word.lemma) in ordinary else _Role.PERSON
        if word.tag == "ADV" and word.spelling in degrees:
            return _Role.DEGREE
        return _Role.COPULA if word.tag == "AUX" else _Role.NONE

    return np.fromiter(map(role, words), np.uint8)


def _unknown(words: list[Word], language: str) -> np.ndarray:
    pack, spellings = load_pack(language), [word.spelling for word in words]
    is_known = np.array(pack.frequencies.zipfs(spellings), np.int16) >= _COMMON_WORD
    is_known |= pack.morphology.dictionary.knows(pack.settings.fold_each(spellings))
    is_word = np.array([each.isalpha() for each in spellings], bool) & pack.has_tagger
    # A capital may be a name, in any language.
    is_name = np.array([word.form.istitle() for word in words], bool) & ~is_known
    return np.where(is_word & ~is_name, ~is_known, -1).astype(np.int8)
