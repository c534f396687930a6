"""Choose which columns hold the text, id, rating, label, date, item and language."""

from dataclasses import dataclass

import polars as pl

from lexadapt.io.cells import PYTHON_LIST, as_text
from lexadapt.io.columns.rating_columns import choose_rating_and_label
from lexadapt.io.columns.samples import (
    best_named,
    date_share,
    flat_columns,
    listed,
    looks_like_dates,
    repeats,
    share,
    values,
)
from lexadapt.io.columns.text_columns import choose_text, is_items_title
from lexadapt.io.formats.table import Table
from lexadapt.io.meanings.headers import has_word, header_words, ranks
from lexadapt.io.meanings.words import named_language
from lexadapt.io.options import ReadOptions
from lexadapt.runtime.errors import InputError

_ROLES = ("id", "rating", "label", "date", "item", "language")


@dataclass(frozen=True)
class ChosenColumns:
    """By their names in the input."""

    text: tuple[str, ...]
    id: str | None = None
    rating: str | None = None
    label: str | None = None
    date: str | None = None
    item: str | None = None
    language: str | None = None
    keep: tuple[tuple[str, str | None], ...] = ()  # (as asked for, as in this input)
    bracketed: tuple[str, ...] = ()  # Their cells are lists as Python prints them.

    @property
    def names(self) -> list[str]:
        kept = [name for _, name in self.keep]
        chosen = [*self.text, *(getattr(self, role) for role in _ROLES), *kept]
        return [name for name in dict.fromkeys(chosen) if name is not None]

    def __str__(self) -> str:
        others = [f"{role} from {name!r}" for role in _ROLES if (name := getattr(self, role))]
        return ", ".join([f"text from {' + '.join(map(repr, self.text))}", *others])


def choose_columns(table: Table, options: ReadOptions) -> ChosenColumns:
    """Flags decide first, then headers, and the first rows where headers do not."""
    text = tuple(dict.fromkeys(_flagged(table, name, "--text") for name in options.text))
    text = text or choose_text(table)
    review_id = _flagged(table, options.id, "--id") if options.id else _id(table, text)
    rating = label = date = item = None
    if options.labels:
        if options.rating or options.label:
            rating = _flagged(table, options.rating, "--rating") if options.rating else None
            label = _flagged(table, options.label, "--label") if options.label else None
        else:
            rating, label = choose_rating_and_label(table, text)
        date = _flagged(table, options.date, "--date") if options.date else _date(table, text)
        if not options.item:
            item = _item(table, text)
        elif options.is_lenient:
            item = _lookup(table, options.item)
        else:
            item = _flagged(table, options.item, "--item")
    keep = tuple((name, _lookup(table, name)) for name in dict.fromkeys(options.keep))
    bracketed = tuple(name for name in (*text, item) if name and _is_bracketed(table, name))
    language = _language(table, text)
    return ChosenColumns(text, review_id, rating, label, date, item, language, keep, bracketed)


def no_such_column(table_name: str, columns: list[str], name: str, flag: str) -> InputError:
    return InputError(f"{table_name} has no column {name!r} for {flag}. It has {listed(columns)}.")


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


def _is_bracketed(table: Table, name: str) -> bool:
    cells = values(table, name)
    return cells.str.contains(PYTHON_LIST).sum() > 0.8 * len(cells)


def _id(table: Table, text: tuple[str, ...]) -> str | None:
    def usable(name: str) -> bool:
        if name in text or (table.sample.height and values(table, name).is_empty()):
            return False
        # A bare "id" that many reviews share is the product's.
        return ranks(name)["id"] == 1 or not repeats(table, name, text[-1], times=2)

    return next(iter(best_named(table, "id", usable)), None)


def _date(table: Table, text: tuple[str, ...]) -> str | None:
    if named := best_named(table, "date", lambda name: date_share(table, name) > 0):
        return named[0]
    others = [
        name
        for name in flat_columns(table)
        if name not in text
        and not has_word(name, "not date", "reply", "author", "item")
        and looks_like_dates(table, name)
    ]
    others = [name for name in others if has_word(name, "review")] or others
    return others[0] if len(others) == 1 else None


def _item(table: Table, text: tuple[str, ...]) -> str | None:
    def usable(name: str) -> bool:
        is_filled = not table.sample.height or len(values(table, name)) > 0
        return name not in text and table.schema[name] != pl.Object and is_filled

    def is_shared_name(name: str) -> bool:
        # A bare "name" is the reviewer's, unless another column has that.
        has_author = any(has_word(other, "author") for other in table.schema)
        is_name = len(header_words(name)) == 1 and has_word(name, "name")
        return is_name and has_author and repeats(table, name, text[-1], times=5)

    found = (
        best_named(table, "item", usable)
        or best_named(table, "title", lambda n: usable(n) and is_items_title(table, n, text[-1]))
        or [name for name in flat_columns(table) if is_shared_name(name) and usable(name)]
    )
    return next(iter(found), None)


def _language(table: Table, text: tuple[str, ...]) -> str | None:
    def usable(name: str) -> bool:
        if name in text or share(table, name, named_language) < 0.7:
            return False
        return ranks(name)["language"] == 1 or not _is_items_language(table, name, text)

    return next(iter(best_named(table, "language", usable)), None)


def _is_items_language(table: Table, name: str, text: tuple[str, ...]) -> bool:
    """A bare "language" is the book's or film's beside its other details, or if it follows it."""
    if any(has_word(other, "catalogue") for other in table.schema):
        return True
    if not (item := _item(table, text)) or not repeats(table, item, text[-1], times=3):
        return False
    pairs = pl.DataFrame([as_text(table.sample[item]), as_text(table.sample[name])]).unique()
    return pairs[name].n_unique() > 1 and pairs[item].is_unique().all()
