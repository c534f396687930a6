"""Shares each opinion out among the targets around it."""

from typing import NamedTuple

import numpy as np

from lexadapt.mentions.constants import Costs
from lexadapt.mentions.opinions import Opinions
from lexadapt.mentions.targets import Targets
from lexadapt.mentions.words import Kind, Trait
from lexadapt.runtime.kernels import kernel
from lexadapt.scoring.phrases import NONE
from lexadapt.text.tokenising.vocabulary import Stream

MAX_QUOTED = 3
_REACH = 30  # Tokens.
_MAX_RIVALS = 256
# How fast an opinion fades with the cost of reaching even its nearest target.
_FADING, _DESCRIPTIVE_FADING = 0.5, 1.2
# An opinion that is plainly said of one listed thing says nothing of another that is far off.
_PLAIN, _OUT_OF_REACH = 0.6, 5.0
_BACK_REFERENCE = 1.0  # The cost of "It was ..." beside the way to the last sentence's target.


class Verdicts(NamedTuple):
    """An entry for each target, but for `owner`."""

    praise: np.ndarray  # The sum of its share of each positive opinion's value.
    blame: np.ndarray  # The same for negative ones, as a positive number.
    quoted: np.ndarray  # A row of its weightiest opinions, or `NONE`.
    shares: np.ndarray  # What each of those gave it.
    owner: np.ndarray  # For each opinion, the listed thing that it is plainly said of, or `NONE`.


def pair(
    opinions: Opinions, targets: Targets, stream: Stream, senses: np.ndarray, costs: Costs
) -> Verdicts:
    size = len(targets.start)
    verdicts = Verdicts(
        np.zeros(size),
        np.zeros(size),
        np.full((size, MAX_QUOTED), NONE, np.int32),
        np.zeros((size, MAX_QUOTED), np.float32),
        np.full(len(opinions.start), NONE),
    )
    _share_out(opinions, targets, stream.sentences, stream.offsets, senses, costs, verdicts)
    return verdicts


@kernel
def _share_out(
    opinions: Opinions,
    targets: Targets,
    sentences: np.ndarray,
    offsets: np.ndarray,
    senses: np.ndarray,
    costs: Costs,
    verdicts: Verdicts,
) -> None:
    """The cheapest target to reach gets the most, and each further unit of cost divides by e."""
    rivals, paid = np.empty(_MAX_RIVALS, np.int64), np.empty(_MAX_RIVALS)
    heads, ends, traits, kinds = targets.head, targets.end, targets.traits, targets.kinds
    crossing, of_opinion, of_target = costs
    praise, blame, quoted, shares, owner = verdicts
    passed = review = 0
    for i in range(len(opinions.start)):
        start, end, sentence = opinions.start[i], opinions.end[i], sentences[opinions.start[i]]
        while passed < len(ends) and ends[passed] <= start:
            passed += 1
        while offsets[review + 1] <= start:
            review += 1
        kind, is_descriptive = _kind_of(kinds, start, end), opinions.is_descriptive[i]
        # First the targets that it overlaps or that follow it, with the cost of reaching each.
        count, cost, at = 0, of_opinion[0, kind], end
        for target in range(passed, min(len(ends), passed + _MAX_RIVALS // 2)):
            head = heads[target]
            if sentences[head] != sentence or head - end > _REACH:
                break
            while at < head:
                cost, at = cost + crossing[0, kinds[at]], at + 1
            if head < end and not traits[target] & Trait.VAGUE:
                rivals[count], paid[count], count = target, 0.0, count + 1
            elif head >= end and not traits[target] & Trait.IMPLYING:
                rivals[count], paid[count] = target, cost + of_target[0, traits[target]]
                count += 1
        # Then those before it, as far back as the last sentence if this one refers to that.
        cost, at = of_opinion[1, kind], start
        for target in range(passed - 1, max(-1, passed - _MAX_RIVALS // 2), -1):
            if ends[target] <= offsets[review] or start - ends[target] > _REACH:
                break
            if sentences[heads[target]] != sentence:
                if sentence != sentences[start] or not _refers_back(kinds, sentences, start):
                    break
                if count and paid[:count].min() < _BACK_REFERENCE:
                    break
                sentence, cost = sentence - 1, cost + _BACK_REFERENCE
                if sentences[heads[target]] != sentence:
                    break
            while at > ends[target]:
                cost, at = cost + crossing[1, kinds[at - 1]], at - 1
            if not traits[target] & Trait.IMPLYING:
                rivals[count], paid[count] = target, cost + of_target[1, traits[target]]
                count += 1

        least, nearest = np.inf, 0
        for rival in range(count):
            if paid[rival] < least and not traits[rivals[rival]] & Trait.IMPLYING:
                least, nearest = paid[rival], rivals[rival]
        faded = max(least, 0.0) * (_DESCRIPTIVE_FADING if is_descriptive else _FADING)
        if least <= _PLAIN and traits[nearest] & Trait.KNOWN:
            owner[i] = nearest
        for rival in range(count):
            target = rivals[rival]
            value = senses[opinions.sense[i], targets.thing[target]] * opinions.turn[i]
            share = opinions.value[i] if np.isnan(value) else value
            if heads[target] >= end or ends[target] <= start:
                is_taken = owner[i] != NONE and paid[rival] - least > _OUT_OF_REACH
                share *= 0.0 if is_taken else np.exp(least - paid[rival] - faded)
            praise[target] += max(share, 0.0)
            blame[target] -= min(share, 0.0)
            lightest = 0
            for slot in range(1, MAX_QUOTED):
                if abs(shares[target, slot]) < abs(shares[target, lightest]):
                    lightest = slot
            if abs(share) > abs(shares[target, lightest]):
                quoted[target, lightest], shares[target, lightest] = i, share


@kernel
def _kind_of(kinds: np.ndarray, start: int, end: int) -> int:
    """A phrase acts as its verb, or else as its last word."""
    kind = kinds[end - 1]
    if kind == Kind.OF or kind == Kind.PREPOSITION:
        return Kind.PREPOSITION.value
    for at in range(start, end):
        if kinds[at] == Kind.VERB:
            return Kind.VERB.value
    return Kind.NOUN.value if kind == Kind.LIST else int(kind)


@kernel
def _refers_back(kinds: np.ndarray, sentences: np.ndarray, start: int) -> bool:
    """Whether the token is near the start of a sentence that opens like "It was"."""
    for at in range(start - 2, max(start - 8, 0), -1):
        if sentences[at] == sentences[start] != sentences[at - 1]:
            return kinds[at] == Kind.IT and kinds[at + 1] == Kind.AUXILIARY
    return False
