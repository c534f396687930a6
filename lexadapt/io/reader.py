"""Read any input as shards, in input order."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from lexadapt.io.cells import common_type
from lexadapt.io.columns.choosing import ChosenColumns, choose_columns, no_such_column
from lexadapt.io.files.finding import InputFile, find_files
from lexadapt.io.formats.frames import frame_table
from lexadapt.io.formats.opening import file_openers
from lexadapt.io.formats.table import Rows, Table, blaming, cut
from lexadapt.io.options import SHARD_BYTES, ReadOptions, Source
from lexadapt.io.plans import (
    Conventions,
    ReadPlan,
    Survey,
    make_plans,
    report_plans,
    shown_by,
    survey_table,
)
from lexadapt.io.shards import KEPT, Piece, Shard
from lexadapt.runtime.errors import InputError

# Small files stay parsed between the survey and the read, up to this much in all.
_HELD_BYTES = 64 << 20
_LABEL_COLUMNS: dict[str, pl.DataType] = {"has_id": pl.Boolean(), "rating": pl.Float32()}
_LABEL_COLUMNS |= {"label": pl.String(), "date": pl.Date(), "item": pl.String()}


def read_shards(
    source: Source, options: ReadOptions, expected: Conventions | None = None
) -> "Reader":
    """Open paths, `InputFile`s, or a Polars, pandas, Arrow or DuckDB frame.

    `expected` is what the input's source is known to use. Its scale stands if the ratings fit it,
    and its date order unless the dates prove the other. Bad input raises `InputError` here, while
    iterating, or in `Shard.load`.
    """
    expected = expected or Conventions()
    if isinstance(source, str | Path | InputFile):
        source = [source]
    if not isinstance(source, list | tuple):
        return Reader([partial(frame_table, source)], options, expected)
    if not (files := find_files(source, options.log)):
        raise InputError(f"No review files in {', '.join(map(str, source)) or 'the input'}.")
    return Reader(file_openers(files, options), options, expected)


class Reader:
    """Iterate for the shards. There is always one, even for an input with no rows.

    - `schema`: of every loaded shard.
    - `total_rows`: None unless every input knows its length, as Parquet and frames do.
    - `conventions`, `shown`: what the first input is read with, and what it shows by itself.
    - `absent`: the item and kept columns that were asked for and that no input has.
    - `rating_header`, `is_label`: what `find_scale` is told of the first input's `rating_cell`.
    """

    def __init__(
        self, openers: list[Callable[[], Table]], options: ReadOptions, expected: Conventions
    ):
        self._log = options.log
        self._counts: list[int | None] = []
        self._tables: list[Table | Callable[[], Table]] = []
        surveys = list(self._survey(openers, options))
        self.total_rows = None if None in self._counts else sum(filter(None, self._counts))
        self._plans = make_plans(surveys, options, expected)
        self.conventions = self._plans[0].conventions if surveys else Conventions()
        self.shown = shown_by(surveys[0]) if surveys else Conventions()
        first = surveys[0] if surveys else None
        rated = next(iter(first.ratings), None) if first else None
        self.rating_header = first.questions.get(rated, rated) if first and rated else None
        self.is_label = bool(first and rated and rated == first.columns.label)
        self.schema = _schema(surveys, options)
        self.absent = _absent(surveys, options)
        report_plans(surveys, self._plans, self._log)

    def _survey(self, openers: list[Callable[[], Table]], options: ReadOptions) -> Iterator[Survey]:
        chosen: dict[tuple[object, ...], ChosenColumns] = {}
        held = 0
        for opener in openers:
            table = opener()
            if not table.schema:
                self._log.warning("%s is empty", table.name)
                continue
            with blaming(table.name):
                layout = (*table.schema.items(), *table.questions.values())
                columns = chosen.get(layout) or choose_columns(table, options)
                if table.rows != 0:
                    chosen[layout] = columns
                yield survey_table(table, columns)
            held += table.held_bytes
            self._tables.append(table if held <= _HELD_BYTES or len(openers) == 1 else opener)
            self._counts.append(table.rows)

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

    def _batches(self) -> Iterator[tuple[str, ReadPlan, Rows, int]]:
        for held, plan in zip(self._tables, self._plans, strict=True):
            table = held if isinstance(held, Table) else held()
            with blaming(table.name):
                for whole in table.batches(plan.columns.names):
                    for batch, size in cut(whole):
                        yield table.name, plan, batch, size
            table.broken.report(self._log)


def _schema(surveys: list[Survey], options: ReadOptions) -> dict[str, pl.DataType]:
    ids = {each.types[each.columns.id] if each.columns.id else pl.Int64() for each in surveys}
    id_type = common_type(ids or {pl.Int64()})
    schema = {"id": id_type if id_type.is_integer() else pl.String(), "text": pl.String()}
    if options.labels:
        schema |= _LABEL_COLUMNS
    if options.cells:
        schema |= dict.fromkeys(["rating_cell", "label_cell", "date_cell"], pl.String())
    if any(each.columns.language for each in surveys):
        schema["stated_language"] = pl.String()
    for asked in dict.fromkeys(
        [*options.keep, *(x for each in surveys for x, _ in each.columns.keep)]
    ):
        types = {x.types[name] for x in surveys if (name := dict(x.columns.keep).get(asked))}
        if surveys and not types and asked not in schema and not options.is_lenient:
            raise no_such_column(surveys[0].name, surveys[0].layout, asked, "--keep")
        schema.setdefault(
            KEPT + asked if options.cells else asked, common_type(types - {pl.Null()})
        )
    return schema


def _absent(surveys: list[Survey], options: ReadOptions) -> set[str]:
    found = {asked for each in surveys for asked, name in each.columns.keep if name}
    has_item = any(each.columns.item for each in surveys)
    return {*options.keep} - found | ({options.item} if options.item and not has_item else set())
