"""Which terms a fit may change, with the sign and the bounds that their evidence allows."""

from functools import cache

import polars as pl

from lexadapt.adapting.counts import WITNESSES
from lexadapt.adapting.thresholds import fit_settings, thresholds
from lexadapt.adapting.totals import Totals
from lexadapt.languages.packs import load_pack
from lexadapt.languages.splitting import written_out
from lexadapt.lexicon.terms import term_keys
from lexadapt.runtime import database
from lexadapt.runtime.resources import DATA

_MAX_WITNESSES = 8_000


def choose_witnesses(totals: Totals, sampled: pl.Series) -> pl.Series:
    """The keys of further reviews, so that the sample holds enough uses of each candidate word."""
    return database.run(
        "adapt/witnesses",
        words=_learnable_words(totals),
        counts=totals.counts,
        sampled=sampled.to_frame("key"),
        sampled_share=len(sampled) / totals.count_labelled,
        per_word=WITNESSES,
        limit=_MAX_WITNESSES,
        **thresholds(totals.count_labelled, base_error=1.0),
    )["key"]


def choose_candidates(
    totals: Totals, sampled: pl.DataFrame, limits: dict[str, float]
) -> pl.DataFrame:
    """The rows of sql/adapt/candidates.sql."""
    base = totals.index.base_rows.select("base_row", "term", "key", "pos", "polarity", "source")
    terms = database.run("adapt/terms", base=base, words=_learnable_words(totals), sampled=sampled)
    terms = database.run("adapt/significance", terms=terms)
    chosen = database.run("adapt/candidates", terms=terms, **limits, **fit_settings()["rules"])
    # A row is of no use if its term would be read back as other words.
    new = chosen.filter(pl.col("base_row").is_null())
    new = new.with_columns(written_out(new["term"]))
    keys = term_keys(new["term"], totals.index.language)
    return pl.concat([chosen.drop_nulls("base_row"), new.filter(pl.col("key") == keys)])


def _learnable_words(totals: Totals) -> pl.DataFrame:
    language = totals.index.language
    is_listed = pl.col("key").is_in(_unlearnable(language).implode())
    return totals.current_evidence.with_columns(is_name=pl.col("is_name") | is_listed)


@cache
def _unlearnable(language: str) -> pl.Series:
    """The keys of names, places, dates and words for groups of people."""
    pack = load_pack(language)
    shared = pl.read_parquet(DATA / "unlearnable.parquet", glob=False)
    terms = shared.filter(pl.col("language").fill_null(language) == language)["term"].to_list()
    terms += [row["term"] for row in pack.rows("unlearnable.tsv")]
    lemmas = [] if pack.has_tagger else pack.morphology.lemmas(terms, ["X"] * len(terms))
    return pl.Series([pack.fold(term) for term in (*terms, *lemmas)], dtype=pl.String)
