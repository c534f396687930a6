"""How much evidence a target needs to count as judged."""

from functools import cache
from typing import NamedTuple

import numpy as np

from lexadapt.mentions.constants import by_traits, read_constants


class Thresholds(NamedTuple):
    """By a target's traits."""

    found: np.ndarray
    listed: np.ndarray

    def needed(self, traits: np.ndarray, is_found: bool) -> np.ndarray:
        return (self.found if is_found else self.listed).take(traits)


def thresholds_of(sections: dict[str, dict[str, float]]) -> Thresholds:
    needed, factors = sections["needed"], sections["factors"]
    by_trait = np.exp(by_traits({name: np.log(factor) for name, factor in factors.items()}))
    is_complaint, is_occasion = (by_traits({name: 1}) > 0 for name in ("complaint", "occasion"))
    most = np.where(is_complaint, needed["plain_complaint"], np.inf)
    occasion = np.minimum(needed["listed_occasion"] * by_trait, needed["most_listed"])
    return Thresholds(
        np.clip(needed["found"] * by_trait, needed["least_found"], most),
        np.where(is_occasion, occasion, needed["listed"]),
    )


@cache
def load_thresholds() -> Thresholds:
    return thresholds_of(read_constants("thresholds"))
