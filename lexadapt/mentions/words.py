"""What pairing needs to know of each distinct word."""

import re
from collections import defaultdict
from enum import IntEnum
from functools import cache
from itertools import repeat

import numpy as np

from lexadapt.languages.packs import Pack
from lexadapt.runtime.growing import Columns
from lexadapt.scoring.keys import WordKeys
from lexadapt.text.tagging.tokens import Word


class Kind(IntEnum):
    """What a token is to an opinion that has to cross it to reach its target."""

    NOUN = 0
    LIST = 1  # Any token of a list of things but the first.
    ADJECTIVE = 2
    ADVERB = 3
    VERB = 4
    AUXILIARY = 5
    PREPOSITION = 6
    OF = 7
    ARTICLE = 8
    PRONOUN = 9
    IT = 10
    AND = 11
    COMMA = 12
    PAUSE = 13
    BUT = 14
    SERIES = 15  # A comma or an "and" between adjectives of one thing.
    OTHER = 16


class Trait(IntEnum):
    """The bits that describe a target."""

    SUBJECT = 1 << 0  # A verb follows.
    OBJECT = 1 << 1
    COMPLEMENT = 1 << 2  # After an auxiliary: "is a hotel".
    GOVERNED = 1 << 3  # After a preposition.
    AFTER_OF = 1 << 4
    KNOWN = 1 << 5  # It is or holds a listed term.
    NAME = 1 << 6
    VAGUE = 1 << 7  # "thing", "day", "problem"
    OCCASION = 1 << 8  # Mostly named in passing: "dinner", "table".
    JUDGED = 1 << 9  # Seldom named but to judge it: "service", "price".
    COMPLAINT = 1 << 10  # It is itself what is wrong: "bedbugs".
    IN_OPINION = 1 << 11  # It is a word of praise, or a part of an idiom.
    IMPLYING = 1 << 12  # An opinion word that is no thing, and so takes no other opinion.


_WORD = re.compile(r"[^\W\d_][^/]+").fullmatch  # No single letter, number, sign or URL.
_KINDS = {
    "NOUN": Kind.NOUN,
    "PROPN": Kind.NOUN,
    "ADJ": Kind.ADJECTIVE,
    "NUM": Kind.ADJECTIVE,
    "ADV": Kind.ADVERB,
    "VERB": Kind.VERB,
    "AUX": Kind.AUXILIARY,
    "ADP": Kind.PREPOSITION,
    "DET": Kind.ARTICLE,
    "PRON": Kind.PRONOUN,
    "CCONJ": Kind.AND,
    "SCONJ": Kind.PAUSE,
}
_MARKS = {",": Kind.COMMA, ":": Kind.AUXILIARY, "&": Kind.AND, "/": Kind.AND, "+": Kind.AND}
_TRAITS = {"vague": Trait.VAGUE, "occasion": Trait.OCCASION, "judged": Trait.JUDGED}
# The roles that change a word's kind, and the kinds that it may have by its tag.
_ROLE_KINDS = {"of": (Kind.OF, [Kind.PREPOSITION, Kind.OTHER]), "it": (Kind.IT, [Kind.PRONOUN])}


class WordRoles:
    """A language's `words.tsv` and things, by the numbers of `keys`, to which it adds."""

    def __init__(self, pack: Pack, keys: dict[str, int]) -> None:
        def number(word: str) -> int:
            return keys.setdefault(pack.fold(word), len(keys))

        self._roles: dict[str, list[int]] = defaultdict(list)
        for row in pack.rows("aspects/words.tsv"):
            self._roles[row["role"]] += map(number, row["terms"].split(", "))
        self._marks = {number(mark): kind for mark, kind in _MARKS.items()}
        things = {number(thing): at for thing, at in thing_numbers(pack).items()}
        self._things = np.zeros(len(keys) + 1, np.int32)
        self._things[list(things)] = list(things.values())

    def describe(self, words: list[Word], keys: WordKeys) -> Columns:
        """Each word's `kind`, the `traits` that it gives a target, and its number as a `thing`."""

        def has(role: str) -> np.ndarray:
            return np.isin(keys.spelling, self._roles[role]) | np.isin(
                keys.lemma, self._roles[role]
            )

        tags = [word.tag for word in words]
        kinds = np.fromiter(map(_KINDS.get, tags, repeat(Kind.OTHER)), np.uint8)
        is_word = np.array([_WORD(word.form) is not None for word in words], bool)
        kinds[(kinds == Kind.NOUN) & ~is_word] = Kind.OTHER
        for role, (kind, by_tag) in _ROLE_KINDS.items():
            kinds[has(role) & np.isin(kinds, by_tag)] = kind
        for key, kind in self._marks.items():
            kinds[keys.spelling == key] = kind
        traits = Trait.NAME * np.fromiter(map("PROPN".__eq__, tags), bool)
        for role, trait in _TRAITS.items():
            traits |= trait * has(role)
        thing = np.maximum(self._things[keys.lemma], self._things[keys.spelling])
        return {"kind": kinds, "traits": traits.astype(np.uint16), "thing": thing}


@cache
def thing_numbers(pack: Pack) -> dict[str, int]:
    """The things of which some word has a meaning of its own, numbered from 1."""
    rows = pack.rows("aspects/opinions.tsv")
    things = {pack.fold(thing) for row in rows for thing in row["things"].split(", ") if thing}
    return {thing: number for number, thing in enumerate(sorted(things), 1)}
