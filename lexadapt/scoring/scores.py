"""One row of results for each review, or for each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lexadapt.languages.identification import LANGUAGES
from lexadapt.lexicon.file import Lexicon, LexiconLike, is_built_in, load_lexicon
from lexadapt.lexicon.rules import check_choices
from lexadapt.pipeline.batches import Batch
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.calculator import Calculator, load_calculator
from lexadapt.text.tagging.texts import Tagging
from lexadapt.text.tagging.tokens import Tokens

_SENTIMENTS = pl.Series("sentiment", [None, "neg", "pos", "neutral"], dtype=pl.String)
_RESULTS = np.dtype(
    [("score", "f8"), ("sentiment", "u4"), ("probability", "f8"), ("matches", "u4")]
)


@dataclass(frozen=True)
class Scoring:
    """What to score with. A built-in lexicon stays a name, and follows each review's language."""

    lexicon: Lexicon | str
    tagging: Tagging
    scorer: str | None
    without: tuple[str, ...]
    neutral: float

    def calculator(self, language: str) -> Calculator:
        return load_calculator(load_lexicon(self.lexicon, language), self.scorer, self.without)


def plan_scoring(
    lexicon: LexiconLike = "general",
    scorer: str | None = None,
    without: Sequence[str] = (),
    neutral: float = 0.0,
    tagger: str | None = None,
    lang: str | None = None,
    translate: bool = False,
) -> Scoring:
    """Settle the options, and refuse bad ones before any review is read."""
    without = (without,) if isinstance(without, str) else tuple(without)
    check_choices(scorer, without)
    if not 0 <= neutral <= 0.5:
        raise InputError(f"--neutral is a distance from a probability of 0.5, so not {neutral}.")
    if is_built_in(lexicon):
        tagging = Tagging(tagger or "builtin", lang, is_forced=bool(lang))
        if translate:
            tagging = Tagging(tagging.tagger, translates=True, original=lang)
        return Scoring(str(lexicon), tagging, scorer, without, neutral)
    lexicon = load_lexicon(lexicon)
    if lexicon.language not in LANGUAGES:
        raise InputError(
            f"The lexicon is for {lexicon.language}, and only {' and '.join(LANGUAGES)} can be "
            "scored. `lexadapt lexicon translate` carries it into one of them."
        )
    if lang not in (None, lexicon.language) and not translate:
        raise InputError(f"--lang is {lang}, but the lexicon is for {lexicon.language}.")
    tagging = Tagging(tagger or lexicon.tagger, lexicon.language, is_forced=bool(lang))
    tagging = replace(tagging, translates=translate, original=lang)
    return Scoring(lexicon, tagging, scorer, without, neutral)


@dataclass(frozen=True)
class Scored:
    frame: pl.DataFrame
    reviews: int
    foreign: int  # Reviews left unscored because of their language.


def score_reviews(batch: Batch, scoring: Scoring, keep: Sequence[str] = ()) -> Scored:
    """`id`, the result columns and the `keep` columns, a row for each review."""
    results = np.zeros(len(batch.reviews), _RESULTS)
    foreign = len(results)
    for tokens in batch.tokens:
        results[tokens.rows] = _results(tokens, scoring)
        foreign -= len(tokens.rows)
    return Scored(_frame(batch.reviews, [], results, keep), len(results), foreign)


def score_sentences(batch: Batch, scoring: Scoring, keep: Sequence[str] = ()) -> Scored:
    """A row for each sentence, scored on its own. A review without any keeps one empty row."""
    rows, results, texts = [], [], []
    foreign = len(batch.reviews)
    for tokens in batch.tokens:
        sentences = tokens.by_sentence()
        rows.append(sentences.rows)
        results.append(_results(sentences, scoring))
        texts.append(sentences.texts())
        foreign -= len(tokens.rows)
    has_sentences = np.zeros(len(batch.reviews), bool)
    for scored_rows in rows:
        has_sentences[scored_rows] = True
    rows.append(np.flatnonzero(~has_sentences))
    results.append(np.zeros(len(rows[-1]), _RESULTS))
    texts.append(pl.repeat(None, len(rows[-1]), dtype=pl.String, eager=True))

    order = np.argsort(np.concatenate(rows), kind="stable")
    review = np.concatenate(rows)[order]
    about = [
        pl.Series("sentence", np.arange(len(review)) - np.searchsorted(review, review), pl.UInt32),
        pl.concat(texts).gather(order).alias("sentence_text"),
    ]
    reviews = batch.reviews.select(list(dict.fromkeys(["id", *keep])))[review]
    frame = _frame(reviews, about, np.concatenate(results)[order], keep)
    return Scored(frame, len(batch.reviews), foreign)


def _results(tokens: Tokens, scoring: Scoring) -> np.ndarray:
    calculator = scoring.calculator(tokens.language)
    calibration = calculator.lexicon.calibration
    matches = calculator.matches(tokens)
    has_words = np.diff(tokens.stream.offsets) > 0
    is_decided = has_words if calculator.rules.zero_is_negative else matches.counts > 0
    # The band lies around a score of 0, wherever a skewed training mix puts the probability.
    at_even_odds = replace(calibration, intercept=0.0).probability(matches.scores, matches.counts)
    is_neutral = abs(at_even_odds - 0.5) < scoring.neutral
    results = np.empty(len(tokens.rows), _RESULTS)
    results["score"] = matches.scores
    results["sentiment"] = is_decided * np.where(is_neutral, 3, 1 + (matches.scores > 0))
    results["probability"] = calibration.probability(matches.scores, matches.counts)
    results["matches"] = matches.counts
    return results


def _frame(
    reviews: pl.DataFrame, about: list[pl.Series], results: np.ndarray, keep: Sequence[str]
) -> pl.DataFrame:
    probability = np.where(results["sentiment"] > 0, results["probability"], np.nan)
    columns = [
        reviews["id"],
        *about,
        pl.Series("score", results["score"].copy()),
        _SENTIMENTS.gather(results["sentiment"].copy()),
        pl.Series("probability", probability, nan_to_null=True),
        pl.Series("matches", results["matches"].copy()),
    ]
    taken = {column.name for column in columns}
    # Store exports often call the star rating "score".
    kept = [
        reviews[name].alias(f"input_{name}" if name in taken else name)
        for name in keep
        if name != "id"
    ]
    return pl.DataFrame([*columns, *kept])
