"""The columns of a lexicon's table."""

import polars as pl

from lexadapt.runtime.errors import InputError

PARTS_OF_SPEECH = ("adj", "adv", "noun", "verb", "any")
# A cue goes with good or bad reviews, but judges nothing: "cappuccino", "refund".
KINDS = OPINION, CUE = "opinion", "cue"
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
        "overlaps": pl.Boolean(),  # Of format 1: a phrase that counts beside its words.
        "language": pl.String(),
        "kind": pl.String(),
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
    ).with_columns(pl.col("overlaps").fill_null(False), pl.col("kind").fill_null(OPINION))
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
    if len(unknown := table.filter(~pl.col("kind").is_in(KINDS))):
        term, kind = unknown["term", "kind"].row(0)
        raise InputError(f"The kind of {term!r} is opinion or cue, not {kind!r}.")
    return table


def inherit(rows: pl.DataFrame, base: pl.DataFrame) -> pl.DataFrame:
    """`rows` with the columns that they lack taken from their `base_row`, if they have one."""
    lacking = [name for name in SCHEMA if name not in rows.columns]
    return rows.drop("base_row").hstack(base.select(pl.col(lacking).gather(rows["base_row"])))
