"""A lexicon as the calculator reads it: each term once, with its plain row and its `NOT` row."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.schema import CUE
from lexadapt.lexicon.terms import NEGATED, OF
from lexadapt.scoring.marks import Mark
from lexadapt.scoring.phrases import NONE


class TermRows(NamedTuple):
    """The first three have a column for a plain use of each term, and one for a negated use."""

    row: np.ndarray
    is_polar: np.ndarray
    is_cue: np.ndarray
    has_negated_row: np.ndarray


class Terms:
    """`names[term]` is a term's words and word class. The arrays have a last entry for `NONE`."""

    def __init__(self, lexicon: Lexicon, with_phrases: bool) -> None:
        is_negated = pl.col("term").str.starts_with(NEGATED)
        words = pl.col("term").str.strip_prefix(NEGATED)
        for_any_class = pl.when(pl.col("pos") == "any").then("plain").min()
        # A phrase that is a cue counts beside its words, so that it cannot hide an opinion.
        is_cue_row = pl.col("kind") == CUE
        is_beside = (is_cue_row & words.str.contains(" ", literal=True)) | pl.col("overlaps")
        terms = (
            lexicon.table.with_row_index()
            .filter(pl.lit(with_phrases) | ~words.str.contains(r"\w[ -]\w"))
            .with_columns(is_beside=is_beside)
            .remove(words.str.contains(OF, literal=True))
            .group_by(words.alias("words"), "pos", "is_beside", maintain_order=True)
            .agg(
                plain=pl.when(~is_negated).then("index").min(),
                negated=pl.when(is_negated).then("index").min(),
            )
            # A `NOT` row for one word class must not hide the plain row for any class.
            .with_columns(pl.col("plain").fill_null(for_any_class.over("words", "is_beside")))
            # A term without slots is more particular than one with them, so it comes first.
            .sort(pl.col("words").str.contains(r"[\[<]"), maintain_order=True)
        )
        self.names: list[tuple[str, str]] = terms.select("words", "pos").rows()
        self.is_beside: list[bool] = terms["is_beside"].to_list()
        plain, negated = (
            np.append(terms[name].cast(pl.Int64).fill_null(NONE).to_numpy(), NONE)
            for name in ("plain", "negated")
        )
        self.polarities = np.append(lexicon.table["polarity"].to_numpy(), 0.0)
        is_cue_at = np.append(lexicon.table.select(is_cue_row), False)
        rows = np.stack([plain, np.where(negated != NONE, negated, plain)], axis=1)
        self.rows = TermRows(rows, self.polarities[rows] != 0, is_cue_at[rows], negated != NONE)
        # The rules do not see a cue, so it cannot change how an opinion is read.
        is_cue = is_cue_at[[plain, negated]]
        plain_value, negated_value = self.polarities[[plain, negated]] * ~is_cue
        # "Load" is a clear complaint when it is denied, and so a kind of praise. "Have" is not.
        is_telling = abs(negated_value) > lexicon.scale / 5
        sign = np.where(plain_value != 0, plain_value, -negated_value * is_telling)
        self.marks = (
            Mark.IS_UNIT * is_cue.any(axis=0)
            | Mark.RATED * ((plain_value != 0) | (negated != NONE) & ~is_cue[1])
            | Mark.PRAISE * (sign > 0)
            | Mark.COMPLAINT * (sign < 0)
        )
