"""Choose the columns that make up a review's text."""

import polars as pl

from lexadapt.io.columns.samples import (
    best_named,
    comes_in_runs,
    date_share,
    flat_columns,
    is_sentence_case,
    listed,
    looks_like_dates,
    mean_words,
    only_one,
    only_ratings,
    rating_share,
    repeats,
    says_it_is_rating,
)
from lexadapt.io.formats.table import Table, is_unnamed
from lexadapt.io.meanings.headers import has_word, header_words, is_kind, ranks, role
from lexadapt.runtime.errors import InputError

# Headers of sentences that the reviewer did not write, or that another column repeats.
_NOT_REVIEW = ("not text", "item", "maker", "author")
_PROSE_WORDS = 4


def choose_text(table: Table) -> tuple[str, ...]:
    """The title, the body and any liked and disliked parts, in this order."""
    strings = _string_columns(table)
    is_lone_text = len(strings) == 1 and (
        role(strings[0]) not in ("id", "date") or _is_unclaimed(table, strings[0])
    )
    if is_lone_text or (strings and len(table.schema) == 1):
        return (strings[0],)

    def is_worded(name: str) -> bool:
        # "comments" may be a count, "review" a verdict and "liked" a yes or no.
        return name in strings and (has_word(name, "text") or not only_ratings(table, name))

    bodies = best_named(table, "text", is_worded)
    sides = [n for side in ("liked", "disliked") for n in best_named(table, side, is_worded)[:1]]
    if not bodies and not sides:
        bodies = _prose(table, strings) or best_named(table, "text", strings.__contains__)
    titles = best_named(table, "title", strings.__contains__)
    if len(bodies) == 2 and not titles:
        short, long = sorted(bodies, key=lambda name: mean_words(table, name))
        if 0 < mean_words(table, short) < mean_words(table, long) / 3:
            titles, bodies = [short], [long]
    parts = []
    if body := only_one(table, bodies, "the review", "--text"):
        parts = [name for name in strings if name == body or _is_sibling(table, name, body)]
        titles = titles or _unnamed_title(table, strings, body)
        titles = [title for title in titles if not is_items_title(table, title, body)]
    if text := tuple(dict.fromkeys([*titles[:1], *parts, *sides])):
        return text
    raise InputError(
        f"{table.name}: no column looks like review text. "
        f"Name one of {listed(list(table.schema))} with --text."
    )


def is_items_title(table: Table, title: str, body: str) -> bool:
    """Whether a bare "title" is that of the product, film or place."""
    return ranks(title).get("title") != 1 and (
        repeats(table, title, body, times=5)
        or (repeats(table, title, body, times=2) and comes_in_runs(table, title))
    )


def prose_columns(table: Table) -> list[str]:
    """The columns that could hold a part of the review."""
    return [
        name
        for name in _string_columns(table)
        if (role(name) in ("text", "title", "liked", "disliked") or _is_unclaimed(table, name))
        and not has_word(name, "reply", "copy", *_NOT_REVIEW)
        and mean_words(table, name) >= _PROSE_WORDS
        and is_sentence_case(table, name)
        and not (looks_like_dates(table, name) or only_ratings(table, name))
    ]


def _prose(table: Table, strings: list[str]) -> list[str]:
    """Columns of unknown name that read like sentences, and are not far shorter than the rest."""
    lengths = {
        name: mean_words(table, name)
        for name in strings
        if _is_unclaimed(table, name)
        and not has_word(name, "reply")
        and not (looks_like_dates(table, name) or says_it_is_rating(table, name))
    }
    hinted = [name for name in lengths if has_word(name, "review", "text") and lengths[name] >= 3]
    unbarred = [name for name in lengths if not has_word(name, *_NOT_REVIEW)]
    questions = [name for name in lengths if len(header_words(name)) > 4]
    likely = hinted or list(dict.fromkeys([*unbarred, *questions]))
    longest = max((lengths[name] for name in likely), default=0)
    return [name for name in likely if lengths[name] >= max(longest / 3, 1.5)]


def _is_unclaimed(table: Table, name: str) -> bool:
    """Whether a header has no role that its cells bear out: "data" may be a date, or sentences."""
    if role(name) == "date":
        return date_share(table, name) == 0 and mean_words(table, name) >= _PROSE_WORDS
    if role(name) == "rating":
        return rating_share(table, name) < 0.5 and mean_words(table, name) >= _PROSE_WORDS
    return role(name) is None


def _is_sibling(table: Table, name: str, body: str) -> bool:
    """Whether two columns are parts of one review, as "benefitsReview" and "commentsReview"."""
    headers = [header_words(name), header_words(body)]
    return (
        all(len(words) > 1 and is_kind(words[-1], "review") for words in headers)
        and not any(is_kind(word, "text", "copy") for word in headers[1])
        and role(name) is None
        and name in prose_columns(table)
    )


def _unnamed_title(table: Table, strings: list[str], body: str) -> list[str]:
    names = list(table.schema)
    before = names[: names.index(body)][-1:] if all(map(is_unnamed, names)) else []
    return [
        name
        for name in before
        if name in strings
        and is_sentence_case(table, name)
        and not (looks_like_dates(table, name) or only_ratings(table, name))
    ]


def _string_columns(table: Table) -> list[str]:
    def holds_strings(dtype: pl.DataType) -> bool:
        inner = dtype.inner if isinstance(dtype, pl.List) else dtype
        return inner in (pl.String, pl.Categorical, pl.Enum, pl.Binary, pl.Null)

    return [name for name in flat_columns(table) if holds_strings(table.schema[name])]
