"""The nightly store.

`ingest` turns dumps into `shards` of reviews, and a ledger of which reviews count. `publish`
adapts a lexicon to them, judges it and scores with it. `reporting` says what changed. `update`
runs those steps for every verb, and `folder` commits their files all at once.
"""
