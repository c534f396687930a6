"""Keeping the process's memory near what it uses."""


def release_memory() -> None:
    """Work on chunks leaves holes between its results, and the allocators would keep them all."""
    import pyarrow as pa

    for pool in (pa.system_memory_pool(), pa.default_memory_pool()):
        pool.release_unused()
