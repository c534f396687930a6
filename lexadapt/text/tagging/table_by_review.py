"""Tokens as a store keeps them: a list of word numbers for each review, and a table of the words.

That is a third of the size of a row for each token, and is read without a look at any string.
"""

from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.runtime.kernels import gather
from lexadapt.runtime.ragged import chunk_spans, offsets_of, take_runs
from lexadapt.text.tagging.cache import current_cache
from lexadapt.text.tagging.joining import join_tokens, languages_of
from lexadapt.text.tagging.table_reading import CHUNK_TOKENS
from lexadapt.text.tagging.tokens import Tokens, Word
from lexadapt.text.tokenising.vocabulary import Stream

_WORDS = pl.Schema(dict.fromkeys(Word._fields, pl.String()))
# A spelling that is the form, and a lemma that is the spelling, are stored as null.
_ONLY_DIFFERENCES = (
    "form",
    pl.when(pl.col("spelling") != pl.col("form")).then("spelling"),
    pl.when(pl.col("lemma") != pl.col("spelling")).then("lemma"),
    pl.col("tag", "mood"),
)
_WHOLE = (pl.coalesce("spelling", "form"), pl.coalesce("lemma", "spelling", "form"))


def write_tokens(
    chunks: list[Tokens], reviews: pl.Series, tokens_path: Path, words_path: Path
) -> pl.DataFrame:
    """Gives the `language` and `count_tokens` of each of the `reviews`."""
    tokens = join_tokens(chunks, "")
    stream, languages = tokens.stream, languages_of(chunks, len(reviews))
    words = pl.DataFrame(tokens.words.values, _WORDS, orient="row").with_row_index("old")
    # Common words get small numbers, which compress best, and the rare ones are in order.
    uses = np.bincount(stream.ids, minlength=len(words))
    words = words.sort(-pl.Series(np.log2(uses).astype(np.int32)), "spelling", "form")
    # In one row, or DuckDB would take the words for the larger side of the view `tokens`.
    listed = words.select(_ONLY_DIFFERENCES).select(pl.all().implode())
    listed.write_parquet(words_path, statistics=False)
    numbers = np.argsort(words["old"].to_numpy()).astype(np.int32)
    starts = stream.sentence_starts()
    table = {
        "review": reviews.gather(tokens.rows).to_arrow(),
        "language": languages.gather(tokens.rows).to_arrow(compat_level=pl.CompatLevel.oldest()),
        "words": _lists(stream.offsets, gather(numbers, stream.ids)),
        "sentence_lengths": _lists(
            np.searchsorted(starts, stream.offsets), np.diff(starts, append=len(stream.ids))
        ),
    }
    pq.write_table(
        pa.table(table),
        tokens_path,
        compression="zstd",
        use_dictionary=["language", "sentence_lengths.list.element"],
        column_encoding={"words.list.element": "BYTE_STREAM_SPLIT"},
        write_statistics=False,
    )
    lengths = np.zeros(len(reviews), np.int64)
    lengths[tokens.rows] = np.diff(stream.offsets)
    return pl.DataFrame({"language": languages, "count_tokens": lengths})


def read_tokens(tokens_path: Path, words_path: Path, reviews: pl.Series) -> list[Tokens]:
    """The tokens of these `reviews`, whose places are the `rows`."""
    with pq.ParquetFile(tokens_path) as file:
        table = file.read(use_threads=False)
    listed = pl.read_parquet(words_path, glob=False)
    distinct = pl.DataFrame({each.name: each[0] for each in listed}).with_columns(_WHOLE)
    hashes = distinct.hash_rows().to_numpy().view(np.int64)
    (edges, ids), (_, sizes) = (_flat(table[name]) for name in ("words", "sentence_lengths"))
    sentences = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def read(language: str, places: np.ndarray, rows: np.ndarray) -> Tokens:
        offsets = offsets_of(np.diff(edges)[places])
        own, own_sentences = (take_runs(each, edges[places], offsets) for each in (ids, sentences))
        is_used = np.zeros(len(hashes), bool)
        is_used[own] = True
        used = np.flatnonzero(is_used)
        words, numbers = current_cache().given_words(language)

        def add_words(new: np.ndarray) -> list[int]:
            forms, spellings, lemmas, tags, moods = (each.to_list() for each in distinct[used[new]])
            return words.add(forms, tags, moods, spellings, lemmas)

        renumbered = np.zeros(len(hashes), np.int32)
        renumbered[used] = numbers.get(hashes[used], add_words)
        return Tokens(words, Stream(gather(renumbered, own), own_sentences, offsets), rows)

    stored = pl.DataFrame(table.select(["review", "language"])).with_row_index("place")
    wanted = stored.join(reviews.to_frame("review").with_row_index("row"), on="review")
    chunks = []
    for own in wanted.sort("language", "place").partition_by("language"):
        places, rows = (own[name].to_numpy().astype(np.int64) for name in ("place", "row"))
        for first, last in chunk_spans(offsets_of(np.diff(edges)[places]), CHUNK_TOKENS):
            chunks.append(read(own["language"][0], places[first:last], rows[first:last]))
    return chunks


def _lists(offsets: np.ndarray, values: np.ndarray) -> pa.Array:
    element = pa.list_(pa.field("element", pa.int32(), nullable=False))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values.astype(np.int32), element)


def _flat(column: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    lists = column.combine_chunks()
    return lists.offsets.to_numpy().astype(np.int64), lists.values.to_numpy().copy()
