"""Lists of words as arrays that kernels can read, and a hash that is the same in every release."""

import numpy as np

from lexadapt.runtime.kernels import kernel

# hash(a + b) is hash(a) * MULTIPLIER ** len(b) + hash(b), so a kernel can swap a word's ending.
MULTIPLIER = 0x2545F4914F6CDD1D


def code_points(words: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """All the words' letters in a row, and where each word ends."""
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.int32)
    return letters, np.fromiter(map(len, words), np.int64, len(words)).cumsum()


def hash_words(words: list[str]) -> np.ndarray:
    return _hash_each(*code_points(words))


@kernel
def _hash_each(letters: np.ndarray, ends: np.ndarray) -> np.ndarray:
    hashes, start = np.zeros(len(ends), np.int64), 0
    for word in range(len(ends)):
        for letter in letters[start : ends[word]]:
            hashes[word] = (hashes[word] + letter) * MULTIPLIER
        start = ends[word]
    return hashes
