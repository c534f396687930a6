"""Finds the terms of a list in a token stream.

A single word is looked up once per distinct word. A phrase is found by its first two tokens, and
then the rest of it is checked.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from lexadapt.lexicon.file import PARTS_OF_SPEECH
from lexadapt.lexicon.terms import ANY_WORD, Pattern, Slot, TermParser
from lexadapt.memo import IntMap, Numbering, find, kernel
from lexadapt.tagging.morphology import WORD_CLASSES
from lexadapt.tagging.tokens import Word
from lexadapt.tokenising.forms import fold
from lexadapt.tokenising.vocabulary import Stream

NONE = -1
# The columns of `Finder.describe`. The last four are the keys that a slot can name a word by.
SINGLE, IS_LISTED_FORM, _FOLLOWERS, _AS_FOLLOWER, _SPELLING, _LEMMA, _TAG, _ANY = range(8)

_ADJ, _ANY_CLASS = PARTS_OF_SPEECH.index("adj"), PARTS_OF_SPEECH.index("any")
_CLASS_OF_TAG = {tag: PARTS_OF_SPEECH.index(name) for tag, name in WORD_CLASSES.items()}


@dataclass(frozen=True)
class Spans:
    """Where terms were found. `term` is an index into the list of terms."""

    start: np.ndarray
    length: np.ndarray
    term: np.ndarray

    def __getitem__(self, which: np.ndarray) -> "Spans":
        return Spans(self.start[which], self.length[which], self.term[which])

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
        self._keys: dict[str, int] = {}
        singles: list[tuple[int, int, int]] = []
        phrases: list[tuple[int, Pattern]] = []
        for index, (term, pos) in enumerate(terms):
            for pattern in parser.patterns(term):
                if len(pattern) == 1:
                    word_class = PARTS_OF_SPEECH.index(pos)
                    singles += [(key, word_class, index) for key in self._add_keys(pattern[0])]
                elif pattern and with_phrases:
                    phrases.append((index, pattern))
        self._index_phrases(phrases)
        # In every table by key, the last row is for `NONE`.
        self._singles = np.full((len(self._keys) + 1, len(PARTS_OF_SPEECH)), NONE)
        key, word_class, term = np.array(singles[::-1], np.int64).reshape(-1, 3).T
        self._singles[key, word_class] = term

    def describe(self, words: list[Word]) -> np.ndarray:
        """For each distinct word: the term that it is alone, and what the phrase search needs."""
        spelling = self._look_up(fold(word.spelling) for word in words)
        lemma = self._look_up(fold(word.lemma.lower()) for word in words)
        tags = [word.tag for word in words]
        word_class = np.fromiter(map(_CLASS_OF_TAG.get, tags, repeat(_ANY_CLASS)), np.int64)
        choices = [
            (spelling, word_class),
            (spelling, _ANY_CLASS),
            (lemma, word_class),
            (lemma, _ANY_CLASS),
        ]
        if self._adjective_fallback:
            choices += [(spelling, _ADJ), (lemma, _ADJ)]
        found = np.array([self._singles[choice] for choice in choices])
        best = (found != NONE).argmax(axis=0)

        rows = np.empty((len(words), _ANY + 1), np.int64)
        rows[:, SINGLE] = found[best, np.arange(len(words))]
        rows[:, IS_LISTED_FORM] = (found[:2] != NONE).any(axis=0) & (spelling != lemma)
        rows[:, _SPELLING] = spelling
        rows[:, _LEMMA] = np.where(lemma != spelling, lemma, NONE)
        rows[:, _TAG] = self._look_up(
            map({tag: f"<{tag.lower()}>" for tag in set(tags)}.__getitem__, tags)
        )
        rows[:, _ANY] = self._look_up(ANY_WORD if word.form[0].isalnum() else "" for word in words)
        for column, masks in ((_FOLLOWERS, self._followers), (_AS_FOLLOWER, self._as_follower)):
            rows[:, column] = np.bitwise_or.reduce(masks[rows[:, _SPELLING:]], axis=1)
        return rows

    def phrases(self, described: np.ndarray, stream: Stream) -> Spans:
        """Every phrase in the stream, overlapping ones too, in order of start."""
        tables = self._heads.slots, self._candidates, self._tails, self._members.slots
        return Spans(*_search(described, stream.ids, stream.sentences, *tables))

    def _index_phrases(self, phrases: list[tuple[int, Pattern]]) -> None:
        slots: Numbering[Slot] = Numbering()
        tails: list[int] = []
        candidates = []
        for term, pattern in phrases:
            seconds = self._add_keys(pattern[1])
            candidates += [
                (first << 32 | second, term, len(pattern), len(tails))
                for first in self._add_keys(pattern[0])
                for second in seconds
            ]
            tails += map(slots.add, pattern[2:])
        table = np.array(candidates, np.int64).reshape(-1, 4)
        # A row for each first two keys of a pattern: those, its term, its length and its tail.
        self._candidates = table[np.argsort(table[:, 0], kind="stable")]
        self._tails = np.array(tails, np.int64)
        heads, first_rows = np.unique(self._candidates[:, 0], return_index=True)
        self._heads = IntMap.of(heads, first_rows)
        members = [
            number << 32 | key
            for number, slot in enumerate(slots.values)
            for key in self._add_keys(slot)
        ]
        self._members = IntMap.of(np.array(members, np.int64), np.zeros(len(members), np.int64))

        # A 64-bit sketch of what may follow each key rules out most pairs of tokens at once.
        first, second = heads >> 32, heads & 0xFFFFFFFF
        self._followers, self._as_follower = np.zeros((2, len(self._keys) + 1), np.int64)
        self._as_follower[second] = 1 << second % 64
        np.bitwise_or.at(self._followers, first, self._as_follower[second])

    def _add_keys(self, slot: Slot) -> list[int]:
        return [self._keys.setdefault(key, len(self._keys)) for key in slot]

    def _look_up(self, keys: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self._keys.get, keys, repeat(NONE)), np.int64)


@kernel
def _search(
    words: np.ndarray,
    ids: np.ndarray,
    sentences: np.ndarray,
    heads: np.ndarray,
    candidates: np.ndarray,
    tails: np.ndarray,
    members: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    starts = np.empty(len(ids), np.int64)
    count = 0
    for i in range(len(ids) - 1):
        starts[np.uint64(count)] = i
        count += (
            words[np.uint64(ids[i]), _FOLLOWERS] & words[np.uint64(ids[i + 1]), _AS_FOLLOWER] != 0
        )

    found = []
    for i in range(count):
        start = starts[i]
        for pair in range(16):
            first, second = (
                words[ids[start], _SPELLING + pair // 4],
                words[ids[start + 1], _SPELLING + pair % 4],
            )
            if first == NONE or second == NONE:
                continue
            row = find(heads, first << 32 | second)
            while 0 <= row < len(candidates) and candidates[row, 0] == first << 32 | second:
                term, length, tail = candidates[row, 1], candidates[row, 2], candidates[row, 3]
                end = start + length
                is_match = end <= len(ids) and sentences[end - 1] == sentences[start]
                at = start + 2
                while is_match and at < end:
                    is_match = False
                    for column in range(_SPELLING, _ANY + 1):
                        key = tails[tail + at - start - 2] << 32 | words[ids[at], column]
                        is_match |= key >= 0 and find(members, key) >= 0
                    at += 1
                if is_match:
                    found.append((start, length, term))
                row += 1

    spans = np.empty((3, len(found)), np.int64)
    for i in range(len(found)):
        spans[0, i], spans[1, i], spans[2, i] = found[i]
    return spans[0], spans[1], spans[2]
