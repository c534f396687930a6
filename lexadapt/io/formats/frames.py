"""Frames in memory: Polars, and through Arrow, pandas, DuckDB and the rest."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import polars as pl

from lexadapt.io.formats.table import Table, column_names, too_deep
from lexadapt.io.options import MAX_NESTING, SAMPLE_ROWS, TEXTS_ADVICE
from lexadapt.runtime.errors import InputError

_LAZY_BATCH_ROWS = 20_000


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
        for frame in narrow.collect_batches(chunk_size=_LAZY_BATCH_ROWS):
            yield pick(frame, paths)


def frame_table(source: Any) -> Frame:
    return Frame(to_polars(source), "the frame")


def to_polars(source: Any) -> pl.DataFrame | pl.LazyFrame:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source
    library = type(source).__module__.partition(".")[0].lstrip("_")
    if library == "duckdb":
        return source.pl()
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
    column = source if isinstance(source, pl.Series) else pl.Series(source)
    return column.struct.unnest() if column.dtype == pl.Struct else column.to_frame("text")


def _from_pandas(column: Any) -> pl.Series:
    try:
        return pl.Series(column)
    except (TypeError, ValueError):  # An object column may mix numbers and strings.
        return pl.Series(column.astype("string"))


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
