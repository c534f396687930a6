"""The mentions that topics are learned from. They do not depend on the order of the reviews."""

from collections.abc import Iterable

import polars as pl

from lexadapt.grouping.words import WORDED_SCHEMA

# Most mentions are praise, and it is the rest that people want to read about.
_MOST_PRAISE, _MOST_OTHERS = 30_000, 70_000


def with_lots(chunks: list[pl.DataFrame], texts: pl.Series) -> pl.DataFrame:
    """A shard's mentions in order, with `lot`: a random number that each review's text decides."""
    mentions = pl.concat([WORDED_SCHEMA.to_frame(), *chunks]).sort("row", maintain_order=True)
    hashes = texts.hash().to_frame("text")
    lots = hashes.select(pl.struct("text", copy=pl.int_range(pl.len()).over("text")).hash())
    return mentions.with_columns(lot=lots.to_series().gather(mentions["row"]))


def draw_sample(shards: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The mentions with the lowest lots, out of frames from `with_lots`."""
    sample = with_lots([], pl.Series(dtype=pl.String))
    is_praise, lot = pl.col("kind") == "praise", pl.col("lot")
    for shard in shards:
        sample = pl.concat([sample, shard])
        sample = sample.filter(
            pl.when(is_praise)
            .then(lot <= lot.filter(is_praise).bottom_k(_MOST_PRAISE).max())
            .otherwise(lot <= lot.filter(~is_praise).bottom_k(_MOST_OTHERS).max())
        )
    return sample.sort("lot", "start", "end", "kind", "weight")
