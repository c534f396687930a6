"""Tokens as the Arrow table that is stored as Parquet."""

from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.runtime.kernels import gather, kernel
from lexadapt.text.tagging.joining import join_tokens, languages_of, take_reviews
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tokenising.vocabulary import offsets_of

WORD_COLUMNS = ["form", "lemma", "tag", "mood"]


def to_table(chunks: Iterable[Tokens], ids: pl.Series) -> tuple[pa.Table, pl.DataFrame]:
    """A shard's tokens in review order, and each review's `language` and `count_tokens`."""
    chunks = [replace(chunk, stream=replace(chunk.stream, origin=None)) for chunk in chunks]
    languages = languages_of(chunks, len(ids))
    tokens = join_tokens(chunks, "")  # The table has no language.
    del chunks
    rows = np.sort(tokens.rows)
    if (rows != tokens.rows).any():
        tokens = take_reviews(tokens, np.argsort(tokens.rows))
    stream, lengths = tokens.stream, np.zeros(len(ids), np.int64)
    lengths[rows] = np.diff(stream.offsets)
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
    return pa.table(table), pl.DataFrame({"language": languages, "count_tokens": lengths})


def _take(values: pa.DictionaryArray, places: np.ndarray) -> pa.DictionaryArray:
    """`values.take(places)`, several times faster."""
    indices = gather(indices_of(values).astype(np.int32), places)
    nulls = indices < 0 if values.null_count else None
    return pa.DictionaryArray.from_arrays(indices, values.dictionary, mask=nulls, safe=False)


def indices_of(values: pa.DictionaryArray) -> np.ndarray:
    """Each value's place in the dictionary, or -1 for a null."""
    return pl.Series(values.indices).cast(pl.Int32).fill_null(-1).to_numpy()


def write_table(table: pa.Table, path: Path) -> None:
    # Without the Arrow schema, readers see plain strings and not dictionaries.
    pq.write_table(table, path, compression="zstd", store_schema=False, write_statistics=["review"])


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
