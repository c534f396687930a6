"""Choose which columns hold the text, id, rating, label and date."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from lexadapt.io.evidence import (
    has_dates,
    looks_like_stars,
    mean_words,
    only_ratings,
    only_words,
    rating_share,
    repeats,
    values,
)
from lexadapt.io.formats.table import Table, is_unnamed
from lexadapt.io.options import ReadOptions
from lexadapt.io.words import has_word, header_words, meaning, role
from lexadapt.runtime.errors import InputError


@dataclass(frozen=True)
class Columns:
    """The chosen columns, by their names in the input."""

    text: tuple[str, ...]
    id: str | None = None
    rating: str | None = None
    label: str | None = None
    date: str | None = None
    keep: tuple[tuple[str, str | None], ...] = ()  # (as asked for, as in this input)

    @property
    def names(self) -> list[str]:
        kept = [name for _, name in self.keep]
        chosen = [*self.text, self.id, self.rating, self.label, self.date, *kept]
        return [name for name in dict.fromkeys(chosen) if name is not None]

    def __str__(self) -> str:
        roles = {"id": self.id, "rating": self.rating, "label": self.label, "date": self.date}
        others = [f"{role} from {name!r}" for role, name in roles.items() if name]
        return ", ".join([f"text from {' + '.join(map(repr, self.text))}", *others])


def choose_columns(table: Table, options: ReadOptions) -> Columns:
    """Flags decide first, then headers, and the first rows where headers do not."""
    text = tuple(dict.fromkeys(_flagged(table, n, "--text") for n in options.text)) or _text(table)
    review_id = _flagged(table, options.id, "--id") if options.id else _id(table, text)
    keep = tuple((name, _lookup(table, name)) for name in dict.fromkeys(options.keep))
    if not options.labels:
        return Columns(text, review_id, keep=keep)
    if options.rating or options.label:
        rating = _flagged(table, options.rating, "--rating") if options.rating else None
        label = _flagged(table, options.label, "--label") if options.label else None
    else:
        rating, label = _rating_and_label(table, text)
    if options.date:
        dates = [_flagged(table, options.date, "--date")]
    else:
        dates = _best(table, "date", lambda name: has_dates(table, name))
    return Columns(text, review_id, rating, label, next(iter(dates), None), keep)


def no_such_column(table_name: str, columns: list[str], name: str, flag: str) -> InputError:
    return InputError(f"{table_name} has no column {name!r} for {flag}. It has {_list(columns)}.")


def _lookup(table: Table, name: str) -> str | None:
    if name in table.schema:
        return name
    spelling = "".join(header_words(name))
    alike = [column for column in table.schema if "".join(header_words(column)) == spelling]
    return alike[0] if len(alike) == 1 else None


def _flagged(table: Table, name: str, flag: str) -> str:
    if column := _lookup(table, name):
        return column
    raise no_such_column(table.name, list(table.schema), name, flag)


def _best(table: Table, wanted: str, fits: Callable[[str], bool] = bool) -> list[str]:
    """The best-ranked columns of a role; of several, those that hold something."""
    ranks = {
        name: found.rank
        for name in _flat(table)
        if (found := meaning(name)) and found.role == wanted and fits(name)
    }
    best = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    return [name for name in best if len(best) == 1 or len(values(table, name))] or best


def _text(table: Table) -> tuple[str, ...]:
    strings = [name for name in _flat(table) if _holds_strings(table.schema[name])]
    if len(strings) == 1 and (len(table.schema) == 1 or role(strings[0]) not in ("id", "date")):
        return (strings[0],)

    def is_worded(name: str) -> bool:
        # "comments" may be a count, "review" a verdict and "liked" a yes or no.
        return name in strings and (has_word(name, "text") or not only_ratings(table, name))

    bodies = _best(table, "text", is_worded)
    sides = [name for side in ("liked", "disliked") for name in _best(table, side, is_worded)[:1]]
    if not bodies and not sides:
        bodies = _prose(table, strings) or _best(table, "text", strings.__contains__)
    body = _one(table, bodies, "the review", "--text")
    title = next(iter(_best(table, "title", strings.__contains__)), None)
    if title and body and meaning(title) != ("title", 1) and repeats(table, title, body, times=5):
        title = None  # It is the title of the product or film.
    if text := tuple(filter(None, (title, body, *sides))):
        return text
    raise InputError(
        f"{table.name}: no column looks like review text. "
        f"Name one of {_list(list(table.schema))} with --text."
    )


def _prose(table: Table, strings: list[str]) -> list[str]:
    """Columns of unknown name that read like sentences, and are not far shorter than the rest."""
    unknown = [name for name in strings if role(name) is None and not has_word(name, "reply")]
    lengths = {name: mean_words(table, name) for name in unknown}
    hinted = [name for name in unknown if has_word(name, "review") and lengths[name] >= 3]
    likely = hinted or [name for name in unknown if not has_word(name, "not text")]
    longest = max((lengths[name] for name in likely), default=0)
    return [name for name in likely if lengths[name] >= max(longest / 3, 1.5)]


def _id(table: Table, text: tuple[str, ...]) -> str | None:
    def usable(name: str) -> bool:
        if name in text or (table.sample.height and values(table, name).is_empty()):
            return False
        # A bare "id" that many reviews share is the product's.
        return meaning(name) == ("id", 1) or not repeats(table, name, text[-1], times=2)

    return next(iter(_best(table, "id", usable)), None)


def _rating_and_label(table: Table, text: tuple[str, ...]) -> tuple[str | None, str | None]:
    def usable(name: str) -> bool:
        return name not in text and rating_share(table, name) > 0

    ratings = _best(table, "rating", usable)
    labels = _best(table, "label", usable) or _best(table, "liked", usable)
    if not ratings and not labels:
        ratings = [name for name in _flat(table) if _may_be_rating(table, name) and usable(name)]
        # With nothing readable, a column named as a rating still gets its values reported.
        ratings = ratings or _best(table, "rating", lambda name: name not in text)[:1]
    rating = _one(table, ratings, "the rating", "--rating")
    if (
        rating
        and labels
        and meaning(rating) == ("rating", 3)
        and meaning(labels[0]) != ("label", 3)
    ):
        rating = None  # Beside a label, "score" is as often votes or a model's confidence.
    if rating and len(values(table, rating)):
        # Beside a rating, "sentiment" is some tool's guess and a 0/1 "label" may mark fakes.
        labels = [n for n in labels if meaning(n) == ("label", 1) and only_words(table, n)]
    return rating, _one(table, labels, "the label", "--label")


def _may_be_rating(table: Table, name: str) -> bool:
    if all(map(is_unnamed, table.schema)):
        return looks_like_stars(table, name)
    return has_word(name, "rating") and not has_word(name, "not rating")


def _one(table: Table, candidates: list[str], what: str, flag: str) -> str | None:
    """The only candidate. Copies of a column count as one."""
    if any(not values(table, name).equals(values(table, candidates[0])) for name in candidates[1:]):
        raise InputError(
            f"{table.name}: any of {_list(candidates)} could be {what}. Choose with {flag}."
        )
    return next(iter(candidates), None)


def _flat(table: Table) -> list[str]:
    return [name for name, dtype in table.schema.items() if not isinstance(dtype, pl.Struct)]


def _holds_strings(dtype: pl.DataType) -> bool:
    inner = dtype.inner if isinstance(dtype, pl.List) else dtype
    return inner in (pl.String, pl.Categorical, pl.Enum, pl.Binary, pl.Null)


def _list(names: list[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:40]) + (", ..." if names[40:] else "")
