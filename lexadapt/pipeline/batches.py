"""From any input to a verb's work: shards of reviews, tagged and worked on in parallel."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import polars as pl

from lexadapt.io import ReadOptions, Shard, read_shards
from lexadapt.io.options import Source
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.parallel import map_ordered
from lexadapt.text.tagging.folder import TaggedShard, is_tagged_folder, tagged_shards
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

log = logging.getLogger(__name__)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Batch:
    """One shard's reviews. `tokens` is lazy: it tags a chunk at a time, and only once."""

    number: int
    reviews: pl.DataFrame
    tokens: Iterator[Tokens]
    tagger: str


def map_batches(
    work: Callable[[Batch], Result],
    source: Source,
    options: ReadOptions,
    tagging: Tagging,
    cluster: str | None = None,
) -> Iterator[Result]:
    """`work` done on each shard of `source`, in input order. There is at least one shard."""
    shards, total = _shards(source, options)
    task = partial(work_on_shard, work, tagging)
    return _with_progress(map_ordered(task, enumerate(shards), cluster), total)


def work_on_shard(
    work: Callable[[Batch], Result], tagging: Tagging, numbered: tuple[int, Shard | TaggedShard]
) -> tuple[int, Result]:
    """The unit of work, the same on a thread and on a cluster."""
    number, shard = numbered
    reviews = shard.load()
    stated = reviews.get_column("stated_language", default=None)
    if tagging.translates:
        from lexadapt.pipeline.apertium import tag_translated

        tokens = tag_translated(reviews["text"], tagging)
    elif isinstance(shard, TaggedShard):
        tagging = replace(tagging, tagger=shard.tagger)
        tokens = shard.tokens(reviews, tagging)
    else:
        tokens = tag_texts(reviews["text"], tagging, stated)
    return len(reviews), work(Batch(number, reviews, tokens, tagging.tagger))


def _shards(
    source: Source, options: ReadOptions
) -> tuple[Iterable[Shard | TaggedShard], int | None]:
    paths = source if isinstance(source, list | tuple) else [source]
    if not any(map(is_tagged_folder, paths)):
        reader = read_shards(source, options)
        return reader, reader.total_rows
    if not all(map(is_tagged_folder, paths)):
        raise InputError("Give either tagged folders or review files, not both at once.")
    return tagged_shards([Path(path) for path in paths], options)


def _with_progress(results: Iterator[tuple[int, Result]], total: int | None) -> Iterator[Result]:
    """The bar is a notice like any other: it shows where the log lets notices through."""
    if not (log.isEnabledFor(logging.INFO) and sys.stderr and sys.stderr.isatty()):
        yield from (result for _, result in results)
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=" reviews", unit_scale=True, delay=1, leave=False) as bar:
        for count, result in results:
            bar.update(count)
            yield result
