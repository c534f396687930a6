"""What a caller can say about its input, and the limits on any input."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypedDict, Unpack

from lexadapt.runtime.errors import InputError

# Paths, or a Polars, pandas, Arrow or DuckDB table, whose libraries need not be there.
Source: TypeAlias = Any

TEXTS_ADVICE = (
    "Give reviews themselves as one frame, such as polars.DataFrame({'text': texts}) or "
    "pandas.Series(texts)."
)

SHARD_BYTES = 8 << 20
SAMPLE_ROWS = 200
MAX_REVIEW_BYTES = 10_000_000
MAX_ROW_BYTES = 32_000_000
MAX_DOCUMENT_BYTES = 256_000_000
MAX_WORKBOOK_BYTES = 2_000_000_000
MAX_NESTING = 64
DATABASE_SUFFIXES = dict.fromkeys([".duckdb", ".ddb"], "duckdb")
DATABASE_SUFFIXES |= dict.fromkeys([".sqlite", ".sqlite3", ".db"], "sqlite")

_SILENT = logging.Logger("silent", logging.CRITICAL)


@dataclass(frozen=True)
class ReadOptions:
    """Columns to use in place of those that would be found; each field is the flag of its name.

    `scale` is LOW-HIGH, such as "1-10", and `date_order` is "dmy" or "mdy". Without `labels`,
    ratings, labels, dates and items are never looked at. With `is_lenient`, an `item` or a kept
    column that the input lacks is null. `is_quiet` is for a second reading: nothing is logged.
    """

    text: tuple[str, ...] = ()
    rating: str | None = None
    label: str | None = None
    id: str | None = None
    date: str | None = None
    scale: str | None = None
    date_order: str | None = None
    item: str | None = None
    table: str | None = None
    keep: tuple[str, ...] = ()
    labels: bool = False
    is_lenient: bool = False
    needs_text: bool = True  # Where tokens will do, a tagged folder leaves its texts unread.
    encoding: str | None = None
    is_quiet: bool = False
    finds_version: bool = False  # Keep the column of an app's version too, as text.
    cells: bool = False  # With `labels`: also ratings and dates as written. See `Shard.load`.

    def __post_init__(self) -> None:
        try:
            b"text".decode(self.encoding or "utf-8", "replace")
        except (LookupError, ValueError):
            raise InputError(
                f"--encoding takes a name such as utf-8 or windows-1252, not {self.encoding!r}."
            ) from None

    @property
    def log(self) -> logging.Logger:
        return _SILENT if self.is_quiet else logging.getLogger("lexadapt.io")


class ColumnOptions(TypedDict, total=False):
    """The keywords that describe any verb's input. Each is the flag of its name."""

    text: str | Sequence[str] | None
    id: str | None
    rating: str | None
    label: str | None
    date: str | None
    item: str | None
    scale: str | None
    date_order: str | None
    table: str | None
    encoding: str | None


def read_options(
    labels: bool = False, keep: str | Sequence[str] | None = None, **columns: Unpack[ColumnOptions]
) -> ReadOptions:
    """The reader's options from a verb's keywords. A list of one column may be just its name."""
    fields: dict[str, Any] = {**columns, "text": _names(columns.get("text")), "keep": _names(keep)}
    return ReadOptions(labels=labels, **fields)


def _names(given: str | Sequence[str] | None) -> tuple[str, ...]:
    return (given,) if given and isinstance(given, str) else tuple(given or ())
