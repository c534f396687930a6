"""Finds the uses of a set's terms."""

from collections import defaultdict
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.languages.packs import Pack, load_pack
from lexadapt.lexicon.precedence import first_rows, row_choices
from lexadapt.lexicon.schema import PARTS_OF_SPEECH
from lexadapt.lexicon.terms import TermParser, term_keys
from lexadapt.mentions.sets import AspectSet, Listing
from lexadapt.mentions.words import WordRoles
from lexadapt.runtime.growing import Columns, GrowingTable
from lexadapt.runtime.kernels import gather
from lexadapt.scoring.keys import word_keys
from lexadapt.scoring.phrases import NONE, Automaton
from lexadapt.text.tagging.tokens import Tokens, Word, Words


class ListedTerms:
    """A set in one language. `table` has a row for each term, with the list of its `aspect`s."""

    def __init__(self, aspects: AspectSet, language: str) -> None:
        self._pack = pack = load_pack(language)
        same: dict[str, list[Listing]] = defaultdict(list)
        listings = list(aspects.listings(pack))
        terms = pl.Series([listing.term for listing in listings], dtype=pl.String)
        for key, listing in zip(term_keys(terms, language), listings, strict=True):
            same[key].append(listing)
        entries = [(group[0].term, group[0].pos, group) for group in same.values()]
        # A listed plural also stands for its singular, unless that is listed too.
        entries += [
            (lemma, "noun", group)
            for key, group in same.items()
            if aspects.terms and key.isalpha() and (lemma := _singular(key, pack)) not in same
        ]
        self._index([(term, pos) for term, pos, _ in entries])
        self._described: WeakKeyDictionary[Words, GrowingTable] = WeakKeyDictionary()
        self.table = pl.DataFrame(
            [
                (group[0].term, list(dict.fromkeys(row.aspect for row in group)), group[0].implies)
                for *_, group in entries
            ],
            {"term": pl.String, "aspect": pl.List(pl.String), "implies": pl.Boolean},
            orient="row",
        )
        # Terms with the same aspects have the same number.
        self.aspect_numbers = self.table["aspect"].list.join("\n").rank("dense").to_numpy()

    def describe(self, words: Words) -> Columns:
        if words not in self._described:
            self._described[words] = GrowingTable(words.values, self._describe)
        return self._described[words].columns()

    def find(self, tokens: Tokens, words: Columns) -> np.ndarray:
        """Rows of start, length and term for every use, by start and then the longest first."""
        term_at = gather(words["term"], tokens.stream.ids)
        start = np.flatnonzero(term_at != NONE)
        phrases = self._automaton.search(words["keys"], words["sketches"], tokens.stream)
        phrases[:, 2] = self._term_of_state.take(phrases[:, 2])
        singles = np.stack([start, np.ones_like(start), term_at.take(start)], axis=1)
        uses = np.concatenate([phrases, singles])
        return uses.take(np.argsort((uses[:, 0] << 8) - uses[:, 1], kind="stable"), axis=0)

    def _index(self, terms: list[tuple[str, str]]) -> None:
        parser = TermParser(self._pack)
        parsed = parser.patterns_of([term for term, _ in terms])
        patterns = [(at, each) for at, own in enumerate(parsed) for each in own]
        self._keys, self._roles = parser.keys, WordRoles(self._pack, parser.keys)
        self._singles = np.full((len(self._keys) + 1, len(PARTS_OF_SPEECH)), NONE, np.int32)
        for at, pattern in reversed(patterns):
            if len(pattern) == 1:
                self._singles[list(pattern[0]), PARTS_OF_SPEECH.index(terms[at][1])] = at
        is_tag = np.array([key[0] == "<" for key in self._keys], bool)
        self._automaton = Automaton([each for each in patterns if len(each[1]) > 1], is_tag)
        self._term_of_state = np.array([min(ends, default=NONE) for ends in self._automaton.ends])

    def _describe(self, words: list[Word]) -> Columns:
        keys = word_keys(words, self._keys, self._pack)
        choices = row_choices(keys.spelling, keys.lemma, keys.word_class, adjective_fallback=False)
        return self._roles.describe(words, keys) | {
            "term": first_rows(self._singles, choices),
            "spelling": np.array([word.spelling for word in words], object),
            "lemma": np.array([word.lemma for word in words], object),
            "keys": keys.in_phrases,
            "sketches": self._automaton.sketch(keys.in_phrases),
        }


load_terms = lru_cache(maxsize=16)(ListedTerms)


def _singular(word: str, pack: Pack) -> str:
    return pack.fold(pack.morphology.lemma(word, "NOUN"))
