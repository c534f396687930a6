"""Keeping the process's memory near what it uses."""

import numpy as np

_LARGEST_REUSED = (32 << 20) - (64 << 10)


def reuse_memory() -> None:
    """Have each chunk's arrays reuse the last one's memory, and not fault in new pages.

    glibc keeps up to twice the largest block that it has seen freed, as mallopt(3) describes.
    """
    np.empty(_LARGEST_REUSED, np.uint8)


def release_memory() -> None:
    """Work on chunks leaves holes between its results, and the allocators would keep them all."""
    import pyarrow as pa

    for pool in (pa.system_memory_pool(), pa.default_memory_pool()):
        pool.release_unused()
