"""A score as rows: the table of matches, made readable."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lexadapt.runtime.ragged import offsets_of
from lexadapt.scoring.matches import Matches
from lexadapt.scoring.plan import Scoring
from lexadapt.scoring.shifters import Shifter
from lexadapt.text.tagging.tokens import Tokens
from lexadapt.text.tokenising.vocabulary import Stream

EXPLANATION = pl.Schema(
    {
        "review": pl.UInt32(),
        "sentence": pl.UInt32(),
        "position": pl.UInt32(),
        "length": pl.UInt32(),
        "text": pl.String(),
        "term": pl.String(),
        "pos": pl.String(),
        "polarity": pl.Float64(),
        "shifters": pl.List(pl.String()),
        "value": pl.Float64(),
        "contribution": pl.Float64(),
        "clause": pl.UInt32(),
        "start": pl.UInt32(),
        "end": pl.UInt32(),
        "kind": pl.String(),
    }
)


def explain_reviews(chunks: Iterable[Tokens], texts: pl.Series, scoring: Scoring) -> pl.DataFrame:
    """A row for each matched term: its `polarity` goes through `shifters` to become `value`.

    `contribution` is that value's share of the score. `review` points into `texts`.
    """
    parts = [_explain(tokens, texts, scoring) for tokens in scoring.readable(chunks)]
    rows = pl.concat([EXPLANATION.to_frame(), *parts])
    return rows if rows["review"].is_sorted() else rows.sort("review", maintain_order=True)


def _explain(tokens: Tokens, texts: pl.Series, scoring: Scoring) -> pl.DataFrame:
    calculator = scoring.calculator(tokens.language)
    matches = calculator.matches(tokens)
    # A translation's words have no place in the review as typed.
    start, end = (None, None) if scoring.tagging.translates else matches.text_spans(texts)
    columns = {
        "review": tokens.rows[matches.review],
        "sentence": matches.sentence,
        "position": matches.start - tokens.stream.offsets[matches.review],
        "length": matches.length,
        "text": _words(matches),
        **calculator.lexicon.table["term", "pos", "polarity"][matches.row].to_dict(),
        "shifters": matches.steps(),
        "value": matches.value + 0.0,
        "contribution": matches.contribution + 0.0,
        "clause": matches.clause,
    }
    kinds = calculator.lexicon.table["kind"][matches.row]
    rows = pl.DataFrame(columns).with_columns(start=start, end=end, kind=kinds).cast(EXPLANATION)
    # A negator that has done its work shows as a shifter of its word.
    return rows.filter((matches.shifters & Shifter.NEGATING == 0) | (matches.value != 0))


def _words(matches: Matches) -> pl.Series:
    tokens, offsets = matches.tokens, offsets_of(matches.length)
    at = np.repeat(matches.start - offsets[:-1], matches.length) + np.arange(offsets[-1])
    stream = Stream(tokens.stream.ids[at], tokens.stream.sentences[at], offsets)
    return Tokens(tokens.words, stream, matches.review).texts()
