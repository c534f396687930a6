"""What may be wrong with a dump: are these real texts, and do the ratings belong to them?

Ratings are compared with their own texts, and not with other nights, so an angry week passes.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from operator import and_

import numpy as np
import polars as pl
from scipy.special import bdtrc, ndtri

from lexadapt.scoring.plan import Scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.store.folder import Store
from lexadapt.store.records import Dump
from lexadapt.store.rows import Texts
from lexadapt.store.shards import tag_reviews

_SIGNIFICANCE = 0.002  # Every dump is tested, every night.
_SAMPLE_PER_LABEL = 300
MIN_ROWS = 20
# A dump's contrast is half the gap between how its positive and its negative texts read, in
# standard deviations. It is 0 if the ratings are shuffled, and about 1 or more in real corpora.
_BROKEN_CONTRAST = 0.3
_SOUND_CONTRASTS = (0.6, 1.1)  # What is expected with no lexicon of its own, and with a good one.
_PLAIN = 0.75  # A text plainly has a sentiment when its probability is this far to one side.
# How many texts of a sound dump may plainly contradict their label, by how the judge was made.
_TOLERATED = {("pos", True): 0.05, ("pos", False): 0.15, ("neg", True): 0.25, ("neg", False): 0.35}
# An unadapted lexicon leans to one class, and may miss this much of the other in a sound dump.
_TOLERATED_MISSES = 2 / 3
INVERTED = "its ratings say the opposite of their texts."
_IS_RIGHT = pl.col("sentiment") == pl.col("label")
# A label overrules a rating.
_GIVEN_STARS = (
    pl.when(label="pos")
    .then(pl.col("rating").fill_null(4.5).clip(3.5, 5))
    .when(label="neg")
    .then(pl.col("rating").fill_null(1.5).clip(1, 2.5))
    .otherwise("rating")
)


class Soundness:
    """`judges` gives the general lexicon, and then the published one if there is one."""

    def __init__(self, store: Store, texts: Texts, judges: Callable[[], Sequence[Scoring]]) -> None:
        self._store, self._manifest, self._texts = store, store.manifest, texts
        self._load_judges = judges

    def is_praised(self, dump: Dump) -> bool | None:
        """Whether the texts that it gives 4 or more are plainly positive, if any can be read."""
        rows = self._store.read(dump.rows).filter(is_forgotten=False).collect()
        number = pl.col("rating_cell").str.extract(r"(\d+)").cast(pl.Int64, strict=False)
        rows = rows.filter(number >= 4).with_columns(
            dump=pl.lit(dump.id), rating=5, label=pl.lit("")
        )
        if rows.is_empty():
            return False
        sentiments = self._score(rows)[0]["sentiment"].drop_nulls()
        praised = int((sentiments == "pos").sum())
        return bool(bdtrc(praised - 1, len(sentiments), 0.6) < 0.02) if len(sentiments) else None

    @cached_property
    def _judges(self) -> Sequence[Scoring]:
        return self._load_judges()

    def inverted_among(self, rows: pl.DataFrame) -> list[str]:
        """The dumps whose ratings are inverted, though each has too few rows to tell by."""
        is_wrong = _IS_RIGHT.mean().over("dump") < 0.5
        inverted = (each[0] for each in self._readable(rows) if all(map(is_inverted, each)))
        return [dump for judged in inverted for dump in judged.filter(is_wrong)["dump"].unique()]

    def fault_of_texts(self, fresh: pl.DataFrame, sound: pl.DataFrame) -> str | None:
        """Many people write "Good", but not under bad ratings too, or in place of their reviews."""
        if len(fresh) < MIN_ROWS:
            return None
        rows = fresh.filter(pl.col("text_hash") == pl.col("text_hash").mode().min())
        share, is_pos = len(rows) / len(fresh), (rows["label"] == "pos").drop_nulls()
        if not rows["text_bytes"][0]:  # Some sites let people rate without a word.
            return "nearly all of its texts are empty." if share >= 0.95 else None
        if share < 0.3 or len(rows) < MIN_ROWS:
            return None
        minority = min(is_pos.sum(), len(is_pos) - is_pos.sum()) / max(len(is_pos), 1)
        has_opinion = self._score(rows.head(1))[0]["sentiment"].count()
        replaced = sound.join(rows, on="review", how="semi")["text_hash"].n_unique()
        is_empty_talk = not has_opinion and (minority >= 0.05 or is_pos.is_empty())
        if minority >= 0.25 or is_empty_talk or replaced >= MIN_ROWS:
            return (
                f"{len(rows):,} of its reviews have the same text, which looks like a placeholder."
            )
        return None

    def fault_of_ratings(self, fresh: pl.DataFrame) -> str | None:
        if not (languages := self._readable(fresh)):
            return None
        if any(all(map(is_inverted, readable)) for readable in languages):
            return INVERTED
        readable = languages[0]  # Each further test would be one more chance of a false alarm.
        judged = [each.drop_nulls("label") for each in readable]
        if all(map(self._is_unrelated, readable)):
            return "its ratings do not go with their texts. Are they shuffled, or off by a row?"
        top_count = fresh["rating"].drop_nulls().value_counts()["count"].top_k(1).sum()
        is_constant = top_count >= 0.98 * len(fresh) or fresh["label"].drop_nulls().n_unique() == 1
        if is_constant and self._is_contradicted(judged):
            return "its ratings are all alike, though many of its texts say the opposite."
        return None

    def all_fives(self, dump: Dump, fresh: pl.DataFrame) -> str | None:
        """Unless its source gives so many that this may be chance."""
        ratings = fresh["rating"].drop_nulls()
        dumps = self._manifest.dumps
        own = [each for each in dumps if (each.source, each.status) == (dump.source, "accepted")]
        usual = (sum(each.count_fives for each in own) + 4) / (
            sum(each.count_rated for each in own) + 5
        )
        is_chance = len(ratings) < MIN_ROWS or usual ** len(ratings) >= _SIGNIFICANCE
        return None if is_chance or (ratings < 5).any() else "its ratings are all 5."

    def _readable(self, rows: pl.DataFrame) -> list[list[pl.DataFrame]]:
        """For each language, the commonest first: its scores by each judge that can read it."""
        rated = rows.filter(pl.col("text_bytes") > 0, _GIVEN_STARS.is_not_null())
        if not rated["label"].count():
            return []
        scored = self._score(rated)
        sizes = scored[0].group_by("language").len().sort(-pl.col("len").cast(int), "language")
        is_read = pl.col("sentiment").filter(pl.col("label").is_not_null()).is_not_null().mean()
        languages = (
            [own for each in scored if len(own := each.filter(is_own).filter(is_read >= 0.5))]
            for is_own in map(pl.col("language").eq_missing, sizes["language"])
        )
        return [judged for judged in languages if judged]

    def _score(self, rows: pl.DataFrame) -> list[pl.DataFrame]:
        """Each judge's scores for a sample of the rows."""
        distinct = rows.unique("text_hash", keep="first").sort("text_hash")
        sample = self._texts.fetch(distinct.group_by("label").head(_SAMPLE_PER_LABEL))
        tokens = tag_reviews(sample, self._judges[-1].tagging)
        given = sample.select("dump", "label", given_stars=_GIVEN_STARS)
        return [
            score_reviews(tokens, len(sample), judge).with_columns(given) for judge in self._judges
        ]

    def _is_unrelated(self, judged: pl.DataFrame) -> bool:
        """Whether the texts follow their stars far less than they would in a sound dump.

        The t statistic of their correlation is about the contrast times the labels' spread. So
        nothing is expected of a dump with one label, such as an outage's.
        """
        rows = judged.drop_nulls("stars")
        positive, negative = (len(rows.filter(label=label)) for label in ("pos", "neg"))
        spread = 2 * np.sqrt(positive * negative / max(positive + negative, 1))
        correlation = rows.select(pl.corr("given_stars", "stars").fill_nan(0).clip(0)).item()
        t = correlation * np.sqrt(max(len(rows) - 2, 0) / max(1 - correlation**2, 1e-9))
        sound = self._expected_contrast(rows["language"][0])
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

    def _expected_contrast(self, language: str) -> float:
        """What a lexicon as accurate as the published one shows. A few reviews prove little."""
        for run in reversed(self._manifest.runs):
            for each in run.languages:
                if (each.language, each.status) == (language, "published") and each.accuracy:
                    cautious = (each.accuracy * each.count_held_out + 5) / (
                        each.count_held_out + 10
                    )
                    return float(np.clip(ndtri(cautious), *_SOUND_CONTRASTS))
        return _SOUND_CONTRASTS[0]


def is_inverted(judged: pl.DataFrame) -> bool:
    """Whether the labels run against the texts, by more than chance."""
    decided = judged.drop_nulls(["sentiment", "label"])
    misses = len(decided.filter(~_IS_RIGHT))
    if misses and bdtrc(misses - 1, len(decided), _TOLERATED_MISSES) < 0.025:
        return True
    table = [
        [len(decided.filter(label=label, sentiment=sentiment)) for sentiment in ("pos", "neg")]
        for label in ("pos", "neg")
    ]
    if table[0][0] * table[1][1] >= table[0][1] * table[1][0]:
        return False
    from scipy.stats import fisher_exact

    return bool(fisher_exact(table, alternative="less").pvalue < 0.025)
