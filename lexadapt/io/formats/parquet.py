"""Parquet. Ordinary row groups are only named here, and decoded by whoever loads the shard."""

from collections.abc import Iterator
from functools import partial

import polars as pl
import pyarrow.parquet as pq

from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import open_bytes
from lexadapt.io.formats.frames import from_arrow
from lexadapt.io.formats.table import ROW_BYTES, Rows, Stored, Table, blaming
from lexadapt.io.options import SAMPLE_ROWS, SHARD_BYTES

_SHORT_ROW_BYTES = 200
_open = partial(pq.ParquetFile, pre_buffer=False, page_checksum_verification=True)


def parquet_table(file: InputFile) -> Table:
    with open_bytes(file.location) as stream:
        metadata, schema = (parquet := _open(stream)).metadata, parquet.schema_arrow
    head = next(_stream(file, range(metadata.num_row_groups), None, SAMPLE_ROWS), None)
    head = from_arrow(schema.empty_table()) if head is None else head
    table = Table(file.name, head, partial(_batches, file, metadata))
    table.is_typed, table.rows = True, metadata.num_rows
    table.held_bytes = 8 * metadata.serialized_size + int(head.estimated_size())
    return table


def _batches(file: InputFile, metadata: pq.FileMetaData, columns: list[str]) -> Iterator[Rows]:
    groups: list[int] = []
    height = size = 0
    for index in range(metadata.num_row_groups):
        group = metadata.row_group(index)
        group_size = _size(file, group, index, columns)
        if height and size + group_size > SHARD_BYTES:
            yield Stored(height, size, partial(_load, file, groups, columns, height))
            groups, height, size = [], 0, 0
        if group_size > 1.5 * SHARD_BYTES:
            rows = max(1, group.num_rows * SHARD_BYTES // group_size)
            yield from _stream(file, range(index, index + 1), columns, rows)
        else:
            groups, height, size = [*groups, index], height + group.num_rows, size + group_size
    if height:
        yield Stored(height, size, partial(_load, file, groups, columns, height))


def _size(file: InputFile, group: pq.RowGroupMetaData, index: int, columns: list[str]) -> int:
    wanted = tuple(f"{name}." for name in columns)
    chunks = (group.column(place) for place in range(group.num_columns))
    stored = sum(
        x.total_uncompressed_size for x in chunks if f"{x.path_in_schema}.".startswith(wanted)
    )
    size = stored + ROW_BYTES * group.num_rows
    if group.num_rows > 5 * SAMPLE_ROWS and stored < _SHORT_ROW_BYTES * group.num_rows:
        # The rows are short, or else a dictionary stores long, repeated texts just once.
        sample = next(_stream(file, range(index, index + 1), columns, SAMPLE_ROWS))
        size = max(size, int(0.8 * sample.estimated_size() / sample.height * group.num_rows))
    return size


def _load(file: InputFile, groups: list[int], columns: list[str], height: int) -> pl.DataFrame:
    with blaming(file.name), open_bytes(file.location) as stream:
        rows = _open(stream).read_row_groups(groups, columns, use_threads=False)
        if rows.num_rows != height:
            raise ValueError("it changed while it was being read")
        rows.validate(full=True)  # Polars trusts that strings are UTF-8, and damaged ones are not.
        return from_arrow(rows)


def _stream(
    file: InputFile, groups: range, columns: list[str] | None, rows: int
) -> Iterator[pl.DataFrame]:
    with open_bytes(file.location) as stream:
        parquet = _open(stream, buffer_size=1 << 20)
        for batch in (
            parquet.iter_batches(rows, groups, columns, use_threads=False) if groups else ()
        ):
            batch.validate(full=True)
            yield from_arrow(batch)
