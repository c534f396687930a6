"""The gate on each dump: are these real texts, and do the ratings belong to them?

The tests compare a dump's ratings with its own texts, and never with other nights, so a week of
angry reviews passes.
"""

from collections.abc import Sequence
from functools import reduce
from operator import and_

import polars as pl
from scipy.special import bdtrc, ndtr

from lexadapt.scoring.plan import Scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.store.ingest.known import texts_by_key
from lexadapt.store.ingest.staging import Staged
from lexadapt.store.publish.gate import is_inverted
from lexadapt.store.shards import tag_reviews

_SIGNIFICANCE = 0.002  # Every dump is tested, every night.
_SAMPLE_PER_LABEL = 300
_MIN_ROWS = 20
# The chance that a positive review outscores a negative one: 0.5 if the ratings are shuffled,
# and 0.9 or more in real corpora.
_SOUND_ORDER, _BROKEN_ORDER = 0.8, 0.65
_PLAIN = 0.75  # A text plainly has a sentiment when its probability is this far to one side.
# How many texts of a sound dump may plainly contradict their label, by how the judge was made.
_TOLERATED = {("pos", True): 0.05, ("pos", False): 0.15, ("neg", True): 0.25, ("neg", False): 0.35}


class Screen:
    """`judges` are the general lexicon, and then the published one if there is one."""

    def __init__(self, judges: Sequence[Scoring]) -> None:
        self._judges = judges

    def fault(self, staged: Staged, new: pl.DataFrame, count_blanked: int) -> str | None:
        """Why a dump must be held back, if so. `new` are the rows that the store has not seen."""
        if count_blanked >= 0.2 * max(len(staged.rows), 1):
            return f"it would replace the texts of {count_blanked:,} reviews with the same one."
        if placeholder := self._placeholder(staged, new):
            return placeholder
        labelled = new.drop_nulls("is_pos").filter(pl.col("text_bytes") > 0).unique("key")
        if labelled.is_empty():
            return None
        sample = labelled.sort("key").group_by("is_pos").head(_SAMPLE_PER_LABEL)
        judged = [each for each in self._judge(staged, sample) if _is_readable(each)]
        if not judged:
            return None
        if all(map(is_inverted, judged)):
            return "its ratings say the opposite of their texts."
        if all(map(_is_unrelated, judged)):
            return "its ratings do not go with their texts. Are they shuffled, or off by a row?"
        top_count = new["rating"].drop_nulls().value_counts()["count"].top_k(1).sum()
        is_constant = top_count >= 0.98 * len(new) or labelled["is_pos"].n_unique() == 1
        if is_constant and self._is_contradicted(judged):
            return "its ratings are all alike, though many of its texts say the opposite."
        return None

    def share_of_praise(self, staged: Staged, rows: pl.DataFrame) -> tuple[int, int]:
        """How many of these rows' texts are positive, and how many have a sentiment at all."""
        sample = rows.unique("key").sort("key").head(_SAMPLE_PER_LABEL)
        sentiments = (
            self._judge(staged, sample)[-1]["sentiment"] if len(sample) else pl.Series([""])
        )
        return int((sentiments == "pos").sum()), int(sentiments.is_in(["pos", "neg"]).sum())

    def _placeholder(self, staged: Staged, new: pl.DataFrame) -> str | None:
        """Many people write "Good", but not under bad ratings too."""
        if len(new) < _MIN_ROWS:
            return None
        rows = new.filter(pl.col("key") == pl.col("key").mode().min())
        share, labels = len(rows) / len(new), rows["is_pos"].drop_nulls()
        if not rows["text_bytes"][0]:  # Some sites let people rate without a word.
            return "nearly all of its texts are empty." if share >= 0.95 else None
        if share < 0.3 or len(rows) < _MIN_ROWS:
            return None
        minority = min(labels.sum(), len(labels) - labels.sum()) / max(len(labels), 1)
        has_opinion = self._judge(staged, rows.head(1))[0]["sentiment"].count()
        if minority >= 0.25 or (not has_opinion and (minority >= 0.05 or labels.is_empty())):
            return (
                f"{len(rows):,} of its reviews have the same text, which looks like a placeholder."
            )
        return None

    def _judge(self, staged: Staged, rows: pl.DataFrame) -> list[pl.DataFrame]:
        """Each judge's scores for those of the rows that are in their most common language."""
        label = pl.when("is_pos").then(pl.lit("pos")).otherwise(pl.lit("neg"))
        reviews = rows.select("key", label=label).join(
            texts_by_key(staged.parts, rows["key"]), on="key"
        )
        tokens = tag_reviews(reviews, self._judges[-1].tagging)
        # Each other language has its own gate, so that its faults hold back nothing else.
        is_main = pl.col("language").eq_missing(pl.col("language").mode().min())
        return [
            score_reviews(tokens, len(reviews), judge)
            .with_columns(reviews["label"])
            .filter(is_main)
            for judge in self._judges
        ]

    def _is_contradicted(self, judged: list[pl.DataFrame]) -> bool:
        """Whether too many texts of the commonest label plainly say the opposite to every judge."""
        label, published = str(judged[0]["label"].mode().min()), self._judges[-1].lexicon
        is_adapted = published is not None and judged[0]["language"][0] in published.languages
        chances = [each.filter(label=label)["probability"] for each in judged]
        opposite = [1 - chance if label == "pos" else chance for chance in chances]
        count = int(reduce(and_, (chance >= _PLAIN for chance in opposite)).sum())
        tolerated = _TOLERATED[label, is_adapted]
        return count > 0 and bdtrc(count - 1, len(chances[0]), tolerated) < _SIGNIFICANCE


def _is_readable(judged: pl.DataFrame) -> bool:
    return 2 * judged["sentiment"].count() >= max(len(judged), 1)


def _is_unrelated(judged: pl.DataFrame) -> bool:
    """Mann and Whitney's test, against the order that the weakest sound dump shows."""
    ranked = judged.drop_nulls("sentiment").with_columns(rank=pl.col("score").rank())
    ranks = ranked.filter(label="pos")["rank"]
    positive, negative = len(ranks), len(ranked) - len(ranks)
    if not positive or not negative:
        return False
    order = (float(ranks.sum()) / positive - (positive + 1) / 2) / negative
    error = ((len(ranked) + 1) / (12 * positive * negative)) ** 0.5
    return order < _BROKEN_ORDER and bool(ndtr((order - _SOUND_ORDER) / error) < _SIGNIFICANCE)
