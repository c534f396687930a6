"""Two passes over any input: one that counts every review, and one that fetches the sample."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from lexadapt.adapting import (
    Plan,
    Settings,
    Summary,
    TooFewLabels,
    plan_adapting,
    summarise,
    text_hashes,
)
from lexadapt.io import ReadOptions, find_files
from lexadapt.io.options import Source
from lexadapt.languages.packs import pack_codes
from lexadapt.lexicon.file import Lexicon, is_built_in, load_lexicon
from lexadapt.pipeline.batches import Batch, map_batches
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.parallel import map_ordered
from lexadapt.text.tagging.folder import is_tagged_folder
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

log = logging.getLogger(__name__)

_QUICK_HASH = pl.col("text").hash()


@dataclass
class _Intake:
    """What was read, besides the summaries."""

    tagger: str | None = None
    positive: int = 0
    negative: int = 0
    # Each review's `text_hash`, and a `quick_hash` that is far quicker to work out again.
    texts: list[pl.DataFrame] = field(default_factory=list)

    def note(self, batches: Iterable[tuple[Summary, pl.DataFrame, str]]) -> Iterator[Summary]:
        for summary, reviews, tagger in batches:
            if self.tagger not in (None, tagger):
                raise InputError(f"The folders were tagged by {self.tagger} and {tagger}. Use one.")
            self.tagger = tagger
            self.texts.append(reviews["text_hash", "quick_hash"])
            self.positive += int((reviews["label"] == "pos").sum())
            self.negative += int((reviews["label"] == "neg").sum())
            yield summary


def adapt_reviews(
    source: Source, options: ReadOptions, settings: Settings, tagging: Tagging
) -> Lexicon:
    """A lexicon for each language that has enough labels, as one."""
    paths = source if isinstance(source, list | tuple) else [source]
    is_tagged = any(map(is_tagged_folder, paths))
    # Standard input, a pipe and an Arrow stream can be read only once.
    if not is_tagged and all(isinstance(path, str | Path) for path in paths):
        source = find_files(paths) or source
    elif hasattr(source, "read_all"):
        source = source.read_all()
    intake = _Intake()
    work = partial(_summarise_batch, settings=settings)
    summary = Summary.merge(intake.note(map_batches(work, source, options, tagging)))
    unlabelled = sum(map(len, intake.texts)) - intake.positive - intake.negative
    log.info(
        f"Read {intake.positive:,} positive and {intake.negative:,} negative reviews, and "
        f"{unlabelled:,} with no label or no text."
    )
    counted = summary.days.drop_nulls("is_positive")["size"].sum()
    if unknown := intake.positive + intake.negative - counted:
        log.warning(
            f"Left out {unknown:,} labelled review{'s' * (unknown > 1)} in another language. "
            "--lang or a language column says which it is."
        )
    plans = _plan_languages(summary, settings, tagging.language or pack_codes()[0])
    del summary

    is_wanted = pl.col("text_hash").is_in(pl.concat(plan.text_hashes for plan in plans).implode())
    wanted = pl.concat(intake.texts, rechunk=False).filter(is_wanted)["quick_hash"].unique()
    intake.texts.clear()
    fetch = partial(_fetch_batch, wanted, None if is_tagged else tagging)
    hashes, tokens = _join(map_batches(fetch, source, replace(options, is_quiet=True), tagging))

    def adapt_each(some: list[Plan]) -> list[Lexicon]:
        return [
            plan.adapt(hashes, _drain(tokens[plan.language]), str(intake.tagger)) for plan in some
        ]

    # The main language beside the others, as much of a fit's work runs on one core.
    main, others = map_ordered(adapt_each, [plans[:1], plans[1:]])
    parts = {lexicon.language: lexicon for lexicon in (*main, *others)}
    if not is_built_in(settings.base):  # A file keeps its languages, also those with no reviews.
        base = load_lexicon(settings.base)
        parts = {language: base.part(language) for language in base.languages} | parts
    return Lexicon.join(list(parts.values()))


def _summarise_batch(batch: Batch, settings: Settings) -> tuple[Summary, pl.DataFrame, str]:
    reviews = batch.reviews.with_columns(text_hashes(batch.reviews["text"]))
    label = pl.when(pl.col("text").str.contains(r"\S")).then("label")
    read = reviews.select("text_hash", label, quick_hash=_QUICK_HASH)
    return summarise(reviews, batch.tokens, settings), read, batch.tagger


def _plan_languages(summary: Summary, settings: Settings, default: str) -> list[Plan]:
    plans, refusals = [], {}
    for language in summary.languages or [default]:
        try:
            plans.append(plan_adapting(summary, settings, language))
        except TooFewLabels as refusal:
            refusals[language] = refusal
    if not plans:
        raise next(iter(refusals.values()))
    if refusals:
        sizes = (summary.days.filter(language=code)["size"].sum() for code in refusals)
        listed = ", ".join(f"{code} ({size:,})" for code, size in zip(refusals, sizes, strict=True))
        log.warning(f"No lexicon for {listed}. {next(iter(refusals.values()))}")
    for plan in plans:
        if count := plan.reviews["is_unrated"].sum():
            log.info(
                f"Learning from the use of words in {count:,} unrated {plan.language} reviews."
            )
    return plans


def _fetch_batch(
    wanted: pl.Series, tagging: Tagging | None, batch: Batch
) -> tuple[pl.Series, list[Tokens]]:
    """The hashes and tokens of the `wanted` texts. With no `tagging`, they are tagged."""
    reviews = batch.reviews.with_row_index("place").filter(_QUICK_HASH.is_in(wanted.implode()))
    reviews = reviews.with_columns(text_hashes(reviews["text"]))
    reviews = reviews.filter(pl.struct("text_hash", "^stated_language$").is_first_distinct())
    if tagging:
        stated = reviews.get_column("stated_language", default=None)
        tagged = tag_texts(reviews["text"], tagging, stated)
        return reviews["text_hash"], [tokens.without_origin() for tokens in tagged]
    is_kept = np.isin(np.arange(len(batch.reviews)), reviews["place"])
    rows = is_kept.cumsum() - 1
    chunks = (
        replace(each, rows=rows[each.rows]).filter(is_kept[each.rows]) for each in batch.tokens
    )
    return reviews["text_hash"], list(chunks)


def _join(
    parts: Iterable[tuple[pl.Series, list[Tokens]]],
) -> tuple[pl.Series, dict[str, list[Tokens]]]:
    """All the hashes, and each language's tokens."""
    hashes, by_language, first = [], defaultdict(list), 0
    for own, chunks in parts:
        hashes.append(own)
        for chunk in chunks:
            by_language[chunk.language].append(replace(chunk, rows=first + chunk.rows))
        first += len(own)
    return pl.concat(hashes), by_language


def _drain(chunks: list[Tokens]) -> Iterator[Tokens]:
    """The chunks, let go of as they are taken."""
    while chunks:
        yield chunks.pop()
