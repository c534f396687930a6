"""The syntax of a term: words, `[a|b]` alternatives, `[a|b]?` optional slots and `<tag>` slots."""

import re
from itertools import chain

import polars as pl

from lexadapt.languages.packs import Pack, load_pack
from lexadapt.runtime.errors import InputError

# "NOT good" takes the place of "good" wherever that is negated.
NEGATED = "NOT "
# "long OF wait" is what "long" means when it is said of a wait. It is for aspects and topics.
OF = " OF "
ANY_WORD = "<any>"
MAX_TOKENS = 32
MAX_PATTERNS = 1024

Slot = tuple[int, ...]  # The numbers of the keys that one token may have.
Pattern = tuple[Slot, ...]

_CHOICE = re.compile(r"\[(.*\w.*)\](\??)")
_TAG = re.compile(r"<[a-z]+>")


class TermParser:
    """Spells out terms as patterns of fixed length, with and without their optional slots."""

    def __init__(self, pack: Pack) -> None:
        self.keys: dict[str, int] = {}
        self._pack = pack
        self._parts: dict[str, list[Pattern]] = {"": [()]}

    def patterns(self, term: str) -> list[Pattern]:
        return self.patterns_of([term])[0]

    def patterns_of(self, terms: list[str]) -> list[list[Pattern]]:
        split, keys = [term.split() for term in terms], self.keys
        new = [
            part for part in dict.fromkeys(chain.from_iterable(split)) if part not in self._parts
        ]
        for part, (alternatives, mark) in zip(new, _read_parts(new, self._pack), strict=True):
            patterns: list[Pattern] = [
                tuple([(keys.setdefault(key, len(keys)),) for key in each]) for each in alternatives
            ]
            self._parts[part] = patterns if mark is None else _merged(patterns, bool(mark))
        return list(map(self._joined, terms, split))

    def _joined(self, term: str, parts: list[str]) -> list[Pattern]:
        patterns = self._parts[parts[0] if parts else ""]
        for part in parts[1:]:
            patterns = [head + tail for head in patterns for tail in self._parts[part]]
            if len(patterns) > MAX_PATTERNS:
                raise InputError(f"The term {term[:80]!r} has too many optional slots.")
        if len(term) > MAX_TOKENS and max(map(len, patterns)) > MAX_TOKENS:
            raise InputError(f"The term {term[:80]!r} has more than {MAX_TOKENS} tokens.")
        return patterns


def _merged(alternatives: list[Pattern], is_optional: bool) -> list[Pattern]:
    """The patterns of a choice, whose alternatives of one token share a slot."""
    slot = tuple(dict.fromkeys(pattern[0][0] for pattern in alternatives if len(pattern) == 1))
    longer = [pattern for pattern in alternatives if len(pattern) > 1]
    return [*([(slot,)] if slot else []), *longer, *([()] if is_optional else [])]


def term_keys(terms: pl.Series, language: str) -> pl.Series:
    """Two terms are the same term when they have the same key: they match the same words."""
    return pl.Series("key", _term_keys(terms.to_list(), load_pack(language)), pl.String)


def _term_keys(terms: list[str], pack: Pack) -> list[str]:
    split = [term.removeprefix(NEGATED).split() for term in terms]
    parts = list(dict.fromkeys(chain.from_iterable(split)))
    written = {
        part: keys[0] if mark is None else [f"[{'|'.join(sorted({*map('-'.join, keys)}))}]{mark}"]
        for part, (keys, mark) in zip(parts, _read_parts(parts, pack), strict=True)
    }
    written[OF.strip()] = [OF.strip()]
    return [
        NEGATED * term.startswith(NEGATED) + " ".join(key for part in own for key in written[part])
        for term, own in zip(terms, split, strict=True)
    ]


def _read_parts(parts: list[str], pack: Pack) -> list[tuple[list[list[str]], str | None]]:
    """The keys of each part's alternatives, and what follows its "]" if it is a choice."""
    choices = list(map(_CHOICE.fullmatch, parts))
    texts = [
        choice[1].split("|") if choice else [part]
        for part, choice in zip(parts, choices, strict=True)
    ]
    distinct = list(dict.fromkeys(chain.from_iterable(texts)))
    keys = dict(zip(distinct, pack.keys(distinct), strict=True))
    keys |= {tag: [tag] for tag in filter(_TAG.fullmatch, distinct)}
    return [
        ([keys[text] for text in own], choice[2] if choice else None)
        for own, choice in zip(texts, choices, strict=True)
    ]
