"""`topics`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, Unpack, get_args, overload

import polars as pl

from lexadapt.api.frames import to_pandas
from lexadapt.grouping.edits import load_edits
from lexadapt.io.options import ColumnOptions, Source, read_options
from lexadapt.lexicon.file import LexiconLike
from lexadapt.pipeline.topics import find_topics
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.plan import plan_scoring

if TYPE_CHECKING:
    import pandas as pd

Level = Literal["topic", "mention", "term"]


class TopicOptions(ColumnOptions, total=False):
    topics: Source | None
    by: Level
    keep: str | Sequence[str] | None
    tagger: str | None
    lang: str | None
    cluster: str | None


@overload
def topics(
    source: Source,
    lexicon: LexiconLike = ...,
    *,
    as_pandas: Literal[False] = ...,
    **options: Unpack[TopicOptions],
) -> pl.DataFrame: ...


@overload
def topics(
    source: Source,
    lexicon: LexiconLike = ...,
    *,
    as_pandas: Literal[True],
    **options: Unpack[TopicOptions],
) -> "pd.DataFrame": ...


def topics(
    source: Source,
    lexicon: LexiconLike = "general",
    *,
    as_pandas: bool = False,
    **options: Unpack[TopicOptions],
) -> "pl.DataFrame | pd.DataFrame":
    """What reviews complain about, ask for and praise: a row for each topic and kind.

    It holds `topic`, `kind`, `count_reviews`, `share`, `stars_at_stake`, `phrases` and `examples`.
    `by="mention"` gives each mention's topic, and `by="term"` the table of `topic` and `term`.
    `topics` takes such a file or frame as edits.
    """
    rows = pl.concat(topic_batches(source, lexicon, **options))
    return to_pandas(rows) if as_pandas else rows


def topic_batches(
    source: Source,
    lexicon: LexiconLike = "general",
    *,
    topics: Source | None = None,
    by: Level = "topic",
    keep: str | Sequence[str] | None = None,
    tagger: str | None = None,
    lang: str | None = None,
    cluster: str | None = None,
    **columns: Unpack[ColumnOptions],
) -> Iterator[pl.DataFrame]:
    """The rows of `topics` a frame at a time, in flat memory."""
    if by not in get_args(Level):
        raise InputError(f"--by is topic, mention or term, not {by!r}.")
    scoring, edits = plan_scoring(lexicon, tagger=tagger, lang=lang), load_edits(topics)
    options = replace(read_options(keep=keep, **columns), labels=True)
    with find_topics(source, options, scoring, edits, cluster) as found:
        if by == "mention":
            yield from found.mentions()
        else:
            yield found.summary() if by == "topic" else found.topics.listed()
