"""How well sentiments agree with labels. A review with no sentiment is a miss."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from lexadapt.runtime.errors import InputError
from lexadapt.scoring.plan import Scoring
from lexadapt.scoring.scores import CountedChunks, score_reviews
from lexadapt.text.tagging.tokens import Tokens

MAX_REVIEWS = 10_000
LEMMA_SAMPLE = pl.Schema(
    {
        "label": pl.String(),
        "sentiment": pl.String(),
        "draw": pl.Float64(),
        "lemmas": pl.List(pl.String()),
    }
)
CLASSES = ("pos", "neg")


@dataclass(frozen=True)
class Agreement:
    """What some reviews show. Those of several shards add up."""

    outcomes: Counter[tuple[str | None, str | None]] = field(default_factory=Counter)
    count_foreign: int = 0
    count_rated: int = 0
    stars_off: float = 0.0  # The sum of the errors of the `count_rated` reviews.
    squares_off: float = 0.0  # That of their squares.
    sample: pl.DataFrame = field(default_factory=LEMMA_SAMPLE.to_frame)

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(
            self.outcomes + other.outcomes,
            self.count_foreign + other.count_foreign,
            self.count_rated + other.count_rated,
            self.stars_off + other.stars_off,
            self.squares_off + other.squares_off,
            merge_samples(self.sample, other.sample),
        )

    def report(self) -> dict[str, Any]:
        """Each share is from 0 to 1, or None where nothing is there to divide by."""
        counts = self.outcomes
        confusion = {
            label: {
                **{sentiment: counts[label, sentiment] for sentiment in CLASSES},
                "none": counts[label, None] + counts[label, "neutral"],
            }
            for label in CLASSES
        }
        sizes = {label: sum(row.values()) for label, row in confusion.items()}
        labelled = sum(sizes.values())
        if not labelled:
            raise InputError(
                "No review has a rating or a label to compare with. "
                "Name the column with --rating or --label; 3-star reviews have no label."
            )
        recall = {label: _share(counts[label, label], sizes[label]) for label in CLASSES}
        known_recalls = [value for value in recall.values() if value is not None]
        mean_square = _share(self.squares_off, self.count_rated)
        return {
            "reviews": counts.total(),
            "labelled": labelled,
            "other_language": self.count_foreign,
            "accuracy": sum(counts[label, label] for label in CLASSES) / labelled,
            "balanced_accuracy": sum(known_recalls) / len(known_recalls),
            "coverage": 1 - sum(row["none"] for row in confusion.values()) / labelled,
            "precision": {
                label: _share(counts[label, label], sum(row[label] for row in confusion.values()))
                for label in CLASSES
            },
            "recall": recall,
            "confusion": confusion,
            "stars_error": _share(self.stars_off, self.count_rated),
            "stars_rmse": mean_square and mean_square**0.5,
        }


def measure_agreement(
    reviews: pl.DataFrame, chunks: Iterable[Tokens], scoring: Scoring, seed: int | None = None
) -> Agreement:
    """With a `seed`, the result holds a sample for the SVM."""
    counted = CountedChunks(chunks, len(reviews), scoring)
    readable: Iterable[Tokens] = scoring.readable(counted)
    if seed is not None:  # They are then read twice.
        readable = list(readable)
    scores = score_reviews(readable, len(reviews), scoring).hstack(reviews["label", "rating"])
    outcomes = scores.group_by("label", "sentiment").len().rows()
    errors = (scores["stars"] - scores["rating"]).abs()
    return Agreement(
        Counter({(label, sentiment): count for label, sentiment, count in outcomes}),
        counted.count_foreign,
        errors.count(),
        float(errors.sum()),
        float((errors**2).sum()),
        LEMMA_SAMPLE.to_frame() if seed is None else draw_lemmas(scores, readable, seed),
    )


def _share(part: float, whole: int) -> float | None:
    return part / whole if whole else None


def draw_lemmas(scores: pl.DataFrame, chunks: Iterable[Tokens], seed: int) -> pl.DataFrame:
    """A shard's labelled reviews, each with a random `draw`."""
    draws = np.random.default_rng([0, seed]).random(len(scores))
    none = pl.DataFrame(schema={"row": pl.UInt32, "lemmas": pl.List(pl.String)})
    return (
        scores.select("label", "sentiment", draw=pl.Series(draws))
        .with_row_index("row")
        .drop_nulls("label")
        .join(pl.concat([none, *map(_lemmas, chunks)]), on="row", how="left")
        .drop("row")
    )


def merge_samples(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """The lowest draws are a uniform sample of both."""
    return pl.concat([first, second]).sort("draw").head(MAX_REVIEWS)


def _lemmas(tokens: Tokens) -> pl.DataFrame:
    used, word = tokens.used_words()
    lemmas = pl.Series([each.lemma.lower() for each in used], dtype=pl.String)
    rows = pl.Series(tokens.rows[tokens.stream.reviews()], dtype=pl.UInt32)
    return pl.DataFrame({"row": rows, "lemmas": lemmas.gather(word)}).group_by("row").agg("lemmas")
