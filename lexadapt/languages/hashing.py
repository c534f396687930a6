"""Lists of words as arrays that kernels can read, and a hash that is the same in every release."""

import numpy as np
import polars as pl

from lexadapt.runtime.kernels import kernel

# hash(a + b) is hash(a) * MULTIPLIER ** len(b) + hash(b), so a kernel can swap a word's ending.
MULTIPLIER = 0x2545F4914F6CDD1D


def code_points(words: list[str] | pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """All the words' letters in a row, and where each word ends."""
    if isinstance(words, pl.Series):
        text, lengths = words.str.join().item(), words.str.len_chars().to_numpy()
    else:
        text, lengths = "".join(words), np.fromiter(map(len, words), np.int64, len(words))
    letters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
    return letters, lengths.cumsum(dtype=np.int64)


def hash_words(words: list[str] | pl.Series) -> np.ndarray:
    return _hash_each(*code_points(words))


@kernel
def _hash_each(letters: np.ndarray, ends: np.ndarray) -> np.ndarray:
    hashes, start = np.zeros(len(ends), np.int64), 0
    for word in range(len(ends)):
        for letter in letters[start : ends[word]]:
            hashes[word] = (hashes[word] + letter) * MULTIPLIER
        start = ends[word]
    return hashes
