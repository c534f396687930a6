"""The ledger: for each stored review, whether it counts. Shards and counts are kept in step."""

import glob
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from lexadapt.runtime import database
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store import shards
from lexadapt.store.dumps import oldest_first
from lexadapt.store.folder import Store
from lexadapt.store.manifest import Run, Shard
from lexadapt.text.tagging.texts import Tagging

_MEMORY_LIMIT = "1GB"  # Past it, DuckDB works on disk.
_DUMPS = {
    "dump": pl.String,
    "sightings": pl.String,
    "is_dropped": pl.Boolean,
    "is_dense": pl.Boolean,
    "starts_low": pl.Boolean,
}


def add_reviews(
    store: Store, run: Run, frames: Iterable[pl.DataFrame], tagging: Tagging, cluster: str | None
) -> None:
    """Store new reviews, and tag again those that were tagged in another way."""
    manifest = store.manifest
    outdated = [each for each in manifest.shards if each.tagging != shards.signature(tagging)]

    def untagged() -> Iterable[pl.DataFrame]:
        yield from shards.fill_shards(frames)
        for shard in outdated:
            yield shards.read_reviews(store.root, shard).drop("language", "count_tokens")

    written = list(
        map_ordered(partial(shards.write_shard, store.root, tagging), untagged(), cluster)
    )
    manifest.shards = [each for each in manifest.shards if each not in outdated]
    manifest.shards += [shard for shard, _ in written]
    manifest.sample = None if outdated else manifest.sample
    run.count_tagged = sum(count for _, count in written)


def settle(store: Store, run: Run) -> None:
    """Write a new ledger, remove what must not be kept, and recount the shards that changed."""
    manifest = store.manifest
    since = scan(store).filter(status="live").select("review", "since") if manifest.ledger else None
    states = _write_ledger(store, run, since)
    if any(state["count_unwanted"] for state in states.values()):
        purged = (_purge(store, shard, states[_name(shard)]) for shard in manifest.shards)
        manifest.shards, manifest.sample = list(filter(None, purged)), None
        states = _write_ledger(store, run, since)

    def count(shard: Shard) -> Shard:
        state = states[_name(shard)]
        if shard.counted == shards.digest_keys(state["count_live"], state["xor"]):
            return shard
        return shards.recount(store.root, shard, _reviews(store, shard, pl.col("status") == "live"))

    manifest.shards = list(map_ordered(count, manifest.shards))
    xor = run.count_reviews = 0
    for state in states.values():
        xor ^= state["xor"]
        run.count_reviews += state["count_live"]
    manifest.digests["reviews"] = shards.digest_keys(run.count_reviews, xor)


def scan(store: Store) -> pl.LazyFrame:
    return pl.scan_parquet(store.root / str(store.manifest.ledger), glob=False)


def patterns(store: Store, files: Iterable[str | None]) -> list[str]:
    """Paths as DuckDB takes them."""
    return [glob.escape(str(store.root / file)) for file in files if file]


def ask(store: Store, step: str, **inputs: Any) -> pl.DataFrame:
    """Run a file of `sql/store/`, which may read `$ledger`, `$reviews` and `$counts`."""
    with _connect(store) as connection:
        return database.run(f"store/{step}", connection, **_files(store), **inputs)


def tombstones(store: Store) -> pl.DataFrame:
    if file := store.manifest.tombstones:
        return pl.read_parquet(store.root / file, glob=False)
    return pl.DataFrame(schema={"mark": pl.UInt64})


def _connect(store: Store) -> database.Connection:
    connection = database.connect()
    connection.execute("set memory_limit = ?", [_MEMORY_LIMIT])
    connection.execute("set temp_directory = ?", [str(store.spill)])
    return connection


def _files(store: Store) -> dict[str, list[str]]:
    manifest = store.manifest
    return {
        "ledger": patterns(store, [manifest.ledger]),
        "reviews": patterns(store, (shard.reviews for shard in manifest.shards)),
        "counts": patterns(store, (shard.counts for shard in manifest.shards)),
    }


def _write_ledger(store: Store, run: Run, since: pl.LazyFrame | None) -> dict[str, dict[str, Any]]:
    """The state of each shard under the new ledger."""
    manifest = store.manifest
    if not manifest.shards or not manifest.dumps:
        manifest.shards, manifest.ledger = [], None
        return {}
    rows = [
        (dump.id, Path(dump.sightings).name, dump.is_dropped, dump.is_dense, dump.starts_low)
        for dump in oldest_first(manifest.dumps)
    ]
    dumps = pl.DataFrame(rows, _DUMPS, orient="row").with_row_index("recency")
    dense = [dump.sightings for dump in manifest.dumps if dump.is_dense and not dump.is_dropped]
    numbered = dumps.select("dump").clear()
    if dense:
        numbered = ask(store, "row_numbered", dumps=dumps, sightings=patterns(store, dense))
    before = (
        pl.LazyFrame(schema={"review": pl.UInt64, "since": pl.Int32}) if since is None else since
    )
    manifest.ledger = store.new_file("state")
    with _connect(store) as connection:
        database.execute(
            "store/ledger",
            connection,
            reviews=_files(store)["reviews"],
            sightings=patterns(store, (dump.sightings for dump in manifest.dumps)),
            dumps=dumps,
            row_numbered=numbered,
            tombstones=tombstones(store),
            live_before=before.collect(),
            window_days=manifest.settings.get("window"),
            run=run.number,
            target=str(store.root / manifest.ledger),
        )
    return {row["shard"]: row for row in ask(store, "shard_states").iter_rows(named=True)}


def _purge(store: Store, shard: Shard, state: dict[str, Any]) -> Shard | None:
    if not state["count_unwanted"]:
        return shard
    kept = _reviews(store, shard, pl.col("status") != "unwanted")
    return shards.extract(store.root, [(shard, kept)]) if len(kept) else None


def _reviews(store: Store, shard: Shard, condition: pl.Expr) -> pl.Series:
    return scan(store).filter(condition, shard=_name(shard)).select("review").collect()["review"]


def _name(shard: Shard) -> str:
    return Path(shard.reviews).name
