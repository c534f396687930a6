"""Choose the columns that say what a reviewer thought."""

from lexadapt.io.columns.samples import (
    best_named,
    flat_columns,
    looks_like_stars,
    only_one,
    only_words,
    rating_share,
    says_it_is_rating,
    values,
)
from lexadapt.io.formats.table import Table, is_unnamed
from lexadapt.io.meanings.headers import has_word, ranks


def choose_rating_and_label(table: Table, text: tuple[str, ...]) -> tuple[str | None, str | None]:
    def usable(name: str) -> bool:
        found = ranks(name)
        # "review" and "y" could head anything, so their cells must bear them out.
        is_doubtful = "text" in found or 4 in (found.get("rating"), found.get("label"))
        fits = looks_like_stars(table, name) if is_doubtful else rating_share(table, name) > 0
        return name not in text and fits

    ratings = best_named(table, "rating", usable)
    labels = best_named(table, "label", usable) or best_named(table, "liked", usable)
    if not ratings and not labels:
        free = [name for name in flat_columns(table) if not has_word(name, "not rating")]
        ratings = (
            [name for name in free if _may_be_rating(table, name) and usable(name)]
            or [name for name in free if name not in text and says_it_is_rating(table, name)]
            or [name for name in flat_columns(table) if _may_be_label(table, name)]
            # With nothing readable, a column named as a rating still gets its values reported.
            or best_named(table, "rating", lambda n: n not in text and "text" not in ranks(n))[:1]
        )
    rating = only_one(table, ratings, "the rating", "--rating")
    is_weak = rating and ranks(rating).get("rating", 0) >= 3
    if is_weak and labels and ranks(labels[0]).get("label", 0) < 3:
        rating = None  # Beside a label, "score" is as often votes or a model's confidence.
    if rating and len(values(table, rating)):
        # Beside a rating, "sentiment" is some tool's guess and a 0/1 "label" may mark fakes.
        labels = [n for n in labels if ranks(n).get("label") == 1 and only_words(table, n)]
    return rating, only_one(table, labels, "the label", "--label")


def _may_be_label(table: Table, name: str) -> bool:
    return has_word(name, "label") and looks_like_stars(table, name) and only_words(table, name)


def _may_be_rating(table: Table, name: str) -> bool:
    if all(map(is_unnamed, table.schema)):
        return looks_like_stars(table, name)
    return has_word(name, "rating")
