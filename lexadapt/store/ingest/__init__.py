"""From dumps to stored reviews.

`inputs` finds what is new, and `intake` takes each dump through the steps: `staging` reads it,
`sources` says whose ids it uses, `copies` tells equal short texts apart, and `screening` holds it
back if it is broken. The `ledger` then settles which reviews count.
"""
