"""Where tokens lie in their reviews as typed.

Tokens carry no offsets, so that those who do not ask pay nothing. Each call cuts the reviews again,
so ask once for all the positions of a chunk.
"""

from functools import cache
from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import IntMap
from lexadapt.text.tagging.memory import current_memory
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tokenising.pieces import Pieces, cut_pieces, offsets_of
from lexadapt.text.tokenising.vocabulary import LENGTH_BITS, Vocabulary

_LOOK_AHEAD = 8
# For each place in a vocabulary's runs: its form's first byte in the piece (high half) and end.
_spans_in_pieces: WeakKeyDictionary[Vocabulary, IntMap] = WeakKeyDictionary()


def token_spans(
    tokens: Tokens, positions: np.ndarray, texts: pl.Series
) -> tuple[np.ndarray, np.ndarray]:
    """The start and end, in code points, of the tokens at `positions` of `tokens.stream`.

    `texts` is the column that `tokens.rows` point into.
    """
    rows = tokens.rows[np.searchsorted(tokens.stream.offsets, positions, "right") - 1]
    places = np.concatenate(token_bytes(tokens, positions, texts))
    starts, ends = np.split(to_code_points(texts, np.tile(rows, 2), places), 2)
    return starts, ends


def token_bytes(
    tokens: Tokens, positions: np.ndarray, texts: pl.Series
) -> tuple[np.ndarray, np.ndarray]:
    """As `token_spans`, but in bytes of UTF-8."""
    starts, ends = np.zeros((2, len(positions)), np.int64)
    if not len(positions):
        return starts, ends
    # After `by_sentence`, a review is several entries with one row.
    is_first = np.diff(tokens.rows.astype(np.int64), prepend=-1) != 0
    offsets = tokens.stream.offsets[np.append(is_first, True)]
    own = texts.gather(tokens.rows[is_first]).fill_null("")
    vocabulary, pieces = current_memory().vocabulary(tokens.language), cut_pieces(own)
    runs = vocabulary.runs(pieces)
    run_forms, is_token = vocabulary.run_forms()
    piece_of, place_of, new_offsets = _trace(runs, pieces.offsets, run_forms, is_token)

    reviews = np.repeat(np.arange(len(own), dtype=np.int32), np.diff(offsets)).take(positions)
    at = positions + (new_offsets - offsets).take(reviews)
    # Tokens that an older release stored, or that were translated, may differ from today's.
    for review in np.flatnonzero(np.diff(offsets) != np.diff(new_offsets)).tolist():
        ids = tokens.stream.ids[offsets[review] : offsets[review + 1]].tolist()
        new = run_forms[place_of[new_offsets[review] : new_offsets[review + 1]]].tolist()
        matches = _align(
            [tokens.words.values[word].form for word in ids], [vocabulary.forms[n] for n in new]
        )
        asked = np.flatnonzero(reviews == review)
        at[asked] = new_offsets[review] + matches[positions[asked] - offsets[review]] if new else -1

    found = np.flatnonzero(at >= 0)
    piece, place = piece_of.take(at[found]), place_of.take(at[found]).astype(np.int64)

    def work_out(new: np.ndarray) -> list[int]:
        numbers = place[new] - (runs[piece[new]] >> 32)
        return _measure(pieces, piece[new], numbers.tolist(), tokens.language)

    spans = _spans_in_pieces.setdefault(vocabulary, IntMap()).get(place, work_out)
    firsts = pieces.starts.take(piece) - offsets_of(own.str.len_bytes().to_numpy())[reviews[found]]
    starts[found], ends[found] = firsts + (spans >> 32), firsts + (spans & 0xFFFFFFFF)
    return starts, ends


def to_code_points(texts: pl.Series, rows: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Byte offsets into the texts at `rows`, as code points."""
    used, numbers = np.flatnonzero(np.bincount(rows)), np.full(len(texts), -1)
    own = texts.gather(used).fill_null("")
    is_wide = (own.str.len_bytes() != own.str.len_chars()).to_numpy()
    numbers[used[is_wide]] = np.arange(is_wide.sum())
    own = own.filter(is_wide)
    data = np.frombuffer(own.str.join("").item().encode(), np.uint8)
    # Every byte of a character but its first starts with the bits 10.
    later_bytes = np.flatnonzero(data & 0xC0 == 0x80)
    asked = np.flatnonzero(numbers[rows] >= 0)
    firsts = offsets_of(own.str.len_bytes().to_numpy())[numbers[rows[asked]]]
    before = np.searchsorted(later_bytes, [firsts, firsts + places[asked]])
    points = places.astype(np.int64)
    points[asked] -= before[1] - before[0]
    return points


def _measure(pieces: Pieces, which: np.ndarray, numbers: list[int], language: str) -> list[int]:
    """The packed span of one form, by its number, in each of the pieces `which`."""
    splitter = load_pack(language).splitter

    @cache
    def spans(text: str) -> list[int]:
        if splitter.split(text) == [text]:
            return [len(text.encode())]
        bytes_before = [0, *accumulate(len(letter.encode()) for letter in text)]
        return [
            bytes_before[start] << 32 | bytes_before[end] for start, end in splitter.spans(text)
        ]

    # A word that was rejoined across pieces may leave its last piece with fewer forms.
    found = map(spans, pieces.texts(which))
    return [each[min(number, len(each) - 1)] for each, number in zip(found, numbers, strict=True)]


def _align(old: list[str], new: list[str]) -> np.ndarray:
    """For each old form, the place of the new form that it most likely is."""
    matches, next_new = np.zeros(len(old), np.int64), 0
    for place, form in enumerate(old):
        if form in (ahead := new[next_new : next_new + _LOOK_AHEAD]):
            skipped = ahead.index(form)
            # A common word further on is a coincidence, unless the next word agrees too.
            after = next_new + skipped + 1
            if not skipped or old[place + 1 : place + 2] == new[after : after + 1]:
                matches[place], next_new = after - 1, after
                continue
        matches[place] = min(next_new, len(new) - 1)
    return matches


@kernel
def _trace(
    runs: np.ndarray, piece_offsets: np.ndarray, run_forms: np.ndarray, is_token: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's piece and place in `run_forms`, and where each review's tokens start."""
    size = (runs & LENGTH_BITS).sum()
    pieces, places = np.empty(size, np.int32), np.empty(size, np.int32)
    offsets, count = np.zeros(len(piece_offsets), np.int64), np.uint64(0)
    for review in range(len(offsets) - 1):
        for piece in range(np.uint64(piece_offsets[review]), np.uint64(piece_offsets[review + 1])):
            first = np.uint64(runs[piece] >> 32)
            for place in range(first, first + np.uint64(runs[piece] & LENGTH_BITS)):
                pieces[count], places[count] = piece, place
                count += np.uint64(is_token[np.uint64(run_forms[place])])
        offsets[review + 1] = count
    return pieces, places, offsets
