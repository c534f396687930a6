"""Finds the uses of a set's terms, and the signals of a language's constructions."""

from collections import defaultdict
from enum import IntEnum, auto
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.languages.packs import Pack, load_pack
from lexadapt.lexicon.terms import term_keys
from lexadapt.mentions.sets import AspectSet, Listing
from lexadapt.mentions.words import Use, describe_words
from lexadapt.runtime.growing import Columns, GrowingTable
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import made_once
from lexadapt.scoring.keys import Entry, TermIndex
from lexadapt.scoring.phrases import NONE
from lexadapt.text.tagging.tokens import Tokens, Word, Words

_TERMS, _SIGNALS, _WORDS, _THINGS = range(4)


class Signal(IntEnum):
    """The roles of `constructions.tsv`."""

    PLAIN = 0  # Only looks like another: "not only".
    IDIOM = auto()  # Names no thing: "next door".
    NAME = auto()  # One thing, whose words judge nothing: "foie gras".
    AND = auto()  # Joins a list, whatever its tag.
    ORDERED = auto()  # The name of a dish follows.
    NEITHER = auto()
    OUTDONE = auto()  # The praise in it is for something else: "I have had better".
    THAN = auto()  # What follows is only the measure.
    THAN_THIS = auto()  # The measure is the thing reviewed, so it gets the opposite.
    HINT_FOR = auto()  # It only tips a listed term that nothing else judges: "you can".
    HINT_AGAINST = auto()
    EXCEPT = auto()
    PROS = auto()
    CONS = auto()
    REQUEST = auto()
    LACK = auto()  # A request, unless its review is mostly blame: "le falta".
    ORDER = auto()  # A request if it opens its clause: "añadan".
    BARE_ORDER = auto()  # The same, unless it is inflected: "add", but not "added".
    NOT = auto()  # The verb that follows may be a failure.
    CANNOT = auto()  # It is one.
    TRAILING_NOT = auto()  # The verb may also stand before it.
    TRAILING_CANNOT = auto()


class TermSearch:
    """A set in one language. `table` has a row for each term, with the list of its `aspect`s.

    `things` are the nouns of which some word has a meaning of its own. They count from 1.
    """

    def __init__(self, aspects: AspectSet, language: str, things: tuple[str, ...]) -> None:
        pack = load_pack(language)
        entries = _distinct_terms(aspects, pack)
        groups = [group for *_, group in entries]
        # Polars is slow to take a list of lists, so the rows are grouped there.
        listed = [(at, row.aspect) for at, group in enumerate(groups) for row in group]
        rows = pl.DataFrame(listed, {"at": pl.Int32, "aspect": pl.String}, orient="row")
        by_term = rows.unique(maintain_order=True).group_by("at", maintain_order=True).agg("aspect")
        self.table = pl.DataFrame(
            [
                pl.Series("term", [group[0].term for group in groups], pl.String),
                by_term["aspect"],
                pl.Series("implies", [group[0].implies for group in groups], pl.Boolean),
            ]
        )
        # Terms with the same aspects have the same number.
        self.aspect_numbers = self.table["aspect"].list.join("\n").rank("dense").to_numpy()

        uses: dict[str, int] = defaultdict(int)
        for row in pack.rows("aspects/words.tsv"):
            for word in row["terms"].split(", "):
                uses[pack.fold(word)] |= Use[row["role"].upper()]
        signals = [
            Entry(Signal[row["role"].upper().replace(" ", "_")], term, context=row["context"])
            for row in pack.rows("aspects/constructions.tsv")
            if not (aspects.is_found and row["role"].startswith("hint"))
            for term in row["terms"].split(", ")
        ]
        lists = [
            [Entry(number, term, pos) for number, (term, pos, _) in enumerate(entries)],
            signals,
            [Entry(bits, word) for word, bits in uses.items()],
            [Entry(number, thing) for number, thing in enumerate(things, 1)],
        ]
        self._index = TermIndex(lists, pack)
        self._described: WeakKeyDictionary[Words, GrowingTable] = WeakKeyDictionary()

    def describe(self, words: Words) -> Columns:
        if words not in self._described:
            self._described[words] = GrowingTable(words.values, self._describe)
        return self._described[words].columns()

    def find(self, tokens: Tokens, words: Columns) -> tuple[np.ndarray, np.ndarray]:
        """The uses of terms and the signals, each as rows of start, end and number."""
        index, ids = self._index, tokens.stream.ids
        phrases = index.automaton.search(words["keys"], words["sketches"], tokens.stream)
        terms, signals = (
            _longest(ids, words[name], phrases, index.numbers[at], index.widths[at])
            for at, name in ((_TERMS, "term"), (_SIGNALS, "signal"))
        )
        return terms, signals

    def _describe(self, words: list[Word]) -> Columns:
        keys = self._index.word_keys(words)
        term, signal, uses, thing = (self._index.choose(at, keys)[0] for at in range(4))
        uses = np.maximum(uses, 0)
        uses[~self._index.choose(_WORDS, keys)[1]] &= ~Use.PERSON  # "Me" has the lemma "I".
        return (
            describe_words(words, uses)
            | self._index.searched(keys)
            | {"term": term, "signal": signal, "thing": np.maximum(thing, 0)}
        )


load_search = made_once(16)(TermSearch)


def _distinct_terms(aspects: AspectSet, pack: Pack) -> list[tuple[str, str, list[Listing]]]:
    """Each term and word class, with all the rows that list it."""
    same: dict[str, list[Listing]] = defaultdict(list)
    listings = aspects.listings(pack)
    terms = pl.Series([listing.term for listing in listings], dtype=pl.String)
    for key, listing in zip(term_keys(terms, pack.code), listings, strict=True):
        same[key].append(listing)
    entries = [(group[0].term, group[0].pos, group) for group in same.values()]
    # A listed plural also stands for its singular, unless that is listed too.
    words = list(filter(str.isalpha, same)) if aspects.terms else []
    lemmas = pack.settings.fold_each(pack.morphology.lemmas(words, ["NOUN"] * len(words)))
    singulars = zip(lemmas, words, strict=True)
    return entries + [(lemma, "noun", same[word]) for lemma, word in singulars if lemma not in same]


@kernel
def _longest(
    ids: np.ndarray,
    singles: np.ndarray,
    phrases: np.ndarray,
    numbers: np.ndarray,
    widths: np.ndarray,
) -> np.ndarray:
    """The longest entry that starts at each token. Of equals, the one with most context wins."""
    starts, count = np.empty(len(ids) + 1, np.int32), np.uint64(0)
    for at in range(len(ids)):
        starts[count] = at
        count += np.uint64(singles[np.uint64(ids[at])] != NONE)
    starts[count] = len(ids)
    found = np.empty((np.int64(count) + len(phrases), 3), np.int32)
    size = single = phrase = 0
    while True:
        at = min(starts[single], phrases[phrase, 0] if phrase < len(phrases) else len(ids))
        if at == len(ids):
            return found[:size]
        number, width, span = singles[ids[at]], 1, 1
        single += starts[single] == at
        while phrase < len(phrases) and phrases[phrase, 0] == at:
            length, state = phrases[phrase, 1], phrases[phrase, 2]
            if (widths[state], length) > (width, span):
                number, width, span = numbers[state], widths[state], length
            phrase += 1
        found[size, 0], found[size, 1], found[size, 2] = at, at + width, number
        size += number != NONE
