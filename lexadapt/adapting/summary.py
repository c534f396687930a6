"""All that adapting needs to remember of some reviews. Summaries merge in any split or order."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexadapt.adapting.counts import COUNTS, class_sizes, count_words, sum_counts
from lexadapt.adapting.settings import Settings
from lexadapt.runtime import database
from lexadapt.text.tagging.tokens import Tokens, Words

REVIEWS = pl.Schema(
    {
        "language": pl.Categorical(),
        "key": pl.UInt64(),
        "is_positive": pl.Boolean(),  # Null for three stars.
        "rating": pl.Float32(),
        "date": pl.Date(),
        "item": pl.UInt64(),
        "is_held_out": pl.Boolean(),
    }
)
HELD_OUT_ONE_IN = 10
_MAX_PILED_ROWS = 300_000


@dataclass(frozen=True)
class Summary:
    """The `COUNTS` of the words, and a row of `REVIEWS` for each review with a rating or label."""

    words: pl.DataFrame
    reviews: pl.DataFrame

    @classmethod
    def merge(cls, summaries: Iterable["Summary"]) -> "Summary":
        words, reviews = [COUNTS.to_frame()], [REVIEWS.to_frame()]
        for summary in summaries:
            words.append(summary.words)
            reviews.append(summary.reviews)
            if sum(map(len, words[1:])) > max(_MAX_PILED_ROWS, len(words[0])):
                words = [sum_counts(pl.concat(words))]
        return cls(sum_counts(pl.concat(words)), pl.concat(reviews, rechunk=True))

    @property
    def languages(self) -> list[str]:
        """The one with the most labelled reviews comes first."""
        sizes = self.reviews.group_by("language").agg(size=pl.col("is_positive").count())
        ranked = sizes.sort(-pl.col("size").cast(pl.Int64), pl.col("language").cast(pl.String))
        return ranked["language"].to_list()

    def class_sizes(self, language: str) -> dict[str, int]:
        return class_sizes(self.reviews["is_positive"].filter(self.reviews["language"] == language))


def is_held_out(text_hash: pl.Expr) -> pl.Expr:
    """The reviews that a store keeps for its gate. By hash, so that no copy is learned from."""
    return text_hash % HELD_OUT_ONE_IN == 0


def review_keys(texts: pl.Series) -> pl.Series:
    return database.run("adapt/review_keys", texts=texts.to_frame("text"))["key"]


def summarise(reviews: pl.DataFrame, tokens: Iterable[Tokens], settings: Settings) -> Summary:
    """`reviews` has `key`, `label` and `rating`, and may have `date`, `item` and `is_held_out`.

    A held-out review counts in a lexicon's evidence columns, but nothing is learned from it.
    """
    by_words: defaultdict[Words, list[Tokens]] = defaultdict(list)
    for chunk in tokens:
        by_words[chunk.words].append(chunk.without_origin())
    described = _describe(reviews)
    parts = [_summarise_chunks(described, chunks, settings) for chunks in by_words.values()]
    return Summary(
        pl.concat([COUNTS.to_frame(), *(part.words for part in parts)]),
        pl.concat([REVIEWS.to_frame(), *(part.reviews for part in parts)]),
    )


def _summarise_chunks(reviews: pl.DataFrame, chunks: list[Tokens], settings: Settings) -> Summary:
    language = chunks[0].language
    # A rating without a text is not a review that words could have been used in.
    own = reviews[np.concatenate([each.rows[np.diff(each.stream.offsets) > 0] for each in chunks])]
    own = own.filter(pl.any_horizontal(pl.col("is_positive", "rating").is_not_null()))
    words = COUNTS.to_frame()
    if own["is_positive"].count() and settings.has_base(language):
        words = count_words(chunks, reviews, settings.word_index(language))
    own = own.with_columns(language=pl.lit(language))
    return Summary(words, own.select(REVIEWS.names()).cast(REVIEWS))


def _describe(reviews: pl.DataFrame) -> pl.DataFrame:
    def optional(name: str) -> pl.Expr:
        return pl.col(name) if name in reviews.columns else pl.lit(None)

    described = reviews.select(
        "key",
        is_positive=pl.col("label") == "pos",
        rating=pl.col("rating").cast(pl.Float32),
        date=optional("date").cast(pl.Date),
        item=optional("item").cast(pl.String),
        is_held_out=optional("is_held_out").cast(pl.Boolean).fill_null(False),
    )
    items = described["item"].drop_nulls().unique()
    keys = review_keys(items) if len(items) else items.cast(pl.UInt64)
    return described.with_columns(
        pl.col("item").replace_strict(items, keys, return_dtype=pl.UInt64)
    )
