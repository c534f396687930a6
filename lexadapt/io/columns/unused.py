"""Tell of columns that look useful and are not read, and of texts that are all empty."""

import logging

from lexadapt.io.columns.column import Column
from lexadapt.io.columns.text import is_prose
from lexadapt.io.formats.table import Table, listed
from lexadapt.io.meanings.headers import header_words, ranks
from lexadapt.io.options import SAMPLE_ROWS, ReadOptions


def report_unused(
    table: Table,
    text: list[Column],
    found: dict[str, Column | None],
    left: list[Column],
    options: ReadOptions,
) -> None:
    """A warning where the result may lack something, and otherwise a note."""

    def tell(role: str, what: str, columns: list[Column]) -> None:
        if columns:
            note = "%s: left %s unused, which could be %s. --%s names the columns to read."
            is_guess = role == "item" and not any(x.has_word("item", "maker") for x in columns)
            level = logging.INFO if found.get(role) or is_guess else logging.WARNING
            options.log.log(level, note, table.name, listed(x.name for x in columns), what, role)

    if not options.text:
        texts = [each for each in left if is_prose(each) and not each.repeats(text[-1], times=3)]
        tell("text", "review text", texts)
    if options.labels and not (options.rating or options.label):
        tell("rating", "a rating", list(filter(_looks_like_rating, left)))
    if options.labels and not options.date:
        tell("date", "a date", [x for x in left if _is_named_date(x) or x.looks_like_dates])
    if options.labels and not (options.item or found["item"]):
        tell("item", "what is reviewed", list(filter(_looks_like_items, left)))
    if all(each.is_blank for each in text):
        which = "all" if table.rows == table.sample.height else "the first"
        note = "%s: %s %d texts are empty in %s. --text names another column."
        options.log.warning(
            note, table.name, which, table.sample.height, listed(x.name for x in text)
        )


def _is_named_date(column: Column) -> bool:
    is_dated = any(ranks(word).get("date") == 2 for word in header_words(column.header))
    return not column.is_blank and ("date" in column.ranks or (is_dated and not column.is_question))


def _looks_like_rating(column: Column) -> bool:
    is_named = column.has_word("rating") and not column.is_blank and column.is_category
    is_stars = column.spans_a_scale or (column.has_word("rating") and column.looks_like_stars)
    return not column.has_word("not rating", "key") and (is_stars or is_named)


def _looks_like_items(column: Column) -> bool:
    """A few names that repeat. In a long file, the first rows may all have the first of them."""
    is_hinted = column.has_word("item", "maker", "name")
    return (
        column.is_category
        and (len(column.counts) > 1 or (is_hinted and len(column.cells) >= SAMPLE_ROWS))
        and (is_hinted or column.matching(r"^\p{Lu}(.*\s\p{Lu})?\S{3,}$") > 0.5)
        and not column.has_word("author", "reply", "not item", "language")
        and not (column.role or column.only_ratings or column.looks_like_dates)
    )
