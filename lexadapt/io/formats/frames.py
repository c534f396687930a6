"""Frames in memory: Polars, and through Arrow, pandas, DuckDB and the rest."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import polars as pl
import pyarrow as pa

from lexadapt.io.cells import printed, quoted
from lexadapt.io.formats.table import Table, column_names
from lexadapt.io.options import SAMPLE_ROWS, TEXTS_ADVICE
from lexadapt.runtime.errors import InputError

_BATCH_ROWS = 10_000
_NOT_IN_ARROW = re.compile(r"INTERVAL|UNION\(|GEOMETRY|BIGNUM|VARIANT|\bBIT\b|TIME WITH")
_FOREIGN_TYPE = re.compile(r"tz=[+-]|extension<|decimal256\(|_interval\b|_union<")


def frame_table(source: Any, name: str = "the frame") -> Table:
    frame = _to_polars(source)
    if isinstance(frame, pl.LazyFrame):
        head = frame.head(SAMPLE_ROWS).collect()
        table = Table(name, head, lambda x: frame.select(x).collect_batches(chunk_size=_BATCH_ROWS))
    else:
        table = Table(name, frame, lambda names: [pl.DataFrame([frame[x] for x in names])])
        table.rows, table.held_bytes = frame.height, int(frame.estimated_size())
    table.is_typed = True
    return table


def _to_polars(source: Any) -> pl.DataFrame | pl.LazyFrame:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source
    library = type(source).__module__.partition(".")[0].lstrip("_")
    if library == "duckdb":
        return pl.concat(relation_frames(source))
    if library == "pandas":
        frame = source.to_frame() if source.ndim == 1 else source
        if any(frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        columns = [_from_pandas(column) for _, column in frame.items()]
        return pl.DataFrame(dict(zip(column_names(map(str, frame.columns)), columns, strict=True)))
    if not (hasattr(source, "__arrow_c_stream__") or hasattr(source, "__arrow_c_array__")):
        raise InputError(
            "Reviews come as paths or as a Polars, pandas, Arrow or DuckDB frame, "
            f"not as {type(source).__name__}. {TEXTS_ADVICE}"
        )
    if not isinstance(column := source, pl.Series):
        is_stream = hasattr(source, "__arrow_c_stream__")
        column = _from_array(pa.chunked_array(source) if is_stream else pa.array(source))
    return column.struct.unnest() if column.dtype == pl.Struct else column.to_frame("text")


def _from_pandas(column: Any) -> pl.Series:
    try:
        return _from_array(pa.array(column))
    except (pa.ArrowException, TypeError, ValueError, OverflowError):  # Any objects may be mixed.
        return printed("", column.astype(object).where(column.notna(), None))


def relation_frames(relation: Any) -> Iterator[pl.DataFrame]:
    """At least one frame of a DuckDB relation. Its times have no zone of their own, so get UTC."""
    types = zip(map(quoted, relation.columns), map(str, relation.types), strict=True)
    if casts := [f"{x}::varchar as {x}" for x, dtype in types if _NOT_IN_ARROW.search(dtype)]:
        relation = relation.select(f"* replace ({', '.join(casts)})")
    reader = relation.to_arrow_reader(_BATCH_ROWS)
    in_utc = pl.col(pl.Datetime(time_zone="*")).dt.convert_time_zone("UTC")
    for batch in chain([pa.Table.from_batches([], reader.schema)], reader):
        yield from_arrow(batch).with_columns(in_utc)


def from_arrow(rows: pa.Table | pa.RecordBatch) -> pl.DataFrame:
    named = zip(rows.column_names, rows.columns, strict=True)
    return pl.DataFrame({name: _from_array(column) for name, column in named})


def _from_array(array: pa.Array | pa.ChunkedArray) -> pl.Series:
    """What Polars has no type for becomes text. A time at an offset stays as it was written."""
    if not _FOREIGN_TYPE.search(str(array.type)):
        return pl.Series(array)
    import pyarrow.compute as pc

    if pa.types.is_timestamp(array.type):
        return pl.Series(pc.local_timestamp(array))
    if pa.types.is_struct(array.type):
        parts = zip(array.type.names, map(_from_array, array.flatten()), strict=True)
        return pl.DataFrame(dict(parts)).to_struct()
    return printed("", array.to_pylist())
