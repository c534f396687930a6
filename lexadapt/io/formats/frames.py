"""Frames in memory: Polars, and through Arrow, pandas, DuckDB and the rest."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import polars as pl
import pyarrow as pa

from lexadapt.io.cells import printed
from lexadapt.io.databases.engine import quoted
from lexadapt.io.formats.table import Table, column_names, too_deep
from lexadapt.io.options import MAX_NESTING, SAMPLE_ROWS, TEXTS_ADVICE
from lexadapt.runtime.errors import InputError

_BATCH_ROWS = 10_000
_NOT_IN_ARROW = re.compile(r"INTERVAL|UNION\(|GEOMETRY|BIGNUM|VARIANT|\bBIT\b|TIME WITH")
_FOREIGN_TYPE = re.compile(r"tz=[+-]|extension<|decimal256\(|_interval\b|_union<")


class Frame(Table):
    def __init__(self, frame: pl.DataFrame | pl.LazyFrame, name: str, is_typed: bool = True):
        super().__init__(name)
        self._frame = frame
        self.is_typed = is_typed
        self._paths, self.schema = flat_schema(frame.collect_schema(), name)
        if isinstance(frame, pl.DataFrame):
            self.rows = frame.height
            self.held_bytes = int(frame.estimated_size())

    @cached_property
    def sample(self) -> pl.DataFrame:
        head = self._frame.head(SAMPLE_ROWS)
        return pick(head if isinstance(head, pl.DataFrame) else head.collect(), self._paths)

    def batches(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        paths = {name: self._paths[name] for name in columns}
        if isinstance(self._frame, pl.DataFrame):
            yield pick(self._frame, paths)
            return
        narrow = self._frame.select(roots(paths.values()))
        for frame in narrow.collect_batches(chunk_size=_BATCH_ROWS):
            yield pick(frame, paths)


def frame_table(source: Any) -> Frame:
    return Frame(_to_polars(source), "the frame")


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
    if odd := [
        name
        for name, dtype in zip(relation.columns, relation.types, strict=True)
        if _NOT_IN_ARROW.search(str(dtype))
    ]:
        casts = ", ".join(f"{name}::varchar as {name}" for name in map(quoted, odd))
        relation = relation.select(f"* replace ({casts})")
    reader = relation.to_arrow_reader(_BATCH_ROWS)
    for batch in chain([next(reader, reader.schema.empty_table())], reader):
        yield from_arrow(batch).with_columns(
            pl.col(pl.Datetime(time_zone="*")).dt.convert_time_zone("UTC")
        )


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


def flat_schema(
    schema: pl.Schema, name: str
) -> tuple[dict[str, tuple[str, ...]], dict[str, pl.DataType]]:
    """The path and the type of every column and of every field within one, by dotted name."""
    paths: dict[str, tuple[str, ...]] = {}
    types = {}
    pending: list[tuple[tuple[str, ...], Any]] = [((key,), dtype) for key, dtype in schema.items()]
    for path, dtype in pending:
        if len(path) > MAX_NESTING:
            raise too_deep(name)
        if paths.setdefault(".".join(path), path) == path:
            types[".".join(path)] = dtype
        if isinstance(dtype, pl.Struct):
            pending += [((*path, field.name), field.dtype) for field in dtype.fields]
    return paths, types


def roots(paths: Iterable[tuple[str, ...]]) -> list[str]:
    return list(dict.fromkeys(path[0] for path in paths))


def pick(frame: pl.DataFrame, paths: dict[str, tuple[str, ...]]) -> pl.DataFrame:
    """The columns and nested fields at these paths."""
    picked = {}
    for name, (root, *keys) in paths.items():
        picked[name] = frame.get_column(root)
        for key in keys:
            picked[name] = picked[name].struct.field(key)
    return pl.DataFrame(picked)
