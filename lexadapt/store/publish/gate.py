"""The tests that stand between a candidate and production.

Frames hold reviews with a `label`, and the `sentiment` that one lexicon gives them.
"""

import numpy as np
import polars as pl
from scipy.special import bdtrc, ndtr

from lexadapt.adapting.calibration import balancing_weights

SIGNIFICANCE = 0.025  # Each test is one-sided.
# A test that is made every night needs some slack, or chance alone would fail it every month.
_TOLERATED_LOSS = 0.0025
_IS_RIGHT = pl.col("sentiment").eq_missing(pl.col("label"))
# An unadapted lexicon leans to one class, and may miss this much of the other in a sound dump.
_TOLERATED_MISSES = 2 / 3
_UNSURE_SHARE, _TOLERATED_REVERSALS = 0.3, 0.05


def accuracy(judged: pl.DataFrame) -> float | None:
    """The mean of the two classes' accuracies on the held-out reviews."""
    by_label = judged.filter("is_held_out").group_by("label").agg(_IS_RIGHT.mean())
    return by_label.select(pl.col("sentiment").mean()).item()


def p_worse(candidate: pl.DataFrame, current: pl.DataFrame, among: str) -> float:
    """McNemar's paired test, with both classes weighing the same, on the rows flagged `among`."""
    new, old = (judged.filter(among) for judged in (candidate, current))
    if new.is_empty():
        return 1.0
    right_new, right_old = (each.select(_IS_RIGHT).to_series().to_numpy() for each in (new, old))
    gains = balancing_weights((new["label"] == "pos").to_numpy()) * (1 * right_new - right_old)
    if not gains.any():
        return 1.0
    continuity = np.abs(gains[gains != 0]).mean()
    slack = continuity + _TOLERATED_LOSS * len(gains)
    return float(ndtr((gains.sum() + slack) / np.linalg.norm(gains)))


def has_drifted(candidate: pl.DataFrame, base: pl.DataFrame) -> bool:
    """With no ratings to go by: whether it reverses too many of the base's surest verdicts."""
    sureness = (pl.col("probability") - 0.5).abs()
    is_sure = sureness >= sureness.quantile(_UNSURE_SHARE).over("sentiment")
    sure = (
        base.with_columns(is_reversed=pl.col("sentiment") != candidate["sentiment"])
        .filter(pl.col("label").is_null())
        .filter(is_sure)
    )
    # Each class has its own test, and so have the reviews from before any new dump.
    for among in ("is_held_out", "is_trusted"):
        for own in sure.filter(among).partition_by("sentiment"):
            count = int(own["is_reversed"].sum())
            if count and bdtrc(count - 1, len(own), _TOLERATED_REVERSALS) < SIGNIFICANCE:
                return True
    return False


def is_inverted(judged: pl.DataFrame) -> bool:
    """Whether the labels run against the texts, by more than chance."""
    decided = judged.drop_nulls("sentiment")
    misses = len(decided.filter(~_IS_RIGHT))
    if misses and bdtrc(misses - 1, len(decided), _TOLERATED_MISSES) < SIGNIFICANCE:
        return True
    table = [
        [len(decided.filter(label=label, sentiment=sentiment)) for sentiment in ("pos", "neg")]
        for label in ("pos", "neg")
    ]
    if table[0][0] * table[1][1] >= table[0][1] * table[1][0]:
        return False
    from scipy.stats import fisher_exact

    return bool(fisher_exact(table, alternative="less").pvalue < SIGNIFICANCE)


def inverted_dumps(judges: list[pl.DataFrame]) -> list[str]:
    """The new dumps whose labels any judge finds inverted.

    Their own held-out reviews would side with a candidate that learned from them, so the judges
    are lexicons that have not.
    """
    found = set()
    for judged in judges:
        checked = judged.filter("is_spot_check")
        dumps = checked.partition_by("dump")
        found |= {rows["dump"][0] for rows in dumps if is_inverted(rows)}
        if not found and is_inverted(checked):  # Each is too small to tell on its own.
            found = {dump for dump, share in agreements(judged).items() if share < 0.5}
    return sorted(found)


def agreements(judged: pl.DataFrame) -> dict[str, float]:
    """For each new dump, the share of the lexicon's sentiments that its labels agree with."""
    decided = judged.filter("is_spot_check").drop_nulls("sentiment")
    return dict(decided.group_by("dump").agg(_IS_RIGHT.mean()).sort("dump").rows())
