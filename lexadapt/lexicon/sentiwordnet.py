"""SentiWordNet's triplets, and the polarity that each stands for."""

import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.tables import read_parquet


def read_triplets(language: str) -> pl.DataFrame:
    """`term`, `pos`, and the `negative`, `objective` and `positive` shares."""
    if not (path := load_pack(language).file("sentiwordnet.parquet")):
        raise InputError(f"There is no sentiwordnet for the language {language!r}. Use general.")
    return read_parquet(path).with_columns(objective=1 - pl.col("negative") - pl.col("positive"))


def dominant_polarity() -> pl.Expr:
    """Eq. 1 of Demiroz et al. 2012, over the columns of `read_triplets`."""
    negative, objective, positive = (
        pl.col(share).round(9) for share in ("negative", "objective", "positive")
    )
    return (
        pl.when(objective >= pl.max_horizontal(negative, positive))
        .then(0.0)
        .when(positive >= negative)
        .then(positive)
        .otherwise(-negative)
    )
