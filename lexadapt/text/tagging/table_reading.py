"""Tokens from the Arrow table that is stored, or that an outside tagger gives."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.runtime.errors import InputError
from lexadapt.runtime.kernels import gather, kernel
from lexadapt.runtime.ragged import chunk_spans, offsets_of, take_runs
from lexadapt.text.tagging.cache import current_cache
from lexadapt.text.tagging.table import WORD_COLUMNS, indices_of
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tokenising.vocabulary import Stream

CHUNK_TOKENS = 700_000


def read_tables(path: Path) -> Iterator[pa.Table]:
    with pq.ParquetFile(path, read_dictionary=WORD_COLUMNS) as file:
        for group in range(file.num_row_groups):
            yield file.read_row_group(group, ["sentence", *WORD_COLUMNS], use_threads=False)


def from_tables(
    tables: Iterable[pa.Table], lengths: np.ndarray, languages: pl.Series, rows: np.ndarray
) -> Iterator[Tokens]:
    """Chunks of tokens from the tables of consecutive reviews that have `lengths` tokens each.

    Reviews whose language is null are left out.
    """
    edges = offsets_of(lengths)
    distinct, ids, sentences = _number_tokens(tables, edges[-1])
    hashes = distinct.hash_rows().to_numpy().view(np.int64)

    def read(language: str, reviews: np.ndarray) -> Tokens:
        words, numbers = current_cache().given_words(language)
        offsets = offsets_of(lengths[reviews])
        own, own_sentences, used = _take_tokens(
            ids, sentences, edges[reviews], offsets, len(hashes)
        )

        def add_words(new: np.ndarray) -> list[int]:
            forms, lemmas, tags, moods = (each.to_list() for each in distinct[used[new]])
            return words.add(forms, tags, moods, lemmas=lemmas)

        renumbered = np.zeros(len(hashes), np.int32)
        renumbered[used] = numbers.get(hashes[used], add_words)
        return Tokens(words, Stream(gather(renumbered, own), own_sentences, offsets), rows[reviews])

    for language in sorted(languages.drop_nulls().unique()):
        reviews = (languages == language).arg_true().to_numpy()
        for first, last in chunk_spans(offsets_of(lengths[reviews]), CHUNK_TOKENS):
            yield read(language, reviews[first:last])


def _number_tokens(
    tables: Iterable[pa.Table], size: int
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    """The words of each batch of tokens, and each token's row among them all and its sentence."""
    frames = [pl.DataFrame(schema=dict.fromkeys(WORD_COLUMNS, pl.String))]
    (ids, sentences), done = np.empty((2, size), np.int32), 0
    for batch in (batch for table in tables for batch in table.to_batches()):
        if done + len(batch) > size:
            raise _mismatch()
        sentences[done : done + len(batch)] = batch["sentence"].to_numpy()
        columns = [batch[name].dictionary_encode() for name in WORD_COLUMNS]
        known, own = sum(map(len, frames)), ids[done : done + len(batch)]
        forms, lemmas, tags, moods = indices = list(map(indices_of, columns))
        firsts = _number_words(forms, lemmas, tags, moods, len(columns[0].dictionary), known, own)
        # A null's place is -1, which is that of the null put last.
        values = (
            pl.Series(column.dictionary).cast(pl.String).extend_constant(None, 1).gather(at[firsts])
            for column, at in zip(columns, indices, strict=True)
        )
        frames.append(pl.DataFrame(dict(zip(WORD_COLUMNS, values, strict=True))))
        done += len(batch)
    if done < size:
        raise _mismatch()
    return pl.concat(frames, rechunk=True), ids, sentences


def _mismatch() -> InputError:
    return InputError("Stored tokens do not add up to their reviews. Tag the reviews again.")


@kernel
def _number_words(
    forms: np.ndarray,
    lemmas: np.ndarray,
    tags: np.ndarray,
    moods: np.ndarray,
    count_forms: int,
    known: int,
    ids: np.ndarray,
) -> np.ndarray:
    """Fill `ids` with a number from `known` for each distinct word, and give its first token."""
    # The words of one form are a chain, which starts with the first to be seen.
    starts, nexts = np.full(count_forms + 1, -1, np.int32), np.empty(len(forms), np.int32)
    traits, firsts, count = np.empty(len(forms), np.int64), np.empty(len(forms), np.int64), 0
    for token in range(len(forms)):
        own = (np.int64(lemmas[token]) << 32) + (tags[token] << 16) + moods[token]
        word, last = starts[np.uint32(forms[token] + 1)], -1
        while word >= 0 and traits[np.uint32(word)] != own:
            word, last = nexts[word], word
        if word < 0:
            word, traits[count], firsts[count], nexts[count] = count, own, token, -1
            count += 1
            if last < 0:
                starts[forms[token] + 1] = word
            else:
                nexts[last] = word
        ids[token] = known + word
    return firsts[:count]


@kernel
def _take_tokens(
    ids: np.ndarray, sentences: np.ndarray, firsts: np.ndarray, offsets: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The words and sentences of the reviews that start at `firsts`, and the words they use."""
    own, own_sentences = take_runs(ids, firsts, offsets), take_runs(sentences, firsts, offsets)
    for review in range(len(firsts)):
        # No review has more sentences than tokens, so its offset keeps its sentences apart.
        for token in range(np.uint64(offsets[review]), np.uint64(offsets[review + 1])):
            own_sentences[token] += offsets[review]
    is_used = np.zeros(size, np.bool_)
    for word in own:
        is_used[np.uint32(word)] = True
    return own, own_sentences, np.flatnonzero(is_used)
