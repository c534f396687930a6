"""Shares each opinion out among the targets around it, by the constants in `data/aspects/`."""

import tomllib
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lexadapt.mentions.grammar import kind_of
from lexadapt.mentions.opinions import Nature
from lexadapt.mentions.targets import Trait, list_end
from lexadapt.mentions.words import Kind, Text
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.resources import DATA
from lexadapt.scoring.phrases import NONE

MAX_QUOTED = 3
REACH = 30  # Tokens.
_MAX_RIVALS = 256
_ROUNDING = 1e-12
_HALF = (len(Trait) + 1) // 2
_LOW = (1 << _HALF) - 1
PLAIN = 0.6  # The cost of a thing that an opinion is plainly said of.

Sections = dict[str, dict[str, Any]]


class Costs(NamedTuple):
    """In the tables, row 0 is for an opinion before the target, and row 1 for one after it."""

    crossing: np.ndarray  # By the kind of a token between the two.
    opinion: np.ndarray  # By the kind of the opinion.
    target: np.ndarray  # By the target's traits.
    # The `shares` of `thresholds.toml`.
    aside: float
    fading: float
    descriptive_fading: float
    out_of_reach: float


class Thresholds(NamedTuple):
    """How much evidence a target needs to count as judged: `thresholds.toml`."""

    factors: np.ndarray  # By the target's traits.
    found: float
    least_found: float
    plain: float
    listed: float
    listed_occasion: float
    most_listed: float


class Verdicts(NamedTuple):
    # For each target.
    praise: np.ndarray  # The sum of its share of each positive opinion's value.
    blame: np.ndarray  # The same for negative ones, as a positive number.
    quoted: np.ndarray  # A row of its weightiest opinions, or `NONE`.
    shares: np.ndarray  # What each of those gave it.
    # For each opinion.
    nearest: np.ndarray  # The target that is cheapest to reach, or `NONE`.
    cost: np.ndarray
    value: np.ndarray  # What it says of that target, before it fades.


def read_constants(name: str) -> Sections:
    return tomllib.loads((DATA / "aspects" / f"{name}.toml").read_text(encoding="utf-8"))


def costs_of(sections: Sections) -> Costs:
    def table(section: str, names: type[Kind] | type[Trait]) -> np.ndarray:
        rows = [sections[section].get(each.name.lower(), [0, 0]) for each in names]
        return np.array(rows, float).T.copy()

    by_traits = np.stack([_trait_sums(side) for side in table("target", Trait)])
    shares = {name: float(value) for name, value in sections["shares"].items()}
    return Costs(table("crossing", Kind), table("opinion", Kind), by_traits, **shares)


def thresholds_of(sections: Sections) -> Thresholds:
    factors = [sections["factors"].get(each.name.lower(), 1) for each in Trait]
    needed = {name: float(value) for name, value in sections["needed"].items()}
    return Thresholds(np.exp(_trait_sums(np.log(factors))), **needed)


def _trait_sums(values: np.ndarray) -> np.ndarray:
    """The sum of the values for each set of the low traits, and for each set of the high ones."""
    halves = np.pad(values, (0, 2 * _HALF - len(values))).reshape(2, _HALF)
    return halves @ (np.arange(1 << _HALF) >> np.arange(_HALF)[:, None] & 1)


@cache
def load_constants() -> tuple[Costs, Thresholds]:
    sections = read_constants("costs") | read_constants("thresholds")
    return costs_of(sections), thresholds_of(sections)


def pair(
    opinions: np.ndarray, targets: np.ndarray, text: Text, senses: np.ndarray, costs: Costs
) -> Verdicts:
    verdicts = Verdicts(
        np.zeros(len(targets)),
        np.zeros(len(targets)),
        np.full((len(targets), MAX_QUOTED), NONE, np.int32),
        np.zeros((len(targets), MAX_QUOTED), np.float32),
        np.full(len(opinions), NONE, np.int32),
        np.full(len(opinions), np.inf),
        opinions["value"].copy(),
    )
    _share_out(opinions, targets, text, senses, costs, verdicts)
    return verdicts


@kernel
def _share_out(
    opinions: np.ndarray,
    targets: np.ndarray,
    text: Text,
    senses: np.ndarray,
    costs: Costs,
    verdicts: Verdicts,
) -> None:
    """The cheapest target to reach gets the most, and each further unit of cost divides by e."""
    rivals, paid = np.empty(_MAX_RIVALS, np.int64), np.empty(_MAX_RIVALS)
    kinds, sentences, target_at = text.kinds, text.sentences, text.target_at
    crossing, of_opinion, of_target, aside, fading, descriptive_fading, out_of_reach = costs
    praise, blame, quoted, shares, nearest, least_cost, values = verdicts
    for i in range(len(opinions)):
        opinion = opinions[i]
        start, end, aim, nature = (
            opinion["start"],
            opinion["end"],
            opinion["aim"],
            opinion["nature"],
        )
        if nature & Nature.SILENT:
            continue
        # First the targets that it is aimed at.
        count, aim_end = 0, NONE if aim == NONE else list_end(targets, aim)
        for target in range(aim, min(aim_end, aim + REACH)):
            rivals[count], paid[count], count = target, 0.0, count + 1
        reach = -1 if nature & Nature.EXCLUSIVE else REACH
        kind, following = kind_of(text, start, end), target_at[start]
        # Then those that it overlaps or that follow it, with the cost of reaching each.
        cost, at = of_opinion[0, kind] + aside * (aim != NONE), end
        for target in range(following, min(len(targets), following + 2 * reach)):
            head, traits = targets[target]["head"], targets[target]["traits"]
            if sentences[head] != sentences[start] or head - end > REACH:
                break
            while at < head:
                cost, at = cost + crossing[0, kinds[at]], at + 1
            if not (
                aim <= target < aim_end or traits & (Trait.VAGUE if head < end else Trait.IMPLYING)
            ):
                rivals[count], paid[count] = (
                    target,
                    (cost + of_target[0, 0, traits & _LOW] + of_target[0, 1, traits >> _HALF])
                    * (head >= end),
                )
                count += 1
        # Then those before it.
        cost, at = of_opinion[1, kind] + aside * (aim != NONE), start
        for target in range(following - 1, max(-1, following - 1 - 2 * reach), -1):
            last, traits = targets[target]["end"] - 1, targets[target]["traits"]
            if sentences[last] != sentences[start] or start - last > REACH:
                break
            while at > last + 1:
                cost, at = cost + crossing[1, kinds[at - 1]], at - 1
            if not (aim <= target < aim_end or traits & Trait.IMPLYING):
                rivals[count], paid[count] = (
                    target,
                    cost + of_target[1, 0, traits & _LOW] + of_target[1, 1, traits >> _HALF],
                )
                count += 1

        least = np.inf
        for rival in range(count):
            if paid[rival] < least and not targets[rivals[rival]]["traits"] & Trait.IMPLYING:
                least, nearest[i] = paid[rival], rivals[rival]
        least_cost[i] = least
        faded = max(least, 0.0) * (descriptive_fading if nature & Nature.DESCRIPTIVE else fading)
        is_taken = (
            not nature & Nature.HINT
            and least <= PLAIN
            and targets[nearest[i]]["traits"] & Trait.KNOWN != 0
        )
        for rival in range(count):
            target = rivals[rival]
            own = senses[opinion["sense"], targets[target]["thing"]] * opinion["turn"]
            share = opinion["value"] if np.isnan(own) else own
            if target == nearest[i]:
                values[i] = share
            if targets[target]["head"] >= end or targets[target]["end"] <= start:
                is_far = is_taken and paid[rival] - least > out_of_reach
                share *= 0.0 if is_far else np.exp(least - paid[rival] - faded)
            praise[target] += max(share, 0.0)
            blame[target] -= min(share, 0.0)
            lightest = 0
            for slot in range(1, MAX_QUOTED):
                if abs(shares[target, slot]) < abs(shares[target, lightest]):
                    lightest = slot
            if abs(share) > abs(shares[target, lightest]):
                quoted[target, lightest], shares[target, lightest] = i, share


@kernel
def judge(
    targets: np.ndarray, verdicts: Verdicts, thresholds: Thresholds, is_found: bool
) -> np.ndarray:
    """Each target's balance of praise and blame, or 0 where there is too little of either."""
    scores, factors = verdicts.praise - verdicts.blame, thresholds.factors
    praise, blame = verdicts.praise, verdicts.blame
    for i in range(len(targets)):
        traits = targets[i]["traits"]
        factor = factors[0, traits & _LOW] * factors[1, traits >> _HALF]
        if is_found:
            needed = max(thresholds.found * factor, thresholds.least_found)
            if traits & (Trait.COMPLAINT | Trait.AIMED):
                needed = min(needed, thresholds.plain)
            is_judged = max(praise[i], blame[i]) >= needed and not traits & Trait.VAGUE
        else:
            occasion = min(thresholds.listed_occasion * factor, thresholds.most_listed)
            needed = occasion if traits & Trait.OCCASION else thresholds.listed
            is_judged = praise[i] + blame[i] >= needed
        scores[i] *= is_judged and abs(scores[i]) > _ROUNDING
    return scores
