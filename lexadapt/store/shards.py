"""Stored reviews with their tokens and counts. In these files, `id` is the store's own key."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.adapting import count_words
from lexadapt.io.formats.table import cut, load
from lexadapt.io.options import SHARD_BYTES
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store.folder import new_file
from lexadapt.store.manifest import Shard
from lexadapt.store.settings import release
from lexadapt.text.tagging.folder import TaggedShard
from lexadapt.text.tagging.table import WORD_COLUMNS, write_table
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

# By the hash of the text, so that no copy of a held-out review is learned from.
HELD_OUT_ONE_IN = 10
IS_HELD_OUT = pl.col("key") % HELD_OUT_ONE_IN == 0


def signature(tagging: Tagging) -> str:
    """Tokens with another signature are made again. The built-in tagger changes with a release."""
    tagger = f"builtin {release()}" if tagging.tagger == "builtin" else tagging.tagger
    return f"{tagger}, {'always ' * tagging.is_forced}{tagging.language or 'any language'}"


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


def write_shard(root: Path, tagging: Tagging, reviews: pl.DataFrame) -> tuple[Shard, int]:
    """Tag, store and count reviews, on the guess that all of them will count."""
    shard = Shard(new_file(root, "reviews"), new_file(root, "tokens"), signature(tagging))
    tokens = list(tag_texts(reviews["text"], tagging))
    _tagged(root, shard).write(reviews, tokens)
    return _with_counts(root, shard, reviews, tokens, reviews["id"]), len(reviews)


def read_keys(root: Path, shard: Shard) -> pl.Series:
    return pl.read_parquet(root / shard.reviews, columns=["id"], glob=False)["id"]


def read_reviews(root: Path, shard: Shard) -> pl.DataFrame:
    return _tagged(root, shard).load()


def read_shard(root: Path, shard: Shard) -> tuple[pl.DataFrame, list[Tokens]]:
    reviews = read_reviews(root, shard)
    return reviews, list(_tagged(root, shard).tokens(reviews, Tagging()))


def recount(root: Path, shard: Shard, live: pl.Series) -> Shard:
    return _with_counts(root, shard, *read_shard(root, shard), live)


def extract(root: Path, parts: list[tuple[Shard, pl.Series]]) -> Shard:
    """A new shard, not yet counted, of the given reviews of each of `parts`."""

    def read(part: tuple[Shard, pl.Series]) -> tuple[pl.DataFrame, pa.Table]:
        shard, wanted = part
        reviews = read_reviews(root, shard)
        is_wanted = reviews["id"].is_in(wanted.implode()).to_numpy()
        with pq.ParquetFile(root / shard.tokens, read_dictionary=WORD_COLUMNS) as file:
            tokens = file.read(use_threads=False)
        tokens = tokens.filter(np.repeat(is_wanted, reviews["count_tokens"].to_numpy()))
        for name in WORD_COLUMNS:
            tokens = tokens.set_column(tokens.column_names.index(name), name, _pruned(tokens[name]))
        return reviews[np.flatnonzero(is_wanted)].pipe(_copied), tokens

    frames, tables = zip(*map_ordered(read, parts), strict=True)
    shard = Shard(new_file(root, "reviews"), new_file(root, "tokens"), parts[0][0].tagging)
    pl.concat(frames).write_parquet(root / shard.reviews, compression="lz4")
    write_table(pa.concat_tables(tables).unify_dictionaries(), root / shard.tokens)
    return shard


def digest_keys(count: int, xor: int) -> str:
    """Stands for a set of reviews, in any order."""
    return f"{count}:{xor:x}"


def _pruned(column: pa.ChunkedArray) -> pa.Array:
    """A filtered column still lists every word, and would write those of forgotten reviews."""
    words = column.combine_chunks()
    used = words.indices.dictionary_encode()
    return pa.DictionaryArray.from_arrays(used.indices, words.dictionary.take(used.dictionary))


def _copied(reviews: pl.DataFrame) -> pl.DataFrame:
    """Chosen rows keep the text of their whole shard in memory until they are copied."""
    return pl.DataFrame(reviews.to_arrow(compat_level=pl.CompatLevel.oldest()))


def _tagged(root: Path, shard: Shard) -> TaggedShard:
    return TaggedShard(root / shard.tokens, root / shard.reviews, shard.tagging)


def _with_counts(
    root: Path, shard: Shard, reviews: pl.DataFrame, tokens: list[Tokens], live: pl.Series
) -> Shard:
    is_live = pl.col("id").is_in(live.implode())
    counts = pl.concat(
        count_words(
            tokens,
            reviews.select(pl.when(is_live, IS_HELD_OUT.eq(is_held_out)).then("label"))["label"],
        ).with_columns(is_held_out=is_held_out)
        for is_held_out in (False, True)
    )
    counted = digest_keys(len(live), int(np.bitwise_xor.reduce(live.to_numpy())))
    shard = replace(shard, counts=new_file(root, "counts"), counted=counted)
    counts.write_parquet(root / shard.counts)
    return shard
