"""Keeping the process's memory near what it uses."""

import ctypes
import platform

import polars as pl

# Settings of mallopt(3).
_MALLOC_SETTINGS = {
    "M_MMAP_THRESHOLD": (-3, 32 << 20),  # Smaller arrays come from the heap, which then keeps them.
    "M_TOP_PAD": (-2, 64 << 20),
    "M_ARENA_MAX": (-8, 1),  # Or else every thread that there has been would keep that much.
}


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


def among(rows: pl.LazyFrame, wanted: pl.Series) -> pl.DataFrame:
    """The rows of a long scan that have one of these values, in the column of that name.

    With `is_in`, Polars would make a set of the values again for each file.
    """
    found = rows.join(wanted.to_frame().lazy(), on=wanted.name, how="semi", maintain_order="left")
    return found.collect(engine="streaming")


def copied(rows: pl.DataFrame) -> pl.DataFrame:
    """A few chosen rows keep all the strings of their table in memory, until they are copied."""
    return pl.DataFrame(rows.to_arrow(compat_level=pl.CompatLevel.oldest()))
