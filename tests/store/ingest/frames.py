"""Dumps to reviews with no store: the same steps and queries, on frames."""

from datetime import date

import polars as pl

from lexadapt.store.ingest import identity

CELLS = pl.Schema(
    {"id": pl.String, "text": pl.String, "rating": pl.Float32, "date": pl.Date, "item": pl.String}
)
_READ = pl.Schema(CELLS | {"date_cell": pl.String})
_ORDINARY = {
    **dict.fromkeys(["label", "kept", "stated_language"], pl.lit(None, pl.String)),
    **dict.fromkeys(["is_forgotten", "is_forced", "is_vouched_for"], False),
    **dict.fromkeys(["bars_after", "cut_row"], pl.lit(None, pl.UInt32)),
    "status": pl.lit("accepted"),
    "number": pl.col("turn"),
    "arrived": date(2030, 1, 1),
}


def described(rows, names_id=False, names_source=False):
    """`rows` have the `CELLS`, and their dump's `dump`, `turn` and `source`."""
    rows = identity.with_hashes(rows).with_columns(
        rows.get_column("date_cell", default=pl.lit(None, pl.String).alias("date_cell")),
        identity.own_keys("0", pl.int_range(len(rows), eager=True)),
        **_ORDINARY,
        row=pl.int_range(pl.len(), dtype=pl.UInt32).over("dump"),
        has_named_ids=names_id,
        has_named_source=names_source,
    )
    return identity.describe(rows)


def placed(rows):
    return identity.identify(rows, rows.clear().with_columns(review="key"))


def standing(rows):
    _, reviews = identity.resolve(rows)
    return reviews.join(rows.select("text_hash", "text").unique("text_hash"), on="text_hash")


def rows_of(*dumps, sources=None, **named):
    """The rows of the dumps, oldest first, each with its review."""
    frames = (
        dump.with_columns(**{name: None for name in _READ if name not in dump.columns})
        .select(_READ.names())
        .cast(_READ)
        .with_columns(turn=turn, dump=pl.lit(str(turn)), source=pl.lit(source))
        for turn, (dump, source) in enumerate(zip(dumps, sources or "s" * len(dumps), strict=True))
    )
    return placed(described(pl.concat(frames), **named))


def texts_from(*dumps, **settings):
    return sorted(standing(rows_of(*dumps, **settings))["text"])
