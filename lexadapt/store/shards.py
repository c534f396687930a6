"""Stored reviews with their tokens, and the summaries that the fit reads in their place."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.adapting import Settings, Summary, summarise
from lexadapt.io.formats.table import cut, load
from lexadapt.io.options import SHARD_BYTES
from lexadapt.store.digests import digest, digest_keys, release
from lexadapt.store.journal import new_file
from lexadapt.store.records import StoredShard
from lexadapt.text.tagging.folder import TaggedShard
from lexadapt.text.tagging.table import WORD_COLUMNS, write_tables
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

# `id` is the store's own key. The hashes are those of sql/store/identify.sql and ingest/copies.py.
STORED = pl.Schema(
    dict.fromkeys(["id", "id_hash", "key", "content", "topic", "likeness"], pl.UInt64())
    | {"copy": pl.UInt32(), "rating": pl.Float32(), "date": pl.Date()}
    | dict.fromkeys(["given_id", "label", "item", "kept", "stated_language", "text"], pl.String())
)
# By the hash of the text, so that no copy of a held-out review is learned from.
HELD_OUT_ONE_IN = 10


def tagging_digest(tagging: Tagging) -> str:
    """Tokens with another digest are made again. The built-in tagger changes with a release."""
    tagger = f"builtin {release()}" if tagging.tagger == "builtin" else tagging.tagger
    return digest([tagger, tagging.language, tagging.is_forced, tagging.expected])


def fill_shards(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Frames of a few megabytes, however large or small those given are."""
    held: list[pl.DataFrame] = []
    size = 0
    for part, part_size in chain.from_iterable(map(cut, frames)):
        held.append(load(part))
        size += part_size
        if size >= SHARD_BYTES / 2:
            yield pl.concat(held, rechunk=True)
            held, size = [], 0
    if held:
        yield pl.concat(held, rechunk=True)


def write_shard(
    root: Path, tagging: Tagging, settings: Settings, reviews: pl.DataFrame
) -> tuple[StoredShard, int]:
    """Tag, store and summarise reviews, on the guess that all of them will count."""
    shard = _new_shard(root, tagging_digest(tagging), reviews)
    tokens = tag_reviews(reviews, tagging)
    _tagged(root, shard).write(reviews, tokens)
    return _with_summary(root, shard, settings, reviews, tokens, reviews["id"]), len(reviews)


def tag_reviews(reviews: pl.DataFrame, tagging: Tagging) -> list[Tokens]:
    stated = reviews["stated_language"]
    return list(tag_texts(reviews["text"], tagging, stated if stated.count() else None))


def read_reviews(root: Path, shard: StoredShard) -> pl.DataFrame:
    return pl.read_parquet(root / shard.reviews, glob=False, hive_partitioning=False)


def read_tokens(
    root: Path, shard: StoredShard, reviews: pl.DataFrame, tagging: Tagging
) -> list[Tokens]:
    """The built-in tagger is as quick as reading, and takes a lexicon's languages as hints."""
    if tagging.tagger == "builtin":
        return tag_reviews(reviews, tagging)
    return list(_tagged(root, shard).tokens(reviews, tagging))


def summary_digest(recipe: str, live_digest: str) -> str:
    return f"{recipe} {live_digest}"


def summarise_again(
    root: Path, tagging: Tagging, settings: Settings, shard: StoredShard, live: pl.Series
) -> StoredShard:
    reviews = read_reviews(root, shard)
    tokens = read_tokens(root, shard, reviews, tagging)
    return _with_summary(root, shard, settings, reviews, tokens, live)


def read_summary(root: Path, shard: StoredShard) -> Summary:
    return Summary(*(pl.read_parquet(root / file, glob=False) for file in shard.summary))


def extract(
    root: Path, shards: Sequence[StoredShard], wanted: pl.Series | None = None
) -> StoredShard | None:
    """One new shard, with nothing derived yet, of the `wanted` reviews of these, or of all."""
    frames, tables = [], []
    for shard in shards:
        reviews = read_reviews(root, shard)
        with pq.ParquetFile(root / shard.tokens, read_dictionary=WORD_COLUMNS) as file:
            tokens = file.read(use_threads=False)
        if wanted is not None:
            is_wanted = reviews["id"].is_in(wanted.implode()).to_numpy()
            tokens = tokens.filter(np.repeat(is_wanted, reviews["count_tokens"].to_numpy()))
            reviews = reviews.filter(is_wanted)
        for name in WORD_COLUMNS:
            tokens = tokens.set_column(tokens.column_names.index(name), name, _pruned(tokens[name]))
        frames.append(reviews)
        tables.append(tokens)
    if (reviews := pl.concat(frames)).is_empty():
        return None
    merged = _new_shard(root, shards[0].tagging_digest, reviews)
    reviews.write_parquet(root / merged.reviews, compression="lz4")
    write_tables([pa.concat_tables(tables).unify_dictionaries()], root / merged.tokens)
    return merged


def _new_shard(root: Path, tagging: str, reviews: pl.DataFrame) -> StoredShard:
    size = int(reviews["text"].str.len_bytes().sum())
    return StoredShard(new_file(root, "reviews"), new_file(root, "tokens"), tagging, size)


def _pruned(column: pa.ChunkedArray) -> pa.Array:
    """A filtered column still lists every word, and would write those of forgotten reviews."""
    words = column.combine_chunks()
    used = words.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(used.indices, words.dictionary.take(used.dictionary))


def _tagged(root: Path, shard: StoredShard) -> TaggedShard:
    return TaggedShard(root / shard.tokens, root / shard.reviews, shard.tagging_digest)


def _with_summary(
    root: Path,
    shard: StoredShard,
    settings: Settings,
    reviews: pl.DataFrame,
    tokens: list[Tokens],
    live: pl.Series,
) -> StoredShard:
    described = reviews.select(
        "key",
        "date",
        "item",
        pl.when(pl.col("id").is_in(live.implode())).then(pl.col("label", "rating")),
        is_held_out=pl.col("key") % HELD_OUT_ONE_IN == 0,
    )
    summary = summarise(described, tokens, settings)
    files = [new_file(root, "summaries") for _ in range(2)]
    for table, file in zip((summary.words, summary.reviews), files, strict=True):
        table.write_parquet(root / file)
    made_from = summary_digest(settings.summary_recipe, digest_keys(len(live), live))
    return replace(shard, summary=files, summary_digest=made_from)
