"""Keeps the shards in step with the arrivals, the tagger and the ledger."""

from collections.abc import Iterable, Iterator
from functools import partial

import polars as pl

from lexadapt.adapting import Settings
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store import shards
from lexadapt.store.folder import Store
from lexadapt.store.ingest import ledger
from lexadapt.store.ingest.arrivals import Arrival
from lexadapt.store.records import StoredShard
from lexadapt.text.tagging.texts import Tagging

# Every shard has a fixed cost each night, so those of small nights are joined.
_SMALL_BYTES = 1 << 20
_MAX_SMALL_SHARDS = 6


def store_reviews(
    store: Store,
    arrivals: Iterable[Arrival],
    tagging: Tagging,
    settings: Settings,
    cluster: str | None,
) -> int:
    """Store new reviews, and tag again those that were tagged in another way. Says how many."""
    manifest, wanted = store.manifest, shards.tagging_digest(tagging)
    outdated = [each for each in manifest.shards if each.tagging_digest != wanted]

    def untagged() -> Iterator[pl.DataFrame]:
        for shard in outdated:
            yield shards.read_reviews(store.root, shard).select(shards.STORED.names())
        for arrival in arrivals:
            yield from arrival.reviews()

    work = partial(shards.write_shard, store.root, tagging, settings)
    written = list(map_ordered(work, shards.fill_shards(untagged()), cluster))
    manifest.shards = [each for each in manifest.shards if each.tagging_digest == wanted]
    manifest.shards += [shard for shard, _ in written]

    small = [each for each in manifest.shards if each.text_bytes < _SMALL_BYTES]
    if len(small) > _MAX_SMALL_SHARDS and (joined := shards.extract(store.root, small)):
        manifest.shards = [*(each for each in manifest.shards if each not in small), joined]
    return sum(count for _, count in written)


def refresh_summaries(
    store: Store, states: pl.DataFrame, tagging: Tagging, settings: Settings
) -> None:
    """Summarise again the shards in which other reviews count than before."""
    recipe = settings.summary_recipe
    live = {number: ledger.live_digest(rows) for (number,), rows in states.group_by("shard")}

    def refreshed(numbered: tuple[int, StoredShard]) -> StoredShard:
        number, shard = numbered
        if shard.summary_digest == shards.summary_digest(recipe, live[number]):
            return shard
        reviews = ledger.live_reviews(store, number)
        return shards.summarise_again(store.root, tagging, settings, shard, reviews)

    store.manifest.shards = list(map_ordered(refreshed, enumerate(store.manifest.shards)))
