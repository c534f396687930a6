"""Conversions of a whole column that do not depend on what it is for."""

import re
from collections.abc import Iterable
from contextlib import suppress

import polars as pl

_INTEGER = r"^(0|-?[1-9][0-9]{0,17})$"
# No leading zeros and no more digits than a float holds: codes and long ids stay text.
_NUMBER = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+][0-9]+)?$"
# A spreadsheet runs a cell that starts with one of these, unless it is a plain number.
_FORMULA = r"\s*[=+\-@＝＋－＠]"
_SIGNED = r"^[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?$"
_APOSTROPHE = re.compile(rf"^'(?={_FORMULA})")
PRINTED_LIST = r"""(?s)^\[(u?['"].*['"]|\{".*\})?\]$"""
_SURROGATE = re.compile("[\ud800-\udfff]")
UNPRINTABLE = re.compile(r"Binary|Object|Extension|.Duration")


def as_text(column: pl.Series) -> pl.Series:
    """Any column as strings. Lists, which scrapers leave, are joined."""
    dtype = column.dtype
    if dtype == pl.String:
        return column
    if dtype == pl.Binary:
        with suppress(pl.exceptions.PolarsError):
            return column.cast(pl.String)
    if UNPRINTABLE.search(str(dtype)):
        return printed(column.name, column.to_list())
    if isinstance(dtype, pl.List) and not dtype.inner.is_nested():
        return column.cast(pl.List(pl.String)).list.join(" ")
    if dtype.is_nested():
        wrapped = column.to_frame("v").select(pl.struct("v").struct.json_encode()).to_series()
        return wrapped.str.slice(5).str.head(-1).replace("null", None).alias(column.name)
    if dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if dtype == pl.Duration:
        return column.dt.to_string()
    return _finite(column).cast(pl.String)


def _finite(column: pl.Series) -> pl.Series:
    """Without dates such as a database's "infinity", which cannot be printed."""
    is_dated = column.dtype in (pl.Date, pl.Datetime)
    return column.set(column.dt.year().is_null(), None) if is_dated else column


def printed(name: str, cells: Iterable[object]) -> pl.Series:
    """Any objects as Python prints them. What is not Unicode, such as half an emoji, is U+FFFD."""
    texts = (x.decode(errors="replace") if isinstance(x, bytes) else x for x in cells)
    sound = [x if x is None else _SURROGATE.sub("\ufffd", str(x)) for x in texts]
    return pl.Series(name, sound, pl.String)


def without_brackets(column: pl.Series) -> pl.Series:
    """Join the parts of printed lists: "['Good', 'room']", or the sentences in JSON objects."""
    parts = column.str.replace_all(r"""^\[(u?['"])?|['"]?\]$""", "")
    joined = parts.str.replace_all(r"""['"], u?['"]""", " ").str.replace_all(r"\\'", "'")
    if (has_objects := column.str.starts_with('[{"').fill_null(False)).any():
        values = column.str.extract_all(r'": ?"([^"\\]|\\.)*"')
        value = ("[" + pl.element().str.slice(2) + "]").str.json_path_match("$[0]")
        answers = values.list.eval(value.filter(value.str.contains(r"\s|[.!]$"))).list.join("\n")
        joined = answers.zip_with(has_objects, joined)
    return joined.zip_with(column.str.contains(PRINTED_LIST).fill_null(False), column)


def escape_formulas(column: pl.Series) -> pl.Series:
    """Put an apostrophe before text that a spreadsheet would run."""
    if column.dtype.is_numeric() or column.dtype in (pl.Boolean, pl.Date, pl.Datetime, pl.Time):
        return _finite(column)
    text = as_text(column)
    is_formula = text.str.contains(rf"^({_FORMULA}|[\t\r])") & ~text.str.contains(_SIGNED)
    return ("'" + text).zip_with(is_formula, text) if is_formula.any() else text


def without_apostrophe(cell: str) -> str:
    """Undo `escape_formulas`."""
    return _APOSTROPHE.sub("", cell)


def narrowest_type(column: pl.Series) -> pl.DataType:
    """The type that a column of strings can take without losing anything."""
    if column.null_count() == len(column):
        return pl.Null()
    if column.str.contains(_INTEGER).all():
        return pl.Int64()
    return pl.Float64() if column.str.contains(_NUMBER).all() else pl.String()


def common_type(dtypes: set[pl.DataType]) -> pl.DataType:
    """One type for a column that several inputs have."""
    known = {dtype for dtype in dtypes if dtype != pl.Null}
    if len(known) == 1 or len(dtypes) == 1:
        return (known or dtypes).pop()
    if known and all(dtype.is_integer() and dtype != pl.UInt64 for dtype in known):
        return pl.Int64()
    if known and all(dtype.is_numeric() for dtype in known) and any(d.is_float() for d in known):
        return pl.Float64()
    return pl.String()


def cast(column: pl.Series, dtype: pl.DataType) -> pl.Series:
    if column.dtype == dtype:
        return column
    if column.dtype == pl.String and dtype.is_integer():
        column = column.str.strip_suffix(".0")
    return as_text(column) if dtype == pl.String else column.cast(dtype)


def quoted(name: str) -> str:
    """A name as SQL needs it."""
    return '"' + name.replace('"', '""') + '"'
