"""Files of a store that are missing or cut short."""

import logging

from lexadapt.runtime.errors import LexadaptError
from lexadapt.store.folder import Store
from lexadapt.store.manifest import Manifest

log = logging.getLogger(__name__)


def damaged_files(store: Store) -> set[str]:
    return {file for file in store.manifest.data_files() if not store.is_sound(file)}


def describe(store: Store, damaged: set[str]) -> str:
    others = f" and {len(damaged) - 1:,} more" if len(damaged) > 1 else ""
    return f"The store has missing or damaged files: {store.root / min(damaged)}{others}."


def repair(store: Store, force: bool) -> None:
    """Take damaged files out of the manifest, so that the next update makes them again.

    It takes `force` to give up those that cannot be derived from the others.
    """
    manifest, damaged = store.manifest, damaged_files(store)
    for run in manifest.runs:
        run.report = run.report if run.report and store.is_sound(run.report) else None
    if not damaged:
        return
    if manifest.tombstones in damaged:
        raise LexadaptError(
            f"{describe(store, {str(manifest.tombstones)})} It keeps forgotten reviews out, "
            "so restore it from a backup."
        )
    if manifest.ledger and manifest.ledger not in damaged:
        _list_again(store, damaged)
    if (lost := damaged & _originals(manifest)) and not force:
        raise LexadaptError(
            f"{describe(store, lost)} Nothing was changed. Restore them from a backup, or use "
            "`lexadapt run --force` to go on without them and read the dumps again."
        )
    log.warning(f"{describe(store, damaged)} Rebuilding what it can.")
    _drop_originals(manifest, lost)
    for shard in manifest.shards:
        if damaged.intersection(shard.files()):
            shard.tagging_digest = ""
    manifest.tables = {name: file for name, file in manifest.tables.items() if file not in damaged}
    manifest.ledger = None if manifest.ledger in damaged or lost else manifest.ledger
    manifest.base = None if manifest.base in damaged else manifest.base
    outdated = ("recipe", "candidate") if lost else ("recipe",)
    manifest.digests = {
        key: value for key, value in manifest.digests.items() if key not in outdated
    }


def _list_again(store: Store, damaged: set[str]) -> None:
    """The ledger knows which reviews a dump brought first, and the file itself knows the rest."""
    for dump in store.manifest.dumps:
        if dump.listing in damaged:
            own = store.read(str(store.manifest.ledger)).filter(dump=dump.id).select("review")
            dump.listing = store.write("listings", own.with_row_index("place").collect())
            dump.is_outdated = True


def _originals(manifest: Manifest) -> set[str]:
    return {
        *(shard.reviews for shard in manifest.shards),
        *(dump.listing for dump in manifest.dumps),
        *(file for version in manifest.versions for file in (version.file, version.fitted)),
    }


def _drop_originals(manifest: Manifest, lost: set[str]) -> None:
    has_lost_reviews = any(shard.reviews in lost for shard in manifest.shards)
    manifest.shards = [shard for shard in manifest.shards if shard.reviews not in lost]
    for dump in manifest.dumps:
        dump.is_outdated |= has_lost_reviews or dump.listing in lost
        dump.listing = "" if dump.listing in lost else dump.listing
    manifest.versions = [each for each in manifest.versions if not {each.file, each.fitted} & lost]
    manifest.version = manifest.version if manifest.current else None
