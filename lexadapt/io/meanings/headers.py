"""What a column's header says that it holds."""

import re
from functools import cache, lru_cache

from lexadapt.io.meanings.words import plain, word_list, word_pairs

# A header may have several roles: "Bewertung" heads a review or its stars.
# Among the columns of one role, the lowest rank is the best.
Ranks = dict[str, int]

# Units and notes in brackets, and the leaf that some JSON wraps each value in, say nothing.
_NOTE = re.compile(r"(?<=.)(\(.*\)|\[.*\]|\.(label|value|\$\w+)$)")
_OF_AUTHOR = ("id", "date", "title", "language", "item")


@lru_cache(maxsize=4096)
def header_words(header: str) -> tuple[str, ...]:
    """The words of a header, however it is cased or joined."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return tuple(re.findall(r"[^\W\d_]+|\d+", plain(spaced)))


def has_word(header: str, *kinds: str) -> bool:
    return any(is_kind(word, *kinds) for word in _simple_words(header))


def is_kind(word: str, *kinds: str) -> bool:
    """Whether the list "header word" gives a word one of these kinds."""
    return any((word, kind) in _kinds() for kind in kinds)


def role(header: str) -> str | None:
    """The likeliest role of a column."""
    found = ranks(header)
    return min(found, key=found.__getitem__, default=None)


@lru_cache(maxsize=4096)
def ranks(header: str) -> Ranks:
    """The roles of a column by its header alone: `Review_Text`, `reviews.text`, `Reseña`."""
    *above, leaf = _NOTE.sub("", header.strip()).split(".")
    path = [part for part in above if not is_kind(plain(part).strip("_"), "wrapper")]
    spelled = header_words(" ".join([*path, leaf]))
    words = [word for word in _simple_words(" ".join(spelled)) if not is_kind(word, "filler")]
    if found := _headers().get("".join(spelled)) or _headers().get("".join(words)):
        return found
    rest = [word for word in words if not is_kind(word, "review", "author")]
    is_authors = any(is_kind(word, "author") for word in words)
    if not rest:
        reviews = [word for word in words if is_kind(word, "review")]
        return _headers().get(reviews[-1], {}) if reviews else {}
    if _is_overall(words):
        return {"rating": 1}
    if not is_authors and (rank := _item_rank(rest)):
        return {"item": rank}
    # "comment_date" and "Ticket ID" are a date and an id.
    bare = [word for word in rest if not is_kind(word, "record")]
    if "".join(rest) not in _headers() and len(bare) < len(rest) and not is_authors:
        return {name: max(rank, 3) for name, rank in ranks(" ".join(bare)).items()}
    # "review_score" and "user_rating" are more surely the review's than "score" and "rating".
    return {
        name: min(rank, 1)
        for name, rank in _headers().get("".join(rest), {}).items()
        if not (is_authors and name in _OF_AUTHOR)
    }


def _is_overall(words: list[str]) -> bool:
    others = [word for word in words if not is_kind(word, "overall")]
    return len(others) < len(words) and all(is_kind(word, "rating", "review") for word in others)


def _item_rank(words: list[str]) -> int | None:
    """A thing's name is better to read than its key, and either comes before its maker."""
    for rank, kind in ((1, "item"), (4, "maker")):
        others = [word for word in words if not is_kind(word, kind, "copy")]
        if any(is_kind(word, kind) for word in words) and len(others) <= 1:
            if not others or is_kind(others[0], "name"):
                return rank
            if is_kind(others[0], "key"):
                return rank + 1
    return None


@lru_cache(maxsize=4096)
def _simple_words(header: str) -> tuple[str, ...]:
    """With compounds of two known words taken apart: "hotelid", "Bewertungstext"."""
    known = word_list("header word").keys() | _headers()

    def split(word: str) -> tuple[str, ...]:
        cuts = ((word[:at], word[at:]) for at in range(3, min(len(word), 30) - 1))
        pairs = ((each, tail) for head, tail in cuts for each in (head, head.removesuffix("s")))
        return (word,) if word in known else next(filter(known.issuperset, pairs), (word,))

    return tuple(part for word in header_words(header) for part in split(word))


@cache
def _kinds() -> set[tuple[str, str]]:
    return set(word_pairs("header word"))


@cache
def _headers() -> dict[str, Ranks]:
    headers: dict[str, Ranks] = {}
    for name, value in word_pairs("header"):
        meant, rank = value.split()
        headers.setdefault(name.replace(" ", ""), {})[meant] = int(rank)
    return headers
