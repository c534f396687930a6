"""Ratings in any spelling and on any scale, as stars from 1 to 5 and a label."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from lexadapt.io.meanings.headers import has_word
from lexadapt.io.meanings.words import plain, word_list
from lexadapt.runtime.errors import InputError

_NUMBER = r"[-+]?\d+(?:[.,]\d+)?"
_RATING = re.compile(rf"({_NUMBER})(?:(?: /)+ ([1-9]\d*(?:[.,]0)?))?")
_TOKEN = re.compile(rf"(?<![^\W_]){_NUMBER}|\d+(?:[.,]\d+)?|[^\W\d_]+|[^\s\"'_:()\[\].,*=-]")
_LINKS = ("unit", "/", "not", "nor")
# "satisfait(e)" and "satisfecho/a"; the words beside a choice, as in "10 - Extremely likely".
_ASIDE = re.compile(r"(?<=[a-z]{3})(\([ae]\)|[/·][ae]\b)|(?<=\d)( [-–=] | ?\()[a-z]{3}\D*$")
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


STARS, TEN, ZERO_TO_TEN = Scale(1, 5), Scale(1, 10), Scale(0, 10)

_RANGE = re.compile(r"(-?\d{1,4}) ?(?:-|–|\.\.) ?(\d{1,4})|/ ?(\d{1,4})")
_PLAINLY_STARS = 30  # Fewer ratings than this may all be low by chance.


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
    text, words = _ASIDE.sub("", text), word_list("rating")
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
    if len(tokens) > 1 and (verdict := _verdict(said)):
        return verdict
    said = re.sub(r"(?<=\d) (pos|neg|neutral)$", "", said).replace("%", "/ 100")
    if not (match := _RATING.fullmatch(said.removeprefix("/ "))):
        return None
    value, top = (float(part.replace(",", ".")) if part else None for part in match.groups())
    return Number(value or 0.0, top)


def _verdict(said: str) -> str | None:
    """Of "very satisfied", "not satisfied" and "neither good nor bad", their words replaced."""
    if re.fullmatch(r"nor (pos|neg) nor (pos|neg)", said):
        return "neutral"
    if re.fullmatch(r"((not|neg) )+(/ )?pos", said):
        return "neg"
    return said if said in ("pos", "neg") else None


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


def parse_scale(text: str) -> Scale:
    if scale := stated_scale(f"/{text}" if text.isdigit() else text):
        return scale
    raise InputError(f"--scale takes the lowest and highest rating, such as 1-10, not {text!r}.")


def find_scale(
    header: str, cells: Counter[str], known: Scale | None, is_label: bool
) -> Scale | None:
    """The scale of a column, or None if it holds no numbers.

    What the header or the cells state comes first, then a `known` scale that the numbers fit.
    Only then is the scale inferred, so low scores out of 10 are not taken for stars.
    """
    values: Counter[float] = Counter()
    tops: Counter[float] = Counter()
    for cell, count in cells.items():
        if isinstance(number := parse_rating(cell), Number):
            if number.top:
                tops[number.top] += count
            else:
                values[number.value] += count
    stated = stated_scale(header)
    if stated and _fits(values, stated, is_expected=True):
        return stated
    if len(tops) == 1 and _fits(values, scale := up_to(int(next(iter(tops))))):
        return scale
    if not values:
        return None
    fits_known = known and _fits(values, known, is_expected=True)
    if known and known.high > STARS.high and _are_plainly_stars(values):
        fits_known = False
    if not (found := known if fits_known else _infer(values, is_label)):
        raise InputError(
            f"the values of {header!r}, from {min(values):g} to {max(values):g}, do not show their "
            "scale. Give the lowest and highest possible rating with --scale, such as --scale 1-10."
        )
    return ZERO_TO_TEN if found == TEN and _zero_is_a_rating(header, values) else found


def stated_scale(text: str) -> Scale | None:
    def mark(word: re.Match[str]) -> str:
        is_over = word_list("rating").get(word[0]) == "/"
        return "-" if word[0] in word_list("range") else "/" if is_over else word[0]

    if not (match := _RANGE.search(re.sub(r"[a-z]+", mark, plain(text).replace("_", " ")))):
        return None
    scale = up_to(int(match[3])) if match[2] is None else Scale(int(match[1]), int(match[2]))
    return scale if scale.low < scale.high <= 1000 else None


def _zero_is_a_rating(header: str, values: Counter[float]) -> bool:
    """Out of 10 it is, unless zeros stand apart as a mark for "not rated" does."""
    low = sum(count for value, count in values.items() if 0 < value <= 4)
    return has_word(header, "from zero") or 0 < values[0] <= 2 * low


def _are_plainly_stars(values: Counter[float]) -> bool:
    """Whether they heap up at 5 and stop there, as a bad night out of 10 does not."""
    total = values.total()
    is_heaped = values[5] >= total / 5 and values[4] + values[5] >= total / 2
    return total >= _PLAINLY_STARS and is_heaped and _fits(values, STARS)


def _fits(values: Counter[float], scale: Scale, is_expected: bool = False) -> bool:
    """Whether no more than a few strays lie outside."""
    if set(values) in ({0, 1}, {-1, 1}, {-1, 0, 1}):
        return scale.low <= min(values) and scale.high == 1
    total = values.total()
    outside = sum(
        count
        for value, count in values.items()
        # 0 and -1 often stand for no rating, and some sites allow half a star.
        if value not in (0, -1) and not scale.low - 0.5 <= value <= scale.high
    )
    if outside <= total / 100:
        return True
    if is_expected:
        return outside <= max(total / 10, total >= 3)
    # On a longer scale, what lies above a value is never much rarer than that value.
    at_top = values[scale.high]
    return outside <= min(total / 10, at_top / 3) or (outside == 1 and total >= 6 and at_top > 0)


def _infer(values: Counter[float], is_label: bool) -> Scale | None:
    seen, total = set(values), values.total()
    if seen in ({-1, 1}, {-1, 0, 1}) or (is_label and seen in ({-1}, {-1, 0})):
        return Scale(-1, 1)
    if seen == {0, 1} or (is_label and seen <= {0, 1}):
        return Scale(0, 1)
    if is_label and seen in ({0, 4}, {0, 2, 4}, {0, 1, 2, 3, 4}):
        return Scale(0, 4)  # Class numbers, as machine-learning sets have them.
    if is_label and max(seen) < 5 and (min(seen) < 1 or max(seen) <= 3):
        return None  # 1 and 2 could be either way round, or the low end of five stars.
    if (
        sum(n for value, n in values.items() if value < 1 and value not in (-1, 0, 0.5))
        > total / 10
    ):
        return None  # Fractions of one, or a scale around zero.
    small = Counter({value: count for value, count in values.items() if value <= 10})
    if small.total() > 0.75 * total:
        # Many ratings that heap up at 6 or 7 and stop there may as well be out of that.
        is_short = total >= 6 and max(small) in (6, 7) and small[max(small)] >= total / 8
        return STARS if _fits(small, STARS) else None if is_short else TEN
    fives = sum(count for value, count in values.items() if value % 5 == 0)
    if _fits(values, Scale(10, 50)) and fives >= 0.99 * total:
        return Scale(10, 50)
    percent = Scale(0, 100)
    return percent if _fits(values, percent) and not _fits(values, Scale(0, 50)) else None
