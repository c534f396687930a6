"""All that adapting needs to remember of some reviews. Summaries merge in any split or order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np
import polars as pl
import polars.selectors as cs

from lexadapt.adapting.counts import COUNTS, count_words
from lexadapt.adapting.sample import CLASS, may_be_drawn
from lexadapt.adapting.settings import Settings
from lexadapt.adapting.words import is_in_language, lemma_index
from lexadapt.runtime import database
from lexadapt.text.tagging.tokens import Tokens, Words

REVIEWS = pl.Schema(
    {
        "language": pl.String(),
        "text_hash": pl.UInt64(),
        "is_positive": pl.Boolean(),  # Null for three stars, and for no rating.
        "is_unrated": pl.Boolean(),
        "rating": pl.Float32(),
        "date": pl.Date(),
        "item": pl.UInt64(),
        "is_held_out": pl.Boolean(),
    }
)
HELD_OUT_ONE_IN = 10
_MAX_PILED_ROWS = 600_000
_SUMS = cs.by_dtype(pl.Int64)  # The other columns of a table of sums say what is counted.


class Summary(NamedTuple):
    """Three tables of sums, and the few `reviews` that a sample may draw."""

    words: pl.DataFrame  # `COUNTS`.
    days: pl.DataFrame  # The `size` of each language, class and date.
    items: pl.DataFrame  # The `size` of each item's labelled reviews, and how many are `positive`.
    reviews: pl.DataFrame

    @classmethod
    def of(cls, words: pl.DataFrame, reviews: pl.DataFrame) -> "Summary":
        size, is_positive = pl.len().cast(pl.Int64), pl.col("is_positive")
        days = reviews.group_by("language", *CLASS, "is_held_out", "date").agg(size=size)
        items = (
            reviews.drop_nulls(["item", "is_positive"])
            .filter(~pl.col("is_held_out"))
            .group_by("language", "item")
            .agg(size=size, positive=is_positive.sum().cast(pl.Int64))
        )
        return cls(words, days, items, reviews)

    @classmethod
    def merge(cls, summaries: Iterable["Summary"]) -> "Summary":
        return cls.of(COUNTS.to_frame(), REVIEWS.to_frame()).plus(summaries)

    def plus(self, summaries: Iterable["Summary"]) -> "Summary":
        """A merged summary with more. Only the sums that they change are added up again."""
        total, piled = self, []
        for summary in summaries:
            piled.append(summary)
            if sum(len(table) for each in piled for table in each) > _MAX_PILED_ROWS:
                total, piled = total._with(piled), []
        return total._with(piled)

    def negated(self) -> "Summary":
        """What takes its sums out of a merge again. Its `reviews` cannot be taken out."""
        words, days, items = (table.with_columns(-_SUMS) for table in self[:3])
        return Summary(words, days, items, self.reviews.clear())

    @property
    def languages(self) -> list[str]:
        """The one with the most labelled reviews comes first, or else that with the most of all."""
        size = pl.col("size")
        sizes = self.days.group_by("language").agg(
            size.sum(), labelled=size.filter(pl.col("is_positive").is_not_null()).sum()
        )
        return sizes.sort(-pl.col("labelled"), -size, "language")["language"].to_list()

    def class_sizes(self, language: str) -> dict[str, int]:
        sides = (self.days.filter(language=language, is_positive=side) for side in (True, False))
        positive, negative = (int(days["size"].sum()) for days in sides)
        return {"count_pos": positive, "count_neg": negative}

    def _with(self, others: list["Summary"]) -> "Summary":
        *sums, reviews = zip(self, *others, strict=True)
        words, days, items = starmap(_added, sums)
        return Summary(words, days, items, may_be_drawn(pl.concat(reviews)))


def _added(total: pl.DataFrame, *more: pl.DataFrame) -> pl.DataFrame:
    new = pl.concat([total.clear(), *more])
    old_keys, new_keys = (each.select(~_SUMS).hash_rows() for each in (total, new))
    is_changed = old_keys.is_in(new_keys.implode())
    keys = pl.concat([old_keys.filter(is_changed), new_keys]).alias("hash")
    changed = pl.concat([total.filter(is_changed), new]).group_by(keys)
    sums = changed.agg((~_SUMS).first(), _SUMS.sum()).select(total.columns)
    return pl.concat([total.filter(~is_changed), sums.filter(pl.any_horizontal(_SUMS != 0))])


def is_held_out(text_hash: pl.Expr) -> pl.Expr:
    """The reviews that a store keeps for its gate. By hash, so that no copy is learned from."""
    return text_hash % HELD_OUT_ONE_IN == 0


def text_hashes(texts: pl.Series) -> pl.Series:
    return database.run("adapt/text_hashes", texts=texts.to_frame("text"))["text_hash"]


def summarise(
    reviews: pl.DataFrame, tokens: Iterable[Tokens], settings: Settings, keep: Sequence[str] = ()
) -> Summary:
    """`reviews` has `text_hash`, `label` and `rating`. It may have `date`, `item`, `is_held_out`.

    A held-out review counts in a lexicon's evidence columns, but nothing is learned from it.
    The columns to `keep` stay beside those of `REVIEWS`.
    """
    described = _describe(reviews).hstack(reviews.select(keep))
    words, parts = [COUNTS.to_frame()], [described.clear()]
    for chunks in _by_vocabulary(tokens):
        language = chunks[0].language
        index = settings.word_index(language) if settings.has_base(language) else None
        if index and settings.method == "fit":
            chunks = [each.filter(is_in_language(each, index)) for each in chunks]
        # A rating without a text is not a review that words could have been used in.
        rows = np.concatenate([each.rows[np.diff(each.stream.offsets) > 0] for each in chunks])
        parts.append(own := described[rows].with_columns(language=pl.lit(language)))
        if index and own["is_positive"].count():
            words.append(count_words(chunks, described, index))
    return Summary.of(pl.concat(words), pl.concat(parts))


def count_lemmas(reviews: pl.DataFrame, tokens: Iterable[Tokens]) -> pl.DataFrame:
    """The tf and df of each lemma and word class, whatever a base lexicon has rows for."""
    described = _describe(reviews.select("text_hash", "label", "rating"))
    parts = [
        count_words(chunks, described, lemma_index(chunks[0].language))
        for chunks in _by_vocabulary(tokens)
    ]
    return pl.concat([COUNTS.to_frame(), *parts]).select(
        "language", "term", "pos", "^.f_(pos|neg)$"
    )


def _by_vocabulary(tokens: Iterable[Tokens]) -> list[list[Tokens]]:
    """The chunks, in groups that share their `words`."""
    groups: defaultdict[Words, list[Tokens]] = defaultdict(list)
    for chunk in tokens:
        groups[chunk.words].append(chunk.without_origin())
    return list(groups.values())


def _describe(reviews: pl.DataFrame) -> pl.DataFrame:
    """The columns of `REVIEWS`, with no `language` yet."""

    def optional(name: str) -> pl.Expr:
        return pl.col(name) if name in reviews.columns else pl.lit(None)

    described = reviews.select(
        pl.lit(None, pl.String).alias("language"),
        "text_hash",
        is_positive=pl.col("label") == "pos",
        is_unrated=pl.col("label").is_null() & pl.col("rating").is_null(),
        rating=pl.col("rating").cast(pl.Float32),
        date=optional("date").cast(pl.Date),
        item=optional("item").cast(pl.String),
        is_held_out=optional("is_held_out").cast(pl.Boolean).fill_null(False),
    )
    items = described["item"].drop_nulls().unique()
    hashes = text_hashes(items) if len(items) else items.cast(pl.UInt64)
    return described.with_columns(
        pl.col("item").replace_strict(items, hashes, return_dtype=pl.UInt64)
    ).cast(REVIEWS)
