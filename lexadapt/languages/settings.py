"""A pack's `pack.toml`: the defaults, and what one language overrides."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lexadapt.runtime.errors import InputError


@dataclass(frozen=True)
class PackSettings:
    """docs/maintainers/packs.md explains each setting."""

    name: str = ""
    is_default: bool = False
    folding: Mapping[str, str] = field(default_factory=dict)
    unfolded_words: Sequence[str] = ()
    leading_clitics: Sequence[str] = ()
    trailing_clitics: Sequence[str] = ()
    has_accent_apostrophes: bool = False
    has_moods: bool = False
    compound_links: Sequence[str] = ()
    separable_particles: Sequence[str] = ()
    often_glued: Sequence[str] = ()
    respellings: Sequence[Sequence[str]] = ()

    def fold(self, word: str) -> str:
        """A lower-case word, less the differences that matching ignores."""
        return word if word.isascii() or word in self.unfolded_words else self.fold_letters(word)

    def fold_each(self, words: Iterable[str]) -> list[str]:
        return [word if word.isascii() else self.fold(word) for word in words]

    def fold_letters(self, text: str) -> str:
        return text.translate(self._plain_letters)

    @cached_property
    def _plain_letters(self) -> dict[int, str]:
        return {ord(each): plain for plain, letters in self.folding.items() for each in letters}


def read_settings(path: Path) -> PackSettings:
    try:
        return PackSettings(**tomllib.loads(path.read_text(encoding="utf-8")))
    except (TypeError, ValueError) as error:
        raise InputError(f"{path} is not a language pack's settings: {error}") from error
