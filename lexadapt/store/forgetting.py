"""`forget`: reviews leave every file of a store, and only hashes stay to keep them out."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from lexadapt.runtime.errors import InputError
from lexadapt.store.folder import Store
from lexadapt.store.ingest import ledger
from lexadapt.store.locking import writing
from lexadapt.store.publish.unlearning import unlearn
from lexadapt.store.records import StoredShard
from lexadapt.store.runs import begin
from lexadapt.store.update import Update

log = logging.getLogger(__name__)

# A text of this many tokens is one person's, whatever date or rating it comes with.
_PERSONAL_TOKENS = 20
# With its id, a shorter one is.
_TELLING_TOKENS = 5


def forget(
    reviews: str | int | Sequence[str | int], store: str | Path, *, source: str | None = None
) -> dict[str, Any]:
    """Erase reviews for good, named by id or by the store's key, and adapt without them.

    `source` says whose ids they are, where sources share ids.
    """
    given = [reviews] if isinstance(reviews, str | int) else reviews
    names = pl.DataFrame({"name": [str(name).strip() for name in given]}, {"name": pl.String})
    with writing(store) as opened:
        manifest, this = opened.manifest, begin(opened, "forget")
        update = Update(opened, this)
        if any(not shard.tagging_digest for shard in manifest.shards):  # Tokens were damaged.
            update.settle()
        found = _find(opened, names.unique(), source)
        tombstones = pl.concat([ledger.tombstones(opened), _tombstones(found)])
        manifest.tombstones = opened.write("state", tombstones)
        before = list(manifest.shards)
        update.settle()
        _unlearn_erased(opened, before)
        for run in manifest.runs:  # Any of them may quote the reviews, or name what they said.
            run.report = None
        update.publish()
        this.message = f"Forgot {found['name'].n_unique():,} review(s). {this.message}".strip()
        return update.commit(spare_readers=False)


def _find(store: Store, names: pl.DataFrame, source: str | None) -> pl.DataFrame:
    found = pl.DataFrame()
    if store.manifest.ledger:
        files = store.patterns(shard.reviews for shard in store.manifest.shards)
        found = ledger.ask(store, "named_reviews", names=names, reviews=files, source=source)
    if found.is_empty():
        raise InputError("The store holds none of these reviews. Are they forgotten already?")
    counting = found.filter(pl.col("status").is_in(["live", "expired"]))
    if len(shared := counting.filter(pl.col("name").is_duplicated())):
        name = shared["name"][0]
        sources = shared.filter(name=name)["source"].unique().sort()
        raise InputError(
            f"The id {name} is used by the sources {', '.join(sources)}. Choose with --source."
            if len(sources) > 1
            else f"The id {name} is only a row number, which several reviews have. "
            "Name the one to forget by its key: the column `review` of the view `reviews`."
        )
    if len(absent := names.join(found, on="name", how="anti")):
        log.warning(f"{len(absent):,} not in the store, such as {absent['name'][0]!r}.")
    return found


def _tombstones(found: pl.DataFrame) -> pl.DataFrame:
    """Hashes by which sql/store/ledger.sql knows the reviews if they come again."""
    length = pl.col("count_tokens")
    marked = found.with_columns(
        id_with_text=pl.when(length >= _TELLING_TOKENS).then(pl.col("id_hash").xor(pl.col("key"))),
        is_personal=length >= _PERSONAL_TOKENS,
    )
    return marked.select(ledger.TOMBSTONES.names()).cast(ledger.TOMBSTONES)


def _unlearn_erased(store: Store, before: list[StoredShard]) -> None:
    """The erased reviews are those that the shards had `before`, and no longer have."""

    def only_in(own: list[StoredShard], others: list[StoredShard]) -> list[StoredShard]:
        files = {shard.reviews for shard in others}
        return [shard for shard in own if shard.reviews not in files]

    def keys(shards: list[StoredShard]) -> pl.Series:
        parts = (store.read(shard.reviews).select("id").collect()["id"] for shard in shards)
        return pl.concat([pl.Series(dtype=pl.UInt64), *parts])

    old, new = only_in(before, store.manifest.shards), only_in(store.manifest.shards, before)
    held = keys(old)
    unlearn(store, held.filter(~held.is_in(keys(new).implode())), old)
