"""`query` and `history`."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, overload

import polars as pl

from lexadapt.api.frames import to_pandas
from lexadapt.store.queries import query_batches

if TYPE_CHECKING:
    import pandas as pd


@overload
def query(sql: str, store: str | Path, *, as_pandas: Literal[False] = ...) -> pl.DataFrame: ...


@overload
def query(sql: str, store: str | Path, *, as_pandas: Literal[True]) -> "pd.DataFrame": ...


def query(sql: str, store: str | Path, *, as_pandas: bool = False) -> "pl.DataFrame | pd.DataFrame":
    """The rows of a query over the store's views, as of its last commit.

    `sentiment(text)` scores a text with the published lexicon.
    """
    rows = pl.concat(query_batches(sql, store))
    return to_pandas(rows) if as_pandas else rows


@overload
def history(store: str | Path, *, as_pandas: Literal[False] = ...) -> pl.DataFrame: ...


@overload
def history(store: str | Path, *, as_pandas: Literal[True]) -> "pd.DataFrame": ...


def history(store: str | Path, *, as_pandas: bool = False) -> "pl.DataFrame | pd.DataFrame":
    """The view `runs`: a row for each change to the store, oldest first."""
    rows = query("from runs", store)
    return to_pandas(rows) if as_pandas else rows
