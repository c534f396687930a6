"""The standard spelling of a form: in lower case, with its accents, and without slips."""

import re
from functools import cached_property, lru_cache
from itertools import product, repeat
from operator import mul

import numpy as np

from lexadapt.languages.cleaning import shared_ends
from lexadapt.languages.dictionary import LONGEST_WORD, Dictionary, code_points
from lexadapt.languages.frequencies import Frequencies
from lexadapt.languages.settings import PackSettings

# Python gives a capital dotted I a small i and a second dot.
_STANDARD = str.maketrans("“”„«»", '"""""') | {ord("İ"): "i"}
# A letter three times over, or a last vowel twice ("buenoo").
_ELONGATION = re.compile(r"([^\W\d_])\1(?:\1+|(?<=[aeiouy])$)")
_MOST_ELONGATIONS = 4
_REPEATS = re.compile(r"(.)(?=\1)")
_VOWELS = frozenset("aeiou")
_VOWEL_CODES = sorted(map(ord, _VOWELS))
_SHORTEST_MISSPELLING = 5
_SHORTEST_WITH_WRONG_VOWEL = 7
_SHORTEST_WITH_TWO_SLIPS = 9
_MOST_LETTERS_OFF = 2
_LONGEST_NAME = 6
# A word that is nearly as common as its would-be correction is a word or a name.
_LEAD_FOR_A_HABIT, _LEAD_FOR_A_SLIP = 8, 20  # In tenths of a zipf.


def lower(form: str) -> str:
    """Lower case, with straight quotes."""
    return form.lower() if form.isascii() else form.translate(_STANDARD).lower()


class Speller:
    """`listed` holds the common words as they are, and the slips that the dictionary names."""

    def __init__(
        self,
        listed: dict[str, str],
        dictionary: Dictionary,
        frequencies: Frequencies,
        settings: PackSettings,
    ) -> None:
        self._listed = listed
        self._dictionary = dictionary
        self._frequencies = frequencies
        self._fold_each = settings.fold_each
        self._respellings = [(re.compile(old), new) for old, new in settings.respellings]
        self._may_be_respelt = re.compile("|".join(old for old, _ in settings.respellings) or "$.")

    def standard(self, words: list[str]) -> list[str]:
        """The spelling of each lower-case word that the dictionary lists, and else nothing."""
        entries = map(mul, words, self._dictionary.lists(self._fold_each(words)).tolist())
        return list(map(self._listed.get, words, entries))

    def spellings(self, forms: list[str]) -> list[str]:
        words = list(map(lower, forms))
        spellings = self.standard(words)
        unlisted = [place for place, spelling in enumerate(spellings) if not spelling]
        drawn_out: dict[str, list[str]] = {}
        suspects = []
        for word in dict.fromkeys(filter(str.isalpha, map(words.__getitem__, unlisted))):
            if _ELONGATION.search(word) and (shorter := _shortened(word)):
                drawn_out[word] = shorter
            elif _SHORTEST_MISSPELLING <= len(word) <= LONGEST_WORD:
                suspects.append(word)
        misspelt = self._near(suspects) if suspects else {}
        chosen = self._choose(drawn_out | self._plausible(misspelt))
        for place in unlisted:
            word = words[place]
            # "Brooke" is not broke.
            is_name = word in misspelt and len(word) <= _LONGEST_NAME and forms[place].istitle()
            spellings[place] = word if is_name else chosen.get(word, word)
        return spellings

    def _choose(self, choices: dict[str, list[str]]) -> dict[str, str]:
        """The word itself if it is known, or else its first common choice, or first known one."""
        if not choices:
            return {}
        words = list({word for each in choices.values() for word in each})
        is_known = self._dictionary.knows(self._fold_each(words)).tolist()
        known = {word for word, is_word in zip(words, is_known, strict=True) if is_word}
        chosen = {}
        for word, each in choices.items():
            if word not in known or word not in each:
                common = next(filter(None, map(self._listed.get, each)), None)
                chosen[word] = common or next(filter(known.__contains__, each), word)
        return chosen

    def _near(self, words: list[str]) -> dict[str, dict[str, int]]:
        """The words that each may be a misspelling of, and how much commoner those must be."""
        near, tries, rated = {}, list(zip(words, words, strict=True)), set()
        for word in filter(self._may_be_respelt.search, words):
            variants = sorted({old.sub(new, word) for old, new in self._respellings} - {word})
            near[word] = dict.fromkeys(variants, _LEAD_FOR_A_HABIT)
            tries += [(word, each) for each in variants if len(word) >= _SHORTEST_WITH_TWO_SLIPS]
        plains = self._fold_each([variant for _, variant in tries])
        alike = map(self._opinion_words.get, _consonants(plains), repeat(()))
        for (word, variant), plain, others in zip(tries, plains, alike, strict=True):
            for other, meant in others:
                if other == word:
                    rated.add(word)
                if abs(len(plain) - len(meant)) > _MOST_LETTERS_OFF:
                    continue
                # Nobody types an accent by mistake.
                if (lead := _lead(plain, meant)) and set(variant) <= set(plain + other):
                    near.setdefault(word, {}).setdefault(other, lead)
        return {word: each for word, each in near.items() if each and word not in rated}

    def _plausible(self, near: dict[str, dict[str, int]]) -> dict[str, list[str]]:
        """Each word and those of its `near` words that are much commoner, the commonest first."""
        if not near or not self._frequencies.languages:
            return {word: [word, *each] for word, each in near.items()}
        words = list({*near, *(word for each in near.values() for word in each)})
        zipfs = dict(zip(words, self._frequencies.zipfs(words), strict=True))
        plausible = {}
        for word, each in near.items():
            if commoner := [other for other in each if zipfs[other] >= zipfs[word] + each[other]]:
                plausible[word] = [word, *sorted(commoner, key=lambda other: -zipfs[other])]
        return plausible

    @cached_property
    def _opinion_words(self) -> dict[int, list[tuple[str, str]]]:
        words = self._frequencies.opinion_words()
        plains = self._fold_each(words)
        by_consonants: dict[int, list[tuple[str, str]]] = {}
        for word, plain, key in zip(words, plains, _consonants(plains), strict=True):
            by_consonants.setdefault(key, []).append((word, plain))
        return by_consonants


def _consonants(words: list[str]) -> list[int]:
    """For each word, a key of what no slip changes: its first letter and its set of consonants."""
    letters, ends = code_points(words)
    starts = np.append(0, ends)[:-1]
    bits = (1 << letters.astype(np.int64) % 40) * ~np.isin(letters, _VOWEL_CODES)
    return (np.bitwise_or.reduceat(bits, starts) | letters[starts].astype(np.int64) << 40).tolist()


def _lead(typed: str, meant: str) -> int:
    """The lead that `meant` needs, or 0 if `typed` is no misspelling of it."""
    ours, theirs = _without_repeats(typed), _without_repeats(meant)
    if ours == theirs:
        return _LEAD_FOR_A_HABIT
    # A long word may have wrong doubled letters as well as a slip.
    pair = (typed, meant) if len(typed) < _SHORTEST_WITH_TWO_SLIPS else (ours, theirs)
    return _LEAD_FOR_A_SLIP * _is_slip(*pair)


@lru_cache(maxsize=10_000)
def _without_repeats(word: str) -> str:
    return _REPEATS.sub("", word)


def _is_slip(typed: str, meant: str) -> bool:
    """Whether two letters were swapped, or one vowel is wrong, missing or too many."""
    head, tail = shared_ends(typed, meant)
    ours, theirs = typed[head : len(typed) - tail], meant[head : len(meant) - tail]
    if len(ours) == 2 and ours == theirs[::-1]:
        return len(meant) > _SHORTEST_MISSPELLING
    is_one_vowel = max(len(ours), len(theirs)) == 1 and _VOWELS.issuperset(ours + theirs)
    return is_one_vowel and len(meant) >= _SHORTEST_WITH_WRONG_VOWEL


def _shortened(word: str) -> list[str]:
    """The words that `word` may draw out, the longest first."""
    parts = _ELONGATION.split(word, _MOST_ELONGATIONS + 1)
    if len(parts) > 2 * _MOST_ELONGATIONS + 1 or len(set(word)) == 1:
        return []
    choices = [(part * 2, part) if i % 2 else (part,) for i, part in enumerate(parts)]
    return ["".join(choice) for choice in product(*choices)]
