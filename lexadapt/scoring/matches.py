"""The table of matches that scores, explanations, the fit and aspects all read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.marks import CLAUSE_START
from lexadapt.scoring.shifters import Shifter
from lexadapt.scoring.units import Units
from lexadapt.text.offsets import token_spans
from lexadapt.text.tagging.tokens import Tokens

_NAMES = [*(shifter.name.lower().replace("_", " ") for shifter in Shifter), "few opinions"]
_NEGATION = _NAMES.index("negation")
_STEP_ROOM = 64


@dataclass(frozen=True)
class Matches:
    """An entry for each use of a lexicon row, in text order, and the totals for each review.

    The properties and methods are further columns, which cost nothing until they are read.
    """

    tokens: Tokens
    units: Units  # The terms and markers that were found, with no regard to their polarity.
    review: np.ndarray
    start: np.ndarray  # In the token stream.
    length: np.ndarray
    row: np.ndarray
    shifters: np.ndarray  # The `Shifter` bits of the scopes that the match lies in.
    is_cue: np.ndarray
    value: np.ndarray
    scores: np.ndarray
    counts: np.ndarray
    _divisors: np.ndarray  # By review.
    _trace: Callable[[], tuple[np.ndarray, np.ndarray]]
    _scan_tokens: Callable[[], tuple[np.ndarray, np.ndarray, np.ndarray]]

    @property
    def is_negated(self) -> np.ndarray:
        return self.shifters & Shifter.NEGATION != 0

    @cached_property
    def contribution(self) -> np.ndarray:
        """The value's share of its review's score."""
        return self.value / self._divisors.take(self.review)

    @cached_property
    def sentence(self) -> np.ndarray:
        """From 0 in the review."""
        stream = self.tokens.stream
        return stream.sentences[self.start] - stream.sentences[stream.offsets[self.review]]

    @cached_property
    def clause(self) -> np.ndarray:
        """From 0 in the review."""
        # Only a unit can start a clause, and a review's first token is one.
        starts = self.units.start[self.units.marks & CLAUSE_START != 0]
        firsts = np.searchsorted(starts, self.tokens.stream.offsets)
        return np.searchsorted(starts, self.start, "right") - 1 - firsts[self.review]

    @cached_property
    def token_marks(self) -> np.ndarray:
        """Each token's `Mark` bits. Those of a phrase are all on its first token."""
        lengths, marks, _ = self._token_units
        token_marks = np.zeros(len(self.tokens.stream.ids), np.int64)
        token_marks[np.cumsum(lengths) - lengths] = marks
        return token_marks

    @cached_property
    def token_shifters(self) -> np.ndarray:
        """The `Shifter` bits of the scopes that each token lies in."""
        lengths, _, shifters = self._token_units
        return np.repeat(shifters, lengths)

    def text_spans(self, texts: pl.Series) -> tuple[np.ndarray, np.ndarray]:
        """Each match's start and end in code points. `tokens.rows` point into `texts`."""
        edges = np.concatenate([self.start, self.start + self.length - 1]).astype(np.int64)
        starts, ends = token_spans(self.tokens, edges, texts)
        return starts[: len(self.start)], ends[len(self.start) :]

    def steps(self) -> pl.Series:
        """For each match, the shifters that changed it, in words: "negation -4", "contrast ×2"."""
        import pyarrow as pa

        offsets, steps, changes = _changes(*self._trace())
        # The step rides in the low bits of its change, in billionths.
        kinds = pa.array(np.round(changes * 1e9).astype(np.int64) * _STEP_ROOM + steps)
        kinds = kinds.dictionary_encode()
        labels = pl.Series(map(_label, kinds.dictionary.to_pylist()), dtype=pl.String)
        # Polars' strings point to their letters, so none is copied.
        words = labels.gather(kinds.indices.to_numpy()).to_arrow(
            compat_level=pl.CompatLevel.newest()
        )
        return pl.Series("shifters", pa.LargeListArray.from_arrays(offsets, words))

    @cached_property
    def _token_units(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self._scan_tokens()


@kernel
def _changes(
    polarities: np.ndarray, trace: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each match's first change, and each change's step and size: a shift or a factor."""
    offsets, count = np.zeros(len(trace) + 1, np.int64), 0
    steps, changes = np.empty(trace.size, np.uint8), np.empty(trace.size)
    for match in range(len(trace)):
        before = polarities[match]
        for step in range(trace.shape[1]):
            after = trace[match, step]
            if not np.isnan(after) and after != before:
                steps[count] = step
                changes[count] = after - before if step == _NEGATION else after / before + 0.0
                before, count = after, count + 1
        offsets[match + 1] = count
    return offsets, steps[:count], changes[:count]


@lru_cache(maxsize=10_000)
def _label(kind: int) -> str:
    billionths, step = divmod(kind, _STEP_ROOM)
    change = billionths / 1e9
    return f"{_NAMES[step]} " + (f"{change:+.3g}" if step == _NEGATION else f"×{change:.3g}")
