"""Ratings in any spelling and on any scale, as stars from 1 to 5 and a label."""

import re
from functools import lru_cache
from typing import NamedTuple

from lexadapt.io.meanings.words import plain, word_list

_NUMBER = r"[-+]?\d+(?:[.,]\d+)?"
_RATING = re.compile(rf"({_NUMBER})(?:(?: /)+ ([1-9]\d*(?:[.,]0)?))?")
_TOKEN = re.compile(rf"(?<![^\W_]){_NUMBER}|\d+(?:[.,]\d+)?|[^\W\d_]+|[^\s\"'_:()\[\].,*=-]")
_LINKS = ("unit", "/")
_FULL_STARS, _EMPTY_STARS = "★⭐🌟*", "☆✩"


class Number(NamedTuple):
    """A numeric rating, with the top of its scale where the cell says it ("4/5")."""

    value: float
    top: float | None = None


class Scale(NamedTuple):
    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low}-{self.high}"


class Rated(NamedTuple):
    """What a cell of a rating or label column says, in stars and as "pos" or "neg"."""

    rating: float | None
    label: str | None


def up_to(top: int) -> Scale:
    return Scale({1: 0, 50: 10, 100: 0}.get(top, 1), top)


@lru_cache(maxsize=4096)
def parse_rating(cell: str) -> Number | str | None:
    """A number, or "pos", "neg", "neutral" or "missing" for a word; None if it is neither."""
    if len(cell) > 60:
        return None
    text = plain(cell.replace("½", ".5")).replace("\ufe0f", "").replace("−", "-").strip()
    words = word_list("rating")
    if (word := words.get(text.strip("\"'[].! ").removeprefix("__label__"))) and word not in _LINKS:
        return Number(float(word), 5) if word.isdigit() else word
    if not text:
        return "missing"
    if re.fullmatch(r"-?\d([.,]\d+)?e[-+]?0*\d", text):  # As NumPy saves numbers.
        return Number(float(text.replace(",", ".")))
    if stars := re.fullmatch(
        rf"([{_FULL_STARS}]+)(\.5)?([{_EMPTY_STARS}]*)", text.replace(" ", "")
    ):
        shown = len(stars[1]) + bool(stars[2]) + len(stars[3])
        return Number(len(stars[1]) + float(stars[2] or 0), 10 if shown > 5 else 5)
    tokens = [words.get(token, token) for token in _TOKEN.findall(text)]
    said = " ".join(token for token in tokens if token != "unit" and token not in _FULL_STARS)
    if said in ("pos", "neg") and len(tokens) == 2:  # As "very satisfied".
        return said
    said = re.sub(r"(?<=\d) (pos|neg|neutral)$", "", said).replace("%", "/ 100")
    if not (match := _RATING.fullmatch(said.removeprefix("/ "))):
        return None
    value, top = (float(part.replace(",", ".")) if part else None for part in match.groups())
    return Number(value or 0.0, top)


def read_rating(cell: str, scale: Scale | None) -> Rated | None:
    """What a cell says, or None if it cannot be read or lies off the scale."""
    parsed = parse_rating(cell)
    if scale and cell.strip() == "-":
        return None  # Among numbers, a dash is an empty cell.
    if not isinstance(parsed, Number):
        return Rated(None, parsed if parsed in ("pos", "neg") else None) if parsed else None
    value, top = parsed
    if top and (scale is None or scale.high != top):
        scale = up_to(int(top))
    if scale is None:
        return None
    low, high = scale
    if not (low <= value <= high or 0 < value < low == 1 or (top and 0 <= value <= high)):
        return None
    if low >= 0 and high % 5 == 0:
        stars = max(value * 5 / high, 1.0)  # 8 of 10 and 40 of 50 are 4 stars.
    else:
        stars = max(1 + 4 * (value - low) / (high - low), 1.0)
    label = "pos" if stars >= 3.5 else "neg" if stars < 2.5 else None
    return Rated(stars if high - low > 2 else None, label)
