"""The base lexicon as the queries see it."""

import polars as pl

from lexadapt.lexicon.file import Lexicon, read_triplets
from lexadapt.tagging.morphology import load_morphology
from lexadapt.tokenising.forms import fold, split_forms


def keyed_base(base: Lexicon, has_triplets: bool = False) -> pl.DataFrame:
    """Each row's `position`, the `key` that the scorer knows it by, and its two sides.

    Only a single word has a key. Without a triplet, both sides are as strong as the polarity.
    """
    spelling = load_morphology(base.language).spelling

    def key(term: str) -> str | None:
        forms = [] if " " in term else split_forms(term)
        return fold(spelling(forms[0])) if len(forms) == 1 else None

    table = base.table.select("term", "pos", "polarity", "source").with_row_index("position")
    table = table.with_columns(key=pl.Series(map(key, table["term"]), dtype=pl.String))
    if has_triplets:
        return table.hstack(read_triplets(base.language).select("negative", "positive"))
    return table.with_columns(negative=pl.col("polarity").abs(), positive=pl.col("polarity").abs())
