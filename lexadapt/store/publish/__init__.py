"""From stored reviews to a published lexicon, and to every review's score.

`candidates` adapts each language and has the `gate` judge it, `versions` records and publishes the
result, and `scores` keeps the views `scores` and `mentions` in step.
"""
