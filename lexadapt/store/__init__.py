"""The nightly store.

`ingest` keeps the `rows` of dumps and finds which are one review. `shards` holds the reviews that
count, and `deriving` what is made of each shard. `publish` adapts a lexicon, judges it and scores
with it. `update` runs those steps for every verb, and `folder` commits their files all at once.
"""
