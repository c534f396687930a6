"""The columns of a lexicon's table."""

import polars as pl

from lexadapt.runtime.errors import InputError

PARTS_OF_SPEECH = ("adj", "adv", "noun", "verb", "any")
SCHEMA = pl.Schema(
    {
        "term": pl.String(),
        "pos": pl.String(),
        "polarity": pl.Float64(),
        "base_polarity": pl.Float64(),
        "tf_pos": pl.Int64(),
        "tf_neg": pl.Int64(),
        "df": pl.Int64(),
        "delta_tf_idf": pl.Float64(),
        "source": pl.String(),
        "overlaps": pl.Boolean(),  # A phrase that counts beside its words, not in their place.
        "language": pl.String(),
    }
)


def complete_table(table: pl.DataFrame) -> pl.DataFrame:
    """`table` with the columns of `SCHEMA` first, checked."""
    if missing := [name for name in ("term", "pos", "polarity") if name not in table.columns]:
        raise InputError(f"A lexicon needs the column {missing[0]!r}.")
    defaults = {"base_polarity": pl.col("polarity")}
    table = table.select(
        *(
            (pl.col(name) if name in table.columns else defaults.get(name, pl.lit(None)))
            .cast(dtype, strict=False)
            .alias(name)
            for name, dtype in SCHEMA.items()
        ),
        pl.exclude(SCHEMA.names()),
    ).with_columns(pl.col("overlaps").fill_null(False))
    is_sound = (
        pl.col("term").is_not_null()
        & pl.col("pos").is_in(PARTS_OF_SPEECH)
        & pl.col("polarity").is_finite()
    )
    if len(unsound := table.filter(~is_sound.fill_null(False))):
        raise InputError(
            f"The lexicon row {unsound.row(0)[:3]} needs a term, a finite polarity and a pos "
            f"among {', '.join(PARTS_OF_SPEECH)}."
        )
    return table
