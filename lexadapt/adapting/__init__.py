"""Labelled reviews in, an adapted lexicon out.

`counts` and `sample` reduce any number of reviews to what adapting needs. From those, `paper`
applies the rules of Demiroz et al. 2012 and `fit` fits every polarity to the ratings.
"""

from lexadapt.adapting.counts import COUNTS, count_words, sum_counts
from lexadapt.adapting.methods import adapt_lexicon, choose_language
from lexadapt.adapting.sample import SAMPLE_PER_CLASS, draw_sample, review_keys
from lexadapt.adapting.settings import Settings

__all__ = [
    "COUNTS",
    "SAMPLE_PER_CLASS",
    "Settings",
    "adapt_lexicon",
    "choose_language",
    "count_words",
    "draw_sample",
    "review_keys",
    "sum_counts",
]
