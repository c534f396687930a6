"""The words that files use, in every language: data/reading/ and data/<code>/reading/.

A row there names a `list`, a `value`, and the comma-separated `words` that have this value.
"""

import re
import unicodedata
from functools import cache, lru_cache

from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA, pack_roots, read_list


@cache
def word_pairs(name: str) -> list[tuple[str, str]]:
    """Each word of a list with a value that it has."""
    rows = (row for row in _rows() if row["list"] == name)
    return [(word, row["value"]) for row in rows for word in plain(row["words"]).split(", ")]


@cache
def word_list(name: str) -> dict[str, str]:
    """A list whose words have one value each."""
    return dict(word_pairs(name))


@cache
def _rows() -> list[dict[str, str]]:
    packs = (path for root in pack_roots() for path in sorted(root.glob("*/reading/*.tsv")))
    paths = [*sorted(DATA.glob("reading/*.tsv")), *packs]
    return [row for path in paths for row in read_list(path)]


def plain(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=4096)
def named_language(cell: str) -> str | None:
    """The code of "en", "en-US", "deu", "French" or "Español (México)"."""
    name = re.split(r"[-_(,/]", plain(cell[:60]).strip(" \"'[]."))[0].strip()
    return word_list("language").get(name)


def language_code(given: str) -> str:
    """As `named_language`, for a language that the user names. It may be an unlisted code."""
    unlisted = re.fullmatch(r"([a-z]{2,3})([-_]\w+)?", given.lower())
    if code := named_language(given) or (unlisted and unlisted[1]):
        return code
    raise InputError(f"{given!r} is not a language code, such as en, es or fr.")


def long_code(code: str) -> str:
    """ISO 639's three letters for a language, which its row in the list gives second."""
    names = [name for name, each in word_pairs("language") if each == code]
    return names[1] if names[1:] else code
