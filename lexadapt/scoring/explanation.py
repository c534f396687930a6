"""A score as rows: the calculator's own trace, made readable."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from lexadapt.scoring.calculator import Matches
from lexadapt.scoring.plan import Scoring
from lexadapt.text.tagging.tokens import Tokens

SCHEMA = pl.Schema(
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
    }
)


def explain_tokens(tokens: Tokens, scoring: Scoring) -> pl.DataFrame:
    """A row for each matched term: its `polarity` goes through `shifters` to become `value`.

    `contribution` is that value divided by the review's length, and adds up to the score.
    """
    calculator = scoring.calculator(tokens.language)
    matches, stream = calculator.matches(tokens), tokens.stream
    rows = calculator.lexicon.table.select("term", "pos", "polarity")[matches.row]
    first_token = stream.offsets[matches.review]
    columns = {
        "review": tokens.rows[matches.review],
        "sentence": stream.sentences[matches.start] - stream.sentences[first_token],
        "position": matches.start - first_token,
        "length": matches.length,
        "text": [
            " ".join(tokens.words.values[word].form for word in stream.ids[start : start + length])
            for start, length in zip(matches.start.tolist(), matches.length.tolist(), strict=True)
        ],
        **rows.to_dict(),
        "shifters": _shifters(rows["polarity"].to_numpy(), matches),
        "value": matches.trace.values + 0.0,
        "contribution": matches.contribution + 0.0,
    }
    return pl.DataFrame(columns, schema=SCHEMA).sort("review", "position", "length")


def _shifters(polarities: np.ndarray, matches: Matches) -> list[list[str]]:
    shifters: list[list[str]] = [[] for _ in polarities]
    before = polarities
    for name, after in matches.trace.steps:
        for index in np.flatnonzero(after != before).tolist():
            old, new = before[index], after[index]
            change = f"{new - old:+.3g}" if name == "negation" else f"×{new / old:.3g}"
            shifters[index].append(f"{name} {change}")
        before = after
    return shifters


def explain_reviews(chunks: Iterable[Tokens], scoring: Scoring) -> pl.DataFrame:
    """The rows of `explain_tokens` for all the chunks, in the order of their reviews."""
    parts = [explain_tokens(tokens, scoring) for tokens in scoring.readable(chunks)]
    return pl.concat([SCHEMA.to_frame(), *parts]).sort("review", maintain_order=True)
