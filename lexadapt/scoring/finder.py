"""Joins a lexicon's terms and a language's markers to words, looking each distinct word up once."""

from collections.abc import Iterable
from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np

from lexadapt.languages.packs import Pack
from lexadapt.lexicon.precedence import first_rows, row_choices
from lexadapt.lexicon.rules import Rules
from lexadapt.lexicon.schema import PARTS_OF_SPEECH
from lexadapt.lexicon.terms import Pattern, TermParser
from lexadapt.runtime.growing import Columns, GrowingTable
from lexadapt.scoring.keys import WordKeys, word_keys
from lexadapt.scoring.markers import read_markers
from lexadapt.scoring.marks import PAPER_MARKS, UNIT_MARKS, Mark, own_marks
from lexadapt.scoring.phrases import NONE, Automaton, Phrase
from lexadapt.scoring.terms import Terms
from lexadapt.scoring.units import Endings, Units, WordTable, find_units
from lexadapt.text.tagging.tokens import Tokens, Word, Words

_TERM, _MARKER, _OVERLAPPING = range(3)

# Its kind, its number among the terms or the markers, and how many of the tokens are its own.
_Entry = tuple[int, int, int]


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

        parser = TermParser(pack)
        names = [term for term, _ in terms.names]
        texts = [*names, *(text for marker in markers for text in (marker.term, marker.context))]
        patterns = dict(zip(texts, parser.patterns_of(texts), strict=True))
        listed = [
            (_OVERLAPPING if terms.overlaps[number] else _TERM, number, pos, pattern, ())
            for number, (term, pos) in enumerate(terms.names)
            for pattern in patterns[term]
        ] + [
            (_MARKER, number, marker.pos, pattern, context)
            for number, marker in enumerate(markers)
            for pattern in patterns[marker.term]
            for context in patterns[marker.context]
        ]
        self._keys = parser.keys
        self._index([each for each in listed if each[3]])

    def _index(self, listed: list[tuple[int, int, str, Pattern, Pattern]]) -> None:
        singles: list[tuple[int, int, int, int]] = []
        phrases: list[Phrase] = []
        entries: dict[_Entry, int] = {}
        for kind, number, pos, pattern, context in listed:
            if len(pattern) == 1 and not context:
                singles += [(kind, key, PARTS_OF_SPEECH.index(pos), number) for key in pattern[0]]
            elif self._rules.phrases != "none":
                entry = kind, number, len(pattern) * (kind == _MARKER)
                phrases.append((entries.setdefault(entry, len(entries)), pattern + context))
        self._singles = np.full((3, len(self._keys) + 1, len(PARTS_OF_SPEECH)), NONE, np.int32)
        *places, numbers = np.array(singles[::-1], np.int64).reshape(-1, 4).T
        self._singles[tuple(places)] = numbers

        self._automaton = Automaton(phrases, np.array([key[0] == "<" for key in self._keys], bool))
        ends = np.full((3, 2, len(self._automaton.ends)), NONE, np.int32)
        by_label = list(entries)
        for state, labels in enumerate(self._automaton.ends):
            for kind, number, width in map(by_label.__getitem__, reversed(labels)):
                ends[kind, 0, state], ends[kind, 1, state] = number, width
        (terms, _), (markers, widths), (overlapping, _) = ends
        marks = self._term_marks[terms], self._marker_marks[markers]
        self._endings = Endings(terms, *marks, widths, self._factors[markers], overlapping)

    def find(self, tokens: Tokens, every_token: bool = False) -> tuple[Units, np.ndarray]:
        """The units, and a row for each overlapping phrase: its start, length and term."""
        if tokens.words not in self._tables:
            self._tables[tokens.words] = GrowingTable(tokens.words.values, self._describe)
        columns, stream = self._tables[tokens.words].columns(), tokens.stream
        phrases = self._automaton.search(columns.pop("keys"), columns.pop("sketches"), stream)
        layout = stream.ids, stream.sentences, stream.offsets
        units = find_units(*layout, WordTable(**columns), phrases, self._endings, every_token)
        terms = self._endings.overlapping.take(phrases[:, 2])
        overlapping = np.flatnonzero(terms != NONE)
        return units, np.column_stack([phrases[overlapping, :2], terms[overlapping]])

    def _describe(self, words: list[Word]) -> Columns:
        """A `WordTable` of the words, and what the phrase search needs."""
        rules, keys = self._rules, word_keys(words, self._keys, self._pack)
        term, by_spelling = self._choose(_TERM, keys)
        marker, _ = self._choose(_MARKER, keys)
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
        marks &= self._known_marks & ~(Mark.MAY_BE_NAME * (marks & Mark.RATED == 0))
        marks |= Mark.IS_UNIT * (marks & UNIT_MARKS != 0)

        table = WordTable(marks.astype(np.uint16), marks, term, self._factors[marker], intensity)
        searched = {"keys": keys.in_phrases, "sketches": self._automaton.sketch(keys.in_phrases)}
        return table._asdict() | searched

    def _choose(self, kind: int, keys: WordKeys) -> tuple[np.ndarray, np.ndarray]:
        """Each word's term or marker, and whether it has one under its very spelling."""
        fallback = kind == _TERM and self._rules.adjective_fallback
        choices = row_choices(keys.spelling, keys.lemma, keys.word_class, fallback)
        rows = self._singles[kind]
        return first_rows(rows, choices), first_rows(rows, choices[:2]) != NONE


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
