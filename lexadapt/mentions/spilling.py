"""Rows kept on disk, to be grouped a part at a time. New aspects and opinions never stop coming."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

_BUCKETS = 1 << 16
_ROW_GROUP = 4_000
_BUCKET = "bucket of the keys"


class Spill:
    """Tables that are added to together, and that share their key columns."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: list[list[Path]] = []

    def add(self, keys: Sequence[str], *tables: pl.DataFrame) -> None:
        files = [self._folder / f"{len(self._files)}-{at}.parquet" for at in range(len(tables))]
        bucket = (pl.struct(keys).hash() % _BUCKETS).alias(_BUCKET)
        for table, file in zip(tables, files, strict=True):
            ordered = table.with_columns(bucket).sort(_BUCKET)
            ordered.write_parquet(file, compression="lz4", row_group_size=_ROW_GROUP)
        self._files.append(files)

    def parts(self) -> Iterator[list[pl.DataFrame]]:
        """The tables, in as many parts as were added. Rows with the same keys are in one part."""
        count = len(self._files)
        for part in range(count):
            bounds = part * _BUCKETS // count, (part + 1) * _BUCKETS // count
            yield [
                pl.scan_parquet(list(files), glob=False, hive_partitioning=False)
                .filter(pl.col(_BUCKET).is_between(*bounds, closed="left"))
                .drop(_BUCKET)
                .collect()
                for files in zip(*self._files, strict=True)
            ]
