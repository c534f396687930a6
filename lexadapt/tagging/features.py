"""What the tagger knows about a form. Training and tagging share these features."""

import unicodedata
from functools import cache

from lexadapt.tagging.morphology import Morphology
from lexadapt.tokenising.forms import fold

# How many places away each feature of `form_features` is still seen.
REACH = (2, 1, 2, 2, 1, 1, 0, 1, 1, 0, 0, 0, 0)
# "Funciona" could be an order, but in a review it is a statement unless a pronoun follows (+).
_IRREALIS = {"Sub": ("Sub", "Imp"), "Cnd": ("Cnd",)} | dict.fromkeys(
    ("Imp", "Imp+", "Sub+", "Ind/Imp+"), ("Imp",)
)


def form_features(form: str, morphology: Morphology) -> tuple[str, ...]:
    """The word itself comes first. Each feature starts with a letter or digit for its kind."""
    spelling = morphology.spelling(form)
    word = fold(spelling)
    shape = _shape(form)
    inflections = [reading[2] for reading in sorted(morphology.readings(word))] or ["unknown"]
    likeliest = inflections[0]
    return (
        "w " + word,
        # A typed accent settles "está" and "compró"; its absence settles nothing.
        "a " if form.isascii() else "a " + spelling,
        "c " + shape,
        "l " + likeliest,
        "r " + " ".join(inflections[:3]),
        f"k {shape} {likeliest}",
        f"1 {spelling[-1:]} {likeliest}",
        "2 " + spelling[-2:],
        "3 " + word[-3:],
        "4 " + word[-4:],
        "p " + word[:3],
        "s " + "".join(inflections[1:2]),
        _moods(tuple(inflections)),
    )


@cache
def _moods(inflections: tuple[str, ...]) -> str:
    """The moods that the form can have. Training vetoes the others, as they block sentiment."""
    possible = {mood for inflection in inflections for mood in _IRREALIS.get(inflection, ())}
    return "m " + " ".join(sorted(possible))


def _shape(form: str) -> str:
    if form.islower():
        return "lower" if form.isalpha() else "mixed"
    if form.istitle():
        return "title" if form.isalpha() else "code"
    if form.isupper():
        return "upper" if form.isalpha() else "code"
    return unicodedata.category(form[0])
