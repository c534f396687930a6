"""How often each word is used in positive and in negative reviews. Counts add and subtract."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexadapt.adapting.words import Kind, WordIndex, token_kinds
from lexadapt.runtime.kernels import gather, kernel
from lexadapt.runtime.ragged import offsets_of
from lexadapt.text.tagging.tokens import Tokens

_KINDS = {f"df_{kind.name.lower()}": kind.value for kind in Kind if kind != Kind.QUALITY}
_COUNT_KINDS = len(Kind)
# Each text rolls a die, by its hash. Where a word's rolls are all alike, its reviews are copies.
DIE_FACES = 4
_PERIOD = ("quarter", "is_held_out")
_SUMS = ["tf_pos", "tf_neg", "df_pos", "df_neg", *_KINDS, "rolls", "squared_rolls"]
COUNTS = pl.Schema(
    {"language": pl.String(), "quarter": pl.Int32(), "is_held_out": pl.Boolean()}
    | dict.fromkeys(["term", "key", "pos"], pl.String())
    | {"base_row": pl.UInt32()}
    | dict.fromkeys(_SUMS, pl.Int64())
)
SUMS = pl.col(_SUMS)


def quarter_of(dates: pl.Expr) -> pl.Expr:
    return (4 * dates.dt.year() + dates.dt.quarter() - 1).cast(pl.Int32)


def class_sizes(is_positive: pl.Series) -> dict[str, int]:
    """The numbers of positive and negative reviews, named as the queries' parameters."""
    return {"count_pos": int(is_positive.sum()), "count_neg": int((~is_positive).sum())}


def count_words(chunks: Sequence[Tokens], reviews: pl.DataFrame, index: WordIndex) -> pl.DataFrame:
    """A row for each word and quarter. The chunks share their `words`, and point into `reviews`."""
    counted = index.look_up(chunks[0].words)
    labelled = (
        reviews[np.concatenate([chunk.rows for chunk in chunks])]
        .select(
            "is_positive",
            "is_held_out",
            quarter=quarter_of(pl.col("date")),
            roll=(pl.col("text_hash") // 1_000 % DIE_FACES).cast(pl.Int64),
        )
        .with_row_index("place")
        .drop_nulls("is_positive")
        .sort(_PERIOD)
        .with_columns(period=pl.struct(_PERIOD).rle_id())
    )
    group, tf, roll, (word, review) = _uses(
        np.concatenate([gather(counted.number, chunk.stream.ids) for chunk in chunks]),
        np.concatenate([token_kinds(chunk, counted) for chunk in chunks]),
        offsets_of(np.concatenate([np.diff(chunk.stream.offsets) for chunk in chunks])),
        labelled.select("place", "period", "is_positive", "roll").to_numpy(order="c"),
        len(counted.words),
    )
    return (
        _sums(pl.DataFrame({"group": group, "tf": tf, "roll": roll}))
        .hstack(counted.words[word])
        .hstack(labelled.select(_PERIOD)[review])
        .with_columns(language=pl.lit(index.language))
        .select(COUNTS.names())
        .cast(COUNTS)
    )


def _sums(uses: pl.DataFrame) -> pl.DataFrame:
    """The `SUMS` of each row of the result, in order."""
    group, tf, df, roll = pl.col("group"), pl.col("tf"), pl.col("df"), pl.col("roll")
    is_positive = group // _COUNT_KINDS % 2 == 1
    return (
        uses.group_by(group)
        .agg(tf.sum(), df=pl.len(), rolls=roll.sum(), squared_rolls=(roll * roll).sum())
        .select(
            "rolls",
            "squared_rolls",
            row=group // _COUNT_KINDS // 2,
            tf_pos=tf * is_positive,
            tf_neg=tf * ~is_positive,
            df_pos=df * is_positive,
            df_neg=df * ~is_positive,
            **{name: df * (group % _COUNT_KINDS == kind) for name, kind in _KINDS.items()},
        )
        .group_by("row")
        .sum()
        .sort("row")
    )


@kernel
def _uses(
    words: np.ndarray, kinds: np.ndarray, offsets: np.ndarray, reviews: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each word of each review: its group, its tf and its review's roll.

    "Pool" in the reviews of one quarter is a row of the result. Its group is one number for that
    row, the review's class and the word's kind. Last come each row's word and first review.
    """
    groups, tf = np.empty(len(words), np.uint32), np.empty(len(words), np.uint32)
    rolls, rows = np.empty(len(words), np.uint8), np.empty((2, len(words)), np.int32)
    latest = np.full((size, 2), -1, np.int32)  # Each word's last use, and its row.
    count = count_rows = first_row = 0
    for review in range(len(reviews)):
        place, period, is_positive, roll = reviews[review]
        if review and period != reviews[review - 1, 1]:
            first_row = count_rows
        first_use = count
        for at in range(np.uint64(offsets[place]), np.uint64(offsets[place + 1])):
            if words[at] < 0:
                continue
            word = np.uint64(words[at])
            if latest[word, 0] >= first_use:
                tf[np.uint64(latest[word, 0])] += 1
                continue
            if latest[word, 1] < first_row:
                latest[word, 1], rows[0, count_rows], rows[1, count_rows] = count_rows, word, review
                count_rows += 1
            groups[count] = (2 * latest[word, 1] + is_positive) * _COUNT_KINDS + kinds[at]
            tf[count], rolls[count], latest[word, 0] = 1, roll, count
            count += 1
    return groups[:count], tf[:count], rolls[:count], rows[:, :count_rows]
