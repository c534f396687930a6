"""`aspects`."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, Unpack, get_args, overload

import polars as pl

from lexadapt.api.frames import to_pandas
from lexadapt.io.options import ColumnOptions, Source, read_options
from lexadapt.lexicon.file import LexiconLike
from lexadapt.mentions.sets import load_aspects
from lexadapt.mentions.summary import by_aspect
from lexadapt.pipeline.batches import map_batches
from lexadapt.pipeline.mentions import Level, Mentioned, Rows, count_mentions, list_mentions
from lexadapt.pipeline.scoring import report_foreign
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.plan import plan_scoring

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


class AspectOptions(ColumnOptions, total=False):
    aspects: Source | None
    by: Level
    keep: str | Sequence[str] | None
    tagger: str | None
    lang: str | None
    cluster: str | None


@overload
def aspects(
    source: Source,
    lexicon: LexiconLike = ...,
    *,
    as_pandas: Literal[False] = ...,
    **options: Unpack[AspectOptions],
) -> pl.DataFrame: ...


@overload
def aspects(
    source: Source,
    lexicon: LexiconLike = ...,
    *,
    as_pandas: Literal[True],
    **options: Unpack[AspectOptions],
) -> "pd.DataFrame": ...


def aspects(
    source: Source,
    lexicon: LexiconLike = "general",
    *,
    as_pandas: bool = False,
    **options: Unpack[AspectOptions],
) -> "pl.DataFrame | pd.DataFrame":
    """A row for each mention of a thing, with the words that judge it.

    It holds `id`, `sentence`, `aspect`, `target`, `start`, `end`, `opinion`, `score` and
    `sentiment`. `aspects` is hotels, restaurants, products, apps, or a file or frame of `aspect`
    and `term`. Without it, the things are found in the reviews.
    """
    rows = pl.concat(aspect_batches(source, lexicon, **options))
    return to_pandas(rows) if as_pandas else rows


def aspect_batches(
    source: Source,
    lexicon: LexiconLike = "general",
    *,
    aspects: Source | None = None,
    by: Level = "mention",
    keep: str | Sequence[str] | None = None,
    tagger: str | None = None,
    lang: str | None = None,
    cluster: str | None = None,
    **columns: Unpack[ColumnOptions],
) -> Iterator[pl.DataFrame]:
    """The rows of `aspects` a frame at a time, in flat memory."""
    if by not in get_args(Level):
        raise InputError(f"--by is mention, review or aspect, not {by!r}.")
    scoring, wanted = plan_scoring(lexicon, tagger=tagger, lang=lang), load_aspects(aspects)
    options = read_options(keep=keep, **columns)
    if by == "aspect":
        count = partial(count_mentions, scoring=scoring, aspects=wanted, keep=options.keep)
        yield by_aspect(_reported(map_batches(count, source, options, scoring.tagging, cluster)))
    else:
        work = partial(list_mentions, scoring=scoring, aspects=wanted, keep=options.keep, by=by)
        for shard in _reported(map_batches(work, source, options, scoring.tagging, cluster)):
            yield from shard.frames()


def _reported(shards: Iterable[Mentioned[Rows]]) -> Iterator[Rows]:
    reviews = foreign = mentions = 0
    for shard in shards:
        reviews, foreign = reviews + shard.count_reviews, foreign + shard.count_foreign
        mentions += shard.count_mentions
        yield shard.rows
    log.info(f"Found {mentions:,} mentions in {reviews - foreign:,} reviews.")
    report_foreign(foreign)
