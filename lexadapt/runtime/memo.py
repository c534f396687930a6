"""Work that is done once, and shared by all threads."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

from lexadapt.runtime.kernels import ahead, kernel, prefetch

_ONE, _TWO = np.uint64(1), np.uint64(2)

Function = TypeVar("Function", bound=Callable[..., Any])


def made_once(most_kept: int) -> Callable[[Function], Function]:
    """As `lru_cache`, but a thread waits for what another is making, and does not make it too."""

    def decorate(make: Function) -> Function:
        slot: Any = lru_cache(most_kept)(lambda *_: (threading.Lock(), []))

        @wraps(make)
        def get(*arguments: Any) -> Any:
            lock, made = slot(*arguments)
            with lock:
                if not made:
                    made.append(make(*arguments))
            return made[0]

        return cast(Function, get)

    return decorate


class _Memo(ABC):
    """Maps integer keys to integers from 0, a column at a time.

    Reads take no lock: an entry is whole once its value is written, and a table that fills up is
    replaced, not changed.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def get(self, keys: np.ndarray, work_out: Callable[[np.ndarray], list[int]]) -> np.ndarray:
        """The value of each key. `work_out` gets one position in `keys` for each new key."""
        values, missing = self.find(keys)
        if len(missing):
            wanted = keys[missing]
            with self._lock:
                unseen = missing[self.find(wanted)[1]]
                first = unseen[_first_uses(keys[unseen].astype(np.int64))]
                self._add(keys[first], np.array(work_out(first), np.int64))
            values[missing] = self.find(wanted)[0]
        return values

    @abstractmethod
    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values of `keys`, with -1 for those that are not there, and the places of those."""

    @abstractmethod
    def _add(self, keys: np.ndarray, values: np.ndarray) -> None:
        """Store values under distinct keys that are not there yet."""


class DenseMap(_Memo):
    """For small keys. Common words come first, so theirs share a few cache lines."""

    def __init__(self) -> None:
        super().__init__()
        self._values = np.full(256, -1, np.int32)

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _find_dense(self._values, keys)

    def _add(self, keys: np.ndarray, values: np.ndarray) -> None:
        if (largest := keys.max(initial=0)) >= len(self._values) - 1:
            self._values = np.pad(self._values, (0, largest + 2), constant_values=-1)
        self._values[keys] = values


class IntMap(_Memo):
    """For any 64-bit keys: a hash table."""

    def __init__(self) -> None:
        super().__init__()
        self._slots = np.full((256, 2), -1, np.int64)
        self._count = 0

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _find_all(self._slots, keys)

    def _add(self, keys: np.ndarray, values: np.ndarray) -> None:
        self._count += len(keys)
        if 2 * self._count > len(self._slots):
            grown = np.full((1 << (2 * self._count).bit_length(), 2), -1, np.int64)
            taken = self._slots[self._slots[:, 1] >= 0]
            # Early values belong to common words, which so get the slots that are tried first.
            _insert(grown, *taken[np.argsort(taken[:, 1])].T.copy())
            self._slots = grown
        _insert(self._slots, keys, values)


@kernel
def _find_dense(table: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, missing, count = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32), 0
    for i in range(len(keys)):
        prefetch(table, ahead(keys, i))
        values[i] = table[np.uint64(min(keys[i], len(table) - 1))]  # The last entry stays -1.
        if values[i] < 0:
            missing[count] = i
            count += 1
    return values, missing[:count]


@kernel
def _home_of(slots: np.ndarray, key: int | np.uint64) -> np.uint64:
    mixed = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(36)) & np.uint64(len(slots) - 1)


@kernel
def _find_all(slots: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, missing, count = np.empty(len(keys), np.int64), np.empty(len(keys), np.int32), 0
    cells, last = slots.ravel(), np.uint64(slots.size - 2)
    for i in range(len(keys)):
        prefetch(cells, _TWO * _home_of(slots, ahead(keys, i)))
        at = _TWO * _home_of(slots, keys[i])
        # The value is read first, as another thread may be filling this slot.
        value = cells[at + _ONE]
        while value >= 0 and cells[at] != keys[i]:
            at = (at + _TWO) & last
            value = cells[at + _ONE]
        values[i] = value
        if value < 0:
            missing[count] = i
            count += 1
    return values, missing[:count]


@kernel
def _insert(slots: np.ndarray, keys: np.ndarray, values: np.ndarray) -> None:
    for i in range(len(keys)):
        slot = _home_of(slots, keys[i])
        while slots[slot, 1] >= 0:
            slot = (slot + _ONE) & np.uint64(len(slots) - 1)
        slots[slot, 0] = keys[i]
        slots[slot, 1] = values[i]


@kernel
def _first_uses(keys: np.ndarray) -> np.ndarray:
    """The place where each distinct key first comes, in order."""
    size = 2
    while size < 2 * len(keys):
        size *= 2
    slots, firsts, count = np.full(size, -1, np.int32), np.empty(len(keys), np.int32), 0
    for i in range(len(keys)):
        slot = _home_of(slots, keys[i])
        while slots[slot] >= 0 and keys[slots[slot]] != keys[i]:
            slot = (slot + _ONE) & np.uint64(size - 1)
        if slots[slot] < 0:
            slots[slot] = firsts[count] = i
            count += 1
    return firsts[:count]
