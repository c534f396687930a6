"""The ledger: for each stored review, its source and whether it counts."""

from datetime import date
from pathlib import Path

import polars as pl

from lexadapt.runtime import database
from lexadapt.store import shards
from lexadapt.store.digests import digest_keys
from lexadapt.store.folder import Store
from lexadapt.store.ingest.dumps import oldest_first
from lexadapt.store.manifest import Manifest

# What is left of a forgotten review.
TOMBSTONES = pl.Schema(
    dict.fromkeys(
        ["review", "id_hash", "key", "content", "topic", "likeness", "id_with_text"], pl.UInt64()
    )
    | {"copy": pl.UInt32(), "dump": pl.String(), "source": pl.String(), "is_personal": pl.Boolean()}
)
_NO_LEDGER = pl.Schema({"review": pl.UInt64(), "status": pl.String(), "since": pl.Int32()})
_STATES = pl.Schema(
    {"shard": pl.UInt32(), "language": pl.String()}
    | dict.fromkeys(["count_unwanted", "count_live", "count_pos", "count_neg"], pl.Int64())
    | {"xor": pl.UInt64()}
)


def settle(store: Store, run: int) -> pl.DataFrame:
    """Write a new ledger, and remove what must not be kept. Returns sql/store/shard_states.sql."""
    manifest = store.manifest
    before = manifest.ledger
    states = _write(store, run, before)
    if unwanted := set(states.filter(pl.col("count_unwanted") > 0)["shard"]):
        purged = [
            shards.extract(
                store.root, [shard], _reviews(store, number, pl.col("status") != "unwanted")
            )
            if number in unwanted
            else shard
            for number, shard in enumerate(manifest.shards)
        ]
        manifest.shards = list(filter(None, purged))
        states = _write(store, run, before)
    return states


def live_reviews(store: Store, shard: int) -> pl.Series:
    return _reviews(store, shard, pl.col("status") == "live")


def live_digest(states: pl.DataFrame) -> str:
    """Stands for the reviews that count in these rows of `settle`."""
    return digest_keys(int(states["count_live"].sum()), states["xor"])


def ask(store: Store, step: str, **inputs: object) -> pl.DataFrame:
    """Run a file of `sql/store/` that reads `$ledger`."""
    with store.connect() as connection:
        files = store.patterns([store.manifest.ledger])
        return database.run(f"store/{step}", connection, ledger=files, **inputs)


def tombstones(store: Store) -> pl.DataFrame:
    file = store.manifest.tombstones
    return store.read(file).collect() if file else TOMBSTONES.to_frame()


def _write(store: Store, run: int, before: str | None) -> pl.DataFrame:
    manifest = store.manifest
    listings = store.patterns(dump.listing for dump in manifest.dumps)
    if not manifest.shards or not listings:
        manifest.shards, manifest.ledger = [], None
        return _STATES.to_frame()
    dumps, files = _dumps(manifest), [shard.reviews for shard in manifest.shards]
    manifest.ledger = store.new_file("state")
    with store.connect() as connection:
        connection.execute("set preserve_insertion_order = false").fetchall()
        if before:
            earlier = connection.read_parquet(store.patterns([before]), hive_partitioning=False)
        else:
            earlier = connection.from_arrow(_NO_LEDGER.to_frame().to_arrow())
        earlier.create_view("ledger_before")
        database.execute(
            "store/ledger",
            connection,
            reviews=store.patterns(files),
            shards=pl.DataFrame({"file": [Path(file).name for file in files]}).with_row_index(
                "number"
            ),
            listings=listings,
            dumps=dumps.drop("sources"),
            id_spaces=dumps.select("recency", "arrived", source="sources").explode("source"),
            tombstones=tombstones(store),
            window_days=manifest.settings.window,
            run=run,
            target=str(store.root / manifest.ledger),
        )
    return ask(store, "shard_states")


def _dumps(manifest: Manifest) -> pl.DataFrame:
    rows = [
        {
            "dump": dump.id,
            "listing": Path(dump.listing).name,
            "is_accepted": dump.status == "accepted",
            "arrived": date.fromisoformat(dump.arrived),
            "source": dump.source,
            "sources": [dump.source, *dump.linked_sources],
        }
        for dump in oldest_first(manifest.dumps)
    ]
    return pl.DataFrame(rows).with_row_index("recency")


def _reviews(store: Store, shard: int, condition: pl.Expr) -> pl.Series:
    rows = store.read(str(store.manifest.ledger)).filter(condition, shard=shard)
    return rows.select("review").collect()["review"]
