"""Tokens to and from the Arrow table that is stored as Parquet."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.memo import IntMap
from lexadapt.tagging.tokens import Tokens, Word, Words
from lexadapt.tokenising.vocabulary import Stream, offsets_of

WORD_COLUMNS = ["form", "lemma", "tag", "mood"]


def to_table(chunks: Iterable[Tokens], ids: pl.Series) -> tuple[pa.Table, pl.DataFrame]:
    """A shard's tokens in review order, and each review's `language` and `count_tokens`."""
    chunks = list(chunks)
    lengths = np.zeros(len(ids), np.int64)
    languages = pl.repeat(None, len(ids), dtype=pl.String, eager=True)
    for tokens in chunks:
        lengths[tokens.rows] = np.diff(tokens.stream.offsets)
        languages.scatter(tokens.rows, tokens.language)
    offsets = offsets_of(lengths)
    review = np.repeat(np.arange(len(ids), dtype=np.int32), lengths)
    position = np.arange(offsets[-1], dtype=np.int32) - offsets.astype(np.int32)[review]

    word, sentence = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int32)
    used_words: list[Word] = []
    for words in {tokens.words: None for tokens in chunks}:
        own = [tokens for tokens in chunks if tokens.words is words]
        is_used = np.zeros(len(words.values), bool)
        for tokens in own:
            is_used[tokens.stream.ids] = True
        renumbered = np.cumsum(is_used, dtype=np.int32) + (len(used_words) - 1)
        used_words += [words.values[number] for number in np.flatnonzero(is_used).tolist()]
        for tokens in own:
            stream = tokens.stream
            places = np.repeat(offsets[tokens.rows] - stream.offsets[:-1], lengths[tokens.rows])
            places += np.arange(len(places))
            word[places], sentence[places] = renumbered[stream.ids], stream.sentences
    sentence -= np.repeat(sentence[offsets[:-1][lengths > 0]], lengths[lengths > 0])

    names = ids.to_arrow(compat_level=pl.CompatLevel.oldest())
    table = {
        "review": (names.dictionary_encode() if ids.dtype == pl.String else names).take(review),
        "sentence": sentence,
        "position": position,
    }
    for name in WORD_COLUMNS:
        values = pa.array([getattr(used, name) for used in used_words], pa.string())
        table[name] = values.dictionary_encode().take(word)
    return pa.table(table), pl.DataFrame({"language": languages, "count_tokens": lengths})


def from_table(table: pa.Table, lengths: np.ndarray, language: str, rows: np.ndarray) -> Tokens:
    """Tokens from the table of consecutive reviews that have `lengths` tokens each."""
    words = Words(language)
    columns = [table[name].dictionary_encode().combine_chunks() for name in WORD_COLUMNS]
    keys = np.zeros(len(table), np.int64)
    for column in columns:
        keys *= len(column.dictionary) + 1
        keys += column.indices.fill_null(len(column.dictionary)).to_numpy()

    def add_words(new: np.ndarray) -> list[int]:
        values = (column.take(new).dictionary_decode().to_pylist() for column in columns)
        return [
            words.add(form, tag, mood, lemma)
            for form, lemma, tag, mood in zip(*values, strict=True)
        ]

    offsets = offsets_of(lengths)
    # No review has more sentences than tokens, so its offset keeps its sentences apart.
    sentences = table["sentence"].to_numpy() + np.repeat(offsets[:-1], lengths)
    numbers = IntMap().get(keys, add_words)
    stream = Stream(numbers.astype(np.int32), sentences.astype(np.int32), offsets)
    return Tokens(words, stream, rows)


def write_table(table: pa.Table, path: Path) -> None:
    # Without the Arrow schema, readers see plain strings and not dictionaries.
    pq.write_table(table, path, compression="zstd", store_schema=False, write_statistics=["review"])


def read_table(path: Path) -> pa.Table:
    with pq.ParquetFile(path, read_dictionary=WORD_COLUMNS) as file:
        return file.read(["sentence", *WORD_COLUMNS], use_threads=False)
