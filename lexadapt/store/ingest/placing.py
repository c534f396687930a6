"""Finds the review of each row, for the dumps that are new or are read in another way now."""

from datetime import timedelta

import polars as pl

from lexadapt.store.digests import digest, release
from lexadapt.store.folder import Store
from lexadapt.store.ingest import identity
from lexadapt.store.ingest.conventions import interpret
from lexadapt.store.records import Dump
from lexadapt.store.rows import batches, scan_rows, with_dumps, write_rows
from lexadapt.store.tombstones import is_barred

# What `describe` needs and a file of rows does not.
_WORKING = ("key", "own_key", "is_first_twin", "has_named_source", "is_vouched_for")
_NOT_COMPARED = pl.selectors.string() - pl.selectors.by_name("dump", "source")


def place_rows(store: Store, run: int) -> tuple[list[Dump], pl.Series]:
    """Returns the dumps that were placed anew, and the other reviews that gained or lost a row."""
    dumps, moved = store.manifest.dumps, [pl.Series("review", [], pl.UInt64)]
    stale = [each for each in dumps if each.placed_as != _placed_as(store, each)]
    pending = _with_later_dumps(store, stale)
    waiting = {each.id for each in pending}
    for batch in batches(pending):
        files = [store.read(each.rows).collect() for each in batch]
        rows = pl.concat(map(_interpreted, [store] * len(batch), batch, files), how="diagonal")
        rows = identity.describe(with_dumps(store, rows))
        settled = [each for each in dumps[: dumps.index(batch[-1])] if each.id not in waiting]
        sharing = _sharing(store, settled, rows)
        with store.connect(max(len(rows), len(sharing))) as connection:
            rows = identity.identify(rows, sharing, connection)
        is_first = pl.col("review") == pl.col("own_key")
        is_new = pl.col("dump").is_in([each.id for each in batch if each.run == run])
        rows = rows.with_columns(
            is_forgotten=pl.col("is_forgotten") | (is_first & is_new & is_barred(store, rows)),
            # A first guess, which saves writing most files twice.
            fate=pl.coalesce("fate", pl.when(is_first).then(pl.lit("new")), pl.lit("known")),
        )
        parts = rows.drop(_WORKING).partition_by("dump", as_dict=True)
        for dump, old in zip(batch, files, strict=True):
            new = parts.get((dump.id,), rows.drop(_WORKING).clear())
            has_moved = old["review"].ne_missing(new["review"]) & old["review"].is_not_null()
            moved += [old["review"].filter(has_moved), new["review"].filter(has_moved)]
            write_rows(store, dump, new)
            dump.placed_as = _placed_as(store, dump)
            waiting.remove(dump.id)
    return stale, pl.concat(moved)


def _placed_as(store: Store, dump: Dump) -> str:
    """A new release may have a better rule."""
    is_named = dump.named in store.manifest.named_sources
    return digest([dump.source, dump.scale, dump.date_order, is_named, release()])


def _with_later_dumps(store: Store, stale: list[Dump]) -> list[Dump]:
    """A dump that comes late takes its turn, and those after it take theirs again if need be."""
    dumps, names = store.manifest.dumps, {each.id for each in stale}
    since = dumps[dumps.index(stale[0]) :] if stale else []
    if later := [each for each in since if each.id not in names]:
        for dump in stale:
            own = store.read(dump.rows).select("wording", "start", "given_id_hash", "review")
            rows = own.collect()
            is_near = identity.shares_with(rows) | pl.col("review").is_in(rows["review"].implode())
            if len(scan_rows(store, later).filter(is_near).select("row").head(1).collect()):
                return since
    return stale


def _interpreted(store: Store, dump: Dump, rows: pl.DataFrame) -> pl.DataFrame:
    rows = interpret(dump, rows)
    dump.count_rated, dump.count_fives = rows["rating"].count(), int((rows["rating"] == 5).sum())
    return rows.with_columns(
        own_key=pl.coalesce("old_key", identity.own_keys(dump.id, rows["row"])),
        dump=pl.lit(dump.id),
        source=pl.lit(dump.source),
        has_named_ids=bool(dump.reading.id),
        has_named_source=dump.named in store.manifest.named_sources,
        is_vouched_for=dump.is_vouched_for,
    )


def _sharing(store: Store, settled: list[Dump], rows: pl.DataFrame) -> pl.DataFrame:
    """The settled rows that matter to these. Of a row that many dumps repeat, the last will do."""
    if not settled or rows.is_empty():
        return rows.clear()
    stored = scan_rows(store, settled).drop(_NOT_COMPARED).with_row_index()
    near = stored.filter(identity.shares_with(rows))
    if not rows["date"].has_nulls():  # A store may hold "Good" a million times.
        first, last = rows["date"].min() - timedelta(1), rows["date"].max() + timedelta(1)  # type: ignore[operator]
        has_id = pl.col("given_id_hash").is_in(rows["given_id_hash"].implode())
        near = near.filter(
            pl.col("date").is_between(first, last).fill_null(True) | pl.col("is_telling") | has_id
        )
    versions = near.group_by("review", "given_id_hash", "has_id", "wording")
    last = versions.agg(pl.col("index").max()).select("index").collect(engine="streaming")["index"]
    if last.is_empty():
        return rows.clear()
    return with_dumps(store, stored.filter(pl.col("index").is_in(last.implode())).collect())
