"""Results as pandas frames."""

from typing import TYPE_CHECKING

import polars as pl

from lexadapt.io.options import Source
from lexadapt.runtime.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def to_pandas(rows: pl.DataFrame, source: Source | None = None) -> "pd.DataFrame":
    """Give the `source` where there is a row for each review, so that the rows take its index."""
    try:
        import pandas as pd
    except ImportError as error:
        raise InputError("as_pandas needs pandas, which is not installed.") from error
    frame = rows.to_pandas()
    if isinstance(source, pd.DataFrame | pd.Series):
        frame.index = source.index
    return frame
