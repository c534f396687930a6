"""Which language a review is in, from the points that its words give to each.

A function word gives its language 4 points, a common or rated word 3, and a noun 1, since names of
places and dishes travel. Shared words give less or nothing. Only a plain case gets a language.
"""

import re
from functools import cache
from itertools import repeat

import numpy as np
import polars as pl

from lexadapt.languages.forms import fold
from lexadapt.runtime.resources import DATA

LANGUAGES = ("en", "es")
OTHER = 2
UNSURE = 3

_FOREIGN_LETTER = re.compile(r"[ãõßåæøāăąćčđėęěğīıłńőřşșśšţțťūůűźżžơư\u1ea0-\u1ef9]")
_FOREIGN_SCRIPT = re.compile(r"[\u0370-\u1cff\u3040-\u9fff\uac00-\ud7af]{2}|[\u4e00-\u9fff]")
_FOREIGN_ENDINGS = ("dade", "zione", "zioni", "avel", "agem", "lho", "nha", "nho", "eira", "eiro")
_SPANISH_LETTER = re.compile("[áíóúñ¿¡]")
_ELONGATION = re.compile(r"(.)\1\1+")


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
    is_unknown = (words >= 10) & (english + spanish < 0.3 * words)
    # Portuguese, Italian and Catalan give Spanish many points, so fewer of their own must do.
    is_other = (other >= 4) & (other >= 0.3 * words) & (other > english) & (other > 0.5 * spanish)
    is_plain = (2 * ours >= words + 3) & (ours > 4 * other)
    return np.select(
        [
            is_other | is_unknown,
            is_plain & (english > 3 * spanish),
            is_plain & (spanish > 3 * english),
        ],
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
    unknown = (UNSURE, 0)
    if not word.isascii():
        if _FOREIGN_SCRIPT.match(word):
            return OTHER, 4
        if _FOREIGN_LETTER.search(word):
            return OTHER, 3
        unknown = (1, 1) if _SPANISH_LETTER.search(word) else (OTHER, int(word.isalpha()))
        word = fold(word)
    if word.endswith(_FOREIGN_ENDINGS) or word.startswith(("l'", "d'")):
        unknown = (OTHER, 2)
    return known.get(word) or known.get(_ELONGATION.sub(r"\1", word), unknown)


@cache
def _known_words() -> dict[str, tuple[int, int]]:
    known: dict[str, tuple[int, int]] = {}
    for language, points, words in pl.read_parquet(DATA / "language_evidence.parquet").iter_rows():
        known.update(zip(words, repeat((language, points))))
    return known
