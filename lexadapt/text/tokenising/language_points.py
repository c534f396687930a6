"""Each review's points for each language, from a sample of its pieces."""

from typing import NamedTuple

import numpy as np

from lexadapt.languages.identification import load_identifier
from lexadapt.runtime.growing import GrowingTable
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import IntMap
from lexadapt.text.tokenising.pieces import Pieces


class _Sample(NamedTuple):
    places: int  # Evenly spread over a review.
    longest_piece: int  # In bytes, with its space.
    longest_mean: int  # A review whose pieces are longer than this gives none.


# Short words are few and telling, so a glance at them settles most reviews and learns little.
_GLANCE, _CLOSE_LOOK = _Sample(24, 5, 8), _Sample(40, 2**40, 2**40)
_SETTLING_LEAD = 60
_LONGEST_TEXT = 400
_LONGEST_NAME = 10  # In bytes. A longer word is more often a German noun.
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
        points = self._sum(pieces, np.arange(len(pieces.offsets) - 1), _GLANCE)
        if len(unsettled := _unsettled(points)):
            points[unsettled] = self._sum(pieces, unsettled, _CLOSE_LOOK)
        return np.divide(points, 3, dtype=np.float32)

    def _sum(self, pieces: Pieces, reviews: np.ndarray, sample: _Sample) -> np.ndarray:
        def add(new: np.ndarray) -> list[int]:
            self._texts += [text[:_LONGEST_TEXT] for text in pieces.texts(taken[new])]
            return list(range(len(self._texts) - len(new), len(self._texts)))

        columns = pieces.data, pieces.starts, pieces.ends, pieces.hashes
        taken, hashes, thirds, offsets = _take(*columns, pieces.offsets, reviews, *sample)
        numbers = self._numbers.get(hashes, add)
        return _sum_rows(self._points.rows(), numbers, thirds, offsets)


@kernel
def _take(
    text: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    all_hashes: np.ndarray,
    all_offsets: np.ndarray,
    reviews: np.ndarray,
    places: int,
    longest_piece: int,
    longest_mean: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The sampled pieces, their hashes and weights in thirds, and each review's first."""
    room = min(places * len(reviews), len(starts))
    taken, hashes = np.empty(room, np.int64), np.empty(room, np.int64)
    thirds, offsets = np.empty(room, np.int16), np.zeros(len(reviews) + 1, np.int64)
    count = 0
    for each, review in enumerate(reviews):
        first, size = all_offsets[review], all_offsets[review + 1] - all_offsets[review]
        if size and ends[first + size - 1] - starts[first] <= longest_mean * size:
            step, previous = size / min(size, places), 0
            for place in range(min(size, places)):
                piece = np.uint64(first + int(place * step))
                # Names travel between languages, so a later capital counts a third.
                length = ends[piece] - starts[piece]
                is_name = (place > 0) & (_CAPITAL_A <= text[starts[piece]] <= _CAPITAL_Z)
                is_name &= length <= _LONGEST_NAME
                taken[count], hashes[count], thirds[count] = (
                    piece,
                    all_hashes[piece],
                    3 - 2 * is_name,
                )
                # "Ha ha ha" says no more than "Ha".
                is_new, previous = all_hashes[piece] != previous, all_hashes[piece]
                count += is_new & (length <= longest_piece)
        offsets[each + 1] = count
    return taken[:count], hashes[:count], thirds[:count], offsets


@kernel
def _sum_rows(
    rows: np.ndarray, numbers: np.ndarray, weights: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    sums = np.zeros((len(offsets) - 1, rows.shape[1]), np.int32)
    for review in range(len(sums)):
        for piece in range(np.uint64(offsets[review]), np.uint64(offsets[review + 1])):
            row, weight = np.uint64(numbers[piece]), np.int32(weights[piece])
            for column in range(rows.shape[1]):
                sums[review, column] += np.int32(weight * rows[row, column])
    return sums


@kernel
def _unsettled(thirds: np.ndarray) -> np.ndarray:
    """The reviews in which no language is far ahead. The last column counts words."""
    is_close = np.empty(len(thirds), np.bool_)
    for review in range(len(thirds)):
        best = second = 0
        for column in range(thirds.shape[1] - 1):
            points = thirds[review, column]
            best, second = max(best, points), max(second, min(best, points))
        is_close[review] = best - second < 3 * _SETTLING_LEAD
    return np.flatnonzero(is_close)
