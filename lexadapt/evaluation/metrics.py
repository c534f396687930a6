"""How well sentiments agree with labels. A review with no sentiment is a miss."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from lexadapt.pipeline.batches import Batch
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.scores import Scored, Scoring, score_reviews

CLASSES = ("pos", "neg")

Tally = Counter[tuple[str | None, str | None]]


def tally(batch: Batch, scoring: Scoring) -> tuple[Tally, int]:
    return tally_scored(score_reviews(batch, scoring, keep=["label"]))


def tally_scored(scored: Scored) -> tuple[Tally, int]:
    """The number of reviews with each label and sentiment, and of those in another language."""
    rows = scored.frame.group_by("label", "sentiment").len().rows()
    counts = Counter({(label, sentiment): count for label, sentiment, count in rows})
    return counts, scored.foreign


def summarise(tallies: Iterable[tuple[Tally, int]]) -> dict[str, Any]:
    """Accuracy and the rest, each from 0 to 1, or None where nothing is there to divide by."""
    counts: Tally = Counter()
    foreign = 0
    for shard_counts, shard_foreign in tallies:
        counts += shard_counts
        foreign += shard_foreign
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
    return {
        "reviews": counts.total(),
        "labelled": labelled,
        "other_language": foreign,
        "accuracy": sum(counts[label, label] for label in CLASSES) / labelled,
        "balanced_accuracy": sum(known_recalls) / len(known_recalls),
        "coverage": 1 - sum(row["none"] for row in confusion.values()) / labelled,
        "precision": {
            label: _share(counts[label, label], sum(row[label] for row in confusion.values()))
            for label in CLASSES
        },
        "recall": recall,
        "confusion": confusion,
    }


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
