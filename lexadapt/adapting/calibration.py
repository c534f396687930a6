"""From scores to probabilities and stars, fitted on reviews that the polarities have not seen."""

from dataclasses import asdict, replace

import numpy as np
import polars as pl
from scipy.optimize import least_squares, minimize

from lexadapt.lexicon.calibration import Calibration

_MAX_STAR_SLOPE = 5.0  # Or else the curve would end as a bare staircase.
_CORRECTIONS, _CORRECTION_SPREAD = 7, 0.1
_SILENT_PRIOR = 3  # Reviews with no opinion start from so many with the curve's own value.


def balancing_weights(is_positive: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """The weights, scaled to a mean of 1 and to the same total for both classes."""
    positive, negative = np.mean(weights * is_positive), np.mean(weights * ~is_positive)
    return weights / np.where(is_positive, 2 * float(positive), 2 * float(negative))


def calibrate(start: Calibration, reviews: pl.DataFrame) -> Calibration:
    """From sampled reviews with their `score` and `matches`. Few leave it near the `start`."""
    calibration = _fit_probability(start, reviews.drop_nulls("is_positive"))
    fitted = asdict(_fit_stars(calibration, reviews))
    return Calibration(**{name: np.round(value, 4).tolist() for name, value in fitted.items()})


def _fit_probability(start: Calibration, reviews: pl.DataFrame) -> Calibration:
    if reviews["is_positive"].n_unique() < 2:
        return start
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

    return moved(minimize(loss, np.zeros(2), method="SLSQP", bounds=[(-8, 8)] * 2).x)


def _fit_stars(start: Calibration, reviews: pl.DataFrame) -> Calibration:
    """By least squares, so that `stars` is a mean."""
    # The sample's classes are weighed back to the real mix of ratings.
    weight = pl.col("weight") / pl.col("weight").sum().over("is_positive") * pl.col("class_share")
    # A label alone is taken for the middle of its ratings.
    rating = pl.coalesce("rating", 1.5 + 3 * pl.col("is_positive"))
    scores, matches, ratings, weights = (
        reviews.select("score", "matches", rating, weight / weight.mean()).to_numpy().T
    )
    is_silent = matches == 0

    def moved(moves: np.ndarray) -> Calibration:
        return replace(
            start,
            star_cuts=tuple(np.sort(np.add(start.star_cuts, moves[0] + moves[1:5]))),
            star_slope=min(start.star_slope * np.exp(moves[5] / 2), _MAX_STAR_SLOPE),
            star_power=start.star_power + moves[6] / 4,
            star_lean=moves[7] / 2,
            star_corrections=tuple(moves[8:] * _CORRECTION_SPREAD),
            silent_stars=None,
        )

    def misses(moves: np.ndarray) -> np.ndarray:
        off = moved(moves).stars(scores, matches) - ratings
        return np.append(off * np.sqrt(weights) * ~is_silent, moves / 2)

    fitted = moved(least_squares(misses, np.zeros(8 + _CORRECTIONS), method="lm", ftol=1e-6).x)
    usual = fitted.stars(np.zeros(1), np.zeros(1))[0]
    total = (weights * is_silent) @ ratings + _SILENT_PRIOR * usual
    return replace(fitted, silent_stars=total / (weights @ is_silent + _SILENT_PRIOR))
