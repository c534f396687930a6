"""How much a review weighs for its age."""

import math
import re
from dataclasses import dataclass
from datetime import date

import polars as pl

from lexadapt.runtime.errors import InputError

DEFAULT_HALF_LIFE = "2y"
DAYS_IN_MONTH = 365.25 / 12
_DAYS = {"d": 1.0, "w": 7.0, "m": DAYS_IN_MONTH, "y": 365.25}
_DURATION = re.compile(r"(\d+\.?\d*|\.\d+)\s*(d|w|m|y)(?:ays?|eeks?|o|onths?|ears?)?")
# The present is the date that this share of the reviews reach, so a mistyped year cannot move it.
_PRESENT_QUANTILE = 0.99
# Past this many half-lives a review counts for next to nothing, and weights must not reach 0.
_MAX_HALVINGS = 30


def parse_half_life(text: str) -> float:
    """In days. "none" is a half-life without end."""
    if (text := str(text).strip().lower()) == "none":
        return math.inf
    if not (found := _DURATION.fullmatch(text)) or not float(found[1]):
        raise InputError(f"Cannot read --half-life {text!r}. Write 90d, 6m, 2y or none.")
    return float(found[1]) * _DAYS[found[2]]


@dataclass(frozen=True)
class Recency:
    half_life: float  # In days.
    present: date

    @classmethod
    def of(cls, days: pl.DataFrame, half_life: float) -> "Recency":
        """`days` has the `size` of each `date`."""
        size, dated = pl.col("size"), days.drop_nulls("date").sort("date")
        later = dated.filter(size.cum_sum() > (_PRESENT_QUANTILE * (size.sum() - 1)).floor())
        return cls(half_life, later["date"][0] if len(later) else date(1970, 1, 1))

    def weight(self, dates: pl.Expr) -> pl.Expr:
        """A review with no date, or with a date after the present, weighs 1."""
        age = (pl.lit(self.present) - dates).dt.total_days().fill_null(0)
        return 0.5 ** (age / self.half_life).clip(0, _MAX_HALVINGS)
