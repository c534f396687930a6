"""Work done once per distinct value, and shared by all threads."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import numpy as np

from lexadapt.kernels import kernel

T = TypeVar("T", bound=Hashable)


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


class Described(Generic[T]):
    """One array row per item of a list that only grows."""

    def __init__(self, items: list[T], describe: Callable[[list[T]], np.ndarray]) -> None:
        self._items = items
        self._describe = describe
        self._rows = np.empty(0)
        self._count = 0
        self._lock = threading.Lock()

    def rows(self) -> np.ndarray:
        with self._lock:
            new_items = self._items[self._count :]
            if new_items or not self._count:
                new_rows = self._describe(new_items)
                count = self._count + len(new_items)
                if count > len(self._rows) or not self._count:
                    grown = np.empty((2 * count, *new_rows.shape[1:]), new_rows.dtype)
                    if self._count:
                        grown[: self._count] = self._rows[: self._count]
                    self._rows = grown
                self._rows[self._count : count] = new_rows
                self._count = count
            return self._rows[: self._count]


class _Memo(ABC):
    """Maps integer keys to integers from 0, a column at a time.

    Reads take no lock: an entry is whole once its value is written, and a table that fills up is
    replaced, not changed.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def get(self, keys: np.ndarray, work_out: Callable[[np.ndarray], list[int]]) -> np.ndarray:
        """The value of each key. `work_out` gets one position in `keys` for each new key."""
        values = self._find(keys)
        missing = np.flatnonzero(values < 0)
        if len(missing):
            with self._lock:
                unseen = missing[self._find(keys[missing]) < 0]
                first = unseen[np.sort(np.unique(keys[unseen], return_index=True)[1])]
                self._add(keys[first], np.array(work_out(first), np.int64))
            values[missing] = self._find(keys[missing])
        return values

    @abstractmethod
    def _find(self, keys: np.ndarray) -> np.ndarray:
        """The values of `keys`, with -1 for those that are not there."""

    @abstractmethod
    def _add(self, keys: np.ndarray, values: np.ndarray) -> None:
        """Store values under distinct keys that are not there yet."""


class DenseMap(_Memo):
    """For small keys. Common words come first, so theirs share a few cache lines."""

    def __init__(self) -> None:
        super().__init__()
        self._values = np.full(256, -1, np.int32)

    def _find(self, keys: np.ndarray) -> np.ndarray:
        return _find_dense(self._values, keys)

    def _add(self, keys: np.ndarray, values: np.ndarray) -> None:
        if (largest := keys.max(initial=0)) >= len(self._values) - 1:
            self._values = np.pad(self._values, (0, largest + 2), constant_values=-1)
        self._values[keys] = values


class IntMap(_Memo):
    """For any 64-bit keys: a hash table."""

    def __init__(self) -> None:
        super().__init__()
        self.slots = np.full((256, 2), -1, np.int64)
        self._count = 0

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> "IntMap":
        table = cls()
        table._add(keys, values)
        return table

    def _find(self, keys: np.ndarray) -> np.ndarray:
        return _find_all(self.slots, keys)

    def _add(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._count += len(keys)
        if 2 * self._count > len(self.slots):
            grown = np.full((1 << (2 * self._count).bit_length(), 2), -1, np.int64)
            taken = self.slots[self.slots[:, 1] >= 0]
            # Early values belong to common words, which so get the slots that are tried first.
            _insert(grown, *taken[np.argsort(taken[:, 1])].T.copy())
            self.slots = grown
        _insert(self.slots, keys, values)


@kernel
def _find_dense(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    values = np.empty(len(keys), np.int32)
    for i in range(len(keys)):
        values[i] = table[np.uint64(min(keys[i], len(table) - 1))]  # The last entry stays -1.
    return values


@kernel
def _slot_of(slots: np.ndarray, key: int) -> np.uint64:
    """The slot that holds `key`, or the empty one where it would go."""
    mask = np.uint64(len(slots) - 1)
    slot = (np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(36)) & mask
    while (slots[slot, 0] != key) & (slots[slot, 1] >= 0):
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def find(slots: np.ndarray, key: int) -> int:
    """The value of one key in an `IntMap`'s slots, or -1."""
    slot = _slot_of(slots, key)
    value = slots[slot, 1]
    # Another thread may have taken the empty slot for another key in the meantime.
    return value | -np.int64(slots[slot, 0] != key)


@kernel
def _find_all(slots: np.ndarray, keys: np.ndarray) -> np.ndarray:
    values = np.empty(len(keys), np.int64)
    for i in range(len(keys)):
        values[i] = find(slots, keys[i])
    return values


@kernel
def _insert(slots: np.ndarray, keys: np.ndarray, values: np.ndarray) -> None:
    for i in range(len(keys)):
        slot = _slot_of(slots, keys[i])
        slots[slot, 0] = keys[i]
        slots[slot, 1] = values[i]
