"""What the tagger knows about a form. Training and tagging share these features."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from lexadapt.languages.morphology import Morphology

# How many places away each feature of `form_features` is still seen.
REACH = (2, 1, 2, 2, 1, 1, 0, 1, 1, 0, 0, 0, 0)
# "Funciona" could be an order, but in a review it is a statement unless a pronoun follows (+).
_IRREALIS = {"Sub": ("Sub", "Imp"), "Cnd": ("Cnd",)} | dict.fromkeys(
    ("Imp", "Imp+", "Sub+", "Ind/Imp+"), ("Imp",)
)


def form_features(
    forms: list[str], spellings: list[str], morphology: Morphology
) -> list[Sequence[str]]:
    """A column per kind of feature, the word first. A letter or digit names each one's kind."""
    words = list(map(morphology.fold, spellings))
    inflections = morphology.dictionary.inflections(words)
    rows = map(_grammar, map(_shape, forms), inflections, [each[-1:] for each in spellings])
    grammar = list(zip(*rows, strict=True)) or [()] * 7
    return [
        ["w " + word for word in words],
        # A typed accent settles "está" and "compró"; its absence settles nothing.
        ["a " if form.isascii() else "a " + s for form, s in zip(forms, spellings, strict=True)],
        *grammar[:5],
        ["2 " + spelling[-2:] for spelling in spellings],
        ["3 " + word[-3:] for word in words],
        ["4 " + word[-4:] for word in words],
        ["p " + word[:3] for word in words],
        *grammar[5:],
    ]


@lru_cache(maxsize=20_000)
def _grammar(shape: str, inflections: tuple[str, ...], last_letter: str) -> tuple[str, ...]:
    """The features that many forms share."""
    inflections = inflections or ("unknown",)
    likeliest = inflections[0]
    moods = {mood for inflection in inflections for mood in _IRREALIS.get(inflection, ())}
    return (
        "c " + shape,
        "l " + likeliest,
        "r " + " ".join(inflections[:3]),
        f"k {shape} {likeliest}",
        f"1 {last_letter} {likeliest}",
        "s " + "".join(inflections[1:2]),
        # The moods that the form can have. Training vetoes the others, as they block sentiment.
        "m " + " ".join(sorted(moods)),
    )


def _shape(form: str) -> str:
    if form.islower():
        return "lower" if form.isalpha() else "mixed"
    if form.istitle():
        return "title" if form.isalpha() else "code"
    if form.isupper():
        return "upper" if form.isalpha() else "code"
    return unicodedata.category(form[0])
