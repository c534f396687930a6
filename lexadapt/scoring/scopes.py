"""How far each marker reaches. Every function takes token positions and answers for each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexadapt.runtime.kernels import kernel
from lexadapt.scoring import markers as flag
from lexadapt.text.tokenising.vocabulary import Stream

_CLAUSE_START = flag.BOUNDARY | flag.SENTENCE_START
_MAX_STACKED = 4
# A longer stretch between quotation marks is the writer's own voice, or a stray mark.
_MAX_QUOTED_TOKENS = 12
_MAX_TITLE_TOKENS = 14


@dataclass(frozen=True)
class Scopes:
    stream: Stream
    flags: np.ndarray  # One for each token, and a closing `SENTENCE_START`.
    widths: np.ndarray  # The length of the marker that starts at each token.
    marker_at: np.ndarray
    marker_factors: np.ndarray

    def is_negated(self, at: np.ndarray, reach: int) -> np.ndarray:
        distance = _since(self.flags, flag.NEGATOR, _CLAUSE_START).take(at)
        return (distance > 0) & (distance <= reach)

    def is_irrealis(self, at: np.ndarray) -> np.ndarray:
        return _since(self.flags, flag.IRREALIS | flag.IRREALIS_MOOD, _CLAUSE_START).take(at) > 0

    def is_contrasted(self, at: np.ndarray) -> np.ndarray:
        return _since(self.flags, flag.CONTRAST, flag.SENTENCE_START).take(at) > 0

    def is_conceded(self, at: np.ndarray) -> np.ndarray:
        return _since(self.flags, flag.CONCESSION, _CLAUSE_START).take(at) > 0

    def is_exclaimed(self, at: np.ndarray) -> np.ndarray:
        return self._sentence_flags.take(at) & flag.EXCLAMATION > 0

    def is_shouted(self, at: np.ndarray) -> np.ndarray:
        """In capitals, where the rest of the sentence is not."""
        has_small_letters = self._sentence_flags.take(at) & flag.SMALL_LETTERS > 0
        return (self.flags.take(at) & flag.CAPITALS > 0) & has_small_letters

    def is_asked(self, at: np.ndarray) -> np.ndarray:
        """In a question, which starts at its opening mark if it has one."""
        marks = self._sentence_flags.take(at) & (flag.QUESTION | flag.QUESTION_OPENING)
        is_asked = marks == flag.QUESTION
        if (marks & flag.QUESTION_OPENING).any():
            is_asked |= _since(self.flags, flag.QUESTION_OPENING, flag.SENTENCE_START).take(at) > 0
        return is_asked

    def is_quoted(self, at: np.ndarray) -> np.ndarray:
        quotes = self._where(flag.QUOTE)
        review = np.searchsorted(self.stream.offsets, quotes, side="right") - 1
        is_opening = (np.arange(len(quotes)) - np.searchsorted(review, review))[:-1] % 2 == 0
        opens, closes = quotes[:-1], quotes[1:]
        is_whole_review = closes - opens + 2 >= np.diff(self.stream.offsets)[review[:-1]]
        is_pair = is_opening & (review[:-1] == review[1:]) & ~is_whole_review
        is_pair &= closes - opens <= _MAX_QUOTED_TOKENS + 1
        inside = opens[is_pair, None] + np.arange(1, _MAX_QUOTED_TOKENS + 1)
        is_quoted = np.zeros(len(self.flags), bool)
        is_quoted[inside[inside < closes[is_pair, None]]] = True
        return is_quoted.take(at)

    def is_in_title(self, at: np.ndarray) -> np.ndarray:
        """In a short first sentence that is not the whole review."""
        edges, offsets = self._where(flag.SENTENCE_START), self.stream.offsets
        starts, ends = offsets[:-1], offsets[1:]
        second = edges.take(np.searchsorted(edges, starts, side="right"), mode="clip")
        has_title = (second < ends) & (second - starts <= _MAX_TITLE_TOKENS)
        inside = starts[has_title, None] + np.arange(_MAX_TITLE_TOKENS)
        is_in_title = np.zeros(len(self.flags), bool)
        is_in_title[inside[inside < second[has_title, None]]] = True
        return is_in_title.take(at)

    def intensify(self, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The product of the intensifiers around each span, and which tokens they start at."""
        factors = np.ones(len(start))
        is_used = np.zeros(len(self.flags), bool)

        before = self._where(flag.INTENSIFIES_NEXT)
        before = before[self.flags[before + self.widths[before]] & flag.SENTENCE_START == 0]
        step_back = np.zeros(len(self.flags), np.uint8)
        step_back[before + self.widths[before]] = self.widths[before]
        spans = np.flatnonzero(step_back.take(start) > 0)
        at = start[spans]
        for _ in range(_MAX_STACKED):
            at = at - step_back.take(at)
            factors[spans] *= self.marker_factors[self.marker_at.take(at)]
            is_used[at] = True
            goes_on = step_back.take(at) > 0
            spans, at = spans[goes_on], at[goes_on]

        following = self.flags.take(end) & (flag.INTENSIFIES_PREVIOUS | flag.SENTENCE_START)
        spans = np.flatnonzero(following == flag.INTENSIFIES_PREVIOUS)
        spans = spans[~is_used[end[spans]]]
        factors[spans] *= self.marker_factors[self.marker_at[end[spans]]]
        is_used[end[spans]] = True
        return factors, is_used

    def _where(self, wanted: int) -> np.ndarray:
        return np.flatnonzero(self.flags & wanted > 0)

    @cached_property
    def _sentence_flags(self) -> np.ndarray:
        """For each token, the flags of all the tokens in its sentence."""
        return _spread(self.flags)


@kernel
def _spread(flags: np.ndarray) -> np.ndarray:
    """A running union to the end of each sentence, and then that filled backward."""
    spread = np.empty_like(flags)
    union = np.int64(0)
    for i in range(len(flags)):
        union = (union & -np.int64(flags[i] & flag.SENTENCE_START == 0)) | flags[i]
        spread[i] = union
    is_last = np.int64(-1)
    for step in range(len(flags)):
        at = np.uint64(len(flags) - 1 - step)
        union = (union & ~is_last) | spread[at]
        spread[at] = union
        is_last = -np.int64(flags[at] & flag.SENTENCE_START != 0)
    return spread


@kernel
def _since(flags: np.ndarray, opening: int, closing: int) -> np.ndarray:
    """A forward fill: tokens since the last marker, or 0 if a boundary has come after it."""
    distances = np.empty(len(flags), np.uint8)
    last_marker, last_boundary = -1, 0
    for i in range(len(flags)):
        last_boundary = i if flags[i] & closing else last_boundary
        distances[i] = min(i - last_marker, 255) * (last_marker >= last_boundary)
        last_marker = i if flags[i] & opening else last_marker
    return distances
