"""The syntax of a term: words, `[a|b]` alternatives, `[a|b]?` optional slots and `<tag>` slots."""

import re
from collections.abc import Callable

from lexadapt.languages.forms import fold, split_forms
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

    def __init__(self, spelling: Callable[[str], str]) -> None:
        self.keys: dict[str, int] = {}
        self._spelling = spelling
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
            choice = _CHOICE.fullmatch(part) if part.startswith("[") else None
            self._parts[part] = self._choice(*choice.groups()) if choice else [self._plain(part)]
        return self._parts[part]

    def _choice(self, alternatives: str, optional: str) -> list[Pattern]:
        patterns = [self._plain(alternative) for alternative in alternatives.split("|")]
        slot = tuple(dict.fromkeys(pattern[0][0] for pattern in patterns if len(pattern) == 1))
        longer = [pattern for pattern in patterns if len(pattern) > 1]
        return [*([(slot,)] if slot else []), *longer, *([()] if optional else [])]

    def _plain(self, text: str) -> Pattern:
        is_tag = text.startswith("<") and _TAG.fullmatch(text)
        keys = [text] if is_tag else [fold(self._spelling(form)) for form in split_forms(text)]
        return tuple([(self.keys.setdefault(key, len(self.keys)),) for key in keys])
