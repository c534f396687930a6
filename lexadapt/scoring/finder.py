"""Joins a lexicon's terms and a language's markers to words, looking each distinct word up once."""

from collections.abc import Iterable
from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np

from lexadapt.languages.packs import Pack
from lexadapt.lexicon.rules import Rules
from lexadapt.runtime.growing import Columns, GrowingTable
from lexadapt.scoring.keys import Entry, TermIndex
from lexadapt.scoring.markers import read_markers
from lexadapt.scoring.marks import PAPER_MARKS, UNIT_MARKS, Mark, own_marks
from lexadapt.scoring.terms import Terms
from lexadapt.scoring.units import Endings, Units, WordTable, find_units
from lexadapt.text.tagging.tokens import Tokens, Word, Words

_TERM, _MARKER, _OVERLAPPING = range(3)


class Finder:
    """Matches a token by its spelling or its lemma. Of equal matches, the earlier row wins."""

    def __init__(self, terms: Terms, pack: Pack, rules: Rules) -> None:
        self._pack, self._rules = pack, rules
        self._tables: WeakKeyDictionary[Words, GrowingTable] = WeakKeyDictionary()
        self._known_marks = -1 if rules.extensions else PAPER_MARKS
        markers = read_markers(pack, tuple(rules.own_intensifiers.items()))
        self._term_marks = terms.marks & self._known_marks
        self._marker_marks = np.array([*(each.marks for each in markers), 0]) & self._known_marks
        self._factors = np.array([*(each.factor for each in markers), 1.0])

        lists: list[list[Entry]] = [[], [], []]
        for number, (words, pos) in enumerate(terms.names):
            lists[_OVERLAPPING if terms.is_beside[number] else _TERM] += [Entry(number, words, pos)]
        lists[_MARKER] = [
            Entry(number, each.term, each.pos, each.context) for number, each in enumerate(markers)
        ]
        self._index = TermIndex(lists, pack, with_phrases=rules.phrases != "none")
        term, marker, overlapping = self._index.numbers
        marks = self._term_marks[term], self._marker_marks[marker]
        widths = self._index.widths[_MARKER]
        self._endings = Endings(term, *marks, widths, self._factors[marker], overlapping)

    def find(self, tokens: Tokens, every_token: bool = False) -> tuple[Units, np.ndarray]:
        """The units, and a row for each phrase that counts beside its words."""
        if tokens.words not in self._tables:
            self._tables[tokens.words] = GrowingTable(tokens.words.values, self._describe)
        columns, stream = self._tables[tokens.words].columns(), tokens.stream
        phrases = self._index.automaton.search(columns.pop("keys"), columns.pop("sketches"), stream)
        layout = stream.ids, stream.sentences, stream.offsets
        return find_units(*layout, WordTable(**columns), phrases, self._endings, every_token)

    def _describe(self, words: list[Word]) -> Columns:
        """A `WordTable` of the words, and what the phrase search needs."""
        rules, keys = self._rules, self._index.word_keys(words)
        term, by_spelling = self._index.choose(_TERM, keys, rules.adjective_fallback)
        marker, _ = self._index.choose(_MARKER, keys)
        # A lexicon that lists an inflected form, such as "volvería", has priced in its ending.
        is_inflected = ~(by_spelling & (keys.spelling != keys.lemma))

        marks = np.fromiter(map(own_marks, words, repeat(rules)), np.int64)
        marks |= self._term_marks[term] | self._marker_marks[marker]
        marks |= Mark.HOLDS_NEGATOR * (marks & Mark.NEGATOR != 0)
        marks |= Mark.UNLISTED_MOOD * (is_inflected & (marks & Mark.IRREALIS_MOOD != 0))
        intensity = np.ones(len(words))
        for index, ending in _endings(words, rules.intensifying_endings, self._pack):
            intensity[index] += is_inflected[index] * rules.intensifying_endings[ending] / 100
        marks |= Mark.INTENSE_ENDING * (intensity != 1)
        for index, _ in _endings(words, rules.comparative_endings, self._pack):
            marks[index] |= Mark.COMPARATIVE * (words[index].tag in ("ADJ", "ADV"))
        marks &= self._known_marks & ~(Mark.MAY_BE_NAME * (self._term_marks[term] == 0))
        marks |= Mark.IS_UNIT * (marks & UNIT_MARKS != 0)

        table = WordTable(marks.astype(np.uint16), marks, term, self._factors[marker], intensity)
        return table._asdict() | self._index.searched(keys)


def _endings(words: list[Word], listed: Iterable[str], pack: Pack) -> list[tuple[int, str]]:
    """The words that take one of these endings. "pésimo" does not: it is its own lemma."""
    endings = tuple(sorted(listed, key=len, reverse=True))
    return [
        (index, next(filter(spelling.endswith, endings)))
        for index, word in enumerate(words if endings else [])
        if word.spelling != word.lemma
        and (spelling := pack.fold(word.spelling)).endswith(endings)
        and not pack.fold(word.lemma.lower()).endswith(endings)
    ]
