"""The staged rows that a store does not have yet, on their way into shards."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexadapt.store.ingest.copies import TOPIC, likeness
from lexadapt.store.ingest.staging import Staged
from lexadapt.store.shards import STORED


@dataclass(frozen=True)
class Arrival:
    parts: Sequence[Path]
    rows: pl.DataFrame  # The `place`, `copy` and key `id` of each, in order.
    has_row_numbers: bool

    @classmethod
    def of(cls, staged: Staged, rows: pl.DataFrame, has_row_numbers: bool) -> "Arrival":
        return cls(staged.parts, rows.select("place", "copy", id="review"), has_row_numbers)

    def reviews(self) -> Iterator[pl.DataFrame]:
        """Each part is removed once it is read, so that the disk holds no text twice."""
        first = 0
        for part in self.parts if len(self.rows) else ():
            staged = pl.read_parquet(part, glob=False)
            own = self.rows.filter(pl.col("place").is_between(first, first + len(staged), "left"))
            yield as_stored(staged[own["place"] - first].hstack(own), self.has_row_numbers)
            first += len(staged)
            part.unlink()


def as_stored(reviews: pl.DataFrame, has_row_numbers: bool | pl.Expr) -> pl.DataFrame:
    id_hash = pl.when(has_row_numbers).then(None).otherwise("id_hash")
    reviews = reviews.with_columns(id_hash=id_hash, topic=TOPIC)
    return reviews.with_columns(likeness(reviews)).select(STORED.names()).cast(STORED)
