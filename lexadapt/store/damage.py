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
    if (lost := damaged & _originals(manifest)) and not force:
        raise LexadaptError(
            f"{describe(store, lost)} Nothing was changed. Restore them from a backup, or use "
            "`lexadapt run --force` to go on without them and read the dumps again."
        )
    log.warning(f"{describe(store, damaged)} Rebuilding what it can.")
    _drop_originals(manifest, lost)
    for shard in manifest.shards:
        if damaged.intersection(shard.files()):
            shard.tagging_digest = ""  # So it is made again from its texts.
    manifest.tables = {name: file for name, file in manifest.tables.items() if file not in damaged}
    manifest.base = None if manifest.base in damaged else manifest.base
    outdated = ("recipe", "candidate") if lost else ("recipe",)
    manifest.digests = {
        key: value for key, value in manifest.digests.items() if key not in outdated
    }


def _originals(manifest: Manifest) -> set[str]:
    return {
        *(shard.reviews for shard in manifest.shards),
        *(dump.rows for dump in manifest.dumps),
        *manifest.spare_texts,
        *(file for version in manifest.versions for file in (version.file, version.fitted)),
    }


def _drop_originals(manifest: Manifest, lost: set[str]) -> None:
    texts = {*manifest.spare_texts, *(shard.reviews for shard in manifest.shards)}
    manifest.shards = [shard for shard in manifest.shards if shard.reviews not in lost]
    manifest.spare_texts = [file for file in manifest.spare_texts if file not in lost]
    manifest.dumps = [dump for dump in manifest.dumps if dump.rows not in lost]
    for dump in manifest.dumps:
        dump.is_outdated |= bool(texts & lost)
    manifest.versions = [each for each in manifest.versions if not {each.file, each.fitted} & lost]
    manifest.version = manifest.version if manifest.current else None
