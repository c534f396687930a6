"""Lists that only grow, and tables that keep up with them for all threads."""

import math
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T", bound=Hashable)

_CACHE_LINE = 64


class Numbering(Generic[T]):
    """Gives each distinct value the next integer. Callers hold a lock while they add."""

    def __init__(self) -> None:
        self.values: list[T] = []
        self._numbers: dict[T, int] = {}

    def add(self, value: T) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number


Columns = dict[str, np.ndarray]


class GrowingTable(Generic[T]):
    """A row for each item of a list that only grows: in one array, or in named columns."""

    def __init__(self, items: list[T], describe: Callable[[list[T]], np.ndarray | Columns]) -> None:
        self._items = items
        self._describe = describe
        self._columns: Columns = {}
        self._count = 0
        self._lock = threading.Lock()

    def rows(self) -> np.ndarray:
        return self.columns()[""]

    def columns(self) -> Columns:
        with self._lock:
            new_items = self._items[self._count :]
            if new_items or not self._columns:
                new = self._describe(new_items)
                for name, rows in (new if isinstance(new, dict) else {"": new}).items():
                    self._columns[name] = _append(self._columns.get(name, rows), self._count, rows)
                self._count += len(new_items)
            return {name: rows[: self._count] for name, rows in self._columns.items()}


def _append(array: np.ndarray, used: int, rows: np.ndarray) -> np.ndarray:
    """`rows` put after the `used` ones, in a new array with room to spare if they do not fit."""
    if used + len(rows) > len(array):
        grown = _aligned((2 * (used + len(rows)), *rows.shape[1:]), rows.dtype)
        grown[:used] = array[:used]
        array = grown
    array[used : used + len(rows)] = rows
    return array


def _aligned(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """An empty array whose rows straddle as few cache lines as they can."""
    if dtype.hasobject:
        return np.empty(shape, dtype)
    size = math.prod(shape) * dtype.itemsize
    space = np.empty(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, space, -space.ctypes.data % _CACHE_LINE)
