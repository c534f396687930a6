"""What the counts of all of one language's reviews say."""

import math
from dataclasses import dataclass, replace

import polars as pl

from lexadapt.adapting.counts import DIE_FACES, SUMS, class_sizes, count_words, quarter_of
from lexadapt.adapting.recency import Recency
from lexadapt.adapting.sample import Sample
from lexadapt.adapting.words import WordIndex
from lexadapt.runtime import database


@dataclass(frozen=True)
class Totals:
    counts: pl.DataFrame
    sizes: dict[str, int]  # `count_pos` and `count_neg`.
    recency: Recency
    index: WordIndex

    @property
    def count_labelled(self) -> int:
        return sum(self.sizes.values())

    def words(self) -> pl.DataFrame:
        """Each word with its exact frequencies and its (Δtf)idf."""
        words = database.run("adapt/words", counts=self.counts, faces=DIE_FACES)
        return database.run("adapt/delta_tf_idf", words=words, **self.sizes)

    def evidence(self) -> pl.DataFrame:
        """The same, with the evidence that is learned from: see sql/adapt/current_evidence.sql."""
        quarter = pl.col("quarter")
        middle = pl.date(quarter // 4, 3 * (quarter % 4) + 2, 15)
        quarters = (
            self.counts.select(quarter.unique())
            .with_columns(
                weight=self.recency.weight(middle),
                age=(quarter_of(pl.lit(self.recency.present)) - quarter).fill_null(0),
            )
            .with_columns(is_latest=(pl.col("age") < 4) | math.isinf(self.recency.half_life))
        )
        spans = database.run("adapt/word_spans", counts=self.counts.drop("term"), quarters=quarters)
        spans = database.run("adapt/significance", terms=spans)
        return database.run("adapt/current_evidence", spans=spans, words=self.words())

    def with_reviews(self, sample: Sample, sign: int = 1) -> "Totals":
        """As if the sample's reviews had been counted too. A `sign` of -1 takes them out."""
        if sample.reviews.is_empty():
            return self
        own = count_words(list(sample.chunks()), sample.reviews, self.index)
        counts = pl.concat([self.counts, own.with_columns(SUMS * sign)])
        more = class_sizes(sample.reviews["is_positive"])
        sizes = {name: size + sign * more[name] for name, size in self.sizes.items()}
        return replace(self, counts=counts, sizes=sizes)

    def without(self, sample: Sample) -> "Totals":
        return self.with_reviews(sample, -1)
