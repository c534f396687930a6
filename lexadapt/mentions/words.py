"""What extraction needs to know of each token, and how it walks over them."""

import re
from enum import IntEnum, auto
from itertools import repeat
from typing import NamedTuple

import numpy as np

from lexadapt.runtime.kernels import inner_kernel
from lexadapt.scoring.marks import Bits
from lexadapt.scoring.phrases import NONE
from lexadapt.text.tagging.tokens import Word

_MAX_PASSED = 8


class Kind(IntEnum):
    """What a token is to an opinion that has to cross it to reach its target."""

    NOUN = 0
    LIST = auto()  # Any token of a list of things but the first.
    ADJECTIVE = auto()
    NUMBER = auto()
    ADVERB = auto()
    VERB = auto()
    AUXILIARY = auto()
    PREPOSITION = auto()
    OF = auto()
    ARTICLE = auto()
    PRONOUN = auto()
    PERSON = auto()  # A pronoun that can only be a subject: "I", "we".
    IT = auto()
    AND = auto()
    COMMA = auto()
    PAUSE = auto()
    BUT = auto()
    SERIES = auto()  # A comma or an "and" between adjectives of one thing.
    IDIOM = auto()  # A word of a phrase that names no thing: "next door".
    HEADING = auto()  # Of pros or of cons.
    PARTICLE = auto()  # "not", "to", "'s"
    OTHER = auto()


class Use(Bits):
    """The roles of `words.tsv`. The first three are also traits of a target."""

    VAGUE = auto()  # "thing", "day", "problem"
    OCCASION = auto()  # Mostly named in passing: "dinner", "table".
    JUDGED = auto()  # Seldom named but to judge it: "service", "price".
    NAME = auto()  # From its tag.
    INFLECTED = auto()  # From its lemma.
    OF = auto()
    PERSON = auto()
    IT = auto()
    VERDICT = auto()  # Says how good a thing is, but not why: "terrible", "love".
    CARRIER = auto()  # Leads to what is asked for: "add", "option".
    MEND = auto()  # To ask for it is to complain: "fix".
    ABLE = auto()  # When it is denied, the next verb fails: "can", "let".
    IDLE = auto()  # When it is denied, nothing fails: "know", "mind".
    CHOSEN = auto()  # It fails only where one is not `ABLE`: "use", "try".
    FEATURE = auto()  # When it is denied, a feature is missing: "export".
    ANYONE = auto()  # What they cannot do is a missing feature too: "you", "man".
    NOT = auto()  # The second half of a negation: "pas".
    PARTICLE = auto()  # Belongs to the verb before it: "log in".


class Text(NamedTuple):
    """An entry for each token of a chunk, but for the last two."""

    kinds: np.ndarray
    sentences: np.ndarray
    ids: np.ndarray
    opinion_at: np.ndarray  # The lexicon's opinion that holds the token, or `NONE`.
    target_at: np.ndarray  # The first target that ends after the token.
    uses: np.ndarray  # For each word that `ids` point to.
    review_starts: np.ndarray


def kind_set(*kinds: Kind) -> int:
    return sum(1 << kind for kind in kinds)


THINGS = kind_set(Kind.NOUN, Kind.LIST)
VERBS = kind_set(Kind.VERB, Kind.AUXILIARY)
ADVERBS = kind_set(Kind.ADVERB, Kind.PARTICLE)
PRONOUNS = kind_set(Kind.PRONOUN, Kind.PERSON, Kind.IT)
PREPOSITIONS = kind_set(Kind.PREPOSITION, Kind.OF)
ADJECTIVES = kind_set(Kind.ADJECTIVE, Kind.NUMBER, Kind.ADVERB, Kind.SERIES)
MODIFIERS = ADJECTIVES | kind_set(Kind.ARTICLE, Kind.PRONOUN)
BREAKS = kind_set(Kind.COMMA, Kind.PAUSE, Kind.BUT)
STOPS = BREAKS | kind_set(Kind.OTHER)
CONTENT = THINGS | kind_set(Kind.VERB, Kind.ADJECTIVE)

_WORD = re.compile(r"[^\W\d_][^/]+").fullmatch  # No single letter, number, sign or URL.
_KINDS = {
    "NOUN": Kind.NOUN,
    "PROPN": Kind.NOUN,
    "ADJ": Kind.ADJECTIVE,
    "NUM": Kind.NUMBER,
    "ADV": Kind.ADVERB,
    "VERB": Kind.VERB,
    "AUX": Kind.AUXILIARY,
    "ADP": Kind.PREPOSITION,
    "DET": Kind.ARTICLE,
    "PRON": Kind.PRONOUN,
    "CCONJ": Kind.AND,
    "SCONJ": Kind.PAUSE,
    "PART": Kind.PARTICLE,
}
_SIGNS = {",": Kind.COMMA, ":": Kind.AUXILIARY, "&": Kind.AND, "/": Kind.AND, "+": Kind.AND}
_LEAST_PREFIX = 3  # Letters of a compound, before its last word.


def describe_words(words: list[Word], listed_uses: np.ndarray) -> dict[str, np.ndarray]:
    """Each word's `kind`, `uses` and `names`: its spelling and its lemma."""
    tags = [word.tag for word in words]
    kinds = np.fromiter(map(_KINDS.get, tags, repeat(Kind.OTHER)), np.uint8)
    is_word = np.array([_WORD(word.form) is not None for word in words], bool)
    is_sign = np.array(
        [not (word.form[0].isalnum() or word.form[-1].isalnum()) for word in words], bool
    )
    kinds[((kinds == Kind.NOUN) & ~is_word) | is_sign] = Kind.OTHER
    kinds[(listed_uses & Use.OF != 0) & np.isin(kinds, [Kind.PREPOSITION, Kind.OTHER])] = Kind.OF
    kinds[(listed_uses & Use.IT != 0) & (kinds == Kind.PRONOUN)] = Kind.IT
    names = np.array([(word.spelling, word.lemma) for word in words], object)
    names = names.reshape(-1, 2)
    is_inflected = names[:, 0] != names[:, 1]
    kinds[(listed_uses & Use.PERSON != 0) & (kinds == Kind.PRONOUN)] = Kind.PERSON
    for sign, kind in _SIGNS.items():
        kinds[names[:, 0] == sign] = kind
    is_name = np.fromiter(map("PROPN".__eq__, tags), bool)
    uses = listed_uses | Use.NAME * is_name | Use.INFLECTED * is_inflected
    for at in np.flatnonzero(is_inflected & (kinds == Kind.NOUN) & (uses & Use.CARRIER != 0)):
        # The lemma of "Suchfunktionen" is "funktion", but the word says what is wanted.
        if words[at].spelling.rfind(words[at].lemma[:_LEAST_PREFIX]) >= _LEAST_PREFIX:
            uses[at] &= ~Use.CARRIER
    uses[kinds == Kind.VERB] &= ~Use.VAGUE  # "Work" is vague as a noun only.
    uses[(kinds == Kind.NOUN) & (uses & Use.VERDICT != 0)] |= Use.VAGUE
    return {"kind": kinds, "uses": uses.astype(np.int32), "names": names}


@inner_kernel
def beyond(text: Text, edge: int, step: int, passed: int) -> int:
    """The nearest token on one side of `edge` that is of no `passed` kind, or else `NONE`."""
    at = edge + step
    while 0 <= at < len(text.kinds) and text.sentences[at] == text.sentences[edge]:
        if not is_among(text, at, passed):
            return at
        at = at + step if abs(at - edge) < _MAX_PASSED else NONE
    return NONE


@inner_kernel
def run_edge(text: Text, edge: int, step: int, stops: int, most: int) -> int:
    """The furthest token on one side of `edge` before one of the `stops` or a new sentence."""
    at = edge
    while abs(at - edge) < most and 0 <= at + step < len(text.kinds):
        if text.sentences[at + step] != text.sentences[edge] or is_among(text, at + step, stops):
            break
        at += step
    return at


@inner_kernel
def is_among(text: Text, at: int, kinds: int) -> bool:
    """`NONE`, the edge of a sentence, is of the kind `OTHER`."""
    return kinds >> (np.int64(text.kinds[at]) if at != NONE else Kind.OTHER.value) & 1 != 0


@inner_kernel
def has_use(text: Text, at: int, uses: int) -> bool:
    return at != NONE and text.uses[text.ids[at]] & uses != 0


@inner_kernel
def thing_at(text: Text, at: int) -> int:
    """The target that holds a token, or `NONE`."""
    return int(text.target_at[at]) if is_among(text, at, THINGS) else NONE
