"""Hashes that keep forgotten reviews out, even if they return with too little to be known by."""

import polars as pl

from lexadapt.store.folder import Store
from lexadapt.store.rows import scan_rows

_ANYBODYS_BYTES = 24  # Anybody may write a text that is shorter.
_TEXT_WITH_ID = pl.col("wording").xor(pl.col("given_id_hash"))


def add_tombstones(store: Store, rows: pl.DataFrame) -> None:
    """A stock phrase is many people's, and so is a row number, so those bar nothing."""
    is_same = pl.col("wording").is_in(rows["wording"].implode())
    is_other = ~pl.col("review").is_in(rows["review"].implode())
    others = scan_rows(store).filter(is_same, is_other).select("wording").unique().collect()
    is_theirs_alone = ~pl.col("wording").is_in(others["wording"].implode())
    is_own = pl.col("is_long") | (is_theirs_alone & (pl.col("text_bytes") >= _ANYBODYS_BYTES))
    marks = rows.select(
        text=pl.when(is_own).then("wording"),
        with_id=pl.when("is_once", ~pl.col("counts_from_start")).then(_TEXT_WITH_ID),
    )
    new = marks.unpivot(value_name="mark").select("mark", is_old=False).drop_nulls()
    store.manifest.tombstones = store.write("state", pl.concat([_tombstones(store), new]).unique())


def is_barred(store: Store, rows: pl.DataFrame) -> pl.Series:
    marks = _tombstones(store)
    known = marks["mark"].implode()
    is_marked = pl.col("wording").is_in(known) | _TEXT_WITH_ID.is_in(known).fill_null(False)
    barred = rows.select(is_marked).to_series()
    if marks["is_old"].any():
        from lexadapt.store.migration.files import has_old_mark

        barred |= has_old_mark(rows, marks.filter("is_old")["mark"])
    return barred


def _tombstones(store: Store) -> pl.DataFrame:
    if file := store.manifest.tombstones:
        return store.read(file).collect()
    return pl.DataFrame(schema={"mark": pl.UInt64, "is_old": pl.Boolean})
