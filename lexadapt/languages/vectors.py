"""Word vectors. All packs share one space, so "battery" lies beside "batterie"."""

from functools import cache

import numpy as np
import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.runtime.tables import read_parquet

DIMENSIONS = 128
# `zipf` counts all the forms of a lemma, in tenths. Only the direction of a vector matters.
VECTORS_SCHEMA = pl.Schema(
    {"word": pl.String(), "zipf": pl.UInt8(), "vector": pl.Binary()}  # A signed byte a dimension.
)


class Vectors:
    """One language's common lemmas and names, in lower case, the commonest first."""

    def __init__(self, table: pl.DataFrame) -> None:
        self.words: list[str] = table["word"].to_list()
        self._rows = {word: row for row, word in enumerate(self.words)}
        # The last row stands for every word that is not listed.
        self._zipfs = np.append(table["zipf"].to_numpy(), 0)
        packed = b"".join([*table["vector"].to_list(), bytes(DIMENSIONS)])
        self._vectors = np.frombuffer(packed, np.int8).reshape(-1, DIMENSIONS)

    def of(self, words: list[str]) -> np.ndarray:
        """A row of length 1 for each word, so that a dot product is a cosine. Zeros if unlisted."""
        vectors = self._vectors[self._places(words)].astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1)

    def zipfs(self, words: list[str]) -> np.ndarray:
        """How common each lemma is in the language, or 0 if it is not listed."""
        return self._zipfs[self._places(words)]

    def _places(self, words: list[str]) -> list[int]:
        return [self._rows.get(word, -1) for word in words]


@cache
def load_vectors(language: str) -> Vectors:
    """A language with no `vectors.parquet` lists no word."""
    path = load_pack(language).file("vectors.parquet")
    return Vectors(read_parquet(path) if path else VECTORS_SCHEMA.to_frame())
