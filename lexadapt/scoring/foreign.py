"""Counts the reviews in a language that has no lexicon."""

from collections.abc import Iterable, Iterator

from lexadapt.scoring.plan import Scoring
from lexadapt.text.tagging.tokens import Tokens


class CountedChunks:
    """The chunks of `size` reviews. `count_foreign` is right once they have all been read."""

    def __init__(self, chunks: Iterable[Tokens], size: int, scoring: Scoring) -> None:
        self._chunks, self._scoring, self.count_foreign = chunks, scoring, size

    def __iter__(self) -> Iterator[Tokens]:
        for tokens in self._chunks:
            if self._scoring.can_score(tokens.language):
                self.count_foreign -= len(tokens.rows)
            yield tokens
