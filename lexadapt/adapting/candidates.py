"""Which terms a fit may change, with the kind, sign and bounds that their evidence allows."""

import numpy as np
import polars as pl

from lexadapt.adapting.settings import fit_settings
from lexadapt.adapting.words import WordIndex
from lexadapt.languages.splitting import written_out
from lexadapt.lexicon.terms import term_keys
from lexadapt.runtime import database

_BASE_COLUMNS = ("base_row", "term", "key", "pos", "polarity", "source", "kind")


def thresholds(count_labelled: int, base_error: float) -> dict[str, float]:
    """The parameters of the queries. They slide, so that no night makes them jump."""
    listed = fit_settings()["evidence"]
    values = {
        name: float(np.interp(base_error, listed["base_error"], np.broadcast_to(value, 3)))
        for name, value in listed.items()
    }
    # With few reviews, weak evidence is all there is. With many, it would be mostly chance.
    sizes = np.log([values["few_reviews"], values["many_reviews"]])
    least = values["min_z_with_few"], values["min_z_with_many"]
    return values | {"min_z": float(np.interp(np.log(count_labelled), sizes, least))}


def choose_candidates(
    words: pl.DataFrame, sampled: pl.DataFrame, index: WordIndex, limits: dict[str, float]
) -> pl.DataFrame:
    """The rows of sql/adapt/candidates.sql."""
    base = index.base_rows.select(_BASE_COLUMNS)
    terms = database.run("adapt/terms", base=base, words=words, sampled=sampled)
    terms = database.run("adapt/significance", terms=terms)
    chosen = database.run("adapt/candidates", terms=terms, **limits, **fit_settings()["rules"])
    # A row is of no use if its term would be read back as other words.
    new = chosen.filter(pl.col("base_row").is_null())
    new = new.with_columns(written_out(new["term"]))
    keys = term_keys(new["term"], index.language)
    return pl.concat([chosen.drop_nulls("base_row"), new.filter(pl.col("key") == keys)])


def choose_by_target(
    words: pl.DataFrame, sampled: pl.DataFrame, index: WordIndex, limits: dict[str, float]
) -> pl.DataFrame:
    """The rows of sql/adapt/by_target.sql."""
    base = index.base_rows.select(_BASE_COLUMNS)
    pairs = database.run("adapt/described", base=base, words=words, sampled=sampled, **limits)
    pairs = database.run("adapt/significance", terms=pairs)
    return database.run("adapt/by_target", pairs=pairs, base=base, **limits)
