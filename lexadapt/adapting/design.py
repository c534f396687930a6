"""The scorer's own matches as a matrix, so that what is fitted is what will be scored."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from lexadapt.adapting.sample import Sample
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import load_rules
from lexadapt.scoring.calculator import Calculator


def measure_design(
    rows: pl.DataFrame, base: Lexicon, sample: Sample
) -> tuple[csr_array, csr_array]:
    """What each row adds to each review as praise, and as complaint before the negative weight."""
    # It is quicker without the many words that the reviews never use.
    is_unused_word = pl.col("df").is_null() & pl.col("key").str.contains(r"^\pL+$")
    used = rows.with_row_index("column").remove(is_unused_word)
    # Some shifters depend on a term's sign, so each row is measured with its own.
    signs = replace(base, table=used.select("term", "pos", "overlaps", polarity="sign"))
    calculator = Calculator(signs, replace(load_rules(base), negative_weight=1.0))
    columns = used["column"].to_numpy()
    praise: list[csr_array] = []
    complaints: list[csr_array] = []
    for tokens in sample.chunks():
        matches = calculator.matches(tokens)
        shape = len(tokens.rows), len(rows)
        for parts, sign in ((praise, 1), (complaints, -1)):
            own = np.flatnonzero(sign * matches.contribution > 0)
            places = matches.review[own], columns[matches.row[own]]
            parts.append(csr_array((matches.contribution[own], places), shape))
    return vstack(praise, format="csr"), vstack(complaints, format="csr")
