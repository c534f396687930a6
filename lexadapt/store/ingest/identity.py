"""Rows to reviews, on frames. The rules are in sql/store/: identity, fates and standing."""

import numpy as np
import polars as pl

from lexadapt.io.meanings.dates import clock_seconds
from lexadapt.runtime import database

_TELLING_BYTES = 40  # Two people seldom write the same text of this length.
_LONG_BYTES = 64  # A text this long is one person's.
# Two texts are much the same if their first telling lines start alike. A title is mostly shorter.
_OPENING_LENGTH = 56
_FIRST_LINE = rf"(?m)^(.{{{_TELLING_BYTES},{_OPENING_LENGTH}}})"
_RETYPED = {"’": "'", "‘": "'", "“": '"', "”": '"', "<br>": "\n", "<br />": "\n", "&amp;": "&"}
_CUT_SHORT = r"(?i)(\.\.\.|…) ?(read )?(more)?$"
# No two sources hit on the same id if it switches this often between letters and digits.
_RANDOM_ID = r"(\d+[^\W\d_]+.*){3}|^[A-Za-z0-9_]{20,}$"
# Such as "N/A", or what a spreadsheet leaves of a long number.
_NO_ID = r"^([^1-9]{1,12}|[0-]+|-1|9{5,}|\d([.,]\d+)?[eE]\+\d+)$"

_TEXT, _ID = pl.col("wording"), pl.col("given_id_hash")
_OPENING = pl.when("is_telling", ~pl.col("is_template")).then("start").otherwise(_TEXT)
_ID_HASH = pl.when("has_id").then(_ID)
IS_COUNTED = pl.col("fate").is_in(["new", "known", "edit"])
# What identity.sql reads of a row.
_COMPARED = (
    *("turn", "dump", "source", "row", "is_forgotten", "item_hash", "date", "rating"),
    pl.struct("date", "item_hash", "rating").hash().alias("described"),
    *("wording", _OPENING.alias("opening"), "time", "weight", "is_once", "is_telling", "is_long"),
    *(_ID_HASH.alias("id_hash"), "id_number", "is_number", "is_reused_id"),
    *("count_ids", "middle_id", "highest_id", "counts_from_start"),
    *("has_random_ids", "has_named_ids", "has_sure_ids"),
    *("dump_weight", "count_that_day", "first_date", "last_date"),
)


def with_hashes(cells: pl.DataFrame) -> pl.DataFrame:
    """Rows with an `id`, `text` and `item`, with their spaces tidied, and their hashes.

    `wording` is the same for texts that differ only as exports do, in spaces and quotation marks.
    """
    cells = cells.with_columns(
        # One missing id makes pandas write 17 as 17.0.
        id=pl.col("id").str.strip_chars().str.replace(r"^(-?\d+)\.0$", "$1").replace("", None),
        item=pl.col("item").str.replace_all(r"\s+", " "),
        text_bytes=pl.col("text").str.len_bytes().fill_null(0),
    )
    plain = pl.col("text").str.replace_many(_RETYPED).str.strip_chars()
    start = pl.coalesce(plain.str.extract(_FIRST_LINE), plain.str.head(_OPENING_LENGTH))
    hashed = cells.select("id", "text", "item", plain=_spaced(plain), start=_spaced(start))
    is_cut = hashed["plain"].str.tail(16).str.contains(_CUT_SHORT).fill_null(False)
    return cells.hstack(database.run("store/hashes", cells=hashed)).with_columns(is_cut=is_cut)


def _spaced(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(r"\s\s+|[^\S ]", " ")


def own_keys(dump_id: str, rows: pl.Series) -> pl.Series:
    """The key of the review that each row would be the first of."""
    spread = (rows.to_numpy().astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return pl.Series("own_key", spread ^ np.uint64(int(dump_id, 16)))


def describe(rows: pl.DataFrame) -> pl.DataFrame:
    """Whole dumps' rows, with what each dump shows by itself.

    - `key`: shared by twins, the rows of one dump that are one review.
    - `has_id`: its id names one review, as "N/A" does not. `has_sure_ids`: on the user's word.
    - `counts_from_start`: the ids may be row numbers.
    - `is_template`: other texts start as this one does.
    - `weight`: how much it says that two dumps share the text.
    - `is_once`: no other review of the dump has the text. `dump_weight` sums such texts.
    """
    given, number, from_start = pl.col("id"), pl.col("id_number"), pl.col("counts_from_start")
    is_zero = number.eq_missing(0) & from_start & (_kinds("row", _ID) == 1)
    is_no_id = given.str.contains(_NO_ID).fill_null(False) & ~is_zero
    # A shop may list one review under each variant of its product, each with an id of its own.
    alike = (_TEXT, "date", "rating", "item_hash")
    is_listed = pl.col("is_telling") & (_in_dump(pl.col("date").count(), *alike) > 2)
    listed = pl.when(is_listed).then(_in_dump(pl.col("own_key").first(), *alike))
    steps = [
        {
            "is_template": (_kinds(_TEXT, "start") > 1)
            & (_ID.is_null() | (_kinds(_ID, "start") > 1)),
            "weight": pl.col("text_bytes").clip(upper_bound=_LONG_BYTES).cast(pl.Int32),
            "is_telling": pl.col("text_bytes") >= _TELLING_BYTES,
            # Nobody gives one text three different ratings.
            "is_long": (pl.col("text_bytes") >= _LONG_BYTES) & (_kinds("rating", _TEXT) < 3),
            "id_number": given.str.extract(r"^\D*(\d{1,6})$").cast(pl.Int64),
            "time": clock_seconds(pl.col("date"), pl.col("date_cell").cast(pl.String)),
            "is_number": given.str.contains(r"^[\d.]+$"),
            "has_random_ids": _in_dump(given.str.contains(_RANDOM_ID).mean() > 0.5).fill_null(
                False
            ),
        },
        {"counts_from_start": _in_dump(number.bottom_k(3).max() < 30).fill_null(False)},
        {
            "has_sure_ids": pl.col("is_vouched_for")
            | pl.col("has_named_source") & (pl.col("has_named_ids") | ~from_start)
        },
        {"has_id": ~is_no_id & _names_one_review()},
        {"twin": pl.coalesce(listed, _ID_HASH, pl.when("is_long").then(_TEXT), "own_key")},
        {"key": _in_dump(pl.col("own_key").first(), "twin")},
        {
            "is_first_twin": pl.col("key") == pl.col("own_key"),
            "is_once": (_kinds("key", _TEXT) == 1) & (pl.col("weight") > 0),
            "is_reused_id": _ID.is_not_null() & ~pl.col("has_id") & ~is_no_id,
        },
        {
            "dump_weight": _in_dump(pl.col("weight").filter("is_once", "is_first_twin").sum()),
            "count_that_day": _kinds(_TEXT, "date"),
            "first_date": _in_dump(pl.col("date").min()),
            "last_date": _in_dump(pl.col("date").max()),
            "count_ids": _in_dump(_ID_HASH.count()),
            "middle_id": _in_dump(number.quantile(0.5)).cast(pl.Int64),
            "highest_id": _in_dump(number.max()),
        },
    ]
    for columns in steps:
        rows = rows.with_columns(**columns)
    return rows.drop("twin")


def shares_with(rows: pl.DataFrame) -> pl.Expr:
    """Whether a row has an id, a text or an opening of these."""
    shared = [rows["wording"], rows["start"], rows["given_id_hash"].drop_nulls()]
    return pl.any_horizontal(pl.col(each.name).is_in(each.implode()) for each in shared)


def identify(
    pending: pl.DataFrame, settled: pl.DataFrame, connection: database.Connection | None = None
) -> pl.DataFrame:
    """The `pending` rows in order, with their `review`, `evidence` and `doubt`."""
    found = database.run(
        "store/identity",
        connection,
        pending=pending.select(*_COMPARED, "key", "is_first_twin"),
        settled=settled.select(*_COMPARED, "review"),
        telling_bytes=_TELLING_BYTES,
    )
    return pending.sort("turn", "dump", "row").with_columns(found)


def resolve(
    rows: pl.DataFrame, connection: database.Connection | None = None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """All the rows of some reviews with their `fate`, and the values that stand for each review."""
    rows = rows.sort("turn", "dump", "row")
    rows = rows.with_columns(database.run("store/fates", connection, rows=rows))
    return rows, database.run("store/standing", connection, counting=rows.filter(IS_COUNTED))


def _names_one_review() -> pl.Expr:
    """An id may come twice in a dump, as an edit or a copy. But joined files repeat ids too."""
    is_edit = (
        (pl.col("has_random_ids") | pl.col("has_sure_ids"))
        & (2 * _kinds(_ID) >= _kinds(_TEXT))
        & (_kinds("item_hash", _ID) == 1)
    )
    is_alike = (_kinds(_OPENING, _ID) == 1) & (pl.col("is_telling") | (_kinds("date", _ID) == 1))
    return is_edit | is_alike


def _kinds(column: str | pl.Expr, *among: str | pl.Expr) -> pl.Expr:
    """How many values the column has in the row's dump, `among` the rows like it."""
    return _in_dump((pl.col(column) if isinstance(column, str) else column).n_unique(), *among)


def _in_dump(value: pl.Expr, *among: str | pl.Expr) -> pl.Expr:
    return value.over("dump", *among)
