"""Keeping the process's memory near what it uses."""

import ctypes
import platform

import polars as pl

# Settings of mallopt(3). Arrays up to the first size come from the heap, which then keeps them.
_MALLOC_SETTINGS = {"M_MMAP_THRESHOLD": (-3, 32 << 20), "M_TOP_PAD": (-2, 64 << 20)}


def reuse_memory() -> None:
    """Have each chunk's arrays reuse the last one's memory, and not fault in new pages."""
    import pyarrow as pa

    if platform.libc_ver()[0] == "glibc":
        for setting in _MALLOC_SETTINGS.values():
            ctypes.CDLL(None).mallopt(*setting)
        pa.set_memory_pool(pa.system_memory_pool())


def release_memory() -> None:
    """Work on chunks leaves holes between its results, and the allocators would keep them all."""
    import pyarrow as pa

    for pool in (pa.system_memory_pool(), pa.default_memory_pool()):
        pool.release_unused()


def copied(rows: pl.DataFrame) -> pl.DataFrame:
    """A few chosen rows keep all the strings of their table in memory, until they are copied."""
    return pl.DataFrame(rows.to_arrow(compat_level=pl.CompatLevel.oldest()))
