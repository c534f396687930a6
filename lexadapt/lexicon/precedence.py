"""Which row wins where several could score the same words."""

import numpy as np
import polars as pl

from lexadapt.lexicon.schema import PARTS_OF_SPEECH
from lexadapt.lexicon.terms import term_keys

ROW_KEY = ("key", "pos")
_ADJ, _ANY = PARTS_OF_SPEECH.index("adj"), PARTS_OF_SPEECH.index("any")


def row_choices(
    spelling: np.ndarray, lemma: np.ndarray, word_class: np.ndarray, adjective_fallback: bool
) -> list[tuple[np.ndarray, np.ndarray | int]]:
    """The term and the word class to look each word up by. The first that has a row wins."""
    choices: list[tuple[np.ndarray, np.ndarray | int]] = [
        (spelling, word_class),
        (spelling, _ANY),
        (lemma, word_class),
        (lemma, _ANY),
    ]
    return [*choices, (spelling, _ADJ), (lemma, _ADJ)] if adjective_fallback else choices


def first_rows(rows: np.ndarray, choices: list[tuple[np.ndarray, np.ndarray | int]]) -> np.ndarray:
    """For each word, the first of its `row_choices` that is not negative in `rows`, if any."""
    found = np.array([rows[choice] for choice in choices])
    return found[(found >= 0).argmax(axis=0), np.arange(found.shape[1])]


def winning_rows(table: pl.DataFrame, language: str) -> pl.DataFrame:
    """The rows of one language, with their `key`. Of two for the same term, the first wins."""
    keyed = table.with_columns(term_keys(table["term"], language))
    return keyed.unique(ROW_KEY, keep="first", maintain_order=True)


def not_overruled(rows: pl.DataFrame, preferred: pl.DataFrame) -> pl.DataFrame:
    """The keyed `rows` that stay beside `preferred`, whose `any` row speaks for every class."""
    return rows.join(preferred, on=ROW_KEY, how="anti", maintain_order="left").join(
        preferred.filter(pos="any"), on="key", how="anti", maintain_order="left"
    )
