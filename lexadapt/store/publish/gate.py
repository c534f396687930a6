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


def has_drifted(candidate: pl.DataFrame, other: pl.DataFrame) -> bool:
    """With no ratings to go by: whether it reverses too many of the other's surest verdicts."""
    sureness = (pl.col("probability") - 0.5).abs()
    is_sure = sureness >= sureness.quantile(_UNSURE_SHARE).over("sentiment")
    sure = (
        other.with_columns(is_reversed=pl.col("sentiment") != candidate["sentiment"])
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


def agreements(judged: pl.DataFrame) -> dict[str, float]:
    """For each new dump, the share of the lexicon's sentiments that its labels agree with."""
    decided = judged.filter("is_spot_check").drop_nulls("sentiment")
    return dict(decided.group_by("dump").agg(_IS_RIGHT.mean()).sort("dump").rows())
