"""The mentions that topics are learned from. They do not depend on the order of the reviews."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lexadapt.grouping.words import WORDED_SCHEMA

# Most mentions are praise, and it is the rest that people want to read about.
_MOST_PRAISE, _MOST_OTHERS = 30_000, 70_000


def with_lots(chunks: list[pl.DataFrame], texts: pl.Series) -> pl.DataFrame:
    """A shard's mentions, with `lot`: a random number that each review's text decides."""
    mentions = pl.concat([WORDED_SCHEMA.to_frame(), *chunks])
    hashes = texts.hash().to_frame("text")
    lots = hashes.select(pl.struct("text", copy=pl.int_range(pl.len()).over("text")).hash())
    return mentions.with_columns(lot=lots.to_series().gather(mentions["row"]))


def draw_sample(shards: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The mentions with the lowest lots, out of frames from `with_lots`."""
    sample = with_lots([], pl.Series(dtype=pl.String))
    limits = [np.iinfo(np.uint64).max] * 2
    for shard in shards:
        sample = pl.concat([sample, shard.filter(_is_drawn(*limits))])
        for side, most in enumerate((_MOST_OTHERS, _MOST_PRAISE)):
            lots = sample["lot"].filter((sample["kind"] == "praise") == bool(side)).to_numpy()
            limits[side] = np.partition(lots, most)[most] if len(lots) > most else limits[side]
        sample = sample.filter(_is_drawn(*limits))
    return sample.sort("lot", "start", "end", "kind", "weight")


def is_subject() -> pl.Expr:
    """Whether a mention is what a review that judges nothing is about, as in most tickets."""
    return (pl.col("kind") == "neutral").all().over("lot")


def _is_drawn(highest: int, highest_praise: int) -> pl.Expr:
    lot = pl.col("lot")
    return pl.when(pl.col("kind") == "praise").then(lot <= highest_praise).otherwise(lot <= highest)
