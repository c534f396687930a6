"""Choose which columns hold the text, id, rating, label, date, item and language."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from lexadapt.io.columns.column import PROSE_WORDS, Column, best_named, only_one, preferring
from lexadapt.io.columns.text import choose_text, is_items_title
from lexadapt.io.columns.unused import report_unused
from lexadapt.io.formats.table import Table, is_unnamed, listed
from lexadapt.io.meanings.headers import header_words, role
from lexadapt.io.meanings.ratings import stated_scale
from lexadapt.io.meanings.words import named_language
from lexadapt.io.options import ReadOptions
from lexadapt.runtime.errors import InputError

_ROLES = ("id", "rating", "label", "date", "item", "language", "translation")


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
    translation: str | None = None  # Of the last part of the text.
    keep: tuple[tuple[str, str | None], ...] = ()  # (as asked for, as in this input)
    bracketed: tuple[str, ...] = ()  # Their cells are printed lists.

    @property
    def names(self) -> list[str]:
        kept = [name for _, name in self.keep]
        chosen = [*self.text, *(getattr(self, what) for what in _ROLES), *kept]
        return [name for name in dict.fromkeys(chosen) if name is not None]

    def __str__(self) -> str:
        others = [f"{what} from {name!r}" for what in _ROLES if (name := getattr(self, what))]
        return ", ".join([f"text from {' + '.join(map(repr, self.text))}", *others])


def choose_columns(table: Table, options: ReadOptions) -> ChosenColumns:
    """Flags decide first, then headers and the first rows. What is passed over is reported."""

    def flagged(name: str, flag: str) -> Column:
        if not (found := _lookup(table, name)):
            raise no_such_column(table.name, table.schema, name, flag)
        return _first(each for each in columns if each.name == found) or Column(table, found)

    columns = [Column(table, name) for name, dtype in table.schema.items() if dtype != pl.Struct]
    text, body = [flagged(name, "--text") for name in options.text], None
    if not text:
        text, body = choose_text(table, columns)
    rest, last = [each for each in columns if each not in text], text[-1]
    found = {"id": flagged(options.id, "--id") if options.id else _id(rest, last)}
    item = _item(rest, last)
    if options.labels:
        given = {what: getattr(options, what) for what in ("rating", "label", "date", "item")}
        if not (options.rating or options.label):
            found["rating"], found["label"] = _rating_and_label(table, rest)
        found |= {"date": _date(rest), "item": None if options.item else item}
        if options.is_lenient and not _lookup(table, options.item or ""):
            del given["item"]
        found |= {what: flagged(name, f"--{what}") for what, name in given.items() if name}
    translation = _translation(rest, last) if last is body else None
    found["language"] = _language(rest, last, item, is_translated=bool(translation))
    found["translation"] = found["language"] and translation
    keep = tuple((name, _lookup(table, name)) for name in dict.fromkeys(options.keep))
    versions = best_named(rest, "version", lambda each: not each.is_blank)
    if options.finds_version and versions and "version" not in map(role, options.keep):
        keep += ((name := max(versions, key=lambda each: len(each.values)).name, name),)
    left = [x for x in rest if x not in found.values() and x.name not in dict(keep).values()]
    report_unused(table, text, found, left, options)
    return ChosenColumns(
        text=tuple(dict.fromkeys(each.name for each in text)),
        keep=keep,
        bracketed=tuple({x.name: 0 for x in (*text, found.get("item")) if x and x.is_bracketed}),
        **{what: column.name for what, column in found.items() if column},
    )


def no_such_column(table_name: str, columns: Iterable[str], name: str, flag: str) -> InputError:
    return InputError(f"{table_name} has no column {name!r} for {flag}. It has {listed(columns)}.")


def _lookup(table: Table, name: str) -> str | None:
    if name in table.schema:
        return name
    spelling = "".join(header_words(name))
    headers = [*zip(table.schema, table.schema, strict=True), *table.questions.items()]
    alike = {column for column, header in headers if "".join(header_words(header)) == spelling}
    return alike.pop() if len(alike) == 1 and spelling else None


def _first(columns: Iterable[Column]) -> Column | None:
    return next(iter(columns), None)


def _id(columns: list[Column], text: Column) -> Column | None:
    def fits(each: Column) -> bool:
        # A bare "id" that many reviews share is the product's.
        return not each.is_blank and (each.ranks["id"] == 1 or not each.repeats(text, times=2))

    return _first(best_named(columns, "id", fits))


def _rating_and_label(table: Table, columns: list[Column]) -> tuple[Column | None, Column | None]:
    def fits(each: Column) -> bool:
        # "review" and "y" could head anything, so their cells must bear them out.
        ranks = each.ranks
        is_doubtful = "text" in ranks or 4 in (ranks.get("rating"), ranks.get("label"))
        return each.looks_like_stars if is_doubtful else each.rating_share > 0

    ratings = best_named(columns, "rating", fits)
    labels = best_named(columns, "label", fits) or best_named(columns, "liked", fits)
    if not ratings and not labels:
        ratings = _unlisted_ratings(table, columns)
    elif not ratings and not labels[0].only_labels:
        stars = [each for each in _unlisted_ratings(table, columns) if each.spans_a_scale]
        ratings = stars if len(stars) == 1 else []
    rating = only_one(table, ratings, "the rating", "--rating")
    is_weak = rating and rating.ranks.get("rating", 0) >= 3
    if is_weak and labels and labels[0].ranks.get("label", 0) < 3:
        rating = None  # Beside a label, "score" is as often votes or a model's confidence.
    if rating and rating.counts:
        # Beside a rating, "sentiment" is some tool's guess and a 0/1 "label" may mark fakes.
        labels = [each for each in labels if each.ranks.get("label") == 1 and each.only_labels]
    return rating, only_one(table, labels, "the label", "--label")


def _unlisted_ratings(table: Table, columns: list[Column]) -> list[Column]:
    """Ratings under a header that only hints at them, as a survey's question does, or none."""

    def is_hinted(each: Column) -> bool:
        if all(map(is_unnamed, table.schema)):
            return each.looks_like_stars
        if stated_scale(each.header) and (each.is_question or each.spans_a_scale):
            return each.rating_share > 0.5
        if each.is_question and each.has_word("rating", "from zero"):
            return each.rating_share > 0.5
        return each.has_word("rating") and each.rating_share > 0

    free = [each for each in columns if each.is_question or not each.has_word("not rating")]
    hinted = preferring(
        list(filter(is_hinted, free)),
        lambda each: each.counts,
        lambda each: not each.has_word("not rating"),
        # Of a survey's questions, the one on the whole.
        lambda each: each.numbers or each.has_word("overall"),
        lambda each: each.has_word("overall", "from zero"),
        lambda each: each.numbers,
        lambda each: each.has_word("overall"),
    )
    return (
        hinted
        or [each for each in free if each.says_it_is_rating]
        or [x for x in columns if x.has_word("label") and x.looks_like_stars and x.only_labels]
        # With nothing readable, a column named as a rating still gets its values reported.
        or best_named(columns, "rating", lambda each: "text" not in each.ranks)[:1]
    )


def _date(columns: list[Column]) -> Column | None:
    if named := best_named(columns, "date", lambda each: each.date_share > 0):
        return named[0]
    # Where nobody replies, "Response Date" is when a survey was answered.
    has_replies = any(each.has_word("reply") and each.mean_words >= PROSE_WORDS for each in columns)
    barred = ("not date", "author", "item", *["reply"] * has_replies)
    dates = [each for each in columns if not each.has_word(*barred) and each.looks_like_dates]
    dates = preferring(dates, lambda x: not x.has_word("reply"), lambda x: x.has_word("review"))
    return dates[0] if len(dates) == 1 else None


def _item(columns: list[Column], text: Column) -> Column | None:
    # A bare "name" is the reviewer's, unless another column has that.
    has_author = any(each.has_word("author") for each in columns)
    names = [x for x in columns if len(header_words(x.header)) == 1 and x.has_word("name")]
    return _first(
        best_named(columns, "item", lambda each: not each.is_blank)
        or best_named(columns, "title", lambda x: x.ranks["title"] == 2 and is_items_title(x, text))
        or [each for each in names if has_author and each.repeats(text, times=5)]
    )


def _translation(columns: list[Column], body: Column) -> Column | None:
    found = [x for x in columns if x.has_word("translation") and not x.has_word("reply")]
    found = [each for each in found if each.mean_words > body.mean_words / 2]
    return _first(preferring(found, lambda each: each.has_word("text", "review")))


def _language(
    columns: list[Column], text: Column, item: Column | None, is_translated: bool
) -> Column | None:
    def fits(each: Column) -> bool:
        if each.share(named_language) < 0.7:
            return False
        # A bare "language" is the book's or film's beside its other details, or if it follows it.
        if each.ranks.get("language") == 1:
            return True
        pairs = set(zip(item.cells, each.cells, strict=True)) if item else set()
        follows = item and item.repeats(text, times=3) and len(pairs) == len(set(item.cells))
        is_catalogued = any(other.has_word("catalogue") for other in columns)
        return not (is_catalogued or (follows and len(set(each.cells)) > 1))

    sources = [x for x in columns if x.has_word("original") and x.has_word("language")]
    sources = sources if is_translated else []
    return _first(filter(fits, sources)) or _first(best_named(columns, "language", fits))
