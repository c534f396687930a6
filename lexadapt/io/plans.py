"""Settle each input's rating scale and date order. Both belong to its source."""

import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from lexadapt.io.columns.choosing import ChosenColumns
from lexadapt.io.files.finding import source_name
from lexadapt.io.meanings.dates import ORDERS, find_order, parse_date
from lexadapt.io.meanings.ratings import (
    STARS,
    TEN,
    ZERO_TO_TEN,
    Scale,
    parse_scale,
    read_rating,
)
from lexadapt.io.options import ReadOptions
from lexadapt.io.survey import Survey
from lexadapt.runtime.errors import InputError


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
    plans = [_plan(each, options, pooled[at]) for at, each in zip(sources, surveys, strict=True)]
    _warn_of_doubtful_stars(surveys, plans, options.log)
    return plans


def shown_by(survey: Survey) -> Conventions:
    """What an input shows by itself, with no flag and no other input."""
    scale = None
    if name := next(iter(survey.ratings), None):
        with suppress(InputError):
            scale = survey.scale(name)
    return _conventions(scale, find_order(survey.dates))


def _conventions(scale: Scale | None, order: str | None) -> Conventions:
    # A night without a 0 is still on the same scale.
    scale = TEN if scale == ZERO_TO_TEN else scale
    return Conventions(str(scale) if scale else None, order if order in ORDERS else None)


def _pool(shown: list[Conventions], expected: Conventions) -> Conventions:
    # The widest scale stands: low scores out of 10 look like stars, but not the reverse.
    scales = {each.scale for each in shown if each.scale}
    widest = max(scales, key=lambda scale: parse_scale(scale)[::-1], default=None)
    orders = {each.date_order for each in shown if each.date_order}
    order = orders.pop() if len(orders) == 1 else None
    return Conventions(expected.scale or widest, expected.date_order or order)


def _warn_of_doubtful_stars(
    surveys: list[Survey], plans: list[ReadPlan], log: logging.Logger
) -> None:
    pairs = [(each, plan.conventions.scale) for each, plan in zip(surveys, plans, strict=True)]
    out_of_ten = {each.layout for each, scale in pairs if scale == str(TEN)}
    starred = [
        each.name for each, scale in pairs if scale == str(STARS) and each.layout in out_of_ten
    ]
    if starred:
        note = "%d file(s), such as %s, are read as stars, and others with their columns out of 10."
        log.warning(f"{note} If all are out of 10, give --scale 1-10.", len(starred), starred[0])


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


def report_plans(surveys: list[Survey], plans: list[ReadPlan], log: logging.Logger) -> bool:
    """Tell of each distinct plan, and of the cells left empty. True if some dates lack an order."""
    first = {plan: each.name for each, plan in zip(surveys[::-1], plans[::-1], strict=True)}
    for plan, count in Counter(plans).items():
        log.info("%s%s: %s", first[plan], f" and {count - 1:,} more" if count > 1 else "", plan)
    ratings, dates, unordered = Counter[str](), Counter[str](), Counter[str]()
    for survey, plan in zip(surveys, plans, strict=True):
        for name, scale in plan.scales:
            ratings.update(
                {c: n for c, n in survey.ratings[name].items() if not read_rating(c, scale)}
            )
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
    return bool(unordered)
