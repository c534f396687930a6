"""Labelled reviews in, an adapted lexicon out.

Each shard becomes a `Summary`, and summaries merge. A `Plan` made from the total names the few
reviews that must be read again. From those, `fit` fits the polarities to the ratings, or `paper`
applies the rules of Demiroz et al. 2012.
"""

from lexadapt.adapting.plan import Plan, TooFewLabels, plan_adapting
from lexadapt.adapting.settings import Settings
from lexadapt.adapting.summary import HELD_OUT_ONE_IN, Summary, is_held_out, summarise, text_hashes

__all__ = [
    "HELD_OUT_ONE_IN",
    "Plan",
    "Settings",
    "Summary",
    "TooFewLabels",
    "is_held_out",
    "plan_adapting",
    "summarise",
    "text_hashes",
]
