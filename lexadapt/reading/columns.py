"""Choose which columns hold the text, id, rating, label and date."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from lexadapt.errors import InputError
from lexadapt.reading.cells import as_text
from lexadapt.reading.formats.table import Table, is_unnamed
from lexadapt.reading.options import ReadOptions
from lexadapt.reading.ratings import parse_rating
from lexadapt.reading.words import has_word, header_words, meaning, role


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
    text = tuple(_flagged(table, name, "--text") for name in options.text) or _text(table)
    review_id = _flagged(table, options.id, "--id") if options.id else _id(table, text)
    keep = tuple((name, _lookup(table, name)) for name in dict.fromkeys(options.keep))
    if not options.labels:
        return Columns(text, review_id, keep=keep)
    if options.rating or options.label:
        rating = _flagged(table, options.rating, "--rating") if options.rating else None
        label = _flagged(table, options.label, "--label") if options.label else None
    else:
        rating, label = _rating_and_label(table, text)
    dates = [_flagged(table, options.date, "--date")] if options.date else _best(table, "date")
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
    if len(ranks) > 1:
        ranks = {name: ranks[name] for name in ranks if len(_values(table, name))} or ranks
    return [name for name, rank in ranks.items() if rank == min(ranks.values())]


def _text(table: Table) -> tuple[str, ...]:
    strings = [name for name in _flat(table) if _holds_strings(table.schema[name])]
    if len(strings) == 1 and (len(table.schema) == 1 or role(strings[0]) not in ("id", "date")):
        return (strings[0],)
    # "reviews" or "comments" may be a count, and "review" a verdict next to the real text.
    named = [name for name in strings if role(name) == "text"]
    worded = [
        name
        for name in named
        if (len(named) == 1 and meaning(name) == ("text", 2)) or _is_worded(table, name)
    ]
    bodies = _best(table, "text", worded.__contains__)
    sides = [
        name
        for side in ("liked", "disliked")
        for name in _best(table, side, strings.__contains__)[:1]
        if _is_worded(table, name)
    ]
    if not bodies and not sides:
        bodies = _prose(table, strings) or named
    _refuse_several(table, bodies, "the review", "--text")
    titles = _best(table, "title", lambda name: name in strings and name not in bodies)[:1]
    if (
        titles
        and bodies
        and meaning(titles[0]) != ("title", 1)
        and _repeats(table, titles[0], bodies[0])
    ):
        titles = []  # The title of the product or film, not of the review.
    if text := (*titles, *bodies, *sides):
        return text
    raise InputError(
        f"{table.name}: no column looks like review text. "
        f"Name one of {_list(list(table.schema))} with --text."
    )


def _prose(table: Table, strings: list[str]) -> list[str]:
    """Columns of unknown name that read like sentences, and are not far shorter than the rest."""
    lengths = {
        name: _mean_words(table, name)
        for name in strings
        if role(name) is None and not has_word(name, "reply") and not has_word(name, "not text")
    }
    if hinted := {name: n for name, n in lengths.items() if has_word(name, "review") and n >= 3}:
        lengths = hinted
    longest = max(lengths.values(), default=0)
    return [name for name, length in lengths.items() if length >= max(longest / 3, 1)]


def _id(table: Table, text: tuple[str, ...]) -> str | None:
    for name in _best(table, "id", lambda name: name not in text):
        # A bare "id" that many reviews share is the product's.
        if meaning(name) == ("id", 1) or not _repeats(table, name, text[-1], times=2):
            return name
    return None


def _rating_and_label(table: Table, text: tuple[str, ...]) -> tuple[str | None, str | None]:
    def usable(name: str) -> bool:
        return name not in text and _readable_share(table, name) > 0

    ratings = _best(table, "rating", usable)
    labels = _best(table, "label", usable)
    if not ratings and not labels:
        ratings = [name for name in _flat(table) if _may_be_rating(table, name) and usable(name)]
        # With nothing readable, a column named as a rating still gets its values reported.
        ratings = ratings or _best(table, "rating", lambda name: name not in text)[:1]
    _refuse_several(table, ratings, "the rating", "--rating")
    if not ratings:
        _refuse_several(table, labels, "the label", "--label")
        return None, next(iter(labels), None)
    # Beside a rating, "sentiment" is some tool's guess and a 0/1 "label" may mark fakes.
    spelt_out = [
        name
        for name in labels
        if meaning(name) == ("label", 1)
        and all(isinstance(parse_rating(value), str) for value in _values(table, name).unique())
    ]
    return ratings[0], next(iter(spelt_out), None)


def _may_be_rating(table: Table, name: str) -> bool:
    if is_unnamed(name) and all(map(is_unnamed, table.schema)):
        values = _values(table, name)
        is_row_number = len(values) > 2 and values.to_list() in (
            [str(row + start) for row in range(len(values))] for start in (0, 1)
        )
        few = values.n_unique() <= 11 and (values.str.len_chars() < 20).all()
        return few and not is_row_number and _readable_share(table, name) > 0.9
    return has_word(name, "rating") and not has_word(name, "not rating")


def _refuse_several(table: Table, candidates: list[str], what: str, flag: str) -> None:
    if len(candidates) > 1 and not all(
        _values(table, name).equals(_values(table, candidates[0])) for name in candidates[1:]
    ):
        raise InputError(
            f"{table.name}: any of {_list(candidates)} could be {what}. Choose with {flag}."
        )
    del candidates[1:]


def _flat(table: Table) -> list[str]:
    return [name for name, dtype in table.schema.items() if not isinstance(dtype, pl.Struct)]


def _holds_strings(dtype: pl.DataType) -> bool:
    inner = dtype.inner if isinstance(dtype, pl.List) else dtype
    return inner in (pl.String, pl.Categorical, pl.Enum, pl.Binary, pl.Null)


def _values(table: Table, name: str) -> pl.Series:
    values = as_text(table.sample[name]).str.strip_chars()
    return values.filter(values != "")


def _is_worded(table: Table, name: str) -> bool:
    return _readable_share(table, name) < 1 or _values(table, name).is_empty()


def _mean_words(table: Table, name: str) -> float:
    words = _values(table, name).str.count_matches(r"(^|\s)[¡¿\"'(]?\p{L}{2}")
    return words.sum() / max(len(words), 1)  # type: ignore[operator]


def _readable_share(table: Table, name: str) -> float:
    """How much of a column reads as ratings; an empty one may yet."""
    values = _values(table, name)
    return (
        sum(parse_rating(value) is not None for value in values) / len(values) if len(values) else 1
    )


def _repeats(table: Table, name: str, text: str, times: int = 5) -> bool:
    """Whether each value of a column goes with several different texts."""
    if table.sample.height < 2 * times:
        return False
    values, texts = as_text(table.sample[name]), as_text(table.sample[text])
    filled = values != ""
    return texts.filter(filled).n_unique() >= times * max(values.filter(filled).n_unique(), 2)


def _list(names: list[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:40]) + (", ..." if names[40:] else "")
