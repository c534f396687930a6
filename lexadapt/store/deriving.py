"""Work that is done once for each shard, and kept until the shard or the work's inputs change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import polars as pl

from lexadapt.runtime.memory import release_memory
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store.digests import digest
from lexadapt.store.folder import Store
from lexadapt.store.journal import new_file
from lexadapt.store.records import StoredShard
from lexadapt.store.shards import read_tokens
from lexadapt.text.tagging.folder import split_by_wanted_language
from lexadapt.text.tagging.texts import Tagging
from lexadapt.text.tagging.tokens import Tokens

# These are in order of day, and a night reads only the last days.
_ROW_GROUPS = {"alert_signs": 4}


@dataclass
class OpenShard:
    """A shard as a step sees it. Files are read when they are first asked for."""

    root: Path
    record: StoredShard

    @cached_property
    def reviews(self) -> pl.DataFrame:
        """The columns of the view `reviews`, and `text_hash`."""
        return self._read(self.record.reviews)

    def columns(self, *names: str) -> pl.DataFrame:
        """Some of `reviews`. Without `text`, that is far quicker."""
        return self._read(self.record.reviews, list(names))

    def kept(self, name: str) -> pl.Series:
        """A column of `--keep` or `--watch`, as text."""
        cells = self.columns("kept")["kept"].str.json_decode(pl.Struct({name: pl.String}))
        return cells.struct.field(name)

    def tokens(self, tagging: Tagging) -> list[Tokens]:
        """The stored tokens, as `tag_texts` would give them. `rows` are places in `reviews`."""
        reviews = self.columns("review", "language", "stated_language")
        languages, others = split_by_wanted_language(reviews, tagging, lambda: self.reviews["text"])
        wanted = reviews["review"].set(languages.is_null(), None)
        return [*read_tokens(self.root, self.record, wanted), *others]

    def read(self, name: str, *columns: str) -> pl.DataFrame:
        """A table that an earlier step made, or some of its columns."""
        return self._read(self.record.derived[name], list(columns) or None)

    def _read(self, file: str, columns: list[str] | None = None) -> pl.DataFrame:
        return pl.read_parquet(
            self.root / file, columns=columns, glob=False, hive_partitioning=False
        )


Work = Callable[[OpenShard], dict[str, pl.DataFrame]]


def derive(
    store: Store, step: str, made_from: str, work: Work, cluster: str | None = None, after: str = ""
) -> None:
    """Run `work` on each shard that is new or changed, or on all if `made_from` has changed.

    `work` gives tables by name, and must pickle. `Store.scan_shards` and the macro
    `lexadapt_shards` read a table of every shard. A step that reads another's tables comes `after`
    it, and runs again wherever that one has.
    """

    def wanted(shard: StoredShard) -> str:
        return digest([made_from, shard.reviews, shard.made_from.get(after)])

    stale = [each for each in store.manifest.shards if each.made_from.get(step) != wanted(each)]
    opened = (open_shard(store, each) for each in stale)
    written = map_ordered(partial(_write, work), opened, cluster) if stale else ()
    for shard, files in zip(stale, written, strict=True):
        shard.derived |= files
        shard.made_from[step] = wanted(shard)
    release_memory()


def open_shard(store: Store, shard: StoredShard) -> OpenShard:
    return OpenShard(store.root, shard)


def _write(work: Work, shard: OpenShard) -> dict[str, str]:
    files = {}
    for name, table in work(shard).items():
        files[name] = new_file(shard.root, name)
        group_rows = len(table) // _ROW_GROUPS.get(name, 1) + 100
        table.write_parquet(shard.root / files[name], row_group_size=group_rows)
    return files
