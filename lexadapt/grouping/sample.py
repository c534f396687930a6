"""The mentions that topics are learned from. They do not depend on the order of the reviews."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lexadapt.grouping.words import WORDED_SCHEMA
from lexadapt.runtime.memory import copied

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
    is_drawn = pl.lit(True)
    for shard in shards:
        sample = pl.concat([sample, copied(shard.filter(is_drawn))])
        if len(sample) > 1.5 * (_MOST_OTHERS + _MOST_PRAISE):
            sample = copied(sample.filter(is_drawn := _lowest_of(sample)))
    return sample.filter(_lowest_of(sample)).sort("lot", "start", "end", "kind", "weight")


def is_subject() -> pl.Expr:
    """Whether a mention is what a review that judges nothing is about, as in most tickets."""
    return (pl.col("kind") == "neutral").all().over("lot")


def _lowest_of(sample: pl.DataFrame) -> pl.Expr:
    def is_low(is_own: pl.Expr, most: int) -> pl.Expr:
        lots = sample.select("lot", "kind").filter(is_own)["lot"].to_numpy()
        highest = np.partition(lots, most)[most] if len(lots) > most else np.iinfo(np.uint64).max
        return is_own & (pl.col("lot") <= highest)

    is_praise = pl.col("kind") == "praise"
    return is_low(is_praise, _MOST_PRAISE) | is_low(~is_praise, _MOST_OTHERS)
