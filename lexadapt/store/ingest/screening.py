"""The gate on each dump: are these real texts, and do the ratings belong to them?

The tests compare a dump's ratings with its own texts, and never with other nights, so a week of
angry reviews passes.
"""

from collections.abc import Sequence
from functools import reduce
from operator import and_

import numpy as np
import polars as pl
from scipy.special import bdtrc, ndtri

from lexadapt.scoring.plan import Scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.store.ingest.staging import Staged
from lexadapt.store.publish.gate import is_inverted
from lexadapt.store.records import Run
from lexadapt.store.shards import tag_reviews

_SIGNIFICANCE = 0.002  # Every dump is tested, every night.
_SAMPLE_PER_LABEL = 300
_MIN_ROWS = 20
# A dump's contrast is half the gap between how its positive and its negative texts read, in
# standard deviations. It is 0 if the ratings are shuffled, and about 1 or more in real corpora.
_BROKEN_CONTRAST = 0.3
_SOUND_CONTRASTS = (0.6, 1.1)  # What is expected with no lexicon of its own, and with a good one.
_PLAIN = 0.75  # A text plainly has a sentiment when its probability is this far to one side.
# How many texts of a sound dump may plainly contradict their label, by how the judge was made.
_TOLERATED = {("pos", True): 0.05, ("pos", False): 0.15, ("neg", True): 0.25, ("neg", False): 0.35}
# A label overrules a rating.
_GIVEN_STARS = (
    pl.when(is_pos=True)
    .then(pl.col("rating").fill_null(4.5).clip(3.5, 5))
    .when(is_pos=False)
    .then(pl.col("rating").fill_null(1.5).clip(1, 2.5))
    .otherwise("rating")
)


class Screen:
    """`judges` are the general lexicon, and then the published one if there is one."""

    def __init__(self, judges: Sequence[Scoring], runs: Sequence[Run]) -> None:
        self._judges = judges
        self._contrasts = {
            each.language: _expected_contrast(each.accuracy, each.count_held_out)
            for run in runs
            for each in run.languages
            if each.status == "published" and each.accuracy is not None
        }

    def fault(self, staged: Staged, new: pl.DataFrame, count_blanked: int) -> str | None:
        """Why a dump must be held back, if so. `new` are the rows that the store has not seen."""
        if count_blanked >= 0.2 * max(len(staged.rows), 1):
            return f"it would replace the texts of {count_blanked:,} reviews with the same one."
        if placeholder := self._placeholder(staged, new):
            return placeholder
        rated = new.filter(pl.col("text_bytes") > 0, _GIVEN_STARS.is_not_null()).unique("key")
        labelled = rated.drop_nulls("is_pos")
        if labelled.is_empty():
            return None
        sample = rated.sort("key").group_by("is_pos").head(_SAMPLE_PER_LABEL)
        readable = [each for each in self._judge(staged, sample) if _is_readable(each)]
        judged = [each.drop_nulls("label") for each in readable]
        if not judged:
            return None
        if all(map(is_inverted, judged)):
            return "its ratings say the opposite of their texts."
        if all(map(self._is_unrelated, readable)):
            return "its ratings do not go with their texts. Are they shuffled, or off by a row?"
        top_count = new["rating"].drop_nulls().value_counts()["count"].top_k(1).sum()
        is_constant = top_count >= 0.98 * len(new) or labelled["is_pos"].n_unique() == 1
        if is_constant and self._is_contradicted(judged):
            return "its ratings are all alike, though many of its texts say the opposite."
        return None

    def count_praise(self, staged: Staged, rows: pl.DataFrame) -> tuple[int, int]:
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
        label = pl.col("is_pos").replace_strict({True: "pos", False: "neg"})
        given = rows.select("key", label=label, given_stars=_GIVEN_STARS)
        reviews = given.join(staged.texts(rows), on="key")
        tokens = tag_reviews(reviews, self._judges[-1].tagging)
        # Each other language has its own gate, so that its faults hold back nothing else.
        is_main = pl.col("language").eq_missing(pl.col("language").mode().min())
        return [
            score_reviews(tokens, len(reviews), judge)
            .with_columns(reviews["label", "given_stars"])
            .filter(is_main)
            for judge in self._judges
        ]

    def _is_unrelated(self, judged: pl.DataFrame) -> bool:
        """Whether the texts follow their stars far less than they would in a sound dump.

        The t statistic of their correlation is about the contrast times the labels' spread. So
        nothing is expected of a dump with one label, such as an outage's.
        """
        rows = judged.drop_nulls("stars")
        sides = rows["label"].replace_strict({"pos": 1, "neg": -1}, default=0).to_numpy()
        spread = np.linalg.norm(sides - sides.mean())
        correlation = rows.select(pl.corr("given_stars", "stars").fill_nan(0).clip(0)).item()
        t = correlation * np.sqrt(max(len(rows) - 2, 0) / max(1 - correlation**2, 1e-9))
        sound = self._contrasts.get(rows["language"][0], _SOUND_CONTRASTS[0])
        return bool(t < min(sound * spread + ndtri(_SIGNIFICANCE), _BROKEN_CONTRAST * spread + 1))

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
    labelled = judged.drop_nulls("label")
    return 2 * labelled["sentiment"].count() >= max(len(labelled), 1)


def _expected_contrast(accuracy: float, count_held_out: int) -> float:
    """What a lexicon that accurate would show. A few held-out reviews prove little."""
    cautious = (accuracy * count_held_out + 5) / (count_held_out + 10)
    return float(np.clip(ndtri(cautious), *_SOUND_CONTRASTS))
