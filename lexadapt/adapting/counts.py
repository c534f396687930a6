"""How often each word is used in positive and in negative reviews. Shards' counts add up."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from lexadapt import database
from lexadapt.tagging.morphology import WORD_CLASSES
from lexadapt.tagging.tokens import Tokens

_KEYS = ("language", "level", "term", "lemma", "pos")
TALLIES = ("tf_pos", "tf_neg", "df_pos", "df_neg")
# A `level` is "form" (one spelling), "lemma" (all of a word's forms) or "review" (no word at all,
# so that its `df_pos` and `df_neg` are the numbers of reviews).
COUNTS = pl.Schema(dict.fromkeys(_KEYS, pl.String) | dict.fromkeys(TALLIES, pl.Int64))
# Links, phone numbers and order numbers say nothing, and should not end up in a lexicon.
_NOT_A_WORD = re.compile(r"://|\d{5}|.{41}")


def count_words(tokens: Iterable[Tokens], labels: pl.Series) -> pl.DataFrame:
    """The counts of the reviews that have a label. `tokens.rows` point into `labels`."""
    chunks = list(tokens)
    counts = [count_reviews(chunks, labels)]
    for words in {chunk.words: None for chunk in chunks}:
        counts += _count_words([chunk for chunk in chunks if chunk.words is words], labels)
    return sum_counts(pl.concat(counts))


def count_reviews(tokens: Iterable[Tokens], labels: pl.Series) -> pl.DataFrame:
    """Only the "review" level of `count_words`."""
    rows = []
    for chunk in tokens:
        # A rating without a text is not a review that words could have been used in.
        own = labels.gather(chunk.rows[np.diff(chunk.stream.offsets) > 0])
        sizes = [int((own == label).sum()) for label in ("pos", "neg")]
        rows.append((chunk.language, "review", "", "", "", 0, 0, *sizes))
    return pl.DataFrame(rows, schema=COUNTS, orient="row")


def sum_counts(counts: pl.DataFrame) -> pl.DataFrame:
    return database.run("adapt/sum_counts", counts=counts)


def class_sizes(counts: pl.DataFrame) -> dict[str, int]:
    """The numbers of positive and negative reviews, named as the queries' parameters."""
    reviews = counts.filter(level="review")
    return {f"count_{label}": int(reviews[f"df_{label}"].sum()) for label in ("pos", "neg")}


def tally(key: np.ndarray, review: np.ndarray, is_positive: np.ndarray) -> pl.DataFrame:
    """`key` and its `TALLIES`, from an entry for each use. `is_positive` is for each review."""
    from scipy.sparse import csr_array

    # A sparse matrix groups by review and key without sorting the uses.
    shape = len(is_positive), int(key.max(initial=0)) + 1
    uses = csr_array((np.ones(len(key), np.int32), (review, key)), shape=shape)
    classes = np.stack([is_positive, ~is_positive], axis=1).astype(np.int64)
    totals = np.hstack([uses.T @ classes, uses.sign().T @ classes])
    used = np.flatnonzero(totals.any(axis=1))
    return pl.DataFrame(totals[used], schema=TALLIES, orient="row").with_columns(key=used)


def _count_words(chunks: list[Tokens], labels: pl.Series) -> list[pl.DataFrame]:
    """The counts of chunks that share their `words`."""
    is_labelled = labels.is_not_null().to_numpy()
    chunks = [chunk.filter(is_labelled[chunk.rows]) for chunk in chunks]
    ids = np.concatenate([chunk.stream.ids for chunk in chunks])
    review = np.concatenate([chunk.rows[chunk.stream.reviews()] for chunk in chunks])
    is_positive = (labels == "pos").fill_null(False).to_numpy()

    values = chunks[0].words.values
    words = pl.DataFrame(
        [
            (number, word.spelling, word.lemma.lower(), WORD_CLASSES.get(word.tag, "any"))
            for number in np.flatnonzero(np.bincount(ids)).tolist()
            if not _NOT_A_WORD.search((word := values[number]).spelling)
        ],
        schema={"number": pl.Int64, "term": pl.String, "lemma": pl.String, "pos": pl.String},
        orient="row",
    )
    counts = []
    for level, term in (("form", "term"), ("lemma", "lemma")):
        keyed = words.with_columns(term=term).with_columns(
            key=pl.col("number").min().over("term", "lemma", "pos").rank("dense").cast(pl.Int64)
        )
        key_of = np.zeros(len(values), np.int32)
        key_of[keyed["number"].to_numpy()] = keyed["key"].to_numpy()
        key = key_of.take(ids)
        counted = np.flatnonzero(key)
        counts.append(
            keyed.unique("key")
            .join(tally(key[counted], review[counted], is_positive), on="key")
            .with_columns(language=pl.lit(chunks[0].language), level=pl.lit(level))
            .select(COUNTS.names())
        )
    return counts
