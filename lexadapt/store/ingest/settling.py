"""Brings the rows' fates and the shards up to date, for the reviews that something has touched."""

from collections.abc import Iterator
from datetime import date, timedelta

import polars as pl

from lexadapt.runtime.memory import among
from lexadapt.store.folder import Store
from lexadapt.store.ingest.identity import IS_COUNTED, resolve
from lexadapt.store.rows import BATCH_ROWS, Texts, scan_rows, with_dumps, write_rows
from lexadapt.store.shards import VALUES, ShardWriter

RESOLVED = (
    *("review", "dump", "row", "source", "fate", "is_forgotten", "text_hash", "text_bytes"),
    *("wording", "start", "is_cut"),
    *("id", "date", "rating", "label", "item_hash", "kept", "stated_language"),
)


def history(store: Store, reviews: pl.Series) -> pl.DataFrame:
    """All the rows of these reviews."""
    return with_dumps(store, among(scan_rows(store).select(RESOLVED), reviews.alias("review")))


def without_repeats(store: Store, rows: pl.DataFrame) -> pl.DataFrame:
    """A full export repeats nearly all of the store, and such rows change nothing."""
    known = rows.filter(fate="known")["review"]
    if known.is_empty() or not store.manifest.shards:
        return rows
    same = [name for name in VALUES if name not in ("item", "dump", "source")]
    stored = among(store.scan_reviews().select(*same, "dump"), known)
    stored = with_dumps(store, stored).select(*same, first_turn="turn")
    joined = rows.join(stored, on=same, how="left", nulls_equal=True, maintain_order="left")
    is_repeat = (pl.col("first_turn") < pl.col("turn")) & (pl.col("fate") == "known")
    return joined.remove(is_repeat & ~pl.col("is_forgotten")).drop("first_turn")


def settle(store: Store, touched: pl.Series, texts: Texts, writer: ShardWriter) -> None:
    if not store.manifest.dumps:
        return
    spellings, misspelt = _spellings(store)
    touched = pl.concat([touched, misspelt, _move_window(store)])
    start = store.manifest.window_start
    is_outside = pl.col("date") <= date.fromisoformat(start) if start else pl.lit(False)
    for reviews in _slices(touched.unique(maintain_order=True)):
        before = history(store, reviews).sort("turn", "row")
        with store.connect() as connection:
            rows, standing = resolve(before, connection)
        _note_fates(store, rows.filter(rows["fate"] != before["fate"]))
        standing = standing.remove(is_outside).join(spellings, on="item_hash", how="left")
        others = rows.join(standing, on=["review", "text_hash"], how="anti")
        texts.keep(others.filter(pl.col("fate") != "forgotten"))
        writer.replace(reviews, standing.select(*VALUES, "text_bytes"), texts)


def _slices(reviews: pl.Series) -> Iterator[pl.Series]:
    return (reviews[first : first + BATCH_ROWS] for first in range(0, len(reviews), BATCH_ROWS))


def _note_fates(store: Store, changed: pl.DataFrame) -> None:
    dumps = {each.id: each for each in store.manifest.dumps}
    for (name,), own in changed.group_by("dump"):
        rows = store.read(dumps[str(name)].rows).collect().update(own["row", "fate"], on="row")
        is_forgotten = pl.col("fate") == "forgotten"
        write_rows(store, dumps[str(name)], rows.with_columns(is_forgotten=is_forgotten))


def _spellings(store: Store) -> tuple[pl.DataFrame, pl.Series]:
    """Items that differ only in case are spelt as the oldest dump has them.

    Also returns the stored reviews that have another spelling.
    """
    items = scan_rows(store).select("item_hash", "item").drop_nulls()
    found = items.unique(maintain_order=True).collect(engine="streaming")
    is_first, misspelt = pl.col("item_hash").is_first_distinct(), pl.Series([], dtype=pl.UInt64)
    if store.manifest.shards and len(others := found.remove(is_first)["item"]):
        stored = store.scan_reviews().filter(pl.col("item").is_in(others.implode()))
        misspelt = stored.select("review").collect()["review"]
    return found.filter(is_first), misspelt


def _move_window(store: Store) -> pl.Series:
    """It ends at the newest believable date. Returns the reviews that enter or leave it."""
    manifest, old, new = store.manifest, store.manifest.window_start, None
    if days := manifest.settings.window:
        dates = scan_rows(store).filter(IS_COUNTED).select("dump", "date").unique().collect()
        is_believable = pl.col("date") <= pl.col("arrived") + timedelta(1)
        newest = with_dumps(store, dates).filter(is_believable)["date"].max()
        new = str(newest - timedelta(days)) if isinstance(newest, date) else None
    if new == old:
        return pl.Series("review", [], pl.UInt64)
    manifest.window_start = new
    first, last = sorted(date.fromisoformat(each) if each else date.min for each in (old, new))
    rows = scan_rows(store).filter(pl.col("date").is_between(first, last, closed="right"))
    return rows.select("review").collect()["review"]
