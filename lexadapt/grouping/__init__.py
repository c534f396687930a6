"""Mentions grouped into topics.

`words` lists the words of each mention, and `senses` joins and weighs them. `clustering` groups
the terms, `spelling` and `naming` make their `table`, and `summary` counts each topic.
"""
