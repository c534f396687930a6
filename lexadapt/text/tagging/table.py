"""Tokens to and from the Arrow table that is stored as Parquet."""

from collections.abc import Iterable, Iterator
from itertools import starmap
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.runtime.kernels import kernel
from lexadapt.text.tagging.joining import join_tokens, languages_of, take_reviews
from lexadapt.text.tagging.memory import current_memory
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tokenising.pieces import chunk_spans
from lexadapt.text.tokenising.vocabulary import Stream, offsets_of

WORD_COLUMNS = ["form", "lemma", "tag", "mood"]
_CHUNK_TOKENS = 400_000
_NULL = pl.Series([None], dtype=pl.String)


def to_table(chunks: Iterable[Tokens], ids: pl.Series) -> tuple[pa.Table, pl.DataFrame]:
    """A shard's tokens in review order, and each review's `language` and `count_tokens`."""
    chunks = list(chunks)
    languages = languages_of(chunks, len(ids))
    tokens = join_tokens(chunks, "")  # The table has no language.
    rows = np.sort(tokens.rows)
    if (rows != tokens.rows).any():
        tokens = take_reviews(tokens, np.argsort(tokens.rows))
    stream, lengths = tokens.stream, np.zeros(len(ids), np.int64)
    lengths[rows] = np.diff(stream.offsets)
    review = np.repeat(np.arange(len(ids), dtype=np.int32), lengths)
    first = np.repeat(offsets_of(lengths)[:-1].astype(np.int32), lengths)

    names = ids.to_arrow(compat_level=pl.CompatLevel.oldest())
    table = {
        "review": (names.dictionary_encode() if ids.dtype == pl.String else names).take(review),
        "sentence": stream.sentences - stream.sentences.take(first),
        "position": np.arange(len(first), dtype=np.int32) - first,
    }
    for name in WORD_COLUMNS:
        values = pa.array([getattr(used, name) for used in tokens.words.values], pa.string())
        table[name] = values.dictionary_encode().take(stream.ids)
    return pa.table(table), pl.DataFrame({"language": languages, "count_tokens": lengths})


def from_table(
    table: pa.Table, lengths: np.ndarray, language: str, rows: np.ndarray
) -> Iterator[Tokens]:
    """Chunks of tokens from the table of consecutive reviews that have `lengths` tokens each."""
    words, numbers = current_memory().given_words(language)
    edges = offsets_of(lengths)

    def read(first: int, last: int) -> Tokens:
        start, size = edges[first], edges[last] - edges[first]
        part = table.slice(start, size)
        keys = np.zeros(size, np.int64)
        for name in WORD_COLUMNS:
            done = 0
            for chunk in part[name].dictionary_encode().chunks:
                hashes = pl.Series(chunk.dictionary).append(_NULL).hash().to_numpy()
                indices = chunk.indices.fill_null(len(chunk.dictionary)).to_numpy()
                _mix(keys[done : done + len(chunk)], hashes.view(np.int64), indices)
                done += len(chunk)

        def add_words(new: np.ndarray) -> list[int]:
            forms, lemmas, tags, moods = (
                pl.Series(part[name].take(new).cast(pa.string())).to_list() for name in WORD_COLUMNS
            )
            return words.add(forms, tags, moods, lemmas=lemmas)

        offsets = edges[first : last + 1] - start
        # No review has more sentences than tokens, so its offset keeps its sentences apart.
        sentences = np.repeat(offsets[:-1].astype(np.int32), lengths[first:last])
        sentences += part["sentence"].to_numpy().astype(np.int32)
        ids = numbers.get(keys, add_words).astype(np.int32)
        return Tokens(words, Stream(ids, sentences, offsets), rows[first:last])

    return starmap(read, chunk_spans(edges, _CHUNK_TOKENS))


@kernel
def _mix(keys: np.ndarray, hashes: np.ndarray, indices: np.ndarray) -> None:
    for token in range(len(keys)):
        keys[token] = keys[token] * 31 + hashes[np.uint32(indices[token])]


def write_table(table: pa.Table, path: Path) -> None:
    # Without the Arrow schema, readers see plain strings and not dictionaries.
    pq.write_table(table, path, compression="zstd", store_schema=False, write_statistics=["review"])


def read_table(path: Path) -> pa.Table:
    with pq.ParquetFile(path, read_dictionary=WORD_COLUMNS) as file:
        return file.read(["sentence", *WORD_COLUMNS], use_threads=False)
