"""From scores to probabilities and stars, fitted on reviews that the polarities have not seen."""

from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np
import polars as pl
from scipy.optimize import minimize

from lexadapt.lexicon.calibration import Calibration

# A miss in stars counts by its square up to about this size, and by its size beyond.
_SMALL_MISS = 0.05
# How much it counts that the mean of `stars` is the mean rating.
_MEAN_WEIGHT = 1.0
_MAX_STAR_SLOPE = 5.0  # Or else the curve would end as a bare staircase.


def balancing_weights(is_positive: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """The weights, scaled to a mean of 1 and to the same total for both classes."""
    positive, negative = np.mean(weights * is_positive), np.mean(weights * ~is_positive)
    return weights / np.where(is_positive, 2 * float(positive), 2 * float(negative))


def calibrate(start: Calibration, reviews: pl.DataFrame) -> Calibration:
    """`reviews` are a sample's, with `score` and `matches`. Few leave the result near `start`."""
    calibration = _fit_probability(start, reviews.drop_nulls("is_positive"))
    fitted = asdict(_fit_stars(calibration, reviews))
    return Calibration(**{name: np.round(value, 4).tolist() for name, value in fitted.items()})


def _fit_probability(start: Calibration, reviews: pl.DataFrame) -> Calibration:
    scores, matches, is_positive, weights = (
        reviews[name].to_numpy() for name in ("score", "matches", "is_positive", "weight")
    )
    weights, sides = balancing_weights(is_positive, weights), np.where(is_positive, 1, -1)

    def moved(moves: np.ndarray) -> Calibration:
        slope, power = start.slope * np.exp(moves[0]), start.length_power + moves[1] / 4
        return replace(start, slope=slope, length_power=power)

    def loss(moves: np.ndarray) -> float:
        log_odds = moved(moves).log_odds(scores, matches)
        return weights @ np.logaddexp(0, -sides * log_odds) + 2 * moves @ moves

    return moved(_minimise(loss, 2))


def _fit_stars(start: Calibration, reviews: pl.DataFrame) -> Calibration:
    # The sample's classes are weighed back to the real mix of ratings.
    weight = pl.col("weight") / pl.col("weight").sum().over("is_positive") * pl.col("class_share")
    # A label alone is taken for the middle of its ratings.
    rating = pl.coalesce("rating", 1.5 + 3 * pl.col("is_positive"))
    scores, matches, ratings, weights = (
        reviews.select("score", "matches", rating, weight).to_numpy().T
    )
    weights /= weights.sum()

    def moved(moves: np.ndarray) -> Calibration:
        cuts = np.sort(np.add(start.star_cuts, moves[0] + moves[1:5]))
        return replace(
            start,
            star_cuts=tuple(cuts),
            star_slope=min(start.star_slope * np.exp(moves[5] / 2), _MAX_STAR_SLOPE),
            star_power=start.star_power + moves[6] / 4,
        )

    def loss(moves: np.ndarray) -> float:
        misses = moved(moves).stars(scores, matches) - ratings
        misfit = weights @ np.hypot(misses, _SMALL_MISS) + _MEAN_WEIGHT * (weights @ misses) ** 2
        return len(ratings) * misfit + moves @ moves / 2

    return moved(_minimise(loss, 7))


def _minimise(loss: Callable[[np.ndarray], float], size: int) -> np.ndarray:
    return minimize(loss, np.zeros(size), method="SLSQP", bounds=[(-8, 8)] * size).x
