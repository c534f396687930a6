"""One pass over any input, keeping only its counts and its sample."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from lexadapt.adapting.counts import class_sizes, count_reviews, count_words, sum_counts
from lexadapt.adapting.methods import choose_language
from lexadapt.adapting.sample import SAMPLE_PER_CLASS, draw_sample, review_keys
from lexadapt.io import ReadOptions
from lexadapt.pipeline.batches import Batch, map_batches
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.parallel import map_ordered
from lexadapt.text.tagging.folder import is_tagged_folder
from lexadapt.text.tagging.joining import join_tokens, languages_of
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

log = logging.getLogger(__name__)

_MAX_HELD_TOKENS = 20_000_000
# Which reviews are in the wanted language shows only once they are tagged. So more than a sample
# is shortlisted, and tagged in rounds: up to each of these multiples of a sample.
_ROUNDS = (1.05, 2, 5)
_SLICE_ROWS = 2_000


@dataclass(frozen=True)
class Gathered:
    counts: pl.DataFrame
    reviews: pl.DataFrame
    tokens: list[Tokens]
    tagger: str
    sizes: pl.DataFrame  # The `len` of each `label`, in any language. Null is no label or no text.


def gather(source: Any, options: ReadOptions, tagging: Tagging, with_words: bool) -> Gathered:
    paths = source if isinstance(source, list | tuple) else [source]
    if with_words or any(map(is_tagged_folder, paths)):
        work = partial(_gather_batch, with_words=with_words)
        return _merge_all(map_batches(work, source, options, tagging))
    # With no word to count, only the sample needs tagging.
    shortlist, sizes = _shortlist(map_batches(_key_batch, source, options, tagging))
    return _tag_shortlist(shortlist, sizes, tagging)


def report(found: Gathered, language: str) -> None:
    """Say what became of every review."""
    sizes = dict(found.sizes.rows())
    positive, negative, unlabelled = (sizes.get(label, 0) for label in ("pos", "neg", None))
    log.info(
        f"Read {positive:,} positive and {negative:,} negative reviews, "
        f"and {unlabelled:,} with no label or no text."
    )
    used = sum(class_sizes(found.counts.filter(language=language)).values())
    if left_out := positive + negative - used:
        about = "About " * (max(positive, negative) > SAMPLE_PER_CLASS)
        log.warning(
            f"{about}{left_out:,} labelled reviews are not in {language}, and were left out. "
            "A lexicon has one language."
        )


def _key_batch(batch: Batch) -> pl.DataFrame:
    label = pl.when(pl.col("text").str.contains(r"\S")).then("label").alias("label")
    return batch.reviews.select("text", label, "rating", key=review_keys(batch.reviews["text"]))


def _sizes(reviews: pl.DataFrame) -> pl.DataFrame:
    return reviews.group_by("label").agg(pl.len().cast(pl.Int64))


def _sum_sizes(sizes: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(sizes).group_by("label").sum()


def _shortlist(batches: Iterator[pl.DataFrame]) -> tuple[pl.DataFrame, pl.DataFrame]:
    kept: list[pl.DataFrame] = []
    sizes = []
    for reviews in batches:
        sizes.append(_sizes(reviews))
        pile = pl.concat([*kept, reviews.with_columns(language=pl.lit("unknown"))])
        sample = draw_sample(pile, int(_ROUNDS[-1] * SAMPLE_PER_CLASS))
        # A copy, as a view of some texts would keep all the others of their shard in memory.
        fresh = pl.col("text") + "" if len(sizes) % 8 == 0 else pl.col("text")
        kept = [sample.with_columns(fresh)]
    return kept[0], _sum_sizes(sizes)


def _tag_shortlist(shortlist: pl.DataFrame, sizes: pl.DataFrame, tagging: Tagging) -> Gathered:
    def work(reviews: pl.DataFrame) -> Gathered:
        batch = Batch(0, reviews, tag_texts(reviews["text"], tagging), tagging.tagger)
        return _gather_batch(batch, with_words=False)

    found = work(shortlist.clear())
    place = pl.int_range(pl.len()).over("label")
    wanted, start = ["pos", "neg"], 0
    for multiple in _ROUNDS:
        end = int(multiple * SAMPLE_PER_CLASS)
        due = shortlist.filter(place.is_between(start, end - 1), pl.col("label").is_in(wanted))
        if len(due):
            found = _merge([found, *map_ordered(work, due.iter_slices(_SLICE_ROWS))])
        own = found.reviews.filter(language=choose_language(found.counts, tagging))
        wanted = [label for label in wanted if len(own.filter(label=label)) < SAMPLE_PER_CLASS]
        start = end

    # The languages of all the reviews are taken to be mixed like those of the tagged ones.
    tagged, read = dict(found.sizes.rows()), dict(sizes.rows())
    counts = found.counts.with_columns(
        (pl.col(f"df_{label}") * read[label] / tagged[label]).round().cast(pl.Int64)
        for label in tagged
    )
    return replace(found, counts=counts, sizes=sizes)


def _gather_batch(batch: Batch, with_words: bool) -> Gathered:
    chunks = list(batch.tokens)
    languages = languages_of(chunks, len(batch.reviews))
    reviews = _key_batch(batch).drop("text").with_columns(language=languages)
    counts = (count_words if with_words else count_reviews)(chunks, reviews["label"])
    return Gathered(counts, reviews, chunks, batch.tagger, _sizes(reviews))


def _merge_all(parts: Iterable[Gathered]) -> Gathered:
    """Memory stays flat, as the parts are merged whenever they pile up."""
    held: list[Gathered] = []
    for part in parts:
        held.append(part)
        piled = sum(len(chunk.stream.ids) for each in held[1:] for chunk in each.tokens)
        if piled > _MAX_HELD_TOKENS:
            held = [_merge(held)]
    return _merge(held)


def _merge(parts: list[Gathered]) -> Gathered:
    if len(taggers := {part.tagger for part in parts}) > 1:
        raise InputError(f"The folders were tagged by {' and '.join(sorted(taggers))}. Use one.")
    reviews = pl.concat(part.reviews for part in parts).with_row_index()
    sample = draw_sample(reviews)
    new_rows = np.full(len(reviews), -1)
    new_rows[sample["index"].to_numpy()] = np.arange(len(sample))
    chunks, first = [], 0
    for part in parts:
        for chunk in part.tokens:
            rows = new_rows[first + chunk.rows]
            chunks.append(replace(chunk, rows=rows).filter(rows >= 0))
        first += len(part.reviews)
    return Gathered(
        sum_counts(pl.concat(part.counts for part in parts)),
        sample.drop("index"),
        [
            join_tokens([chunk for chunk in chunks if chunk.language == language], language)
            for language in {chunk.language for chunk in chunks}
        ],
        parts[0].tagger,
        _sum_sizes(part.sizes for part in parts),
    )
