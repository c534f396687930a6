"""The base lexicon, joined to the words of the reviews."""

import polars as pl

from lexadapt.adapting.counts import class_sizes
from lexadapt.languages.forms import fold, split_forms
from lexadapt.languages.morphology import load_morphology
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.rules import load_rules
from lexadapt.lexicon.sentiwordnet import read_triplets
from lexadapt.runtime import database


def keyed_base(base: Lexicon, has_triplets: bool = False) -> pl.DataFrame:
    """Each row's `position`, the `key` that the scorer knows it by, and its two sides.

    Only a single word has a key. Without a triplet, both sides are as strong as the polarity.
    """
    table = base.table.select("term", "pos", "polarity", "source", "overlaps")
    table = table.with_row_index("position").with_columns(
        key=word_keys(table["term"], base.language)
    )
    if has_triplets:
        return table.hstack(read_triplets(base.language).select("negative", "positive"))
    return table.with_columns(negative=pl.col("polarity").abs(), positive=pl.col("polarity").abs())


def word_keys(terms: pl.Series, language: str) -> pl.Series:
    """What each term matches, or null where that is not one token."""
    spelling = load_morphology(language).spelling
    forms = ([] if " " in term else split_forms(term) for term in terms)
    keys = [fold(spelling(each[0])) if len(each) == 1 else None for each in forms]
    return pl.Series(keys, dtype=pl.String)


def join_words(counts: pl.DataFrame, base: Lexicon, entries: pl.DataFrame) -> pl.DataFrame:
    """Each counted word, with its (Δtf)idf and its polarity in `entries`, the keyed `base`."""
    keys = {
        f"{name}_key": pl.Series(map(fold, counts[name]), dtype=pl.String)
        for name in ("term", "lemma")
    }
    words = database.run(
        "adapt/words",
        counts=counts.with_columns(**keys),
        base=entries,
        adjective_fallback=load_rules(base).adjective_fallback,
    )
    # A row is of no use if its term would be read back as another word.
    words = words.filter(word_keys(words["term"], base.language) == pl.col("key"))
    return database.run("adapt/delta_tf_idf", words=words, **class_sizes(counts))
