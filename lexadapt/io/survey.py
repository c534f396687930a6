"""One pass over the few columns whose every cell matters before any shard is cut."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from lexadapt.io.cells import as_text, common_type, narrowest_type
from lexadapt.io.columns.choosing import ChosenColumns
from lexadapt.io.formats.table import Table, load
from lexadapt.io.meanings.dates import day_cells
from lexadapt.io.meanings.ratings import Scale, find_scale
from lexadapt.runtime.errors import InputError

_MAX_DISTINCT_CELLS = 100_000


@dataclass
class Survey:
    """What one input holds: the types of its id and kept columns, its ratings and its dates."""

    name: str
    layout: tuple[str, ...]
    columns: ChosenColumns
    has_id: bool
    questions: dict[str, str]
    encoding: str | None = None
    types: dict[str, pl.DataType] = field(default_factory=dict)
    ratings: dict[str, Counter[str]] = field(default_factory=dict)
    dates: Counter[str] = field(default_factory=Counter)

    def scale(self, name: str, known: Scale | None = None) -> Scale | None:
        header = self.questions.get(name, name)
        return find_scale(header, self.ratings[name], known, name == self.columns.label)


def survey_table(table: Table, columns: ChosenColumns) -> Survey:
    """Pass over the few columns that need it. To score, that is usually none."""

    def fitting(cells: pl.Series) -> pl.DataType:
        # pandas saves the ids 1, 2, 3 as 1.0, 2.0, 3.0 once one is missing.
        return narrowest_type(cells.str.strip_suffix(".0") if cells.name == columns.id else cells)

    survey = Survey(table.name, tuple(table.schema), columns, table.has_own_ids, table.questions)
    for name in filter(None, [columns.id, *(name for _, name in columns.keep)]):
        survey.types[name] = table.schema[name] if table.is_typed else fitting(table.sample[name])
    # Numbers in the first rows of a text file do not prove that the rest are numbers.
    unproven = [
        name for name, dtype in survey.types.items() if dtype != pl.String and not table.is_typed
    ]
    survey.ratings = {name: Counter() for name in (columns.rating, columns.label) if name}
    dates = [columns.date] if columns.date and not table.schema[columns.date].is_temporal() else []
    wanted = list(dict.fromkeys([*unproven, *survey.ratings, *dates]))
    for frame in map(load, table.batches(wanted)) if wanted else ():
        for name in unproven:
            survey.types[name] = _widen(survey.types[name], fitting(frame[name]))
        for name, counts in survey.ratings.items():
            _count(as_text(frame[name]), counts, survey.name)
        for name in dates:
            _count(day_cells(frame[name]).alias(name), survey.dates, survey.name)
    survey.encoding = table.legacy_encoding()
    return survey


def _widen(old: pl.DataType, new: pl.DataType) -> pl.DataType:
    return old if old == new else common_type({old, new})


def _count(cells: pl.Series, counts: Counter[str], source: str) -> None:
    counts.update(dict(cells.drop_nulls().alias("cell").value_counts().iter_rows()))
    if len(counts) > _MAX_DISTINCT_CELLS:
        raise InputError(
            f"{source}: {cells.name!r} has over {_MAX_DISTINCT_CELLS:,} different values, too many "
            "for ratings or days. Name the right column with --rating or --date."
        )
