"""Hashes that keep a forgotten review out when it comes again with too little to be known by."""

import polars as pl

from lexadapt.store.folder import Store
from lexadapt.store.ingest.identity import TELLING_BYTES

_TEXT_WITH_ID = pl.col("text_hash").xor(pl.col("given_id_hash"))


def add(store: Store, rows: pl.DataFrame) -> None:
    """A short text is many people's, and so is a row number. Only a longer text bars a row."""
    is_telling = pl.col("text_bytes") >= TELLING_BYTES
    marks = rows.select(
        text=pl.when(is_telling & (pl.col("is_once") | pl.col("is_personal"))).then("text_hash"),
        with_id=pl.when("is_once", ~pl.col("counts_from_start")).then(_TEXT_WITH_ID),
    )
    new = marks.unpivot(value_name="mark").select("mark", is_old=False).drop_nulls()
    store.manifest.tombstones = store.write("state", pl.concat([_read(store), new]).unique())


def bars(store: Store, rows: pl.DataFrame) -> pl.Series:
    marks = _read(store)
    known = marks["mark"].implode()
    is_marked = pl.col("text_hash").is_in(known) | _TEXT_WITH_ID.is_in(known).fill_null(False)
    is_barred = rows.select(is_marked).to_series()
    if marks["is_old"].any():
        from lexadapt.store.migration.files import has_old_mark

        is_barred |= has_old_mark(rows, marks.filter("is_old")["mark"])
    return is_barred


def _read(store: Store) -> pl.DataFrame:
    if file := store.manifest.tombstones:
        return store.read(file).collect()
    return pl.DataFrame(schema={"mark": pl.UInt64, "is_old": pl.Boolean})
