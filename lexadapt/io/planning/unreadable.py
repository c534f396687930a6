"""Tell of the cells that cannot be read."""

import logging
from collections import Counter

from lexadapt.io.meanings.dates import ORDERS, parse_date
from lexadapt.io.meanings.ratings import read_rating
from lexadapt.io.planning.plans import ReadPlan
from lexadapt.io.planning.survey import Survey


class Unreadable:
    """The ratings and dates that the plans leave empty."""

    def __init__(self, surveys: list[Survey], plans: list[ReadPlan]):
        self.ratings: Counter[str] = Counter()
        self.dates: Counter[str] = Counter()
        self.unordered_dates: Counter[str] = Counter()
        for survey, plan in zip(surveys, plans, strict=True):
            for name, scale in plan.scales:
                cells = survey.ratings[name].items()
                self.ratings.update({c: n for c, n in cells if not read_rating(c, scale)})
            for cell, count in survey.dates.items():
                if cell and not parse_date(cell, plan.date_order):
                    is_either = all(parse_date(cell, order) for order in ORDERS)
                    (self.unordered_dates if is_either else self.dates)[cell] += count

    def report(self, log: logging.Logger) -> None:
        either = "date(s) may be day or month first (say with --date-order dmy|mdy)"
        for cells, what in (
            (self.ratings, "rating(s) could not be read or lie off the scale"),
            (self.dates, "date(s) could not be read"),
            (self.unordered_dates, either),
        ):
            if cells:
                examples = ", ".join(repr(cell[:40]) for cell, _ in cells.most_common(3))
                log.warning("%d %s and are left empty: %s", cells.total(), what, examples)
