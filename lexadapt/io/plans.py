"""How the rows of each input become reviews: a survey of its cells settles its plan.

The rating scale and the date order belong to a source, so all of its inputs have a say.
"""

import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import polars as pl

from lexadapt.io.cells import as_text, common_type, narrowest_type
from lexadapt.io.columns.choosing import ChosenColumns
from lexadapt.io.files.finding import source_name
from lexadapt.io.formats.table import Table, load
from lexadapt.io.meanings.dates import ORDERS, day_cells, find_order, parse_date
from lexadapt.io.meanings.headers import role
from lexadapt.io.meanings.ratings import (
    Scale,
    find_scale,
    parse_scale,
    read_rating,
)
from lexadapt.io.options import ReadOptions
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
        dtype = table.schema[name] if table.is_typed else fitting(table.sample[name])
        survey.types[name] = pl.String() if role(name) == "version" else dtype  # 4.10 is not 4.1.
    # Numbers in the first rows of a text file do not prove that the rest are numbers.
    unproven = [
        name for name, dtype in survey.types.items() if dtype != pl.String and not table.is_typed
    ]
    survey.ratings = {name: Counter() for name in (columns.rating, columns.label) if name}
    dates = [columns.date] if columns.date and not table.schema[columns.date].is_temporal() else []
    wanted = list(dict.fromkeys([*unproven, *survey.ratings, *dates]))
    for frame in map(load, table.batches(wanted)) if wanted else ():
        for name in unproven:
            survey.types[name] = common_type({survey.types[name], fitting(frame[name])})
        for name, counts in survey.ratings.items():
            _count(as_text(frame[name]), counts, survey.name)
        for name in dates:
            _count(day_cells(frame[name]).alias(name), survey.dates, survey.name)
    encoding = table.decoder.encoding if table.decoder else None
    survey.encoding = None if (encoding or "").startswith("utf") else encoding
    return survey


def _count(cells: pl.Series, counts: Counter[str], source: str) -> None:
    counts.update(dict(cells.drop_nulls().alias("cell").value_counts().iter_rows()))
    if len(counts) > _MAX_DISTINCT_CELLS:
        raise InputError(
            f"{source}: {cells.name!r} has over {_MAX_DISTINCT_CELLS:,} different values, too many "
            "for ratings or days. Name the right column with --rating or --date."
        )


@dataclass(frozen=True)
class Conventions:
    """How a source writes ratings and dates: a `scale` such as "1-10", and "dmy" or "mdy"."""

    scale: str | None = None
    date_order: str | None = None


@dataclass(frozen=True)
class ReadPlan:
    """How the rows of one input become reviews."""

    columns: ChosenColumns
    scales: tuple[tuple[str, Scale | None], ...] = ()
    date_order: str | None = None
    has_id: bool = True
    encoding: str | None = None

    @property
    def conventions(self) -> Conventions:
        return _conventions(self.scales[0][1] if self.scales else None, self.date_order)

    def __str__(self) -> str:
        scales = [f"scale {scale}" for _, scale in self.scales if scale]
        order = [f"date order {self.date_order}"] if self.date_order else []
        encoding = [f"encoding {self.encoding}"] if self.encoding else []
        return ", ".join([str(self.columns), *scales, *order, *encoding])


def make_plans(
    surveys: list[Survey], options: ReadOptions, expected: Conventions
) -> list[ReadPlan]:
    """An input that settles nothing itself follows `expected`, or else its source's other files."""
    if options.labels and options.date_order not in (None, *ORDERS):
        raise InputError(f"--date-order is dmy or mdy, not {options.date_order!r}.")
    sources = [(source_name(each.name), each.layout) for each in surveys]
    shown: dict[tuple[str, tuple[str, ...]], list[Conventions]] = {}
    for source, survey in zip(sources, surveys, strict=True):
        shown.setdefault(source, []).append(shown_by(survey))
    pooled = {source: _pool(each, expected) for source, each in shown.items()}
    return [_plan(each, options, pooled[at]) for at, each in zip(sources, surveys, strict=True)]


def shown_by(survey: Survey) -> Conventions:
    """What an input shows by itself, with no flag and no other input."""
    scale = None
    if name := next(iter(survey.ratings), None):
        with suppress(InputError):
            scale = survey.scale(name)
    return _conventions(scale, find_order(survey.dates))


def _conventions(scale: Scale | None, order: str | None) -> Conventions:
    # A night without a 0 is still on the same scale.
    return Conventions(
        "1-10" if scale == (0, 10) else str(scale) if scale else None,
        order if order in ORDERS else None,
    )


def _pool(shown: list[Conventions], expected: Conventions) -> Conventions:
    # The widest scale stands: low scores out of 10 look like stars, but not the reverse.
    scales = {each.scale for each in shown if each.scale}
    widest = max(scales, key=lambda scale: parse_scale(scale)[::-1], default=None)
    orders = {each.date_order for each in shown if each.date_order}
    order = orders.pop() if len(orders) == 1 else None
    return Conventions(expected.scale or widest, expected.date_order or order)


def _plan(survey: Survey, options: ReadOptions, expected: Conventions) -> ReadPlan:
    scales: list[tuple[str, Scale | None]] = []
    for place, name in enumerate(survey.ratings):
        known = parse_scale(expected.scale) if expected.scale and not place else None
        try:
            if options.scale and not place:
                scales.append((name, parse_scale(options.scale)))
            else:
                scales.append((name, survey.scale(name, known)))
        except InputError as error:
            raise InputError(f"{survey.name}: {error}") from None
    order = options.date_order or find_order(survey.dates) or expected.date_order
    order = order if survey.dates and order in ORDERS else None
    return ReadPlan(survey.columns, tuple(scales), order, survey.has_id, survey.encoding)


def report_plans(surveys: list[Survey], plans: list[ReadPlan], log: logging.Logger) -> None:
    """Tell of each distinct plan, and of the cells that are left empty."""
    first = {plan: each.name for each, plan in zip(surveys[::-1], plans[::-1], strict=True)}
    for plan, count in Counter(plans).items():
        log.info("%s%s: %s", first[plan], f" and {count - 1:,} more" if count > 1 else "", plan)
    pairs = [(each, plan.conventions.scale) for each, plan in zip(surveys, plans, strict=True)]
    out_of_ten = {each.layout for each, scale in pairs if scale == "1-10"}
    if starred := [x.name for x, scale in pairs if scale == "1-5" and x.layout in out_of_ten]:
        note = "%d file(s), such as %s, are read as stars, and others with their columns out of 10."
        log.warning(f"{note} If all are out of 10, give --scale 1-10.", len(starred), starred[0])
    ratings, dates, unordered = Counter[str](), Counter[str](), Counter[str]()
    for survey, plan in zip(surveys, plans, strict=True):
        for name, scale in plan.scales:
            counts = survey.ratings[name].items()
            ratings.update({cell: n for cell, n in counts if not read_rating(cell, scale)})
        for cell, count in survey.dates.items():
            if cell and not parse_date(cell, plan.date_order):
                is_either = all(parse_date(cell, order) for order in ORDERS)
                (unordered if is_either else dates)[cell] += count
    for cells, what in (
        (ratings, "rating(s) could not be read or lie off the scale"),
        (dates, "date(s) could not be read"),
        (unordered, "date(s) may be day or month first (say with --date-order dmy|mdy)"),
    ):
        if cells:
            examples = ", ".join(repr(cell[:40]) for cell, _ in cells.most_common(3))
            log.warning("%d %s and are left empty: %s", cells.total(), what, examples)
