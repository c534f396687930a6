"""The nightly store.

`dumps` finds what is new, `intake` reads it into `shards`, the `ledger` settles which reviews
count, and `versions` adapts a candidate that the `gate` judges. `nightly` runs those steps and
`folder` commits them all at once.
"""
