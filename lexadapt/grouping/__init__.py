"""Mentions grouped into topics.

`words` lists the words of each mention, and `senses` joins and weighs them. `clustering` learns
the `table` of topics and terms, and `summary` counts what falls under each topic.
"""
