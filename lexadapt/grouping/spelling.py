"""From groups of terms to the rows of the table: each term in words, under its topic's name."""

import polars as pl

from lexadapt.grouping.lists import denial
from lexadapt.grouping.naming import name_topics
from lexadapt.grouping.table import TERMS_SCHEMA, by_topics

_TERM = ["sense", "other"]


def with_terms(
    earlier: pl.DataFrame, found: pl.DataFrame, sample: pl.DataFrame, senses: pl.DataFrame
) -> pl.DataFrame:
    """`earlier` and the terms `found`, each topic's head first.

    `found` and `sample` have each topic's `leader`. A low one is a place among the earlier terms.
    """
    old = earlier.unique(_TERM, maintain_order=True)
    rows = _spelt(found, sample, senses)
    heads = rows.filter(pl.col("leader").is_first_distinct(), pl.col("leader") >= len(old))
    names = name_topics(sample, heads, senses, {*old["topic"], *old["if_praised"]})
    names = pl.concat(
        [names, old.select(leader=pl.int_range(pl.len())).hstack(old[names.columns[1:]])]
    )
    rows = rows.join(names, on="leader", maintain_order="left").with_columns(is_added=False)
    rows = pl.concat([earlier, rows.select(TERMS_SCHEMA.names()).cast(TERMS_SCHEMA)])
    # A pair keeps its first spelling, and a single sense gains the words that are new.
    spelling = pl.when(_is_single()).then("term")
    rows = rows.with_columns(pl.col("size").last().over("topic"))
    return by_topics(rows.filter(pl.struct(*_TERM, spelling).is_first_distinct()))


def _spelt(terms: pl.DataFrame, sample: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """Adds `term`: each word of a single sense, and the commonest two words of a pair."""
    word, other = pl.col("word"), pl.col("word_right")
    uses = sample.select("language", word="near").explode("word").group_by(pl.all()).len()
    words = senses.join(uses, on=["language", "word"])
    words = words.sort("len", "word", "language", descending=[True, False, False])
    # "Not clean" is a word for "dirty", but "not dirty" adds nothing to it.
    denials = {code: denial(code) for code in words["language"].unique()}
    no = pl.col("language").replace_strict(denials, return_dtype=pl.String)
    words = words.filter(pl.struct("sense", word.str.strip_prefix(no)).is_first_distinct())
    words = words.select("sense", "word", "is_broad")

    rows = terms.join(words, on="sense", maintain_order="left_right")
    rows = rows.filter(_is_single() | pl.struct(_TERM).is_first_distinct())
    usual = words.unique("sense", keep="first")
    rows = rows.join(usual, left_on="other", right_on="sense", maintain_order="left")
    pair = pl.when("is_broad").then(word + " " + other).otherwise(other + " " + word)
    return rows.with_columns(term=pl.when(_is_single()).then(word).otherwise(pair))


def _is_single() -> pl.Expr:
    return pl.col("sense") == pl.col("other")
