"""The reviews that are read whole: a bounded sample, the same in any order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexadapt.runtime.ragged import chunk_spans, offsets_of
from lexadapt.text.tagging.joining import join_tokens, take_reviews
from lexadapt.text.tagging.tokens import Tokens

# Each class has half of the sample, and what the other cannot fill.
SAMPLE_SIZE = 24_000
MIN_PER_CLASS = 10
_THREE_STAR_SIZE = 1_500  # These only serve to fit `stars`.
# Unrated reviews give way to rated ones, and are left out once each class has `_ENOUGH_LABELS`.
_UNRATED_SIZE, _ENOUGH_LABELS = 16_000, 400
# Or else one text that is there a million times, such as "Good", could be the whole sample.
_MAX_COPIES = 3
_CHUNK_TOKENS = 200_000
CLASS = ("is_positive", "is_unrated")
_ORDER = ("text_hash", "is_positive", "date", "rating", "item")


def may_be_drawn(reviews: pl.DataFrame) -> pl.DataFrame:
    """The lowest hashes of each language, class and year: a sample's worth of each."""
    stratum = pl.struct("language", *CLASS, pl.col("date").dt.year()).hash().alias("stratum")
    # Only a store's gate reads held-out reviews, and it has its own list of them.
    reviews = reviews.filter(~pl.col("is_held_out"))
    if len(reviews) <= SAMPLE_SIZE:
        return reviews
    reviews = reviews.with_columns(stratum)
    is_low = pl.col("text_hash").rank("dense").over("stratum") <= SAMPLE_SIZE
    return _few_copies(reviews.filter(is_low), "stratum").drop("stratum")


def draw_sample(reviews: pl.DataFrame) -> pl.DataFrame:
    """For each class, a draw in which a review's chance follows its `weight`.

    This is priority sampling, with a review's hash in place of a random number. So the draw does
    not depend on the order of the reviews, and new ones displace only a few of the old.
    """
    positive, negative = int(reviews["is_positive"].sum()), int((~reviews["is_positive"]).sum())
    lack = max(0, 1 - min(positive, negative) / _ENOUGH_LABELS)
    sizes = {
        (True, False): max(SAMPLE_SIZE // 2, SAMPLE_SIZE - negative),
        (False, False): max(SAMPLE_SIZE // 2, SAMPLE_SIZE - positive),
        (None, False): _THREE_STAR_SIZE,
        (None, True): int(_UNRATED_SIZE * lack),
    }
    delay = (pl.col("text_hash") / 2**64 / pl.col("weight")).alias("delay")
    parts = [reviews.clear()]
    for (side, is_unrated), size in sizes.items():
        own = reviews.filter(pl.col("is_positive").eq_missing(side), is_unrated=is_unrated)
        drawn = own.group_by("text_hash").agg(delay.min()).bottom_k(size, by="delay")
        # A light review that was drawn stands for the many like it that were not.
        least = 1 / drawn["delay"].to_numpy().max() if len(drawn) == size > 0 else 0.0
        own = own.join(drawn, "text_hash", "semi").with_columns(pl.col("weight").clip(least))
        parts.append(_few_copies(own))
    return pl.concat(parts).sort(_ORDER)


def _few_copies(reviews: pl.DataFrame, *within: str) -> pl.DataFrame:
    is_copied = pl.col("text_hash").is_duplicated()
    copies = reviews.filter(is_copied).sort(_ORDER, descending=True, nulls_last=True)
    copies = copies.filter(pl.int_range(pl.len()).over("text_hash", *within) < _MAX_COPIES)
    return pl.concat([reviews.remove(is_copied), copies])


@dataclass(frozen=True)
class Sample:
    """Reviews of one language, each with the `place` of its text among `texts`."""

    reviews: pl.DataFrame
    texts: Tokens

    @classmethod
    def of(
        cls, reviews: pl.DataFrame, hashes: pl.Series, chunks: Iterable[Tokens], language: str
    ) -> "Sample":
        """The `reviews` whose text is among the chunks, which point into `hashes`."""
        tokens = join_tokens([chunk for chunk in chunks if chunk.language == language], language)
        places = hashes.gather(tokens.rows).to_frame("text_hash").with_row_index("place")
        places = places.unique("text_hash")
        return cls(reviews.join(places, on="text_hash", maintain_order="left"), tokens)

    @property
    def is_labelled(self) -> np.ndarray:
        return self.reviews["is_positive"].is_not_null().to_numpy()

    @property
    def is_positive(self) -> np.ndarray:
        return self.reviews["is_positive"].fill_null(False).to_numpy()

    @property
    def is_unrated(self) -> np.ndarray:
        """Their `is_positive` is null, or a guess."""
        return self.reviews["is_unrated"].to_numpy()

    def one_in(self, count: int) -> np.ndarray:
        """Marks a share of each class. Copies stay together."""
        rank = pl.col("text_hash").rank("dense").over(CLASS)
        return self.reviews.select(rank % count == 0).to_series().to_numpy()

    def for_calibration(self, one_in: int) -> np.ndarray:
        """Marks reviews to keep from a fit, which would be too sure of its own."""
        return (self.one_in(one_in) | ~self.is_labelled) & ~self.is_unrated

    def chunks(self) -> Iterator[Tokens]:
        """The reviews' tokens, in parts that need little memory. `rows` point into `reviews`."""
        places = self.reviews["place"].to_numpy().astype(np.int64)
        offsets = offsets_of(np.diff(self.texts.stream.offsets)[places])
        for first, last in chunk_spans(offsets, _CHUNK_TOKENS):
            yield replace(take_reviews(self.texts, places[first:last]), rows=np.arange(first, last))

    def filter(self, is_kept: np.ndarray) -> "Sample":
        return Sample(self.reviews.filter(is_kept), self.texts)
