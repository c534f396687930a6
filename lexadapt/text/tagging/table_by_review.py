"""Tokens as a store keeps them: a number for each, and a list of the words that are numbered.

That is a third of the size of a row for each token, and is read without a look at any string.
A file is one row of lists, so the view `tokens` finds each word beside its number, with no join.
"""

from collections.abc import Sequence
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
_DISTINCT = ("review", "first_word", "form", "spelling", "lemma")
_WHOLE = (pl.coalesce("spelling", "form"), pl.coalesce("lemma", "spelling", "form"))


def write_tokens(chunks: list[Tokens], reviews: pl.Series, path: Path) -> pl.DataFrame:
    """Gives the `language` and `count_tokens` of each of the `reviews`."""
    tokens = join_tokens(chunks, "")
    stream, languages = tokens.stream, languages_of(chunks, len(reviews))
    words = pl.DataFrame(tokens.words.values, _WORDS, orient="row").with_row_index("old")
    words = words.sort("spelling", "form")  # They compress best so.
    numbers = np.argsort(words["old"].to_numpy()).astype(np.int32)
    starts = stream.sentence_starts()
    of_reviews = pl.DataFrame({"review": reviews, "language": languages})[tokens.rows]
    columns = {
        each.name: each.to_arrow(compat_level=pl.CompatLevel.oldest())
        for each in (*of_reviews, *words.select(_ONLY_DIFFERENCES))
    } | {
        "words": pa.array(gather(numbers, stream.ids), pa.int32()),
        "first_word": pa.array(stream.offsets[:-1], pa.int32()),
        "sentence_lengths": _lists(
            np.searchsorted(starts, stream.offsets),
            pa.array(np.diff(starts, append=len(stream.ids)), pa.int32()),
        ),
    }
    pq.write_table(
        pa.table({name: _lists([0, len(each)], each) for name, each in columns.items()}),
        path,
        compression="zstd",
        compression_level=3,
        # BYTE_STREAM_SPLIT would save a twentieth, but DuckDB 1 cannot read integers in it.
        use_dictionary=[f"{name}.list.element" for name in columns if name not in _DISTINCT],
        write_statistics=False,
    )
    lengths = np.zeros(len(reviews), np.int64)
    lengths[tokens.rows] = np.diff(stream.offsets)
    return pl.DataFrame({"language": languages, "count_tokens": lengths})


def read_tokens(path: Path, reviews: pl.Series) -> list[Tokens]:
    """The tokens of these `reviews`, whose places are the `rows`."""
    with pq.ParquetFile(path) as file:
        row = file.read(use_threads=False)
    table = {name: row[name][0].values for name in row.column_names}
    distinct = pl.DataFrame({name: table[name] for name in _WORDS}).with_columns(_WHOLE)
    hashes = distinct.hash_rows().to_numpy().view(np.int64)
    ids, sizes = table["words"].to_numpy().copy(), table["sentence_lengths"].values.to_numpy()
    edges = np.append(table["first_word"].to_numpy(), len(ids)).astype(np.int64)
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

    stored = pl.DataFrame({name: table[name] for name in ("review", "language")})
    wanted = reviews.to_frame("review").with_row_index("row")
    wanted = stored.with_row_index("place").join(wanted, on="review")
    chunks = []
    for own in wanted.sort("language", "place").partition_by("language"):
        places, rows = (own[name].to_numpy().astype(np.int64) for name in ("place", "row"))
        for first, last in chunk_spans(offsets_of(np.diff(edges)[places]), CHUNK_TOKENS):
            chunks.append(read(own["language"][0], places[first:last], rows[first:last]))
    return chunks


def _lists(offsets: Sequence[int] | np.ndarray, values: pa.Array) -> pa.Array:
    kind = pa.list_(pa.field("element", values.type, nullable=bool(values.null_count)))
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), values, kind)
