"""Short strings that stand for what a file was made from, and so tell when to make it again."""

import hashlib
import json
from functools import cache, reduce
from importlib.metadata import PackageNotFoundError, version
from operator import xor

import polars as pl


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def digest_keys(count: int, keys: pl.Series) -> str:
    """Stands for a set of reviews, in any order. `keys` may be those of its parts, combined."""
    return f"{count}:{reduce(xor, keys.to_list(), 0):x}"


@cache
def release() -> str:
    try:
        return version("lexadapt")
    except PackageNotFoundError:
        return "checkout"
