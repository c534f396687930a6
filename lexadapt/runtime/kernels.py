"""The few inner loops that Numba compiles: once for each installation, not for each run."""

import hashlib
import logging
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache, wraps
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np

log = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba is imported on the first call, so that commands that need no kernel start sooner.
_unannounced: list[tuple[Callable[..., Any], Callable[..., Any]]] = []
_uncounted: set[Callable[..., Any]] = set()
_announcing = threading.Lock()
_PACKAGE = __name__.partition(".")[0]
_OPTIONAL = {"scipy.linalg": "scipy.linalg.cython_blas", "cffi": "cffi"}
_STEPS_AHEAD = np.uint64(96)


def kernel(function: Function) -> Function:
    """Compile a loop that runs without the interpreter lock. Kernels may call each other."""

    @cache
    def compiled() -> Any:
        numba = _announce()
        # Numba names a cache file after its function, and looks for changes in one source file
        # only. This name changes with all else that is compiled in.
        function.__qualname__ = f"{function.__name__}_{_fingerprint(function)}"
        try:
            return numba.njit(nogil=True, cache=True)(function)
        except RuntimeError:  # Numba reads a cache only where it could also write one.
            _warn_of_no_cache()
            return numba.njit(nogil=True)(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return compiled()(*arguments)
        except (EOFError, pickle.UnpicklingError):
            compiled().recompile()  # This empties the damaged cache.
            return compiled()(*arguments)

    _unannounced.append((call, function))
    return cast(Function, call)


@cache
def _warn_of_no_cache() -> None:
    log.warning(
        "No folder can be written for the compiled loops, so every run compiles them again, which "
        "takes about 20 s. Set NUMBA_CACHE_DIR to a writable folder that lasts between runs."
    )


def inner_kernel(function: Function) -> Function:
    """A kernel that other kernels call very often. It must make no array, and return none.

    It then need not count the references to its arrays, which can cost more than its own work.
    """
    _uncounted.add(function)
    return kernel(function)


def start_lean() -> None:
    """Start Numba a fifth of a second sooner. Call it only while no other thread can import.

    Numba imports SciPy's linear algebra and CFFI if they are there, and no kernel uses either.
    """
    unused = [module for package, module in _OPTIONAL.items() if package not in sys.modules]
    sys.modules.update(dict.fromkeys(unused, cast(ModuleType, None)))  # So importing them fails.
    try:
        gather(np.empty(0, np.int32), np.empty(0, np.int32))
    finally:
        for module in unused:
            del sys.modules[module]


def _announce() -> ModuleType:
    """Numba, once it knows what to compile where one kernel calls another."""
    with _announcing:
        import numba.extending

        _announce_prefetch()
        while _unannounced:
            call, function = _unannounced.pop()
            options: Any = {"_nrt": function not in _uncounted}
            numba.extending.overload(call, options, strict=False)(_implemented_by(function))
    return numba


def prefetch(table: np.ndarray, cell: np.uint64) -> None:
    """In a kernel: have the processor start to fetch a cell, counted as in `table.ravel()`.

    Tables with a row for each word outgrow the cache, and a loop would mostly wait for them.
    """


@cache
def _announce_prefetch() -> None:
    from llvmlite import ir
    from numba import extending, types

    extending.type_callable(prefetch)(lambda _: lambda table, cell: types.void)

    @extending.lower_builtin(prefetch, types.Array, types.Integer)
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table = context.make_array(signature.args[0])(context, builder, arguments[0])
        address = builder.bitcast(
            builder.gep(table.data, arguments[1:]), ir.IntType(8).as_pointer()
        )
        to_read, near, data = map(ir.IntType(32), (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[data.type] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(function, [address, to_read, near, data])
        return context.get_dummy_value()


def _implemented_by(function: Function) -> Callable[..., Function]:
    return lambda *arguments: function


def _fingerprint(function: Callable[..., Any]) -> str:
    """A hash of the function's file, and of the constants and kernels that it uses."""
    digest = hashlib.sha256(Path(function.__code__.co_filename).read_bytes())
    names = sorted(set(_names(function.__code__)))
    scopes = [function.__globals__]
    for scope in scopes:  # It grows as it is walked.
        for value in (scope[name] for name in names if name in scope):
            if isinstance(value, ModuleType):
                if value.__name__.startswith(_PACKAGE) and all(
                    vars(value) is not s for s in scopes
                ):
                    scopes.append(vars(value))
            elif (inner := getattr(value, "__wrapped__", function)) is not function:
                digest.update(_fingerprint(inner).encode())
            elif isinstance(value, type) and issubclass(value, tuple | Enum):
                digest.update(repr(getattr(value, "_fields", None) or [*cast(Any, value)]).encode())
            elif not callable(value):
                digest.update(
                    value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode()
                )
    return digest.hexdigest()[:12]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@inner_kernel
def ahead(values: np.ndarray, at: int | np.uint64) -> np.uint64:
    """The value that a loop over `values` will reach in the time that memory takes to answer."""
    return np.uint64(values[min(np.uint64(at) + _STEPS_AHEAD, np.uint64(len(values) - 1))])


@kernel
def gather(column: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """`column[ids]`, several times faster than NumPy for a strided column and 32-bit ids."""
    values = np.empty(len(ids), column.dtype)
    for i in range(len(ids)):
        values[i] = column[np.uint64(ids[i])]
    return values
