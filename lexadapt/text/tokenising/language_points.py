"""Each review's points for each language, from a sample of its pieces."""

import numpy as np

from lexadapt.languages.identification import load_identifier
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import GrowingTable, IntMap
from lexadapt.text.tokenising.pieces import Pieces, offsets_of

# Evenly spread over a review. More would cost time and settle nothing.
_SAMPLED_PIECES = 40
_CAPITAL_A, _CAPITAL_Z = b"AZ"


class LanguagePoints:
    """The points of the pieces seen so far."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._numbers = IntMap()
        self._points = GrowingTable(self._texts, lambda new: load_identifier().points(new))

    def estimated_bytes(self) -> int:
        return 300 * len(self._texts)

    def by_review(self, pieces: Pieces) -> np.ndarray:
        def add(new: np.ndarray) -> list[int]:
            self._texts += [text[:400] for text in pieces.texts(sample[new])]
            return list(range(len(self._texts) - len(new), len(self._texts)))

        offsets = offsets_of(np.minimum(np.diff(pieces.offsets), _SAMPLED_PIECES))
        sample = _spread(pieces.offsets, offsets)
        numbers = self._numbers.get(pieces.hashes.take(sample), add)
        first_bytes = np.frombuffer(pieces.data, np.uint8).take(pieces.starts.take(sample))
        return _sum_rows(self._points.rows(), numbers, first_bytes, offsets)


@kernel
def _spread(all_offsets: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    sample = np.empty(offsets[-1], np.int64)
    for review in range(len(offsets) - 1):
        size = offsets[review + 1] - offsets[review]
        step = (all_offsets[review + 1] - all_offsets[review]) / max(size, 1)
        for each in range(size):
            sample[offsets[review] + each] = all_offsets[review] + int(each * step)
    return sample


@kernel
def _sum_rows(
    rows: np.ndarray, numbers: np.ndarray, first_bytes: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    sums = np.zeros((len(offsets) - 1, rows.shape[1]), np.int32)
    for review in range(len(sums)):
        total = sums[review]
        for piece in range(offsets[review], offsets[review + 1]):
            if piece > offsets[review] and numbers[piece] == numbers[piece - 1]:
                continue  # "Ha ha ha" says no more than "Ha".
            # Names travel between languages, so a capital after the first word counts a third.
            is_name = piece > offsets[review] and _CAPITAL_A <= first_bytes[piece] <= _CAPITAL_Z
            row, weight = rows[numbers[piece]], np.int32(3 - 2 * is_name)
            for column in range(len(row)):
                total[column] += weight * row[column]
    return sums / 3
