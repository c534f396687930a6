"""How often each word is used in positive and in negative reviews. Shards' counts add up."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexadapt.adapting.words import COUNT_KINDS, GRAMMAR, NAME, TOPIC, WordIndex, token_kinds
from lexadapt.runtime.kernels import gather, kernel
from lexadapt.runtime.ragged import offsets_of
from lexadapt.text.tagging.tokens import Tokens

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


def count_words(chunks: Sequence[Tokens], reviews: pl.DataFrame, index: WordIndex) -> pl.DataFrame:
    """A row for each word and quarter. The chunks share their `words`, and point into `reviews`."""
    counted = index.look_up(chunks[0].words)
    labelled = _labelled(reviews[np.concatenate([chunk.rows for chunk in chunks])])
    groups, tf, witnesses = _uses(
        np.concatenate([gather(counted.number, chunk.stream.ids) for chunk in chunks]),
        np.concatenate([token_kinds(chunk, counted) for chunk in chunks]),
        offsets_of(np.concatenate([np.diff(chunk.stream.offsets) for chunk in chunks])),
        labelled.select("place", "stratum", "is_positive", "is_copy").to_numpy(order="c"),
        len(counted.words),
    )
    cells = (
        pl.DataFrame(list(witnesses), ["cell", "word", "review"], orient="col")
        .with_columns(witnesses=labelled["key"].gather(witnesses[2]))
        .group_by("cell", maintain_order=True)
        .agg(pl.col("word", "review").first(), "witnesses")
    )
    return (
        cells.hstack(counted.words[cells["word"]])
        .hstack(labelled.select(_STRATUM)[cells["review"]])
        .hstack(_frequencies(pl.DataFrame({"group": groups, "tf": tf})))
        .with_columns(language=pl.lit(index.language))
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


def _frequencies(uses: pl.DataFrame) -> pl.DataFrame:
    """The `FREQUENCIES` of each cell, in order."""
    group, tf, df = pl.col("group"), pl.col("tf"), pl.col("df")
    is_positive = group // COUNT_KINDS % 2 == 1
    return (
        uses.group_by(group)
        .agg(tf.sum(), df=pl.len())
        .select(
            cell=group // COUNT_KINDS // 2,
            tf_pos=tf * is_positive,
            tf_neg=tf * ~is_positive,
            df_pos=df * is_positive,
            df_neg=df * ~is_positive,
            **{name: df * (group % COUNT_KINDS == kind) for name, kind in _KINDS.items()},
        )
        .group_by("cell")
        .sum()
        .sort("cell")
        .drop("cell")
    )


def _labelled(reviews: pl.DataFrame) -> pl.DataFrame:
    """The labelled reviews by stratum and key, each with its `place` among them all."""
    return (
        reviews.select("key", "is_positive", "is_held_out", quarter=quarter_of(pl.col("date")))
        .with_row_index("place")
        .drop_nulls("is_positive")
        .sort(*_STRATUM, "key")
        .with_columns(
            stratum=pl.struct(_STRATUM).rle_id().cast(pl.Int64),
            is_copy=~pl.struct(*_STRATUM, "key").is_first_distinct(),
        )
    )


@kernel
def _uses(
    words: np.ndarray, kinds: np.ndarray, offsets: np.ndarray, reviews: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each word of each of `reviews`, its group and its tf. Then the witnesses.

    A cell is a word in a stratum, and a group is a cell, a class and a kind. A witness is a cell,
    its word, and the number of a row of `reviews`.
    """
    groups, tf = np.empty(len(words), np.uint32), np.empty(len(words), np.uint32)
    witnesses = np.empty((3, len(words)), np.int32)
    # For each word: its last use, its cell, and that cell's number of witnesses.
    latest = np.full((size, 3), -1, np.int32)
    count = count_cells = count_witnesses = first_cell = 0
    for review in range(len(reviews)):
        place, stratum, is_positive, is_copy = reviews[review]
        if review and stratum != reviews[review - 1, 1]:
            first_cell = count_cells
        first_use = count
        for at in range(np.uint64(offsets[place]), np.uint64(offsets[place + 1])):
            if words[at] < 0:
                continue
            word = np.uint64(words[at])
            if latest[word, 0] >= first_use:
                tf[np.uint64(latest[word, 0])] += 1
                continue
            if latest[word, 1] < first_cell:
                latest[word, 1], latest[word, 2] = count_cells, 0
                count_cells += 1
            cell = latest[word, 1]
            groups[count], tf[count] = (2 * cell + is_positive) * COUNT_KINDS + kinds[at], 1
            latest[word, 0], count = count, count + 1
            if latest[word, 2] < WITNESSES and not is_copy:
                witnesses[0, count_witnesses], witnesses[1, count_witnesses] = cell, word
                witnesses[2, count_witnesses] = review
                latest[word, 2], count_witnesses = latest[word, 2] + 1, count_witnesses + 1
    return groups[:count], tf[:count], witnesses[:, :count_witnesses]
