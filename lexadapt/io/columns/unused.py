"""Tell of columns that look useful and are not read, and of texts that are all empty."""

import logging

from lexadapt.io.columns.choosing import ChosenColumns
from lexadapt.io.columns.samples import (
    flat_columns,
    listed,
    looks_like_dates,
    looks_like_stars,
    repeats,
    values,
)
from lexadapt.io.columns.text_columns import prose_columns
from lexadapt.io.formats.table import Table
from lexadapt.io.meanings.headers import has_word, header_words, ranks
from lexadapt.io.meanings.ratings import Number, parse_rating
from lexadapt.io.options import ReadOptions


def report_unused(table: Table, columns: ChosenColumns, options: ReadOptions) -> None:
    """A warning where the result may lack something, and otherwise a note."""
    left = [name for name in flat_columns(table) if name not in columns.names]
    if not left:
        return
    if not options.text:
        texts = [
            name
            for name in prose_columns(table)
            if name in left and not repeats(table, name, columns.text[-1], times=3)
        ]
        _tell(options.log, table, texts, "review text", "--text", is_lacking=True)
    if options.labels and not (options.rating or options.label):
        ratings = [name for name in left if _looks_like_rating(table, name)]
        _tell(options.log, table, ratings, "a rating", "--rating", is_lacking=not columns.rating)
    if options.labels and not options.date:
        dates = [name for name in left if _is_named_date(name) or looks_like_dates(table, name)]
        _tell(options.log, table, dates, "a date", "--date", is_lacking=not columns.date)


def report_empty_texts(table: Table, columns: ChosenColumns, log: logging.Logger) -> None:
    count = table.sample.height
    if count and all(values(table, name).is_empty() for name in columns.text):
        which = "all" if table.rows == count else "the first"
        note = "%s: %s %d texts are empty in %s. --text names another column."
        log.warning(note, table.name, which, count, listed(list(columns.text)))


def _tell(
    log: logging.Logger, table: Table, names: list[str], what: str, flag: str, is_lacking: bool
) -> None:
    if names:
        note = "%s: left %s unused, which could be %s. %s names the columns to read."
        level = logging.WARNING if is_lacking else logging.INFO
        log.log(level, note, table.name, listed(names), what, flag)


def _is_named_date(name: str) -> bool:
    return "date" in ranks(name) or any(ranks(word).get("date") == 2 for word in header_words(name))


def _looks_like_rating(table: Table, name: str) -> bool:
    if has_word(name, "not rating", "key") or not looks_like_stars(table, name):
        return False
    said = {parse_rating(cell) for cell in values(table, name)}
    numbers = {each.value for each in said if isinstance(each, Number)}
    is_on_scale = len(numbers) > 2 and min(numbers) >= 0 and 4 <= max(numbers) <= 10
    return is_on_scale or has_word(name, "rating")
