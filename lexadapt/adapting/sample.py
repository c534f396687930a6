"""The reviews that are read whole: a bounded sample, the same in any order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexadapt.runtime.ragged import chunk_spans, offsets_of
from lexadapt.text.tagging.joining import join_tokens, take_reviews
from lexadapt.text.tagging.tokens import Tokens

# Each class has half of the sample, and what the other cannot fill.
SAMPLE_SIZE = 32_000
_THREE_STAR_SIZE = 1_500  # These only serve to fit `stars`.
# Or else one text that is there a million times, such as "Good", could be the whole sample.
_MAX_COPIES = 3
_CHUNK_TOKENS = 200_000
_ORDER = ("key", "is_positive", "date", "rating", "item")


def draw_sample(reviews: pl.DataFrame, witnesses: pl.Series) -> pl.DataFrame:
    """The `witnesses`, and for each class a draw in which a review's chance follows its `weight`.

    This is priority sampling, with a review's key in place of a random number. So the draw does
    not depend on the order of the reviews, and new ones displace only a few of the old.
    """
    delay = (pl.col("key") / 2**64 / pl.col("weight")).alias("delay")
    parts = []
    for is_positive in (True, False, None):
        size = _THREE_STAR_SIZE
        if is_positive is not None:
            others = int((reviews["is_positive"] != is_positive).sum())
            size = max(SAMPLE_SIZE // 2, SAMPLE_SIZE - others)
        own = reviews.lazy().filter(pl.col("is_positive").eq_missing(is_positive))
        drawn = own.group_by("key").agg(delay.min()).bottom_k(size, by="delay").collect()
        # A light review that was drawn stands for the many like it that were not.
        least = 1 / drawn["delay"].to_numpy().max() if len(drawn) == size else 0.0
        parts.append(
            own.filter(pl.col("key").is_in(pl.concat([drawn["key"], witnesses]).implode()))
            .with_columns(pl.col("weight").clip(least))
            .sort(_ORDER, descending=True, nulls_last=True)
            .filter(pl.int_range(pl.len()).over("key") < _MAX_COPIES)
            .collect()
        )
    return pl.concat(parts).sort(_ORDER)


@dataclass(frozen=True)
class Sample:
    """Reviews of one language, each with the `place` of its text among `texts`."""

    reviews: pl.DataFrame
    texts: Tokens

    @classmethod
    def of(
        cls, reviews: pl.DataFrame, keys: pl.Series, chunks: Iterable[Tokens], language: str
    ) -> "Sample":
        """The `reviews` whose text is among the chunks, which point into `keys`."""
        tokens = join_tokens([chunk for chunk in chunks if chunk.language == language], language)
        places = keys.gather(tokens.rows).to_frame("key").with_row_index("place").unique("key")
        return cls(reviews.join(places, on="key", maintain_order="left"), tokens)

    @property
    def is_labelled(self) -> np.ndarray:
        return self.reviews["is_positive"].is_not_null().to_numpy()

    @property
    def is_positive(self) -> np.ndarray:
        return self.reviews["is_positive"].fill_null(False).to_numpy()

    def one_in(self, count: int) -> np.ndarray:
        """Marks a share of each class. Copies stay together."""
        rank = pl.col("key").rank("dense").over("is_positive")
        return self.reviews.select(rank % count == 0).to_series().to_numpy()

    def for_calibration(self) -> np.ndarray:
        """Marks reviews to keep from a trial lexicon, which would be too sure of its own."""
        return self.one_in(5) | ~self.is_labelled

    def chunks(self) -> Iterator[Tokens]:
        """The reviews' tokens, in parts that need little memory. `rows` point into `reviews`."""
        places = self.reviews["place"].to_numpy().astype(np.int64)
        offsets = offsets_of(np.diff(self.texts.stream.offsets)[places])
        for first, last in chunk_spans(offsets, _CHUNK_TOKENS):
            yield replace(take_reviews(self.texts, places[first:last]), rows=np.arange(first, last))

    def filter(self, is_kept: np.ndarray) -> "Sample":
        return Sample(self.reviews.filter(is_kept), self.texts)
