"""Gives each row its key, and tells apart the many people who wrote the same few words.

Rows with no id and the same text, rating, date and item are numbered as copies 0, 1, 2 and so on.
A dump that overlaps earlier ones uses their numbers again, and any other dump counts on.
"""

import numpy as np
import polars as pl

SHORT_BYTES = 20  # Anybody may write a text that is shorter.
_PERSONAL_BYTES = 64  # A text this long is one person's, however often a dump has it.
_MIN_OVERLAP = 0.02  # Unrelated dumps share a few texts by chance.
# The item, where it is needed to tell two reviews apart.
TOPIC = pl.when(pl.col("text_bytes") < _PERSONAL_BYTES).then("item_hash").otherwise(0)
_LIKE = ("content", "topic")


def number_copies(rows: pl.DataFrame, near: pl.DataFrame, has_row_numbers: bool) -> pl.DataFrame:
    """`rows` with the `copy` and the key `review` that they are stored under."""
    size = pl.col("text_bytes")
    rows = rows.with_columns(
        id_hash=pl.lit(None, pl.UInt64) if has_row_numbers else "id_hash",
        topic=TOPIC,
    )
    is_repeated = ~rows["content"].is_unique()
    is_common = (size < SHORT_BYTES) | (is_repeated & (size < _PERSONAL_BYTES))
    # One person's text counts once for each item or kept value that it comes with.
    personal = rows.filter(is_repeated, ~is_common).select(
        "place", copy=pl.col("without_id").rank("dense").over("content") - 1
    )
    common = rows.filter(is_common)
    if len(common):
        common = common.join(
            _first_numbers(common, rows.remove(is_common), near), on=_LIKE, maintain_order="left"
        )
        numbered = common.select("place", copy=pl.col("first") + pl.int_range(pl.len()).over(_LIKE))
        personal = pl.concat([personal, numbered], how="vertical_relaxed")
    copies = np.zeros(len(rows), np.uint32)
    copies[personal["place"].to_numpy()] = personal["copy"].to_numpy()
    rows = rows.with_columns(copy=copies)
    without_id = pl.col("without_id").xor(_scrambled(rows["copy"]))
    return rows.with_columns(
        review=pl.when(pl.col("id_hash").is_null()).then(without_id).otherwise("with_id")
    )


def likeness(rows: pl.DataFrame) -> pl.Series:
    """A hash that rows share when nothing but an id or a kept column tells them apart."""
    return (rows["content"] ^ rows["topic"] ^ _scrambled(rows["copy"])).alias("likeness")


def _first_numbers(common: pl.DataFrame, telling: pl.DataFrame, near: pl.DataFrame) -> pl.DataFrame:
    shared = near.join(
        telling.select("key", "date"), on=["key", "date"], how="semi", nulls_equal=True
    )
    if shared["key"].n_unique() >= _MIN_OVERLAP * len(telling):
        used = near.filter(pl.col("dump").is_in(shared["dump"].unique().implode()))
        firsts = used.group_by(_LIKE).agg(first=pl.col("copy").min())
    else:
        firsts = near.group_by(_LIKE).agg(first=pl.col("copy").max() + 1)
    return common.select(_LIKE).unique().join(firsts, on=_LIKE, how="left").fill_null(0)


def _scrambled(copies: pl.Series) -> pl.Series:
    """Copy 0 leaves a hash as it is."""
    return pl.Series(copies.to_numpy().astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15))
