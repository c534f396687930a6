"""Read any input as shards, in input order."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from lexadapt.io.cells import common_type
from lexadapt.io.columns import Columns, choose_columns, no_such_column
from lexadapt.io.finding import InputFile, find_files
from lexadapt.io.formats import file_openers
from lexadapt.io.formats.frames import frame_table
from lexadapt.io.formats.table import Batch, Table, blaming, cut
from lexadapt.io.options import SHARD_BYTES, ReadOptions
from lexadapt.io.planning import Plan, Planner, Survey, survey_table
from lexadapt.io.shards import Piece, Shard
from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)

# Small files stay parsed between the survey and the read, up to this much in all.
_HELD_BYTES = 64 << 20
_LABEL_COLUMNS = {
    "has_id": pl.Boolean(),
    "rating": pl.Float32(),
    "label": pl.String(),
    "date": pl.Date(),
}


def read_shards(
    source: Any, options: ReadOptions, remembered: Mapping[str, str] | None = None
) -> "Reader":
    """Open paths, `InputFile`s, or a Polars, pandas, Arrow or DuckDB frame.

    `remembered` is the `settled` of an earlier read. A remembered rating scale is used for a
    column of the same name whose values fit it, and a remembered date order where the dates
    prove none. Bad input raises `InputError` here, while iterating, or in `Shard.load`.
    """
    if isinstance(source, str | Path | InputFile):
        source = [source]
    if not isinstance(source, list | tuple):
        return Reader([partial(frame_table, source)], options, remembered or {})
    if not (files := find_files(source)):
        raise InputError(f"No review files in {', '.join(map(str, source)) or 'the input'}.")
    return Reader(file_openers(files), options, remembered or {})


class Reader:
    """Iterate for the shards. There is always one, even for an input with no rows.

    - `schema`: of every loaded shard.
    - `layouts`: the column names of each input.
    - `total_rows`: None unless every input knows its length, as Parquet and frames do.
    - `settled`: `remembered`, updated with this input's scales and date orders. It is a plain
      dictionary of strings, to store as JSON and pass to the next read.
    - `unreadable_ratings`, `unreadable_dates`, and after iteration `broken_rows`: how many
      were reported.
    """

    def __init__(
        self,
        openers: list[Callable[[], Table]],
        options: ReadOptions,
        remembered: Mapping[str, str],
    ):
        self.total_rows: int | None = 0
        self.broken_rows = 0
        self._tables: list[Table | Callable[[], Table]] = []
        surveys = list(self._survey(openers, options))
        planner = Planner(surveys, options, remembered)
        self._plans = planner.plans
        self.settled = planner.settled
        self.layouts = [sorted(survey.layout) for survey in surveys]
        self.unreadable_ratings = planner.unreadable_ratings.total()
        self.unreadable_dates = planner.unreadable_dates.total()
        self.schema = _schema(surveys, options)
        _announce(surveys, self._plans)

    def _survey(self, openers: list[Callable[[], Table]], options: ReadOptions) -> Iterator[Survey]:
        chosen: dict[tuple[object, ...], Columns] = {}
        held = 0
        for opener in openers:
            table = opener()
            if not table.schema:
                log.warning("%s is empty", table.name)
                continue
            with blaming(table.name):
                layout = tuple(table.schema.items())
                columns = chosen.get(layout) or choose_columns(table, options)
                if table.rows != 0:
                    chosen[layout] = columns
                yield survey_table(table, columns)
            held += table.held_bytes
            self._tables.append(table if held <= _HELD_BYTES or len(openers) == 1 else opener)
            known = self.total_rows is not None and table.rows is not None
            self.total_rows = (self.total_rows or 0) + (table.rows or 0) if known else None

    def __iter__(self) -> Iterator[Shard]:
        pieces: list[Piece] = []
        row = size = 0
        for name, plan, batch, batch_size in self._batches():
            if size >= SHARD_BYTES / 2 and size + batch_size > 1.5 * SHARD_BYTES:
                yield Shard(self.schema, pieces)
                pieces, size = [], 0
            # The plans of one layout share their `columns`, and only such batches can be stacked.
            if not pieces or pieces[-1].plan.columns is not plan.columns or pieces[-1].plan != plan:
                pieces.append(Piece(name, row, plan, []))
            pieces[-1].batches.append(batch)
            row += batch.height
            size += batch_size
        yield Shard(self.schema, pieces)

    def _batches(self) -> Iterator[tuple[str, Plan, Batch, int]]:
        self.broken_rows = 0
        for held, plan in zip(self._tables, self._plans, strict=True):
            table = held if isinstance(held, Table) else held()
            with blaming(table.name):
                for whole in table.batches(plan.columns.names):
                    for batch, size in cut(whole):
                        yield table.name, plan, batch, size
            self.broken_rows += table.broken.report()


def _schema(surveys: list[Survey], options: ReadOptions) -> dict[str, pl.DataType]:
    ids = {each.types[each.columns.id] if each.columns.id else pl.Int64() for each in surveys}
    id_type = common_type(ids or {pl.Int64()})
    schema = {"id": id_type if id_type.is_integer() else pl.String(), "text": pl.String()}
    if options.labels:
        schema |= _LABEL_COLUMNS
    for asked in options.keep:
        types = {each.types[name] for each in surveys if (name := dict(each.columns.keep)[asked])}
        if surveys and not types and asked not in schema:
            raise no_such_column(surveys[0].name, list(surveys[0].layout), asked, "--keep")
        schema.setdefault(asked, common_type(types))
    return schema


def _announce(surveys: list[Survey], plans: list[Plan]) -> None:
    """One line for each distinct choice, however many files share it."""
    first = {plan: each.name for each, plan in zip(surveys[::-1], plans[::-1], strict=True)}
    for plan, count in Counter(plans).items():
        log.info("%s%s: %s", first[plan], f" and {count - 1:,} more" if count > 1 else "", plan)
