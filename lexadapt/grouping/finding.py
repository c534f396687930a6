"""The worded mentions of some reviews, in any language."""

import numpy as np
import polars as pl

from lexadapt.grouping.words import KIND, with_words
from lexadapt.languages.packs import load_pack
from lexadapt.mentions.extraction import Extraction
from lexadapt.scoring.plan import Scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.text.offsets import token_spans
from lexadapt.text.tagging.tokens import Tokens

_KINDS = {"neg": "complaint", "pos": "praise"}
_LONGEST_CLAUSE = 24  # Tokens.


def worded_mentions(
    tokens: Tokens, reviews: pl.DataFrame, scoring: Scoring, extraction: Extraction | None = None
) -> pl.DataFrame:
    """The rows of `WORDED_SCHEMA`. `reviews` has `text` and `label`."""
    if load_pack(tokens.language).has_tagger and scoring.can_score(tokens.language):
        calculator = scoring.calculator(tokens.language)
        mentions = (extraction or Extraction(tokens, reviews["text"], calculator)).mentions()
        return with_words(_with_unspoken_complaints(mentions, reviews["label"]), tokens)
    return with_words(_clauses(tokens, reviews, scoring), tokens)


def _with_unspoken_complaints(mentions: pl.DataFrame, labels: pl.Series) -> pl.DataFrame:
    """A review that is rated low, and judges nothing, complains of what it is about."""
    kind = pl.col("kind")
    is_neutral = ~pl.col("row").is_in(pl.col("row").filter(kind != "neutral").implode())
    is_low = pl.lit((labels == "neg").gather(mentions["row"]))
    return mentions.with_columns(
        kind=pl.when(is_neutral & is_low).then(pl.lit("complaint", KIND)).otherwise(kind)
    )


def _clauses(tokens: Tokens, reviews: pl.DataFrame, scoring: Scoring) -> pl.DataFrame:
    """With no grammar to go by, each clause is a mention, and its review's sentiment its kind."""
    used, places = tokens.used_words()
    is_word = np.array([word.form[0].isalnum() for word in used], bool).take(places)
    words = np.flatnonzero(is_word)
    is_first = (np.diff(words, prepend=-2) > 1) | (
        np.diff(tokens.stream.sentences[words], prepend=-1) > 0
    )
    numbers = np.arange(len(words))
    is_first |= (numbers - np.maximum.accumulate(numbers * is_first)) % _LONGEST_CLAUSE == 0
    first, last = words[is_first], words[np.roll(is_first, -1)]
    starts, ends = token_spans(tokens, np.concatenate([first, last]), reviews["text"])
    start, end = starts[: len(first)], ends[len(first) :]
    row = tokens.rows[tokens.stream.reviews()[first]]
    sentiments = reviews["label"]
    if scoring.can_score(tokens.language):
        sentiments = sentiments.fill_null(
            score_reviews([tokens], len(reviews), scoring)["sentiment"]
        )
    clauses = pl.DataFrame(
        {"row": row, "start": start, "end": end, "text": reviews["text"].gather(row)}
        | dict.fromkeys(
            ("first_token", "clause_first", "thing_first", "said_first", "said_end"), first
        )
        | dict.fromkeys(("end_token", "clause_end"), last + 1)
    )
    return clauses.with_columns(
        kind=sentiments.gather(row).replace_strict(_KINDS, default="neutral"),
        phrase=pl.col("text").str.slice("start", pl.col("end") - pl.col("start")),
        weight=1.0,
        is_negated=False,
    )
