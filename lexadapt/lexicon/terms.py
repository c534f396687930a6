"""The syntax of a term: words, `[a|b]` alternatives, `[a|b]?` optional slots and `<tag>` slots."""

import re

import polars as pl

from lexadapt.languages.packs import Pack, load_pack
from lexadapt.runtime.errors import InputError

# "NOT good" takes the place of "good" wherever that is negated.
NEGATED = "NOT "
ANY_WORD = "<any>"
MAX_TOKENS = 32
MAX_PATTERNS = 1024

Slot = tuple[int, ...]  # The numbers of the keys that one token may have.
Pattern = tuple[Slot, ...]

_CHOICE = re.compile(r"\[(.*\w.*)\](\??)")
_TAG = re.compile(r"<[a-z]+>")


class TermParser:
    """Spells out a term as patterns of fixed length, with and without its optional slots."""

    def __init__(self, pack: Pack) -> None:
        self.keys: dict[str, int] = {}
        self._pack = pack
        self._parts: dict[str, list[Pattern]] = {}

    def patterns(self, term: str) -> list[Pattern]:
        first, *others = term.split() or [""]
        patterns = self._part(first)
        for part in others:
            patterns = [head + tail for head in patterns for tail in self._part(part)]
            if len(patterns) > MAX_PATTERNS:
                raise InputError(f"The term {term[:80]!r} has too many optional slots.")
        if len(term) > MAX_TOKENS and max(map(len, patterns)) > MAX_TOKENS:
            raise InputError(f"The term {term[:80]!r} has more than {MAX_TOKENS} tokens.")
        return patterns

    def _part(self, part: str) -> list[Pattern]:
        if part not in self._parts:
            choice = _CHOICE.fullmatch(part)
            self._parts[part] = self._choice(*choice.groups()) if choice else [self._plain(part)]
        return self._parts[part]

    def _choice(self, alternatives: str, optional: str) -> list[Pattern]:
        patterns = [self._plain(alternative) for alternative in alternatives.split("|")]
        slot = tuple(dict.fromkeys(pattern[0][0] for pattern in patterns if len(pattern) == 1))
        longer = [pattern for pattern in patterns if len(pattern) > 1]
        return [*([(slot,)] if slot else []), *longer, *([()] if optional else [])]

    def _plain(self, text: str) -> Pattern:
        keys = _token_keys(text, self._pack)
        return tuple([(self.keys.setdefault(key, len(self.keys)),) for key in keys])


def term_key(term: str, pack: Pack) -> str:
    """Two terms are the same term when they have the same key: they match the same words."""
    parts = []
    for part in term.removeprefix(NEGATED).split():
        if choice := _CHOICE.fullmatch(part):
            keys = sorted({"-".join(_token_keys(each, pack)) for each in choice[1].split("|")})
            parts.append(f"[{'|'.join(keys)}]{choice[2]}")
        else:
            parts += _token_keys(part, pack)
    return NEGATED * term.startswith(NEGATED) + " ".join(parts)


def term_keys(terms: pl.Series, language: str) -> pl.Series:
    pack = load_pack(language)
    return pl.Series("key", [term_key(term, pack) for term in terms], pl.String)


def _token_keys(text: str, pack: Pack) -> list[str]:
    return [text] if text.startswith("<") and _TAG.fullmatch(text) else pack.keys(text)
