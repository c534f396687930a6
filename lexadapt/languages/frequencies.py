"""How common words are, in tenths of a zipf: 30 is once in a million words, and 60 in a thousand.

The files hold hashes in order, so that there is nothing to build when they are read.
"""

from functools import cache
from pathlib import Path
from typing import cast

import numpy as np
import polars as pl

from lexadapt.languages.dictionary import hash_words
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.resources import DATA
from lexadapt.runtime.tables import read_parquet


def schema(languages: list[str]) -> pl.Schema:
    """`opinion_word` is filled in for the words that a misspelling may be resolved to."""
    types = pl.Int32(), pl.Enum(languages), pl.UInt8(), pl.String()
    return pl.Schema(zip(("hash", "language", "zipf", "opinion_word"), types, strict=True))


def short_hashes(words: list[str]) -> np.ndarray:
    return (hash_words(list(map(str.casefold, words))) >> 32).astype(np.int32)


class Frequencies:
    """One file's words, in one language or in several."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        table = self._read(["hash", "language", "zipf"])
        self._hashes, self._zipfs = table["hash"].to_numpy(), table["zipf"].to_numpy()
        self.languages = cast(pl.Enum, table["language"].dtype).categories.to_list()
        self._columns = table["language"].to_physical().to_numpy()

    def opinion_words(self) -> list[str]:
        return self._read(["opinion_word"]).to_series().drop_nulls().to_list()

    def table(self, hashes: np.ndarray) -> np.ndarray:
        """A row per hash and a column per language, with 0 for a word that is not listed."""
        zipfs = np.zeros((len(hashes), max(len(self.languages), 1)), np.int16)
        _fill(zipfs, hashes, self._hashes, self._columns, self._zipfs)
        return zipfs

    def zipfs(self, words: list[str]) -> list[int]:
        return self.table(short_hashes(words))[:, 0].tolist()

    def _read(self, columns: list[str]) -> pl.DataFrame:
        if not self._path:
            return schema([]).to_frame().select(columns)
        return read_parquet(self._path, columns=columns)


@cache
def other_frequencies() -> Frequencies:
    """Those of the languages with no pack."""
    return Frequencies(DATA / "other_frequencies.parquet")


@kernel
def _fill(
    table: np.ndarray,
    wanted: np.ndarray,
    hashes: np.ndarray,
    columns: np.ndarray,
    zipfs: np.ndarray,
) -> None:
    for word in range(len(wanted)):
        at = np.searchsorted(hashes, wanted[word])
        while at < len(hashes) and hashes[at] == wanted[word]:
            table[word, columns[at]] = zipfs[at]
            at += 1
