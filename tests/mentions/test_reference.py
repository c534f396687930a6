"""The pairing kernel against a plain statement of its rule."""

from math import exp, inf, isnan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexadapt.mentions.opinions import Nature
from lexadapt.mentions.pairing import PLAIN, REACH, load_constants, pair, read_constants
from lexadapt.mentions.sets import load_aspects
from lexadapt.mentions.targets import Trait
from lexadapt.mentions.words import Kind

COSTS, SHARES = read_constants("costs"), read_constants("thresholds")["shares"]
WORDS = (
    "the room staff beer bedbugs thing trackpad was were not very cold dirty small great loved "
    "lost overpriced please add except but and , , . it of at no has"
)
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=40).map(" ".join)


def word_class(kinds):
    if kinds[-1] in (Kind.PREPOSITION, Kind.OF):
        return "preposition"
    return "verb" if Kind.VERB in kinds else kinds[-1].name.lower().replace("list", "noun")


def cost_of(opinion, target, found):
    """What the opinion pays to reach the target: infinite where it cannot."""
    start, end, traits = opinion["start"], opinion["end"], target["traits"]
    if target["first_item"] == opinion["aim"]:
        return 0.0
    if opinion["nature"] & Nature.EXCLUSIVE:
        return inf
    if target["head"] < end and target["end"] > start:
        return inf if traits & Trait.VAGUE else 0.0
    side = int(target["end"] <= start)
    between = range(target["end"], start) if side else range(end, target["head"])
    sentences, kinds = found.text.sentences, [*map(Kind, found.text.kinds)]
    if sentences[target["head"]] != sentences[start] or len(between) + side > REACH:
        return inf
    if traits & Trait.IMPLYING:
        return inf
    parts = [
        COSTS["opinion"].get(word_class(kinds[start:end]), [0, 0]),
        *(COSTS["crossing"][kinds[at].name.lower()] for at in between),
        *(COSTS["target"].get(each.name.lower(), [0, 0]) for each in Trait if traits & each),
    ]
    return sum(part[side] for part in parts) + SHARES["aside"] * (opinion["aim"] >= 0)


def balances(found):
    sums = [0.0] * len(found.targets)
    for opinion in found.opinions[found.opinions["nature"] & Nature.SILENT == 0]:
        costs = [cost_of(opinion, target, found) for target in found.targets]
        things = [
            at for at, each in enumerate(found.targets) if not each["traits"] & Trait.IMPLYING
        ]
        # Of equals, the nearest is its aim, or else the first after it, or else the last before.
        things.sort(
            key=lambda at: (
                found.targets[at]["end"] <= opinion["start"],
                abs(found.targets[at]["head"] - opinion["start"]),
            )
        )
        things.sort(key=lambda at: found.targets[at]["first_item"] != opinion["aim"])
        nearest = min(things, key=costs.__getitem__, default=None)
        least = inf if nearest is None else costs[nearest]
        is_taken = least <= PLAIN and found.targets[nearest]["traits"] & Trait.KNOWN
        fading = SHARES[
            "descriptive_fading" if opinion["nature"] & Nature.DESCRIPTIVE else "fading"
        ]
        for at, (target, cost) in enumerate(zip(found.targets, costs, strict=True)):
            own = found.reader.senses[opinion["sense"], target["thing"]] * opinion["turn"]
            value = opinion["value"] if isnan(own) else own
            is_far = is_taken and cost - least > SHARES["out_of_reach"]
            if cost == inf or (is_far and not opinion["nature"] & Nature.HINT):
                continue
            is_itself = target["head"] < opinion["end"] and target["end"] > opinion["start"]
            sums[at] += value * (1 if is_itself else exp(least - cost - max(least, 0) * fading))
    return sums


@pytest.mark.parametrize("aspects", [None, "hotels"])
@given(text=TEXTS)
def test_the_kernel_shares_opinions_out_as_the_rule_says(extract, aspects, text):
    found = extract([text], "en", "general", load_aspects(aspects))
    verdicts = pair(
        found.opinions, found.targets, found.text, found.reader.senses, load_constants()[0]
    )
    assert (verdicts.praise - verdicts.blame).tolist() == pytest.approx(balances(found), abs=1e-3)
