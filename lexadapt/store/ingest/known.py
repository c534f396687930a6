"""The reviews that a new dump is compared with: those stored, forgotten or staged in this run."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from lexadapt.store.folder import Store
from lexadapt.store.ingest import ledger
from lexadapt.store.ingest.staging import texts_by_key

_COLUMNS = pl.Schema(
    dict.fromkeys(["review", "id_hash", "key", "content", "topic"], pl.UInt64())
    | {
        "copy": pl.UInt32(),
        "rating": pl.Float32(),
        "date": pl.Date(),
        "dump": pl.Categorical(),
        "shard": pl.UInt32(),  # Where its text is. A forgotten review has none.
    }
)


class Known:
    def __init__(self, store: Store) -> None:
        manifest = self._manifest = store.manifest
        self._files = [[store.root / shard.reviews] for shard in manifest.shards]
        tombstones = ledger.tombstones(store).lazy()
        self._rows = [_plain(tombstones.with_columns(shard=None, rating=None, date=None))]
        if manifest.ledger:
            self._rows.append(_plain(store.read(manifest.ledger)))

    def add(self, rows: pl.DataFrame, dump: str, parts: Sequence[Path]) -> None:
        self._rows.append(
            _plain(rows.lazy().with_columns(dump=pl.lit(dump), shard=len(self._files)))
        )
        self._files.append(list(parts))
        if len(self._rows) > 50:
            self._rows = [pl.concat(self._rows, rechunk=True)]

    def near(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Those that share a text or an id with `rows`, with their `source` and `is_accepted`."""
        is_near = pl.any_horizontal(
            pl.col(name).is_in(rows[name].drop_nulls().implode()) for name in ("key", "id_hash")
        )
        dumps = pl.DataFrame(
            [(each.id, each.source, each.status == "accepted") for each in self._manifest.dumps],
            {"dump": pl.Categorical, "source": pl.Categorical, "is_accepted": pl.Boolean},
            orient="row",
        )
        near = pl.concat(self._rows, rechunk=False).filter(is_near)
        return near.join(dumps, on="dump", how="left", maintain_order="left")

    def rename_dump(self, old: str, new: str) -> None:
        renamed = pl.when(dump=old).then(pl.lit(new, pl.Categorical)).otherwise("dump")
        self._rows = [rows.with_columns(dump=renamed) for rows in self._rows]

    def texts(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The `text` and `item` of a few known rows, by their `key`."""
        found = [
            texts_by_key(self._files[shard], own["key"]) for (shard,), own in rows.group_by("shard")
        ]
        return pl.concat(found).unique("key")


def _plain(rows: pl.LazyFrame) -> pl.DataFrame:
    return rows.select(_COLUMNS.names()).cast(_COLUMNS).collect()
