"""Words whose accented letters were lost to U+FFFD, as in SO-CAL's published dictionaries."""

import re
from collections import Counter
from functools import cache
from itertools import product

from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import load_lexicon

LOST = "\ufffd"

_DAMAGED_WORD = re.compile(rf"[\w{LOST}]*{LOST}[\w{LOST}]*")
_MAX_LOST = 3
_LETTERS = 8


def recover(term: str, language: str) -> str:
    """The term with each damaged word as the language spells it, where that is clear."""
    return _DAMAGED_WORD.sub(lambda word: _word(word[0], language), term)


def _word(word: str, language: str) -> str:
    pack = load_pack(language)
    if word.count(LOST) > _MAX_LOST or len(word) > 40:
        return word
    pattern = word.replace(LOST, "{}")
    letters = product(_accented_letters(language), repeat=word.count(LOST))
    guesses = [pattern.format(*each) for each in letters]
    zipfs = pack.frequencies.zipfs(guesses) if guesses else []
    if any(zipfs):
        return guesses[zipfs.index(max(zipfs))]
    known = [guess for guess in guesses if pack.morphology.knows(guess)]
    return known[0] if len(set(map(pack.fold, known))) == 1 else word


@cache
def _accented_letters(language: str) -> list[str]:
    terms = "".join(load_lexicon("general", language).table["term"])
    letters = Counter(letter for letter in terms if letter.isalpha() and not letter.isascii())
    return [letter for letter, _ in letters.most_common(_LETTERS)]
