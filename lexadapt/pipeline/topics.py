"""Topics of any input. Mentions wait on disk while the topics are learned from a sample of them."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import polars as pl

from lexadapt.grouping.edits import Edits
from lexadapt.grouping.finding import worded_mentions
from lexadapt.grouping.learning import learn_topics
from lexadapt.grouping.sample import draw_sample, with_lots
from lexadapt.grouping.summary import TopicSums, by_topic, in_order
from lexadapt.grouping.table import MENTION_COLUMNS, Topics
from lexadapt.io.options import ReadOptions, Source
from lexadapt.pipeline.batches import Batch, map_batches
from lexadapt.pipeline.scoring import with_reviews
from lexadapt.runtime.memory import release_memory
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.plan import Scoring

log = logging.getLogger(__name__)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Found:
    """The topics of an input, and the files of each shard's mentions and reviews."""

    topics: Topics
    files: list[tuple[Path, Path]]
    keep: Sequence[str]

    def mentions(self) -> Iterator[pl.DataFrame]:
        def listed(mentions: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame:
            rows = mentions.select(*MENTION_COLUMNS, review="row").cast({"kind": pl.String})
            rows = rows.sort("review", maintain_order=True)  # Languages come in any order.
            return with_reviews(rows, reviews, self.keep)

        return self._map(listed, list(dict.fromkeys(["id", *self.keep])))

    def summary(self) -> pl.DataFrame:
        def summed(mentions: pl.DataFrame, reviews: pl.DataFrame) -> TopicSums:
            group = pl.struct(self.keep) if self.keep else pl.lit(0)
            return TopicSums.of(mentions, reviews.with_columns(group=group))

        sums = TopicSums.total(self._map(summed, None))
        rows = by_topic(sums, bool(self.keep)).drop("stars_per_review")
        if not self.keep:
            return in_order(rows).drop("group")
        names = [f"input_{name}" if name in rows else name for name in self.keep]
        return in_order(
            rows.with_columns(pl.col("group").struct.rename_fields(names)).unnest("group"), names
        )

    def _map(
        self, work: Callable[[pl.DataFrame, pl.DataFrame], Result], columns: list[str] | None
    ) -> Iterator[Result]:
        def assigned(files: tuple[Path, Path]) -> Result:
            mentions = self.topics.assign(pl.read_parquet(files[0], glob=False))
            return work(mentions, pl.read_parquet(files[1], columns=columns, glob=False))

        return map_ordered(assigned, self.files)


@contextmanager
def find_topics(
    source: Source, options: ReadOptions, scoring: Scoring, edits: Edits, cluster: str | None
) -> Iterator[Found]:
    tagging = replace(scoring.tagging, any_language=True)
    work = partial(_worded, scoring=scoring, keep=options.keep)
    files: list[tuple[Path, Path]] = []
    with TemporaryDirectory(prefix="lexadapt-") as folder:

        def put_aside() -> Iterator[pl.DataFrame]:
            for number, tables in enumerate(map_batches(work, source, options, tagging, cluster)):
                files.append(
                    (Path(folder, f"{number}-mentions"), Path(folder, f"{number}-reviews"))
                )
                for table, file in zip(tables, files[-1], strict=True):
                    table.write_parquet(file, compression="lz4", statistics=False)
                yield tables[0]

        topics = edits.apply(learn_topics(draw_sample(put_aside()), edits))
        log.info(f"Found {len(topics.names()):,} topics.")
        release_memory()
        yield Found(topics, files, options.keep)


def _worded(
    batch: Batch, scoring: Scoring, keep: Sequence[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    reviews = batch.reviews
    parts = [worded_mentions(tokens, reviews, scoring) for tokens in batch.tokens]
    columns = list(dict.fromkeys(["id", "text", "rating", *keep]))
    return with_lots(parts, reviews["text"]), reviews[columns]
