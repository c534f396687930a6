"""How often each word is used in positive and in negative reviews. Shards' counts add up."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl
from scipy.sparse import csc_array, csr_array

from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.runtime import database
from lexadapt.text.tagging.tokens import Tokens

_KEYS = ("language", "level", "term", "lemma", "pos")
TALLIES = ("tf_pos", "tf_neg", "df_pos", "df_neg")
# A `level` is "form" (one spelling), "lemma" (all of a word's forms) or "review" (no word at all,
# so that its `df_pos` and `df_neg` are the numbers of reviews).
COUNTS = pl.Schema(dict.fromkeys(_KEYS, pl.String) | dict.fromkeys(TALLIES, pl.Int64))
# Plain punctuation, links, phone numbers and order numbers should not end up in a lexicon.
_NOT_A_WORD = re.compile(r"""^[-.,;:/()'"]$|://|\d{5}|.{41}""")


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


def by_review(
    key: np.ndarray, review: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    """The uses' `values`, summed by review and key."""
    # A product of sparse matrices groups them without sorting.
    each = np.arange(len(key) + 1, dtype=np.int32)
    reviews = csc_array((values, review.astype(np.int32), each), (shape[0], len(key))).tocsr()
    ones = np.ones(len(key), values.dtype)
    return reviews @ csr_array((ones, key.astype(np.int32), each), (len(key), shape[1]))


def tally(
    key: np.ndarray, review: np.ndarray, sums: csr_array, is_positive: np.ndarray
) -> pl.DataFrame:
    """Each `key` with its `TALLIES`, from its uses and their `sums` by review."""
    groups = (key, is_positive[review]), (sums.indices, is_positive.repeat(np.diff(sums.indptr)))
    totals = np.hstack(
        [
            np.bincount(2 * keys + ~classes, minlength=2 * sums.shape[1]).reshape(-1, 2)
            for keys, classes in groups
        ]
    )
    used = np.flatnonzero(totals[:, 0] + totals[:, 1])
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
        sums = by_review(key, review, np.ones_like(key), (len(labels), len(words) + 1))
        counts.append(
            keyed.unique("key")
            .join(tally(key, review, sums, is_positive), on="key")
            .with_columns(language=pl.lit(chunks[0].language), level=pl.lit(level))
            .select(COUNTS.names())
        )
    return counts
