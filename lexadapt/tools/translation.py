"""A lexicon for a new language from one in another (Brooke, Tofiloski and Taboada 2009)."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.lexicon.file import Lexicon, LexiconLike
from lexadapt.lexicon.languages import find_language, language_code, load_together
from lexadapt.lexicon.terms import NEGATED
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.tools import word_pairs
from lexadapt.tools.formats.entries import term_faults

log = logging.getLogger(__name__)

_VERB_ENTRIES = read_list(DATA / "verb_entries.tsv")
# Emoji and emoticons mean the same in every language.
_WORDLESS = r"^(\P{L}+|[:;=]\S{1,2})$"


def translate_lexicon(
    lexicon: LexiconLike,
    to: str,
    *,
    words: str | Path | None = None,
    wordnets: Sequence[str | Path] | None = None,
    lang: str | None = None,
) -> Lexicon:
    """`lexicon` in the language `to`: through a list of `words`, two `wordnets`, or else Apertium.

    A translation keeps its word's class and value. One that several words share takes their mean.
    """
    [source], to = load_together([lexicon], lang), language_code(to)
    if to == source.language:
        raise InputError(f"The lexicon is already for {to}. --lang picks a built-in's language.")
    if words and wordnets:
        raise InputError("Give either --words or --wordnets, not both.")
    pack = load_pack(source.language)
    plain = pl.col("term").str.strip_prefix(NEGATED)
    rows = source.table.select(
        "term", "pos", "polarity", plain=plain, word=plain.map_elements(pack.fold, pl.String)
    )
    if words:
        pairs = word_pairs.word_list_pairs(words, set(rows["word"]), pack)
    elif wordnets:
        pairs = word_pairs.wordnet_pairs(wordnets[0], wordnets[1], set(rows["word"]), pack)
    else:
        pairs = word_pairs.apertium_pairs(rows["plain"].unique().to_list(), pack, to)

    pos, link_pos = pl.col("pos"), pl.col("link_pos")
    linked = rows.join(pairs, on="word").filter(
        (pos == link_pos) | (pos == "any") | (link_pos == "any")
    )
    translated = _settle(linked, to)
    if translated.is_empty():
        raise InputError("No term of the lexicon has a translation in its word class.")
    if (found := find_language(translated["term"])) not in (None, to) and to in pack_codes():
        raise InputError(f"The translations look like {found}, but --to is {to}.")
    wordless = source.table.filter(pl.col("term").str.contains(_WORDLESS))
    table = pl.concat([translated, wordless.select(translated.columns)])
    log.info(
        f"Translated {linked.select('term', 'pos').n_unique():,} of {len(rows):,} terms "
        f"into {len(translated):,}, and kept {len(wordless):,} that have no words."
    )
    return replace(
        source,
        table=table.unique(["term", "pos"], keep="first", maintain_order=True),
        language=to,
        tagger="builtin",
        rules={name: rule for name, rule in source.rules.items() if name != "own_intensifiers"},
    )


def _settle(linked: pl.DataFrame, language: str) -> pl.DataFrame:
    """One row for each translation and word class, whose `source` names the words behind it."""
    faults = term_faults(linked["translation"].to_list())
    terms = [
        None if word in faults else _as_term(word, pos, language)
        for word, pos in linked.select("translation", "link_pos").iter_rows()
    ]
    prefix = pl.when(pl.col("term") != pl.col("plain")).then(pl.lit(NEGATED)).otherwise(pl.lit(""))
    return (
        linked.with_columns(term=prefix + pl.Series(terms, dtype=pl.String))
        .drop_nulls("term")
        .sort("polarity")  # A sum's last digits depend on its order.
        .group_by("term", "pos")
        .agg(
            pl.col("polarity").mean().round(9),
            source="translation of " + pl.col("plain").unique().sort().str.join(", "),
        )
        .sort("term", "pos")
    )


def _as_term(word: str, pos: str, language: str) -> str:
    # Dictionaries list "quejarse" and "to complain"; the tagger's lemmas have no such additions.
    for row in _VERB_ENTRIES:
        if row["language"] == language and pos in ("verb", "any"):
            word = re.sub(row["pattern"], row["replacement"], word)
    return word
