"""The file of a user's own values."""

import polars as pl

from lexadapt.tools.formats import read_entries, report_skipped

_COLUMNS = {"term": pl.String, "pos": pl.String, "polarity": pl.Float64}


def read_pins(path: str | None) -> pl.DataFrame:
    if not path:
        return pl.DataFrame(schema=_COLUMNS)
    entries = read_entries(path)
    report_skipped(entries.skipped)
    return entries.table.select(list(_COLUMNS))
