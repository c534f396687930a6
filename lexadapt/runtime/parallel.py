"""Runs one function over many shards: on this machine's threads, or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import polars as pl

from lexadapt.runtime.errors import InputError, LexadaptError

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_ordered(
    work: Callable[[Item], Result], items: Iterable[Item], cluster: str | None = None
) -> Iterator[Result]:
    """`map(work, items)`, reading only a few items ahead so that memory stays flat."""
    with _cluster(cluster) if cluster else _threads() as (executor, slots):
        running: deque[Future[Result]] = deque()
        try:
            for item in items:
                running.append(executor.submit(work, item))
                if len(running) > 2 * slots:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


@contextmanager
def _threads() -> Iterator[tuple[Executor, int]]:
    # Polars' count respects the affinity mask, container limits and POLARS_MAX_THREADS.
    count = pl.thread_pool_size()
    with ThreadPoolExecutor(count) as executor:
        yield executor, count


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--cluster needs Dask: install lexadapt with its `dask` extra.") from error
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexadaptError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client, client.get_executor(pure=False) as executor:
        yield executor, max(sum(client.nthreads().values()), 2)
