"""What the tagger knows about a form. Training and tagging share these features."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import starmap
from operator import itemgetter

from lexadapt.languages.morphology import Morphology

# How many places away each feature of `form_features` is still seen.
REACH = (2, 1, 1, 1, 0, 0, 2, 2, 1, 1, 0, 0, 0)
# "Funciona" could be an order, but in a review it is a statement unless a pronoun follows (+).
_IRREALIS = {"Sub": ("Sub", "Imp"), "Cnd": ("Cnd",)} | dict.fromkeys(
    ("Imp", "Imp+", "Sub+", "Ind/Imp+"), ("Imp",)
)


def form_features(
    forms: list[str], spellings: list[str], morphology: Morphology
) -> dict[str, Iterable[str]]:
    """The values of each kind of feature, the word first. A letter or digit names the kind."""
    own, shared, groups = grouped_features(forms, spellings, morphology)
    return own | {kind: map(values.__getitem__, groups) for kind, values in shared.items()}


def grouped_features(
    forms: list[str], spellings: list[str], morphology: Morphology
) -> tuple[dict[str, Iterable[str]], dict[str, list[str]], list[int]]:
    """The features of each form, those of each group of like forms, and each form's group."""
    words = morphology.fold_each(spellings)
    inflections = morphology.dictionary.inflections(words)
    numbers: dict[tuple[str, tuple[str, ...], str], int] = {}
    traits = zip(map(_shape, forms), inflections, _ends(spellings, 1), strict=True)
    groups = [numbers.setdefault(each, len(numbers)) for each in traits]
    grammar = list(starmap(_grammar, numbers))
    own = {
        "w": words,
        # A typed accent settles "está" and "compró"; its absence settles nothing.
        "a": ["" if form.isascii() else each for form, each in zip(forms, spellings, strict=True)],
        "2": _ends(spellings, 2),
        "3": _ends(words, 3),
        "4": _ends(words, 4),
        "p": map(itemgetter(slice(3)), words),
    }
    return own, {kind: [row[at] for row in grammar] for at, kind in enumerate("clrk1sm")}, groups


def _ends(words: list[str], letters: int) -> Iterable[str]:
    return map(itemgetter(slice(-letters, None)), words)


@lru_cache(maxsize=20_000)
def _grammar(shape: str, inflections: tuple[str, ...], last_letter: str) -> tuple[str, ...]:
    """The features that many forms share."""
    inflections = inflections or ("unknown",)
    likeliest = inflections[0]
    moods = {mood for inflection in inflections for mood in _IRREALIS.get(inflection, ())}
    return (
        shape,
        likeliest,
        " ".join(inflections[:3]),
        f"{shape} {likeliest}",
        f"{last_letter} {likeliest}",
        "".join(inflections[1:2]),
        # The moods that the form can have. Training vetoes the others, as they block sentiment.
        " ".join(sorted(moods)),
    )


def _shape(form: str) -> str:
    if form.islower():
        return "lower" if form.isalpha() else "mixed"
    if form.istitle():
        return "title" if form.isalpha() else "code"
    if form.isupper():
        return "upper" if form.isalpha() else "code"
    return unicodedata.category(form[0])
