"""Tokens as the Arrow table that is stored as Parquet."""

from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.runtime.kernels import gather, kernel
from lexadapt.runtime.memory import release_memory
from lexadapt.runtime.ragged import chunk_spans, offsets_of
from lexadapt.text.tagging.joining import join_tokens, languages_of, take_reviews
from lexadapt.text.tagging.tokens import Tokens

WORD_COLUMNS = ["form", "lemma", "tag", "mood"]
_ROW_GROUP_TOKENS = 900_000


def write_tokens(chunks: Iterable[Tokens], ids: pl.Series, path: Path) -> pl.DataFrame:
    """Write a shard's tokens in review order. Give each review's `language` and `count_tokens`."""
    chunks = [chunk.without_origin() for chunk in chunks]
    lengths = np.zeros(len(ids), np.int64)
    for chunk in chunks:
        lengths[chunk.rows] = np.diff(chunk.stream.offsets)
    # A table takes several times the memory of its chunks, so only one row group is made at a time.
    groups = list(chunk_spans(offsets_of(lengths), _ROW_GROUP_TOKENS)) or [(0, 0)]
    release_memory()
    write_tables((_to_table(chunks, ids, lengths, *group) for group in groups), path)
    return pl.DataFrame({"language": languages_of(chunks, len(ids)), "count_tokens": lengths})


def _to_table(
    chunks: list[Tokens], ids: pl.Series, lengths: np.ndarray, first: int, last: int
) -> pa.Table:
    """The tokens of the shard's rows from `first` to `last`."""
    own = [chunk.filter((first <= chunk.rows) & (chunk.rows < last)) for chunk in chunks]
    tokens = join_tokens([chunk for chunk in own if len(chunk.rows)], "")  # It has no language.
    if (np.diff(tokens.rows) < 0).any():
        tokens = take_reviews(tokens, np.argsort(tokens.rows))
    stream, ids, lengths = tokens.stream, ids[first:last].rechunk(), lengths[first:last]
    review, sentence, position = _places(offsets_of(lengths), stream.sentences)

    names = ids.to_arrow(compat_level=pl.CompatLevel.oldest())
    table = {
        "review": _take(names.dictionary_encode(), review)
        if ids.dtype == pl.String
        else names.take(review),
        "sentence": sentence,
        "position": position,
    }
    for name in WORD_COLUMNS:
        values = pa.array(map(attrgetter(name), tokens.words.values), pa.string())
        table[name] = _take(values.dictionary_encode(), stream.ids)
    return pa.table(table)


def _take(values: pa.DictionaryArray, places: np.ndarray) -> pa.DictionaryArray:
    """`values.take(places)`, several times faster."""
    indices = gather(indices_of(values).astype(np.int32), places)
    nulls = indices < 0 if values.null_count else None
    return pa.DictionaryArray.from_arrays(indices, values.dictionary, mask=nulls, safe=False)


def indices_of(values: pa.DictionaryArray) -> np.ndarray:
    """Each value's place in the dictionary, or -1 for a null."""
    if values.null_count == len(values):  # As moods are, in a language that has none.
        return np.full(len(values), -1, np.int32)
    return pl.Series(values.indices).cast(pl.Int32).fill_null(-1).to_numpy()


def write_tables(parts: Iterable[pa.Table], path: Path) -> None:
    tables = iter(parts)
    table = next(tables)
    # Without the Arrow schema, readers see plain strings and not dictionaries.
    with pq.ParquetWriter(
        path, table.schema, compression="zstd", store_schema=False, write_statistics=["review"]
    ) as writer:
        while table is not None:
            writer.write_table(table)
            table = next(tables, None)


@kernel
def _places(offsets: np.ndarray, sentences: np.ndarray) -> np.ndarray:
    """Each token's review, and its sentence and position in that."""
    places = np.empty((3, offsets[-1]), np.int32)
    for review in range(len(offsets) - 1):
        first = np.uint64(offsets[review])
        for token in range(first, np.uint64(offsets[review + 1])):
            places[0, token], places[1, token] = review, sentences[token] - sentences[first]
            places[2, token] = token - first
    return places
