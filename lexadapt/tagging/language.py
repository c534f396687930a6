"""Which language a review is in, from the points that its words give to each.

A function word of one language gives it 4 points and any other word 2. A word that languages share
gives 1 or none. A review is given a language only where that is plain.
"""

import re
from functools import cache

import numpy as np
import polars as pl

from lexadapt.resources import DATA
from lexadapt.tokenising.forms import fold

LANGUAGES = ("en", "es")
OTHER = 2
UNSURE = 3

_FOREIGN_LETTER = re.compile(r"[ãõßåæøāăąćčđėęěğīıłńőřşșśšţțťūůűźżžơư\u1ea0-\u1ef9]")
_FOREIGN_SCRIPT = re.compile(r"[\u0370-\u1cff\u3040-\u9fff\uac00-\ud7af]{2}|[\u4e00-\u9fff]")
_ELONGATION = re.compile(r"(.)\1\1+")
_NO_POINTS = (UNSURE, 0)


def evidence(forms: list[str]) -> np.ndarray:
    """A row per form: its points for English, Spanish and other languages, and 1 for a word."""
    known = _known_words()
    found = np.array([_points(form, known) for form in forms], np.int8).reshape(-1, 2)
    rows = np.zeros((len(forms), 4), np.int8)
    rows[np.arange(len(forms)), found[:, 0]] = found[:, 1]
    rows[:, 3] = [form.isalpha() for form in forms]
    return rows


def identify(sums: np.ndarray) -> np.ndarray:
    """For each review's summed `evidence`: an index into `LANGUAGES`, `OTHER` or `UNSURE`."""
    english, spanish, other, words = sums.T.astype(np.int64)
    ours = np.maximum(english, spanish)
    # A long text in which hardly a word is known is in a language that has no list here.
    is_unknown = (words >= 8) & (english + spanish < 0.4 * words)
    is_other = ((other >= 2) & (other > ours) & (other >= 0.4 * words)) | is_unknown
    is_plain = (ours >= 2) & (ours >= 0.5 * words) & (ours > 2 * other)
    return np.select(
        [is_other, is_plain & (english > 3 * spanish), is_plain & (spanish > 3 * english)],
        [OTHER, 0, 1],
        UNSURE,
    ).astype(np.uint8)


def leaning(sums: np.ndarray) -> np.ndarray:
    """The likelier of `LANGUAGES` for each review, and English on a tie."""
    return (sums[:, 1] > sums[:, 0]).astype(np.uint8)


def _points(form: str, known: dict[str, tuple[int, int]]) -> tuple[int, int]:
    word = form.lower()
    if found := known.get(word):
        return found
    if not word.isascii():
        if _FOREIGN_SCRIPT.search(word):
            return OTHER, 4
        if _FOREIGN_LETTER.search(word):
            return OTHER, 2
        word = fold(word)
    return known.get(_ELONGATION.sub(r"\1", word), _NO_POINTS)


@cache
def _known_words() -> dict[str, tuple[int, int]]:
    known: dict[str, tuple[int, int]] = {}
    for language, points, words in pl.read_parquet(DATA / "language_evidence.parquet").iter_rows():
        known.update(dict.fromkeys(words, (language, points)))
    return known
