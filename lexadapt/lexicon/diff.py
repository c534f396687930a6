"""What differs between two lexicons."""

import polars as pl

from lexadapt.lexicon.file import Lexicon


def changes(before: Lexicon, after: Lexicon) -> pl.DataFrame:
    """The terms whose polarity differs, those that move most scores first. An absent term is 0."""
    old = before.table.select("term", "pos", before="polarity")
    new = after.table.select("term", "pos", "tf_pos", "tf_neg", "df", after="polarity")
    return (
        new.join(old, on=["term", "pos"], how="full", coalesce=True)
        .with_columns(pl.col("before", "after").fill_null(0))
        .with_columns(change=pl.col("after") - pl.col("before"))
        .filter(pl.col("change") != 0)
        .sort(-pl.col("change").abs() * (pl.col("df").fill_null(0) + 1).sqrt(), "term", "pos")
        .select("term", "pos", "before", "after", "change", "tf_pos", "tf_neg", "df")
    )
