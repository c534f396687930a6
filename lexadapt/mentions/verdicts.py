"""Decides which targets have enough evidence to count as judged."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lexadapt.mentions.constants import by_traits, read_constants
from lexadapt.mentions.targets import Targets
from lexadapt.mentions.words import Trait


@dataclass(frozen=True)
class Thresholds:
    """The evidence that a target needs, by its traits."""

    found: np.ndarray
    listed: np.ndarray
    alone: np.ndarray  # A listed term with no other in its sentence.

    @classmethod
    def of(cls, sections: dict[str, dict[str, float]]) -> "Thresholds":
        needed, factors = sections["needed"], sections["factors"]
        by_trait = np.exp(by_traits({name: np.log(factor) for name, factor in factors.items()}))
        listed, alone = (
            np.minimum(needed[name] * by_trait, needed["enough"]) for name in ("listed", "alone")
        )
        return cls(needed["found"] * by_trait, listed, alone)

    def needed(self, targets: Targets, sentences: np.ndarray, is_found: bool) -> np.ndarray:
        if is_found:
            return self.found.take(targets.traits)
        sentence = sentences.take(targets.head)
        is_rival = targets.traits & (Trait.KNOWN | Trait.IMPLYING) == Trait.KNOWN
        is_rival[1:] &= targets.end[1:] != targets.end[:-1]
        rivals = np.bincount(sentence, is_rival).take(sentence)
        return np.where(
            rivals > 1, self.listed.take(targets.traits), self.alone.take(targets.traits)
        )


@cache
def load_thresholds() -> Thresholds:
    return Thresholds.of(read_constants("thresholds"))
