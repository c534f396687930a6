"""The data files of format 1, written anew. The old ones stay whole until the commit."""

import uuid
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexadapt.io import source_name
from lexadapt.lexicon.file import load_lexicon
from lexadapt.store.folder import Store
from lexadapt.store.ingest import ledger
from lexadapt.store.ingest.arrivals import as_stored
from lexadapt.store.ingest.copies import TOPIC
from lexadapt.store.ingest.known import Known
from lexadapt.store.ingest.sources import Placement
from lexadapt.store.ingest.staging import Staged, identify
from lexadapt.store.manifest import FORMAT_VERSION
from lexadapt.store.records import StoredShard
from lexadapt.store.settings import Reading


def upgrade_files(store: Store) -> None:
    manifest = store.manifest
    _upgrade_lexicons(store)
    if manifest.tombstones:
        manifest.tombstones = store.write("state", _tombstones(store.read(manifest.tombstones)))
    if manifest.shards:
        parts = [_stage(store, shard) for shard in manifest.shards]
        with_ids = _find_sources(store, Staged.of(parts))
        for shard, part in zip(manifest.shards, parts, strict=True):
            _store_again(store, shard, part, with_ids)
        ledger.settle(store, len(manifest.runs))
    flags = Reading(scale=manifest.settings.scale, date_order=manifest.settings.date_order)
    manifest.source_flags = {dump.source: flags for dump in manifest.dumps if flags.given()}
    manifest.format_version = FORMAT_VERSION


def _upgrade_lexicons(store: Store) -> None:
    """They gain the column `language`."""
    manifest, new, languages = store.manifest, {}, {}
    files = {file for version in manifest.versions for file in (version.file, version.fitted)}
    for file in filter(None, {manifest.base, *files}):
        lexicon = load_lexicon(store.root / file)
        new[file], languages[file] = store.write_lexicon(lexicon), lexicon.language
    manifest.base = new.get(manifest.base or "")
    for version in manifest.versions:
        version.parts = {languages[version.file]: version.parts[""]}
        version.file, version.fitted = new[version.file], new[version.fitted]


def _tombstones(old: pl.LazyFrame) -> pl.DataFrame:
    """Format 1 did not say which kind of hash a mark is, so each stands for every kind."""
    marks = dict.fromkeys(
        ["review", "id_hash", "key", "content", "likeness", "id_with_text"], "mark"
    )
    rows = old.select(**marks, topic=0, copy=0, dump=None, source=None, is_personal=True)
    return rows.select(ledger.TOMBSTONES.names()).cast(ledger.TOMBSTONES).collect()


def _stage(store: Store, shard: StoredShard) -> Path:
    absent = dict.fromkeys(["item", "kept", "stated_language"], pl.lit(None, pl.String))
    reviews = store.read(shard.reviews).rename({"source_id": "given_id"}).with_columns(**absent)
    store.spill.mkdir(exist_ok=True)
    part = store.spill / f"{uuid.uuid4().hex}.parquet"
    identify(reviews.collect()).write_parquet(part, compression="lz4")
    return part


def _find_sources(store: Store, stored: Staged) -> pl.Series:
    """Place the dumps as if they came again. Returns the reviews whose ids are true ones."""
    manifest = store.manifest
    dumps, old_ledger, manifest.dumps, manifest.ledger = manifest.dumps, manifest.ledger, [], None
    known, with_ids = Known(store), [pl.Series(dtype=pl.UInt64)]
    manifest.ledger = old_ledger
    every = stored.rows.with_columns(
        review=pl.coalesce("with_id", "without_id"), topic=TOPIC, copy=0
    )
    for dump in sorted(dumps, key=lambda each: each.run):
        listing = store.read(dump.listing).collect()
        rows = listing.join(every.drop("place"), on="review", maintain_order="left")
        near = known.near(rows)
        places = [path for path, seen in manifest.locations.items() if seen.dump == dump.id]
        dump.series = list(dict.fromkeys(map(source_name, [dump.location or dump.name, *places])))
        placement = Placement(manifest, dump, replace(stored, rows=rows), known, near)
        placement.decide(None, is_from_format_1=True)
        manifest.dumps.append(dump)
        if dump.has_row_numbers:
            rows = rows.with_columns(id_hash=None)
        else:
            with_ids.append(rows["review"])
        known.add(rows.join(near, on="review", how="anti"), dump.id, stored.parts)
    return pl.concat(with_ids).unique()


def _store_again(store: Store, shard: StoredShard, part: Path, with_ids: pl.Series) -> None:
    old = pl.read_parquet(part, glob=False).with_columns(copy=pl.lit(0, pl.UInt32))
    reviews = as_stored(old, ~pl.col("id").is_in(with_ids.implode()))
    shard.reviews, shard.text_bytes = store.new_file("reviews"), int(old["text_bytes"].sum())
    reviews.hstack(old["language", "count_tokens"]).write_parquet(
        store.root / shard.reviews, compression="lz4"
    )
    part.unlink()
