"""The constants of pairing, from `data/aspects/`, as tables that a kernel can index."""

import tomllib
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lexadapt.mentions.words import Kind, Trait
from lexadapt.runtime.resources import DATA

# Whether each set of traits has each trait.
_HAS_TRAIT = (np.arange(1 << len(Trait))[:, None] & np.array(list(Trait)) > 0).astype(np.float64)


class Costs(NamedTuple):
    """Row 0 is for an opinion that stands before the target, and row 1 for one after it."""

    crossing: np.ndarray  # By the kind of a token between the two.
    opinion: np.ndarray  # By the kind of the opinion.
    target: np.ndarray  # By the target's traits.


def read_constants(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / "aspects" / f"{name}.toml").read_text(encoding="utf-8"))


def costs_of(sections: dict[str, dict[str, list[float]]]) -> Costs:
    def table(section: str, names: type[Kind] | type[Trait]) -> np.ndarray:
        return np.array([sections[section].get(each.name.lower(), [0, 0]) for each in names], float)

    by_traits = _HAS_TRAIT @ table("target", Trait)
    return Costs(
        *(each.T.copy() for each in (table("crossing", Kind), table("opinion", Kind), by_traits))
    )


def by_traits(section: dict[str, float]) -> np.ndarray:
    """For each set of traits, the sum of their values."""
    return _HAS_TRAIT @ np.array([section.get(trait.name.lower(), 0.0) for trait in Trait])


@cache
def load_costs() -> Costs:
    return costs_of(read_constants("costs"))
