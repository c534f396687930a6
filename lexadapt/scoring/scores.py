"""One row of results for each review, or for each sentence."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from lexadapt.runtime.growing import Numbering
from lexadapt.scoring.plan import Scoring
from lexadapt.text.tagging.tokens import Tokens

RESULTS = pl.Schema(
    {
        "score": pl.Float64(),
        "sentiment": pl.String(),
        "probability": pl.Float64(),
        "matches": pl.UInt32(),
        "language": pl.String(),
        "stars": pl.Float64(),
    }
)
_SENTIMENTS = pl.Series([None, "neg", "pos", "neutral"], dtype=pl.String)
# Strings are numbers here: 0 is null, which the floats spell as NaN.
_ENCODED = np.dtype([(name, "f8" if kind.is_float() else "u4") for name, kind in RESULTS.items()])
_UNSCORED = np.array((np.nan, 0, np.nan, 0, 0, np.nan), _ENCODED)


def score_reviews(chunks: Iterable[Tokens], size: int, scoring: Scoring) -> pl.DataFrame:
    """The `RESULTS` of `size` reviews, which the chunks' `rows` point into."""
    results, languages = np.full(size, _UNSCORED), _Languages()
    for tokens in chunks:
        results[tokens.rows] = _score(tokens, scoring, languages)
    return _decoded(results, languages)


def score_sentences(chunks: Iterable[Tokens], size: int, scoring: Scoring) -> pl.DataFrame:
    """`review`, `sentence`, `sentence_text` and the `RESULTS` of each sentence on its own.

    A review without sentences keeps one empty row.
    """
    rows, results, texts, languages = [], [], [], _Languages()
    has_sentences = np.zeros(size, bool)
    for tokens in chunks:
        sentences = tokens.by_sentence()
        has_sentences[sentences.rows] = True
        rows.append(sentences.rows)
        results.append(_score(sentences, scoring, languages))
        texts.append(sentences.texts())
    rows.append(np.flatnonzero(~has_sentences))
    results.append(np.full(len(rows[-1]), _UNSCORED))
    texts.append(pl.repeat(None, len(rows[-1]), dtype=pl.String, eager=True))

    order = np.argsort(np.concatenate(rows), kind="stable")
    review = np.concatenate(rows)[order]
    places = [
        pl.Series("review", review, pl.UInt32),
        pl.Series("sentence", np.arange(len(review)) - np.searchsorted(review, review), pl.UInt32),
        pl.concat(texts).gather(order).alias("sentence_text"),
    ]
    return pl.DataFrame(places).hstack(_decoded(np.concatenate(results)[order], languages))


class _Languages(Numbering[str | None]):
    def __init__(self) -> None:
        super().__init__()
        self.add(None)


def _score(tokens: Tokens, scoring: Scoring, languages: _Languages) -> np.ndarray:
    results = np.full(len(tokens.rows), _UNSCORED)
    has_words = np.diff(tokens.stream.offsets) > 0
    results["language"] = has_words * languages.add(tokens.language)
    if not scoring.can_score(tokens.language):
        return results
    calculator = scoring.calculator(tokens.language)
    calibration, matches = calculator.lexicon.calibration, calculator.matches(tokens)
    scores, counts = matches.scores, matches.counts
    is_decided = has_words if calculator.rules.zero_is_negative else counts > 0
    probability = calibration.probability(scores, counts)
    is_neutral = abs(probability - 0.5) < scoring.neutral
    results["score"] = np.where(has_words, scores, np.nan)
    results["sentiment"] = is_decided * np.where(is_neutral, 3, 1 + (scores > 0))
    results["probability"] = np.where(is_decided, probability, np.nan)
    results["matches"] = counts
    results["stars"] = np.where(has_words, calibration.stars(scores, counts), np.nan)
    return results


def _decoded(results: np.ndarray, languages: _Languages) -> pl.DataFrame:
    names = {"sentiment": _SENTIMENTS, "language": pl.Series(languages.values, dtype=pl.String)}
    columns = {name: pl.Series(results[name].copy(), nan_to_null=True) for name in RESULTS}
    return pl.DataFrame(columns | {name: names[name].gather(columns[name]) for name in names})


class CountedChunks:
    """The chunks of `size` reviews. `count_foreign` is right once they have all been read."""

    def __init__(self, chunks: Iterable[Tokens], size: int, scoring: Scoring) -> None:
        self._chunks, self._scoring, self.count_foreign = chunks, scoring, size

    def __iter__(self) -> Iterator[Tokens]:
        for tokens in self._chunks:
            if self._scoring.can_score(tokens.language):
                self.count_foreign -= len(tokens.rows)
            yield tokens
