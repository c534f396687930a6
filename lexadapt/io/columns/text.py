"""Choose the columns that make up a review's text."""

from collections import Counter

from lexadapt.io.columns.column import PROSE_WORDS, Column, best_named, only_one, preferring
from lexadapt.io.formats.table import Table, is_unnamed, listed
from lexadapt.io.meanings.headers import header_words, is_kind
from lexadapt.runtime.errors import InputError

# Headers of sentences that the reviewer did not write.
_NOT_REVIEW = ("not text", "item", "maker")


def choose_text(table: Table, columns: list[Column]) -> tuple[list[Column], Column | None]:
    """The title, the body and any liked and disliked parts, in this order; and the body."""
    strings = [each for each in columns if each.is_worded]
    if len(strings) == 1 and (
        len(columns) == 1 or strings[0].role not in ("id", "date") or _is_unclaimed(strings[0])
    ):
        return strings, strings[0]
    # "comments" may be a count, "review" a verdict and "liked" a yes or no.
    worded = [
        each for each in strings if each.ranks and (each.has_word("text") or not each.only_ratings)
    ]
    bodies = best_named(worded, "text", lambda each: not _is_outdone(each, strings))
    sides = [each for side in ("liked", "disliked") for each in best_named(worded, side)[:1]]
    if not bodies and not sides:
        unanswered = [each for each in strings if each.is_question and not table.sample.height]
        bodies = _prose(strings) or best_named(strings, "text") or unanswered[-1:]
    titles = best_named(strings, "title")
    if len(bodies) > 1 and all(each.is_question and not each.role for each in bodies):
        return [*titles[:1], *bodies], bodies[0]  # A survey's answers make one review.
    if len(bodies) == 2 and not titles:
        short, long = sorted(bodies, key=lambda each: each.mean_words)
        if 0 < short.mean_words < long.mean_words / 3:
            titles, bodies = [short], [long]
    parts = []
    if body := only_one(table, bodies, "the review", "--text"):
        parts = [each for each in strings if each is body or _is_sibling(each, body)]
        titles = titles or _unnamed_title(columns, body)
        titles = [title for title in titles if not is_items_title(title, body)]
    if text := list(dict.fromkeys([*titles[:1], *parts, *sides])):
        return text, body
    raise InputError(
        f"{table.name}: no column looks like review text. "
        f"Name one of {listed(table.schema)} with --text."
    )


def is_items_title(title: Column, body: Column) -> bool:
    """Whether a bare "title" is the product's: it repeats much, or a little and in runs."""
    times = 2 if len(title.values.rle()) == len(title.counts) else 5
    return title.ranks.get("title") != 1 and title.repeats(body, times)


def is_prose(column: Column) -> bool:
    """Whether a column could hold a part of the review."""
    return (
        column.is_worded
        and (column.role in ("text", "title", "liked", "disliked") or _is_unclaimed(column))
        and (column.is_question or not column.has_word("reply", "copy", "author", *_NOT_REVIEW))
        and column.mean_words >= PROSE_WORDS
        and _is_sentences(column)
    )


def _is_sentences(column: Column) -> bool:
    """Later words often start in lower case, as they do not in names and places."""
    return column.matching(r"\s\p{Ll}") > 0.25 and not (
        column.looks_like_dates or column.only_ratings
    )


def _is_no_review(column: Column) -> bool:
    """Whether the cells are plainly categories, codes or names. Short reviews look like names."""
    is_sure = column.ranks.get("text", 5) <= 3 and not column.has_word("author")
    return (
        bool(column.counts)
        and column.mean_words < PROSE_WORDS
        and (
            column.is_category
            or column.matching(r"^\S*[\d@/]\S*$") > 0.8
            or (not is_sure and column.matching(r"\s\p{Ll}\S*$") < 0.3)
        )
    )


def _is_outdone(column: Column, others: list[Column]) -> bool:
    """A header does not win against its cells, where another column's read like reviews."""
    return _is_no_review(column) and any(
        (is_prose(other) and other.role != "title") or (other.role == "text" and other.counts)
        for other in others
        if len(other.counts) >= min(len(column.counts), 5) and not _is_no_review(other)
    )


def _prose(strings: list[Column]) -> list[Column]:
    """Columns of unknown name that read like sentences, and are not far shorter than the rest."""

    def is_hinted(each: Column) -> bool:
        return each.has_word("review", "text") and each.mean_words >= 3

    def is_barred(each: Column) -> bool:
        is_reply = each.has_word("reply") and len(header_words(each.header)) > 1
        return is_reply or (each.has_word(*_NOT_REVIEW) and not is_hinted(each))

    likely = [
        each
        for each in strings
        if _is_unclaimed(each)
        and each.mean_words >= 1.5
        and (each.is_question or not is_barred(each))
        and not (each.has_word("author") and _is_no_review(each))
        and not (each.looks_like_dates or each.says_it_is_rating)
    ]
    likely = preferring(
        likely,
        lambda each: each.is_question or not each.has_word("reply"),
        lambda each: not (_is_no_review(each) or each.only_ratings),
        lambda each: not _is_stock(each),
        lambda each: not each.has_word("translation"),
        lambda each: is_hinted(each) and not each.is_question,
        lambda each: each.is_question and not each.is_category,  # Or it offers choices.
        lambda each: each.is_question,
        lambda each: each.is_question or not each.has_word("author"),
    )
    longest = max((each.mean_words for each in likely), default=0)
    return [each for each in likely if each.mean_words >= longest / 3]


def _is_stock(column: Column) -> bool:
    """Whether the cells start alike and go on to differ, as a line that a site fills in does."""
    starts = Counter(cell[:20] for cell in column.values)
    return max(starts.values()) > max(3, 0.6 * len(column.values)) and not column.is_category


def _is_unclaimed(column: Column) -> bool:
    """Whether a header has no role that its cells bear out: "data" may be a date, or sentences."""
    if column.role == "date":
        return column.mean_words >= PROSE_WORDS and column.date_share == 0
    if column.role == "rating":
        return column.mean_words >= PROSE_WORDS and column.rating_share < 0.5
    return column.role is None


def _is_sibling(column: Column, body: Column) -> bool:
    """Whether two columns are parts of one review, as "benefitsReview" and "commentsReview"."""
    headers = [header_words(column.header), header_words(body.header)]
    return (
        all(len(words) > 1 and is_kind(words[-1], "review") for words in headers)
        and not body.has_word("text", "copy", "translation")
        and not (column.role or column.has_word("translation"))
        and is_prose(column)
    )


def _unnamed_title(columns: list[Column], body: Column) -> list[Column]:
    has_header = not all(is_unnamed(each.name) for each in columns)
    before = [] if has_header else columns[: columns.index(body)][-1:]
    return [each for each in before if each.is_worded and _is_sentences(each)]
