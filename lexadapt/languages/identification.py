"""Which language a review is in: naive Bayes over the frequencies of its words.

A word's points for a language are its zipf there, in tenths. A word that no language lists speaks
through its ending and its letters beyond ASCII.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from lexadapt.languages.cleaning import MARKS, clean
from lexadapt.languages.dictionary import place_in
from lexadapt.languages.frequencies import other_frequencies, short_hashes
from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.languages.spelling import lower
from lexadapt.runtime.memo import made_once

_UNLISTED = 18  # A word's points for a language that does not list it.
_ANY_WORD = 28  # Every word's points for a language that has no list.
_WIDEST_GAP = 32  # No word says more than this against a language: names and quotations travel.
# The points that a language starts with. So a review that is too short to tell goes to a language
# with a lexicon, and only plain evidence leaves it without a score.
_EXPECTED, _DEFAULT, _PACK, _LISTED, _UNKNOWN = 12, 0, -4, -13, -45
_GAP_TO_A_RELATIVE = 6  # Per word: Malay is about this far from Indonesian.
_RELATIVES = {"ms": "id"}  # Reviews cannot tell these apart, so they share a code.
_PLAIN_LEAD = 10
_MOST_WORDS_IN_A_PIECE = 24
_SHARE_OF_KNOWN_TERMS = 0.65

# In Chinese and Japanese, each character is taken for a word.
_WORD = re.compile(rf"[^\W\d_\u3005-\u9fff]+(?:[{MARKS}]+[^\W\d_]*)*|[^\W\d_]|[¿¡]")
# Links, codes, emoticons, and the lone letters of other scripts that faces are drawn with.
_NO_WORD = re.compile(r"//\S*|\b[a-z]*\d[a-z\d]*|[:;=]-?[dpos]\b|(?<![^\W_])[ωдツシಠღ](?![^\W_])")
_DRAWN_OUT = re.compile(r"(.)\1\1+")


def words_of(text: str) -> list[str]:
    """The words that are looked up, in lower case."""
    if text.isascii() and text.isalpha():
        return [text.lower()]
    words = _WORD.findall(_NO_WORD.sub(" ", lower(clean(text))))
    return words[:_MOST_WORDS_IN_A_PIECE]


def ending_key(word: str) -> str:
    return "-" + word[-3:]


def letter_key(word: str) -> str:
    return "+" if word.isascii() else "+" + max(word)


def lift_key(word: str) -> str:
    """Under this key a pack lists, in place of a zipf, the extra points of a word that it rates."""
    return "*" + word


class Identifier:
    """Points have a column for each of `languages`, one for any other, and a count of words."""

    def __init__(self) -> None:
        self._tables = [load_pack(code).frequencies for code in pack_codes()]
        self._tables = [table for table in self._tables if table.languages]
        self._tables.append(other_frequencies())
        listed = [code for table in self._tables for code in table.languages]
        with_pack = [code for code in pack_codes() if code in listed]
        self.languages = list(dict.fromkeys(with_pack + listed))
        self._columns = list(map(listed.index, self.languages))
        self._count_packs = len(with_pack)

    def points(self, texts: list[str]) -> np.ndarray:
        """A row for each of `texts`, which are short pieces of a review."""
        words = list(map(words_of, texts))
        rows = self._word_points([word for each in words for word in each])
        sums = np.concatenate([np.zeros((1, rows.shape[1]), np.int16), rows.cumsum(0, np.int16)])
        # The running sums overflow, but their differences are right.
        return np.diff(sums[np.cumsum([0, *map(len, words)])], axis=0)

    def identify(
        self, points: np.ndarray, expected: Sequence[str] = (), any_language: bool = False
    ) -> pl.Series:
        """For each review's summed points: its language, if that has a pack or is `expected`.

        With `any_language`, a review that is plainly in another listed language gets that.
        """
        other = len(self.languages)
        # An expected language that has no list stands in for "any other".
        columns = {code: place_in(self.languages, code, other) for code in expected}
        starts = np.full(other + 1, _LISTED, np.float32)
        starts[: self._count_packs], starts[0], starts[other] = _PACK, _DEFAULT, _UNKNOWN
        for rank, column in reversed(list(enumerate(columns.values()))):
            starts[column] = (_EXPECTED if column < other else _DEFAULT + 1) - rank / 100
        scores = points[:, :-1] + starts
        best = scores.argmax(axis=1)
        names = [*self.languages[: self._count_packs], None]
        found = np.minimum(best, self._count_packs)
        if packless := [code for code, column in columns.items() if column >= self._count_packs]:
            own = scores[:, [columns[code] for code in packless]]
            is_near = scores.max(axis=1) - own.max(axis=1) <= _GAP_TO_A_RELATIVE * points[:, -1]
            nearest = np.where(is_near | (best == other), own.argmax(axis=1), len(packless))
            found += (found == self._count_packs) * nearest
            unlisted = next((code for code in packless if columns[code] == other), None)
            names[-1:] = [*packless, unlisted]
        languages = pl.Series("language", names, pl.String).gather(found)
        return languages.fill_null(self._plain_languages(scores)) if any_language else languages

    def _plain_languages(self, scores: np.ndarray) -> pl.Series:
        """Each review's best language, if that is well ahead of all but its close relatives."""
        names = np.array([*(_RELATIVES.get(code, code) for code in self.languages), ""])
        groups = np.unique(names, return_inverse=True)[1]
        best = scores.argmax(axis=1)
        others = np.where(groups == groups[best, None], -np.inf, scores).max(axis=1)
        is_plain = scores.max(axis=1) - others >= _PLAIN_LEAD
        return pl.Series([*names[:-1], None], dtype=pl.String).gather(np.where(is_plain, best, -1))

    def _word_points(self, words: list[str]) -> np.ndarray:
        zipfs = self._lifted_zipfs(words)
        unknown = np.flatnonzero(~zipfs.any(axis=1))
        for letters_left in (r"\1\1", r"\1"):
            if drawn_out := [at for at in unknown.tolist() if _DRAWN_OUT.search(words[at])]:
                shortened = [_DRAWN_OUT.sub(letters_left, words[at]) for at in drawn_out]
                zipfs[drawn_out] = self._lifted_zipfs(shortened)
            unknown = unknown[~zipfs[unknown].any(axis=1)]
        rows = np.ones((len(words), len(self.languages) + 2), np.int16)
        rows[:, :-2], rows[:, -2] = np.maximum(zipfs, _UNLISTED), _ANY_WORD
        rare = [words[at] for at in unknown.tolist()]
        keys = [*map(ending_key, rare), *map(letter_key, rare)]
        endings, letters = np.split(self._zipfs(keys), 2)
        rows[unknown, :-2] += _lead(endings, 30) // 3 + _lead(letters, 30) + _ANY_WORD - 22
        rows[unknown[~letters.any(axis=1)], :-2] = 0
        rows[:, :-1] = np.maximum(rows[:, :-1], rows[:, :-1].max(axis=1)[:, None] - _WIDEST_GAP)
        return rows

    def _lifted_zipfs(self, words: list[str]) -> np.ndarray:
        """Lifts only move the packs against each other: the other languages have no ratings."""
        zipfs, lifts = np.split(self._zipfs([*words, *map(lift_key, words)]), 2)
        packs = slice(self._count_packs)
        lifted = zipfs[:, packs] + lifts[:, packs]
        rise = lifted.max(axis=1, keepdims=True) - zipfs[:, packs].max(axis=1, keepdims=True)
        zipfs[:, packs] = np.maximum(lifted - rise, 0)
        return zipfs

    def _zipfs(self, words: list[str]) -> np.ndarray:
        if not words:
            return np.zeros((0, len(self.languages)), np.int16)
        hashes = short_hashes(words)
        return np.hstack([table.table(hashes) for table in self._tables])[:, self._columns]


def _lead(zipfs: np.ndarray, widest: int) -> np.ndarray:
    """How far each language lies below the best, as a number from `-widest` to 0."""
    return np.maximum(zipfs - zipfs.max(axis=1, keepdims=True), -widest)


load_identifier = made_once(1)(Identifier)


def language_of_words(words: Iterable[str]) -> str | None:
    """The language with a pack that a list of words, such as a lexicon's, is plainly in."""
    identifier, sample = load_identifier(), list(words)
    points = identifier.points(sample).sum(axis=0, dtype=np.int64)
    best, second = np.sort(points[:-1])[:-3:-1]
    code = identifier.identify(points[None])[0]
    if not code or best - second < max(points[-1], _WIDEST_GAP // 2):
        return None
    # Galician shares half its words with two packs, so most must be known.
    pack = load_pack(code)
    is_known = pack.morphology.dictionary.knows([pack.fold(lower(word)) for word in sample])
    is_known |= np.array(pack.frequencies.zipfs(list(map(lower, sample)))) > 0
    return code if is_known.mean() >= _SHARE_OF_KNOWN_TERMS else None
