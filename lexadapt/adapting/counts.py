"""How often each word is used in positive and in negative reviews. Shards' counts add up."""

import numpy as np
import polars as pl
import pyarrow as pa

from lexadapt.adapting.words import GRAMMAR, NAME, TOPIC, WordIndex, token_kinds
from lexadapt.runtime.kernels import kernel
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tokenising.vocabulary import offsets_of

# How many reviews of each word are remembered, so that the solver can be shown its uses.
WITNESSES = 8
_KINDS = {"df_name": NAME, "df_topic": TOPIC, "df_grammar": GRAMMAR}
FREQUENCIES = pl.col("^[td]f_.*$")
_STRATUM = ("quarter", "is_held_out")
COUNTS = pl.Schema(
    {"language": pl.String(), "quarter": pl.Int32(), "is_held_out": pl.Boolean()}
    | dict.fromkeys(["term", "key", "pos"], pl.String())
    | {"base_row": pl.UInt32()}
    | dict.fromkeys(["tf_pos", "tf_neg", "df_pos", "df_neg", *_KINDS], pl.Int64())
    | {"witnesses": pl.List(pl.UInt64)}
)


def quarter_of(dates: pl.Expr) -> pl.Expr:
    return (4 * dates.dt.year() + dates.dt.quarter() - 1).cast(pl.Int32)


def class_sizes(is_positive: pl.Series) -> dict[str, int]:
    """The numbers of positive and negative reviews, named as the queries' parameters."""
    return {"count_pos": int(is_positive.sum()), "count_neg": int((~is_positive).sum())}


def count_words(tokens: Tokens, reviews: pl.DataFrame, index: WordIndex) -> pl.DataFrame:
    """A row for each word and quarter. `tokens.rows` point into `reviews`."""
    texts, counted = _distinct_texts(reviews[tokens.rows]), index.look_up(tokens)
    word, text, tf, kind = _uses(
        counted.number.take(tokens.stream.ids),
        token_kinds(tokens, counted),
        tokens.stream.offsets,
        texts["first"].cast(pl.Int64).to_numpy(writable=True),
        len(counted.words),
    )
    uses = pl.DataFrame({"word": word, "text": text, "tf": tf, "kind": kind})
    uses = uses.hstack(texts.select("stratum", "positive", "negative")[uses["text"]])
    positive, negative = pl.col("positive"), pl.col("negative")
    kinds = {
        name: (pl.col("kind") == each) * (positive + negative) for name, each in _KINDS.items()
    }
    groups = (
        uses.with_columns(
            group=pl.col("stratum") * len(counted.words) + pl.col("word"),
            tf_pos=pl.col("tf") * positive,
            tf_neg=pl.col("tf") * negative,
            df_pos=positive,
            df_neg=negative,
            **kinds,
        )
        .group_by("group")
        .agg(
            pl.col("word").first(),
            FREQUENCIES.sum(),
            witnesses=pl.col("text").head(WITNESSES),
        )
    )
    witnesses = groups["witnesses"]
    keys = texts["key"].gather(witnesses.explode()).to_arrow()
    offsets = offsets_of(witnesses.list.len().to_numpy())
    return (
        groups.hstack(counted.table(groups["word"].to_numpy()))
        .hstack(texts.select(_STRATUM)[witnesses.list.first()])
        .with_columns(
            witnesses=pl.Series(pa.LargeListArray.from_arrays(offsets, keys)),
            language=pl.lit(tokens.language),
        )
        .select(COUNTS.names())
        .cast(COUNTS)
    )


def sum_counts(counts: pl.DataFrame) -> pl.DataFrame:
    """The counts of any number of shards, added up."""
    return (
        counts.lazy()
        .group_by("language", *_STRATUM, "key", "pos")
        .agg(
            pl.col("term").max(),
            pl.col("base_row").min(),
            FREQUENCIES.sum(),
            pl.col("witnesses").list.explode(keep_nulls=False, empty_as_null=False),
        )
        .with_columns(pl.col("witnesses").list.unique().list.sort().list.head(WITNESSES))
        .select(COUNTS.names())
        .collect()
    )


def _distinct_texts(reviews: pl.DataFrame) -> pl.DataFrame:
    """The labelled reviews, in order of their keys. One row stands for its copies."""
    return (
        reviews.with_row_index("first")
        .drop_nulls("is_positive")
        .group_by("key", "is_held_out", quarter=quarter_of(pl.col("date")))
        .agg(
            pl.col("first").min(),
            positive=pl.col("is_positive").sum(),
            negative=pl.col("is_positive").not_().sum(),
        )
        .sort("key")
        .with_columns(stratum=pl.struct(_STRATUM).rank("dense").cast(pl.Int64))
    )


@kernel
def _uses(
    words: np.ndarray, kinds: np.ndarray, offsets: np.ndarray, reviews: np.ndarray, size: int
) -> np.ndarray:
    """For each word of each of `reviews`: the word, the review's place, its tf and its kind."""
    uses = np.empty((4, len(words)), np.int32)
    place, count = np.full(size, -1, np.int32), 0
    for text, review in enumerate(reviews):
        first = count
        for at in range(offsets[review], offsets[review + 1]):
            word = words[at]
            if word < 0:
                continue
            if place[word] < first:
                place[word] = count
                uses[0, count], uses[1, count] = word, text
                uses[2, count], uses[3, count] = 0, kinds[at]
                count += 1
            uses[2, place[word]] += 1
    return uses[:, :count]
