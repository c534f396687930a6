"""The columns of `--keep`.

Sources differ in their columns and types, so a review's are stored as one JSON object of strings.
"""

from collections.abc import Iterable

import polars as pl

from lexadapt.io.cells import as_text
from lexadapt.io.shards import KEPT

# A kept column with one of these names gets a prefix, as it does in the output of `score`.
_VIEW_COLUMNS = {
    *("review", "id", "date", "rating", "label", "language", "text", "count_tokens"),
    *("is_held_out", "dump", "since_run", "source", "item"),
    *("score", "sentiment", "probability", "matches", "stars", "version"),
}
_SQL_TYPES = {pl.Boolean: "boolean", pl.Date: "date", pl.Datetime: "timestamp"}


def kept_names(columns: Iterable[str]) -> list[str]:
    """Those among the reader's columns. A text is stored once."""
    names = (each.removeprefix(KEPT) for each in columns if each.startswith(KEPT))
    return [name for name in names if name != "text"]


def as_json(read: pl.DataFrame) -> pl.Expr:
    """Null for a row that has none of them."""
    cells = [pl.lit(as_text(read[KEPT + name])).alias(name) for name in kept_names(read.columns)]
    if not cells:
        return pl.lit(None, pl.String)
    is_filled = pl.any_horizontal(cell.is_not_null() for cell in cells)
    return pl.when(is_filled).then(pl.struct(cells).struct.json_encode())


def sql_type(dtype: pl.DataType, before: str | None) -> str:
    """The type in the views, of a column that had the type `before` in other dumps."""
    if dtype.is_integer():
        kind = "ubigint" if dtype == pl.UInt64 else "bigint"
    else:
        kind = "double" if dtype.is_numeric() else _SQL_TYPES.get(dtype.base_type(), "varchar")
    if before in (None, kind):
        return kind
    return "double" if {before, kind} == {"bigint", "double"} else "varchar"


def view_name(name: str) -> str:
    return f"input_{name}" if name.lower() in _VIEW_COLUMNS else name


def json_pointer(name: str) -> str:
    return "/" + name.replace("~", "~0").replace("/", "~1")
