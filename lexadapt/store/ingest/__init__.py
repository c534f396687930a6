"""Dumps in, reviews out. `intake` runs the steps:

    inputs -> reading -> conventions -> placing (by identity) -> gate -> settling

`dumps` answers what the manifest alone can, so that an idle run loads none of the others.
"""
