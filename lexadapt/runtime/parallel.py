"""Runs one function over many shards: on this machine's threads, or on a Dask cluster."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeVar

import polars as pl

from lexadapt.runtime.errors import InputError, LexadaptError

log = logging.getLogger(__name__)

WAIT_SECONDS = 20  # For a scheduler to answer, or for a worker to join it.
_POLL_SECONDS = 2

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers(NamedTuple):
    submit: Callable[..., Any]  # Gives a future.
    result: Callable[[Any], Any]  # Waits for one.
    slots: int


def map_ordered(
    work: Callable[[Item], Result], items: Iterable[Item], cluster: str | None = None
) -> Iterator[Result]:
    """`map(work, items)`, reading only a few items ahead so that memory stays flat."""
    with _cluster(cluster) if cluster else _threads() as workers:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(workers.submit(work, item))
            if len(running) > 2 * workers.slots:
                yield workers.result(running.popleft())
        while running:
            yield workers.result(running.popleft())


@contextmanager
def _threads() -> Iterator[Workers]:
    # Polars' count respects the affinity mask, container limits and POLARS_MAX_THREADS.
    count = pl.thread_pool_size()
    executor = ThreadPoolExecutor(count)
    try:
        yield Workers(executor.submit, Future.result, count)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError as error:
        raise InputError("--cluster needs Dask: install lexadapt with its `dask` extra.") from error
    try:
        client = distributed.Client(address, set_as_default=False, timeout=WAIT_SECONDS)
    except (OSError, ValueError) as error:
        raise LexadaptError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    lost = f"Lost the Dask scheduler at {address}."

    def count_slots() -> int:
        try:
            if not client.nthreads():
                log.warning(f"Waiting up to {WAIT_SECONDS} s for a worker to join {address}.")
                client.wait_for_workers(1, timeout=WAIT_SECONDS)
            return sum(client.nthreads().values())
        except TimeoutError:
            raise LexadaptError(f"The Dask scheduler at {address} has no workers.") from None
        except Exception as error:  # A closed client fails in many ways.
            raise LexadaptError(lost) from error

    def submit(work: Callable[..., Any], item: object) -> Any:
        if client.status != "running":
            raise LexadaptError(lost)
        return client.submit(work, item, pure=False)

    def result(future: Any) -> Any:
        try:
            while not future.done():
                with suppress(TimeoutError):
                    return future.result(_POLL_SECONDS)
                count_slots()
            return future.result()
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise LexadaptError(lost) from error
        except distributed.KilledWorker as error:
            raise LexadaptError(
                "Dask workers kept dying on one shard. Allow 1 GiB each."
            ) from error

    with client:
        yield Workers(submit, result, max(count_slots(), 2))
