"""One pass over any input, keeping only its counts and its sample."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexadapt.adapting.counts import class_sizes, count_reviews, count_words, sum_counts
from lexadapt.adapting.sample import draw_sample, join_tokens, review_keys
from lexadapt.batches import Batch
from lexadapt.errors import InputError
from lexadapt.tagging.tokens import Tokens

log = logging.getLogger(__name__)

_MAX_HELD_TOKENS = 20_000_000


@dataclass(frozen=True)
class Gathered:
    counts: pl.DataFrame
    reviews: pl.DataFrame
    tokens: list[Tokens]
    tagger: str
    count_reviews: int
    count_labelled: int


def gather_batch(batch: Batch, with_words: bool) -> Gathered:
    labels = batch.reviews["label"]
    chunks = list(batch.tokens)
    languages = pl.repeat(None, len(labels), dtype=pl.String, eager=True)
    for chunk in chunks:
        languages.scatter(chunk.rows, chunk.language)
    reviews = batch.reviews.select(
        "label", "rating", language=languages, key=review_keys(batch.reviews["text"])
    )
    counts = (count_words if with_words else count_reviews)(chunks, labels)
    return Gathered(counts, reviews, chunks, batch.tagger, len(labels), labels.count())


def gather(batches: Iterable[Gathered]) -> Gathered:
    """All the batches as one. Memory stays flat, as they are merged whenever they pile up."""
    held: list[Gathered] = []
    for batch in batches:
        held.append(batch)
        piled = sum(len(chunk.stream.ids) for each in held[1:] for chunk in each.tokens)
        if piled > _MAX_HELD_TOKENS:
            held = [_merge(held)]
    return _merge(held)


def report(found: Gathered, language: str) -> None:
    """Say what became of every review."""
    positive, negative = class_sizes(found.counts.filter(language=language)).values()
    log.info(
        f"Read {found.count_reviews:,} reviews: {positive:,} positive and {negative:,} negative "
        f"in {language}, {found.count_reviews - found.count_labelled:,} without a label."
    )
    if left_out := found.count_labelled - positive - negative:
        log.warning(
            f"{left_out:,} labelled reviews are empty or not in {language}, and were left out. "
            "A lexicon has one language."
        )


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
        sum(part.count_reviews for part in parts),
        sum(part.count_labelled for part in parts),
    )
