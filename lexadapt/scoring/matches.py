"""The table of matches that scores, explanations, the fit and aspects all read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexadapt.scoring.marks import CLAUSE_START
from lexadapt.scoring.shifters import Shifter
from lexadapt.scoring.units import Units
from lexadapt.text.offsets import token_spans
from lexadapt.text.tagging.tokens import Tokens

_NAMES = [shifter.name.lower().replace("_", " ") for shifter in Shifter]
_NEGATION = _NAMES.index("negation")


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
    value: np.ndarray
    contribution: np.ndarray
    scores: np.ndarray
    counts: np.ndarray
    _trace: Callable[[], np.ndarray]
    _scan_tokens: Callable[[], tuple[np.ndarray, np.ndarray, np.ndarray]]

    @property
    def is_negated(self) -> np.ndarray:
        return self.shifters & Shifter.NEGATION != 0

    @cached_property
    def sentence(self) -> np.ndarray:
        """From 0 in the review."""
        return self._within_review(self.tokens.stream.sentences)

    @cached_property
    def clause(self) -> np.ndarray:
        """From 0 in the review."""
        return self._within_review(self.token_clauses)

    @cached_property
    def token_clauses(self) -> np.ndarray:
        """A number for each token's clause. It never decreases, and no two sentences share one."""
        lengths, marks, _ = self._token_units
        return np.repeat(np.cumsum(marks & CLAUSE_START != 0, dtype=np.int32) - 1, lengths)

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
        trace = self._trace()
        for step in range(1, trace.shape[1]):
            trace[:, step] = np.where(np.isnan(trace[:, step]), trace[:, step - 1], trace[:, step])
        match, step_of = np.nonzero(trace[:, 1:] != trace[:, :-1])
        before, after = trace[match, step_of], trace[match, step_of + 1]
        change = np.where(step_of == _NEGATION, after - before, after / before) + 0.0
        changes = pl.DataFrame({"match": match, "step": step_of, "change": change.round(9)})
        kinds = changes.select("step", "change").unique()
        labels = pl.Series("shifters", [_label(*kind) for kind in kinds.iter_rows()], pl.String)
        lists = (
            changes.join(kinds.with_columns(labels), on=kinds.columns, maintain_order="left")
            .group_by("match")
            .agg("shifters")
        )
        every = pl.DataFrame({"match": np.arange(len(trace))})
        return every.join(lists, "match", "left", maintain_order="left")["shifters"].fill_null([])

    @cached_property
    def _token_units(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self._scan_tokens()

    def _within_review(self, numbers: np.ndarray) -> np.ndarray:
        return numbers[self.start] - numbers[self.tokens.stream.offsets[self.review]]


def _label(step: int, change: float) -> str:
    return f"{_NAMES[step]} " + (f"{change:+.3g}" if step == _NEGATION else f"×{change:.3g}")
