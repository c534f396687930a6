"""What headers and rating words mean, from the lists in data/reading/."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from lexadapt.runtime.resources import DATA, read_list


class Meaning(NamedTuple):
    """What a header names. Among columns of one role, the lowest rank is the best."""

    role: str
    rank: int


@cache
def word_list(name: str) -> dict[str, str]:
    """A list whose rows hold a `value` and the comma-separated `words` that have it."""
    rows = read_list(DATA / "reading" / f"{name}.tsv")
    return {word: row["value"] for row in rows for word in row["words"].split(", ")}


def fold(text: str) -> str:
    """Lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=4096)
def header_words(header: str) -> tuple[str, ...]:
    """The words of a header, however it is cased or joined."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))))


def has_word(header: str, kind: str) -> bool:
    """Whether a word of the header is of this kind in header_words.tsv."""
    kinds = word_list("header_words")
    return any(kinds.get(word) == kind for word in header_words(header))


@lru_cache(maxsize=4096)
def meaning(header: str) -> Meaning | None:
    """The role of a column by its header alone: `Review_Text`, `reviews.text`, `Reseña`."""
    kinds = word_list("header_words")
    # Units and notes in brackets, and the leaf that some JSON wraps each value in, say nothing.
    bare = re.sub(r"(?<=.)(\(.*\)|\[.*\]|\.(label|value|\$\w+)$)", "", header.strip())
    words = [word for word in header_words(bare) if kinds.get(word) != "filler"]
    if found := _headers().get("".join(words)):
        return found
    rest = [word for word in words if kinds.get(word) not in ("review", "author")]
    if not rest:
        return _headers()["review"] if has_word(bare, "review") else None
    found = _headers().get("".join(rest))
    if found is None or (found.role in ("id", "date", "title") and has_word(bare, "author")):
        return None
    # "review_score" and "user_rating" are more surely the review's than "score" and "rating".
    return Meaning(found.role, min(found.rank, 1))


@cache
def _headers() -> dict[str, Meaning]:
    meanings = {}
    for name, value in word_list("headers").items():
        role, rank = value.split()
        meanings[name.replace(" ", "")] = Meaning(role, int(rank))
    return meanings


def role(header: str) -> str | None:
    found = meaning(header)
    return found.role if found else None


@lru_cache(maxsize=256)
def folder_label(name: str) -> str | None:
    return word_list("folders").get(fold(name))
