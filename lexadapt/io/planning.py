"""Settle, before any shard is cut, everything that needs a look at a whole input."""

import logging
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import polars as pl

from lexadapt.io.cells import as_text, common_type, narrowest_type
from lexadapt.io.columns import Columns
from lexadapt.io.dates import ORDERS, day_cells, find_order, parse_date
from lexadapt.io.formats.table import Table, load
from lexadapt.io.options import ReadOptions
from lexadapt.io.ratings import Scale, find_scale, parse_scale, read_verdict
from lexadapt.io.words import header_words
from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)

_MAX_DISTINCT_CELLS = 100_000


@dataclass(frozen=True)
class Plan:
    """How the rows of one input become reviews."""

    columns: Columns
    scales: tuple[tuple[str, Scale | None], ...] = ()
    date_order: str | None = None
    has_id: bool = True

    def __str__(self) -> str:
        scales = [f"scale {scale}" for _, scale in self.scales if scale]
        order = [f"date order {self.date_order}"] if self.date_order else []
        return ", ".join([str(self.columns), *scales, *order])


@dataclass
class Survey:
    """What one input holds: the types of its id and kept columns, its ratings and its dates."""

    name: str
    layout: tuple[str, ...]
    columns: Columns
    has_id: bool
    types: dict[str, pl.DataType] = field(default_factory=dict)
    ratings: dict[str, Counter[str]] = field(default_factory=dict)
    dates: Counter[str] = field(default_factory=Counter)


def survey_table(table: Table, columns: Columns) -> Survey:
    """Pass over the few columns that need it. To score, that is usually none."""
    survey = Survey(table.name, tuple(table.schema), columns, table.has_own_ids)
    for name in filter(None, [columns.id, *(name for _, name in columns.keep)]):
        survey.types[name] = (
            table.schema[name] if table.is_typed else narrowest_type(table.sample[name])
        )
    # Numbers in the first rows of a text file do not prove that the rest are numbers.
    unproven = [
        name for name, dtype in survey.types.items() if dtype != pl.String and not table.is_typed
    ]
    survey.ratings = {name: Counter() for name in (columns.rating, columns.label) if name}
    dates = [columns.date] if columns.date and not table.schema[columns.date].is_temporal() else []
    wanted = list(dict.fromkeys([*unproven, *survey.ratings, *dates]))
    for frame in map(load, table.batches(wanted)) if wanted else ():
        for name in unproven:
            survey.types[name] = _widen(survey.types[name], narrowest_type(frame[name]))
        for name, counts in survey.ratings.items():
            _count(as_text(frame[name]), counts, survey.name)
        for name in dates:
            _count(day_cells(frame[name]).alias(name), survey.dates, survey.name)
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


class Planner:
    """Turns surveys into plans. Files with the same columns lend each other their evidence."""

    def __init__(self, surveys: list[Survey], options: ReadOptions, remembered: Mapping[str, str]):
        if options.labels and options.date_order not in (None, *ORDERS):
            raise InputError(f"--date-order is dmy or mdy, not {options.date_order!r}.")
        self._options = options
        self._remembered = remembered
        self._scales: dict[tuple[tuple[str, ...], str], Scale | None] = {}
        self._orders: dict[tuple[str, ...], str | None] = {}
        self.settled = dict(remembered)
        self.unreadable_ratings: Counter[str] = Counter()
        self.unreadable_dates: Counter[str] = Counter()
        self._pool(surveys if options.labels else [])
        self.plans = [self._plan(survey) for survey in surveys]
        self._report()

    def _pool(self, surveys: list[Survey]) -> None:
        groups: dict[tuple[str, ...], list[Survey]] = {}
        for survey in surveys:
            groups.setdefault(survey.layout, []).append(survey)
        for layout, group in groups.items():
            columns = group[0].columns
            self._orders[layout] = find_order({cell for each in group for cell in each.dates})
            for name in group[0].ratings:
                pooled: Counter[str] = Counter()
                for each in group:
                    pooled.update(each.ratings.get(name, {}))
                remembered = self._recall("scale", name, columns)
                known = parse_scale(remembered) if remembered else None
                with suppress(InputError):  # Each file may still settle its own.
                    known = find_scale(name, pooled, known, name == columns.label)
                self._scales[layout, name] = known

    def _plan(self, survey: Survey) -> Plan:
        scales = tuple((name, self._scale(survey, name)) for name in survey.ratings)
        for name, scale in scales:
            if scale:
                self._settle("scale", name, survey.columns, str(scale))
            cells = survey.ratings[name]
            self.unreadable_ratings.update(
                {cell: count for cell, count in cells.items() if not read_verdict(cell, scale)}
            )
        order = self._order(survey) if survey.dates else None
        self.unreadable_dates.update(
            {cell: n for cell, n in survey.dates.items() if cell and not parse_date(cell, order)}
        )
        return Plan(survey.columns, scales, order, survey.has_id)

    def _scale(self, survey: Survey, name: str) -> Scale | None:
        if self._options.scale and name == (survey.columns.rating or survey.columns.label):
            return parse_scale(self._options.scale)
        known = self._scales.get((survey.layout, name))
        try:
            return find_scale(name, survey.ratings[name], known, name == survey.columns.label)
        except InputError as error:
            raise InputError(f"{survey.name}: {error}") from None

    def _order(self, survey: Survey) -> str | None:
        name = survey.columns.date or ""
        order = (
            self._options.date_order
            or find_order(survey.dates)
            or self._orders[survey.layout]
            or self._recall("date order", name, survey.columns)
        )
        if order not in ORDERS:
            return None
        self._settle("date order", name, survey.columns, order)
        return order

    def _recall(self, kind: str, name: str, columns: Columns) -> str | None:
        own, general = _keys(kind, name, columns)
        return self._remembered.get(own) or self._remembered.get(general)

    def _settle(self, kind: str, name: str, columns: Columns, value: str) -> None:
        own, general = _keys(kind, name, columns)
        if self.settled.get(own) != value != self._remembered.get(own, value):
            log.warning("The %s was %s, and is now %s", own, self._remembered[own], value)
        self.settled[own] = self.settled[general] = value

    def _report(self) -> None:
        dates = self.unreadable_dates
        either = {cell: n for cell, n in dates.items() if all(parse_date(cell, o) for o in ORDERS)}
        for cells, what in (
            (self.unreadable_ratings, "rating(s) could not be read or lie off the scale"),
            (dates - Counter(either), "date(s) could not be read"),
            (Counter(either), "date(s) may be day or month first (say with --date-order dmy|mdy)"),
        ):
            if cells:
                examples = ", ".join(repr(cell[:40]) for cell, _ in cells.most_common(3))
                log.warning("%d %s and are left empty: %s", cells.total(), what, examples)


def _keys(kind: str, name: str, columns: Columns) -> tuple[str, str]:
    """Two sources may both have a "rating", so the text's header tells them apart where it can."""
    general = f"{kind} of {' '.join(header_words(name))}"
    return f"{general} beside {' '.join(header_words(columns.text[-1]))}", general
