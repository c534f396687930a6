"""The few inner loops that Numba compiles: once for each installation, not for each run."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _QuickCache(FunctionCache):
    """Numba's disk cache, without first importing the whole compiler: a third of a short run."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    """Compile a loop that runs without the interpreter lock."""
    compiled: Any = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # With no writable folder for a cache, each run compiles.
        compiled._cache = _QuickCache(function)
    return compiled


@kernel
def gather(column: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """`column[ids]`, several times faster than NumPy for a strided column and 32-bit ids."""
    values = np.empty(len(ids), column.dtype)
    for i in range(len(ids)):
        values[i] = column[np.uint64(ids[i])]
    return values
