"""Whether reviews are getting better or worse, and since when."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from math import log, sqrt

import numpy as np

FEW_REVIEWS = 10
# The best of some 25 dates reaches this z by chance about once in 50.
_MIN_Z = 3.2


@dataclass(frozen=True)
class Measure:
    """What a trend is of. Higher is better."""

    name: str
    lowest: float
    highest: float
    min_change: float  # With enough reviews any drift is significant, but not worth telling.


RATING = Measure("rating", 1, 5, 0.1)
POSITIVE = Measure("positive", 0, 1, 0.03)


@dataclass(frozen=True)
class Change:
    """The steps from `since` on differ from those between `before_from` and then."""

    before_from: int
    since: int
    before: float
    after: float
    count_before: int
    count_after: int
    like_for_like: float  # The difference within items, which no change in their mix can cause.

    @property
    def size(self) -> float:
        return self.after - self.before


@dataclass(frozen=True)
class Trend:
    """`sums[item, step]` holds the count of reviews, the sum of their values, and of squares."""

    measure: Measure
    sums: np.ndarray
    count_tested: int = 1  # Among many trends, a change must be surer.
    oldest_news: int = 0  # A change before this step is not told.

    @cached_property
    def counts(self) -> list[int]:
        return self.sums[..., 0].sum(0).astype(int).tolist()

    @cached_property
    def means(self) -> list[float | None]:
        totals = self.sums[..., 1].sum(0).tolist()
        return [total / n if n else None for total, n in zip(totals, self.counts, strict=True)]

    @property
    def steady_since(self) -> int:
        first = next(step for step, count in enumerate(self.counts) if count)
        return self.changes[-1].since if self.changes else first

    @cached_property
    def is_comparable(self) -> bool:
        """Whether some date has enough reviews on both sides for a change to show."""
        most = sum(self.counts) - FEW_REVIEWS
        return any(FEW_REVIEWS <= before <= most for before in accumulate(self.counts))

    @cached_property
    def changes(self) -> list[Change]:
        """The surest change, then the surest after it, and so on up to the latest."""
        found: list[Change] = []
        while change := self._surest_change(found[-1].since if found else 0):
            found.append(change)
        return found

    @cached_property
    def change(self) -> Change | None:
        return next((each for each in self.changes[-1:] if each.since >= self.oldest_news), None)

    @property
    def is_short_of_start(self) -> bool:
        """Whether the latest change undoes only part of the earlier ones."""
        first, last = self.changes[0], self.changes[-1]
        return bool((first.before - last.after) * np.sign(last.size) >= self.measure.min_change)

    def pooled(self) -> "Trend":
        """As the chart shows it, with all items taken for one."""
        return replace(self, sums=self.sums.sum(0, keepdims=True))

    def _surest_change(self, start: int) -> Change | None:
        """Each later step is tried as the date, by a z-test stratified by item."""
        if sum(self.counts[start:]) < 2 * FEW_REVIEWS:
            return None
        counts, totals, squares = self.sums[:, start:].cumsum(1).transpose(2, 0, 1)
        count, total = counts[:, -1:], totals[:, -1:]
        count_before, count_after = counts.sum(0), (count - counts).sum(0)
        with np.errstate(divide="ignore", invalid="ignore"):
            variance = np.nansum(squares[:, -1:] - total**2 / count) / count.sum()
            weight = np.nansum(counts * (count - counts) / count, 0)
            difference = np.nansum(counts * total / count - totals, 0) / weight
            z = abs(difference) * np.sqrt(weight / variance)
            before, after = totals.sum(0) / count_before, (total - totals).sum(0) / count_after
        is_clear = (
            (z >= max(_MIN_Z, sqrt(2 * log(self.count_tested))))
            & (np.minimum(count_before, count_after) >= FEW_REVIEWS)
            & (abs(difference) >= self.measure.min_change)
            & ((after - before) * np.sign(difference) >= self.measure.min_change)
            & (np.array([*self.counts[start + 1 :], 0]) > 0)
        )
        if not is_clear.any():
            return None
        at = int(np.where(is_clear, z, 0).argmax())
        return Change(
            before_from=start + int(np.flatnonzero(count_before)[0]),
            since=start + at + 1,
            before=float(before[at]),
            after=float(after[at]),
            count_before=int(count_before[at]),
            count_after=int(count_after[at]),
            like_for_like=float(difference[at]),
        )
