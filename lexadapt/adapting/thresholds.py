"""The constants of data/fit.toml."""

import tomllib
from functools import cache
from typing import Any

import numpy as np

from lexadapt.runtime.resources import DATA


@cache
def fit_settings() -> dict[str, Any]:
    return tomllib.loads((DATA / "fit.toml").read_text(encoding="utf-8"))


def thresholds(count_labelled: int, base_error: float) -> dict[str, float]:
    """The parameters of sql/adapt/candidates.sql. They slide, so that no night makes them jump."""
    listed = fit_settings()["evidence"]
    values = {
        name: float(np.interp(base_error, listed["base_error"], np.broadcast_to(value, 3)))
        for name, value in listed.items()
    }
    # With few reviews, weak evidence is all there is. With many, it would be mostly chance.
    sizes = np.log([values["few_reviews"], values["many_reviews"]])
    least = values["min_z_with_few"], values["min_z_with_many"]
    return values | {"min_z": float(np.interp(np.log(count_labelled), sizes, least))}
