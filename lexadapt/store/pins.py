"""A user's own values, put over an adapted lexicon."""

from dataclasses import replace

import polars as pl

from lexadapt.languages.forms import fold
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.terms import NEGATED
from lexadapt.tools.formats import read_entries, report_skipped

_COLUMNS = {"term": pl.String, "pos": pl.String, "polarity": pl.Float64}


def read_pins(path: str | None) -> pl.DataFrame:
    if not path:
        return pl.DataFrame(schema=_COLUMNS)
    entries = read_entries(path)
    report_skipped(entries.skipped)
    return entries.table.select(list(_COLUMNS))


def apply_pins(lexicon: Lexicon, pins: pl.DataFrame) -> Lexicon:
    """A pin for any word class sets every row of its term. One for a class comes before it."""
    if pins.is_empty():
        return lexicon
    pins = _keyed(pins).unique(["key", "pos"], keep="last", maintain_order=True)
    table = _keyed(lexicon.table)
    # What was learned about a term's negation and its phrases would outvote the pin.
    is_learned = (pl.col("base_polarity").fill_null(0) == 0) | pl.col("key").str.starts_with(
        NEGATED
    )
    holds_pin = pl.format(" {} ", "key").str.contains_any([f" {key} " for key in pins["key"]])
    is_outvoting = is_learned & holds_pin & ~pl.col("key").is_in(pins["key"].implode())
    exact = pins.select("key", "pos", exact="polarity")
    general = pins.filter(pos="any").select("key", general="polarity")
    pinned = pl.coalesce("exact", "general")
    rows = (
        table.remove(is_outvoting)
        .join(exact, on=["key", "pos"], how="left", maintain_order="left")
        .join(general, on="key", how="left", maintain_order="left")
        .with_columns(
            polarity=pl.coalesce(pinned, "polarity"),
            source=pl.when(pinned.is_null()).then("source").otherwise(pl.lit("pin")),
            # A pinned phrase stands in place of its words, and not on top of them.
            overlaps=pl.col("overlaps") & pinned.is_null(),
        )
    )
    added = pins.join(table, on=["key", "pos"], how="anti", maintain_order="left").with_columns(
        base_polarity=0.0, source=pl.lit("pin")
    )
    return replace(lexicon, table=pl.concat([rows, added], how="diagonal")[lexicon.table.columns])


def _keyed(table: pl.DataFrame) -> pl.DataFrame:
    """With each term as the scorer compares it: without its accents."""
    keys = [
        NEGATED * term.startswith(NEGATED) + fold(term.removeprefix(NEGATED))
        for term in table["term"]
    ]
    return table.with_columns(key=pl.Series(keys, dtype=pl.String))
