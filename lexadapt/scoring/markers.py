"""The words and marks that shift their neighbours, as one column of flags over the tokens."""

from functools import cache

import numpy as np

from lexadapt.languages.forms import fold
from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.rules import Rules
from lexadapt.lexicon.terms import TermParser
from lexadapt.runtime.memo import Columns
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.scoring.finder import Finder
from lexadapt.text.tagging.tokens import Word

(
    NEGATOR,
    IRREALIS,
    CONTRAST,
    CONCESSION,
    BOUNDARY,
    INTENSIFIES_NEXT,
    INTENSIFIES_PREVIOUS,
    IRREALIS_MOOD,
    CAPITALS,
    SMALL_LETTERS,
    EXCLAMATION,
    QUESTION,
    QUESTION_OPENING,
    QUOTE,
    SENTENCE_START,
) = (1 << bit for bit in range(15))

# The flags that come from the word lists.
LISTED = IRREALIS_MOOD - 1

_ROLES = {
    "negator": NEGATOR,
    "irrealis": IRREALIS,
    "contrast": CONTRAST | BOUNDARY,
    "concession": CONCESSION | BOUNDARY,
    "boundary": BOUNDARY,
    "plain": 0,
}
_SIDES = {
    "before": INTENSIFIES_NEXT,
    "after": INTENSIFIES_PREVIOUS,
    "both": INTENSIFIES_NEXT | INTENSIFIES_PREVIOUS,
}
_MARKS = {'"': QUOTE, "¿": QUESTION_OPENING, "¡": EXCLAMATION}

Percentages = tuple[tuple[str, float], ...]


class Markers:
    """A language's markers and intensifiers. The last of `flags` and `factors` is for `NONE`."""

    def __init__(self, language: str, own_intensifiers: Percentages = ()) -> None:
        flags: dict[tuple[str, str], int] = {}
        factors: dict[tuple[str, str], float] = {}
        for row in read_list(DATA / language / "markers.tsv"):
            term = row["term"], row["pos"]
            flags[term] = flags.get(term, 0) | _ROLES[row["role"]]
        for row in read_intensifiers(language, own_intensifiers):
            term = row["term"], row["pos"]
            flags[term] = flags.get(term, 0) | _SIDES[row["side"]]
            factors[term] = 1 + float(row["percent"]) / 100
        self.finder = Finder(list(flags), TermParser(load_pack(language)))
        self.flags = np.array([*flags.values(), 0], np.uint16)
        self.factors = np.array([*(factors.get(term, 1.0) for term in flags), 1.0])

    def describe(self, words: list[Word], rules: Rules) -> Columns:
        """What the finder knows of each word, and the word's `flags` and `factor` on its own."""
        described = self.finder.describe(words)
        flags = np.array([_own_flags(word, rules) for word in words], np.uint16)
        flags |= self.flags[described["term"]]
        return described | {"flags": flags, "factor": _own_factors(words, rules)}


load_markers = cache(Markers)


def read_intensifiers(language: str, own: Percentages = ()) -> list[dict[str, str]]:
    """The language's list, with a lexicon's `own` percentages in place of it or added to it."""
    rows = read_list(DATA / language / "intensifiers.tsv")
    listed, percents = {row["term"] for row in rows}, dict(own)
    rows += [
        {"term": term, "pos": "any", "side": "before"} for term, _ in own if term not in listed
    ]
    return [row | {"percent": str(percents.get(row["term"], row.get("percent")))} for row in rows]


def _own_factors(words: list[Word], rules: Rules) -> np.ndarray:
    """How much each word's ending intensifies it."""
    factors = np.ones(len(words))
    if endings := tuple(rules.intensifying_endings):
        for index, word in enumerate(words):
            if (spelling := fold(word.spelling)).endswith(endings):
                ending = max(filter(spelling.endswith, endings), key=len)
                # "pésimo" only looks like a superlative of something: it is its own lemma.
                if not fold(word.lemma).endswith(endings):
                    factors[index] += rules.intensifying_endings[ending] / 100
    return factors


def _own_flags(word: Word, rules: Rules) -> int:
    form = word.form
    if not form[0].isalpha():
        is_stop = form[0] in ".!?"
        return (
            _MARKS.get(word.spelling, 0)
            | EXCLAMATION * (is_stop and "!" in form)
            | QUESTION * (is_stop and "?" in form)
        )
    letters = CAPITALS * (len(form) > 1) if form.isupper() else SMALL_LETTERS
    return letters | IRREALIS_MOOD * (word.mood in rules.irrealis_moods)
