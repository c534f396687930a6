"""Reviews lined up by scope and then by day, so that any span of a scope is a range of places.

A scope is an item, all items, or the reviews of an item that have one value in a watched column.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

_DAY_BITS = 24
_EPOCH = 1 << 22  # Keeps days before 1970 positive.
_SETTLED = 10  # A value's first reviews, which show how common it is.
_MOST_INHERITED = 5_000
_AT_ONCE = 300_000  # Reviews of whole items, so that their windows fit in memory.


@dataclass(frozen=True)
class Scopes:
    names: pl.DataFrame  # The `item` and `segment` of each scope.
    rows: np.ndarray  # Which review stands at each place.
    keys: np.ndarray  # The scope and day of each place. They never decrease.
    # Each scope's first own place. A new value of a watched column inherits the item's past.
    firsts: np.ndarray

    @property
    def kind(self) -> str:
        if self.names["segment"].count():
            return "segments"
        return "items" if self.names["item"].count() else "overall"

    @cached_property
    def days(self) -> np.ndarray:
        return ((self.keys & (1 << _DAY_BITS) - 1) - _EPOCH).astype(np.int32)

    def scope_at(self, places: np.ndarray) -> np.ndarray:
        return self.keys[places] >> _DAY_BITS

    def last_of_days(self) -> np.ndarray:
        """The last place of each scope's each day."""
        places = np.flatnonzero(np.diff(self.keys, append=-1))
        return places[places >= self.firsts[self.scope_at(places)]]

    def days_back(self, places: np.ndarray, days: int | np.ndarray) -> np.ndarray:
        """The scope's first place that is at most so many days before each of `places`."""
        return np.searchsorted(self.keys, self.keys[places] - days)


def line_up(reviews: pl.DataFrame) -> Iterator[Scopes]:
    """All together, by item and by segment. `reviews` are in order of day."""
    reviews = reviews.select("day", "item", "segments", segment=pl.lit(None, pl.String))
    reviews = reviews.with_row_index("row")
    if reviews["item"].n_unique() > 1 or reviews["item"].has_nulls():
        yield scopes_of(reviews.with_columns(item=pl.lit(None, pl.String)))
    column = pl.col("segment").str.split("=").list.first()
    batch = (pl.col("item").hash() % (len(reviews) // _AT_ONCE + 1)).alias("batch")
    for _, some in reviews.group_by(batch):
        yield scopes_of(some.drop_nulls("item"))
        values = some.select("row", "day", "item", segment="segments").explode("segment")
        by_column = values.drop_nulls("segment").group_by("item", column)
        if parts := [part for _, own in by_column for part in _segments(own)]:
            yield scopes_of(pl.concat(parts))


def scopes_of(members: pl.DataFrame, *more_keys: str) -> Scopes:
    """From the `row`, `day`, `item` and `segment` of each, and perhaps `is_inherited`."""
    keys = ["item", "segment", *more_keys]
    names = members.select(keys).unique().with_row_index("scope")
    lined = members.join(names, on=keys, nulls_equal=True, maintain_order="left")
    scopes = lined["scope"].to_numpy().astype(np.int64)
    order = np.argsort(scopes.astype(np.min_scalar_type(len(names))), kind="stable")
    firsts = np.searchsorted(scopes[order], np.arange(len(names)))
    if "is_inherited" in lined.columns:
        firsts += np.bincount(scopes[lined["is_inherited"].to_numpy()], minlength=len(names))
    places = (scopes << _DAY_BITS) + lined["day"].to_numpy() + _EPOCH
    names = names.select(pl.col("item").cast(pl.String), "segment")
    return Scopes(names, lined["row"].to_numpy()[order], places[order], firsts)


def _segments(reviews: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The members of each value, among one item's reviews that have one column filled in."""
    places = reviews.with_row_index("place").group_by("segment").agg("place")
    days = reviews["day"].to_numpy()
    for segment, own in places.filter(pl.col("place").list.len() >= _SETTLED).iter_rows():
        own = np.array(own)
        arrival = np.searchsorted(days, days[own[first]]) if (first := _arrival(own)) >= 0 else 0
        own = own[: _retirement(own[first:]) + first] if first >= 0 else own
        past = np.arange(max(arrival - _MOST_INHERITED, 0), arrival)
        members = np.concatenate([past, own[own >= arrival]])
        yield reviews[members].with_columns(
            segment=pl.lit(segment), is_inherited=pl.Series(members < arrival)
        )


def _arrival(places: np.ndarray) -> int:
    """Which review of a value is the first after which it is twenty times as common as before.

    That is -1 for a value that was always there. A few early ones may come from testers.
    """
    firsts = np.arange(min(len(places) - _SETTLED + 1, _SETTLED))
    rate_after = (_SETTLED - 1) / (places[firsts + _SETTLED - 1] - places[firsts])
    is_arrival = rate_after * places[firsts] >= 20 * (firsts + 1)
    return int(is_arrival.argmax()) if is_arrival.any() else -1


def _retirement(places: np.ndarray) -> int:
    """How many reviews a new value has before it fades. Its stragglers are other people."""
    spreads = places[3 * _SETTLED :] - places[: -3 * _SETTLED]
    has_faded = spreads > 8 * np.minimum.accumulate(spreads)
    return int(has_faded.argmax()) + 3 * _SETTLED if has_faded.any() else len(places)
