"""Parquet. Ordinary row groups are only named here, and decoded by whoever loads the shard."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import open_bytes
from lexadapt.io.formats.frames import flat_schema, from_arrow, pick, roots
from lexadapt.io.formats.table import ROW_BYTES, Rows, Table, blaming
from lexadapt.io.options import SAMPLE_ROWS, SHARD_BYTES

_MAX_GROUP_BYTES = SHARD_BYTES * 3 // 2
_SHORT_ROW_BYTES = 200

FieldPaths = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class RowGroups:
    file: InputFile
    groups: range
    paths: FieldPaths
    height: int
    size: int

    def load(self) -> pl.DataFrame:
        with blaming(self.file.name), open_bytes(self.file.location) as stream:
            rows = _open(stream).read_row_groups(
                self.groups, roots(self.paths.values()), use_threads=False
            )
            if rows.num_rows != self.height:
                raise ValueError("it changed while it was being read")
            return _to_polars(rows, self.paths)


class Parquet(Table):
    is_typed = True

    def __init__(self, file: InputFile):
        super().__init__(file.name)
        self._file = file
        with open_bytes(file.location) as stream:
            parquet = _open(stream)
            self._metadata = parquet.metadata
            self._paths, self.schema = flat_schema(
                _polars_schema(parquet.schema_arrow.remove_metadata()), file.name
            )
        self.rows = self._metadata.num_rows
        self.held_bytes = 8 * self._metadata.serialized_size

    @cached_property
    def sample(self) -> pl.DataFrame:
        frames = self._stream(range(self._metadata.num_row_groups), self._paths, SAMPLE_ROWS)
        return next(frames, pl.DataFrame(schema=self.schema))

    def batches(self, columns: list[str]) -> Iterator[Rows]:
        paths = {name: self._paths[name] for name in columns}
        start = height = size = 0
        count = self._metadata.num_row_groups
        for index in range(count):
            group = self._metadata.row_group(index)
            group_size = self._size(index, paths)
            if height and size + group_size > SHARD_BYTES:
                yield RowGroups(self._file, range(start, index), paths, height, size)
                start, height, size = index, 0, 0
            if group_size > _MAX_GROUP_BYTES:
                rows = max(1, group.num_rows * SHARD_BYTES // group_size)
                yield from self._stream(range(index, index + 1), paths, rows)
                start = index + 1
            else:
                height, size = height + group.num_rows, size + group_size
        if height:
            yield RowGroups(self._file, range(start, count), paths, height, size)

    def _size(self, index: int, paths: FieldPaths) -> int:
        group = self._metadata.row_group(index)
        wanted = tuple(f"{root}." for root in roots(paths.values()))
        chunks = map(group.column, range(group.num_columns))
        stored = sum(
            c.total_uncompressed_size for c in chunks if f"{c.path_in_schema}.".startswith(wanted)
        )
        size = stored + ROW_BYTES * group.num_rows
        if group.num_rows > 5 * SAMPLE_ROWS and stored < _SHORT_ROW_BYTES * group.num_rows:
            # The rows are short, or else a dictionary stores long, repeated texts just once.
            sample = next(self._stream(range(index, index + 1), paths, SAMPLE_ROWS))
            size = max(size, int(0.8 * sample.estimated_size() / sample.height * group.num_rows))
        return size

    def _stream(self, groups: range, paths: FieldPaths, rows: int) -> Iterator[pl.DataFrame]:
        if not groups:
            return
        with open_bytes(self._file.location) as stream:
            parquet = _open(stream, buffer_size=1 << 20)
            for batch in parquet.iter_batches(
                rows, groups, roots(paths.values()), use_threads=False
            ):
                yield _to_polars(batch, paths)


def _open(stream: pa.NativeFile, buffer_size: int = 0) -> pq.ParquetFile:
    return pq.ParquetFile(
        stream, buffer_size=buffer_size, pre_buffer=False, page_checksum_verification=True
    )


@lru_cache(maxsize=16)
def _polars_schema(schema: pa.Schema) -> pl.Schema:
    return from_arrow(schema.empty_table()).schema


def _to_polars(rows: pa.Table | pa.RecordBatch, paths: FieldPaths) -> pl.DataFrame:
    rows.validate(full=True)  # Polars trusts that strings are UTF-8, and damaged ones are not.
    return pick(from_arrow(rows), paths)
