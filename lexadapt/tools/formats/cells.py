"""What the cells of a word list mean."""

import math
import re
from functools import lru_cache

from lexadapt.io.meanings.headers import header_words
from lexadapt.io.meanings.words import word_list

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


def number(cell: str) -> float | None:
    text = cell.strip().replace("−", "-").replace("–", "-")
    if len(text) < 20:  # Accountants write -2 as "(2)" or "2-".
        text = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", text)
    if len(text) > 400 or not _NUMBER.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


@lru_cache(maxsize=1024)
def meaning(kind: str, cell: str) -> str | None:
    """What a cell stands for as a "list header", a "word class" or a "polarity"."""
    return word_list(kind).get(spelling(cell))


def spelling(cell: str) -> str:
    """A cell without its case, accents, marks and any note in brackets."""
    return " ".join(header_words(re.sub(r"(?<=.)\(.*", "", cell[:80])))
