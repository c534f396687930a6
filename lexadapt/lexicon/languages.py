"""A lexicon's language: any code may name it, and a pack's can be told from its words."""

import re
from collections.abc import Iterable

from lexadapt.io.meanings.words import language_code
from lexadapt.languages.identification import language_of_words
from lexadapt.languages.packs import pack_codes
from lexadapt.lexicon.file import Lexicon, LexiconLike, is_built_in, load_lexicon
from lexadapt.runtime.errors import InputError


def find_language(terms: Iterable[str]) -> str | None:
    """The language that the words of `terms` are plainly in, if it has a pack."""
    words = {word for term in terms for word in re.findall(r"(?<![<\w])[^\W\d_]{2,}", term)}
    return language_of_words(words)


def languages_of_files(lexicons: Iterable[LexiconLike], lang: str | None = None) -> list[str]:
    """`lang`, or else those that any of the lexicons has. A built-in name follows the files."""
    if lang:
        return [language_code(lang)]
    files = (load_lexicon(each) for each in lexicons if not is_built_in(each))
    return [*dict.fromkeys(code for each in files for code in each.languages)] or [pack_codes()[0]]


def load_together(lexicons: Iterable[LexiconLike], lang: str | None = None) -> list[Lexicon]:
    """The parts of the lexicons in one language: `lang`, or the first that they all have."""
    named = [each if is_built_in(each) else load_lexicon(each) for each in lexicons]
    languages = languages_of_files(named, lang)
    shared = [code for code in languages if all(has_language(each, code) for each in named)]
    if shared:
        return [load_lexicon(each, shared[0]) for each in named]
    own = ", ".join(sorted(languages_of_files(named)))
    if lang:
        raise InputError(f"--lang is {languages[0]}, but the lexicon is for {own}.")
    raise InputError(
        f"The lexicons are for different languages ({own}). "
        "`lexadapt lexicon translate` brings one into the other's."
    )


def has_language(lexicon: LexiconLike, language: str) -> bool:
    return is_built_in(lexicon) or language in load_lexicon(lexicon).languages
