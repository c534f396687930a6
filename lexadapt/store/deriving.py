"""Work that is done once for each shard, and kept until the shard or the work's inputs change."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import polars as pl

from lexadapt.runtime.memory import release_memory
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store import shards
from lexadapt.store.digests import digest
from lexadapt.store.folder import Store
from lexadapt.store.journal import new_file
from lexadapt.store.records import StoredShard
from lexadapt.text.tagging.texts import Tagging
from lexadapt.text.tagging.tokens import Tokens


@dataclass
class OpenShard:
    """A shard as a step sees it. Files are read when they are first asked for."""

    root: Path
    record: StoredShard
    ledger: str

    @cached_property
    def reviews(self) -> pl.DataFrame:
        """The reviews that count: `review`, `text_hash`, `text`, `rating`, `label`, `date`,
        `item`, `source`, `language`, `count_tokens` and `is_held_out`.
        """
        live = pl.scan_parquet(self.root / self.ledger, glob=False).filter(status="live")
        stored = self._stored.lazy().rename({"id": "review", "key": "text_hash"})
        return (
            stored.join(live.select("review", "source"), on="review", maintain_order="left")
            .with_columns(is_held_out=pl.col("text_hash") % shards.HELD_OUT_ONE_IN == 0)
            .collect()
        )

    def kept(self, name: str) -> pl.Series:
        """A column of `--keep` or `--watch`, as text."""
        cells = self.reviews["kept"].str.json_decode(pl.Struct({name: pl.String}))
        return cells.struct.field(name)

    def tokens(self, tagging: Tagging) -> list[Tokens]:
        """Their `rows` are places in `reviews`."""
        is_live = self._stored["id"].is_in(self.reviews["review"].implode()).to_numpy()
        chunks = shards.read_tokens(self.root, self.record, self._stored, tagging)
        if is_live.all():
            return chunks
        live = (chunk.filter(is_live[chunk.rows]) for chunk in chunks)
        places = np.cumsum(is_live) - 1
        return [replace(chunk, rows=places[chunk.rows]) for chunk in live if len(chunk.rows)]

    def read(self, name: str) -> pl.DataFrame:
        """A table that an earlier step made."""
        return pl.read_parquet(self.root / self.record.derived[name], glob=False)

    @cached_property
    def _stored(self) -> pl.DataFrame:
        return shards.read_reviews(self.root, self.record)


Work = Callable[[OpenShard], dict[str, pl.DataFrame]]


def derive(store: Store, step: str, made_from: str, work: Work, cluster: str | None = None) -> None:
    """Run `work` on each shard that is new or changed, or on all if `made_from` has changed.

    `work` gives tables by name, and must pickle. `Store.scan_shards` and the macro
    `lexadapt_shards` read a table of every shard.
    """

    def wanted(shard: StoredShard) -> str:
        return digest([made_from, shard.reviews, shard.summary_digest.rpartition(" ")[2]])

    stale = [each for each in store.manifest.shards if each.made_from.get(step) != wanted(each)]
    opened = (open_shard(store, each) for each in stale)
    written = map_ordered(partial(_write, work), opened, cluster) if stale else ()
    for shard, files in zip(stale, written, strict=True):
        shard.derived |= files
        shard.made_from[step] = wanted(shard)


def open_shard(store: Store, shard: StoredShard) -> OpenShard:
    return OpenShard(store.root, shard, str(store.manifest.ledger))


def _write(work: Work, shard: OpenShard) -> dict[str, str]:
    files = {}
    for name, table in work(shard).items():
        files[name] = new_file(shard.root, name)
        table.write_parquet(shard.root / files[name])
    release_memory()
    return files
