"""A user's own values, put over a lexicon."""

from collections import defaultdict
from dataclasses import replace

import polars as pl

from lexadapt.languages.packs import Pack, load_pack
from lexadapt.lexicon.file import Lexicon
from lexadapt.lexicon.precedence import ROW_KEY, winning_rows
from lexadapt.lexicon.terms import NEGATED, OF, term_keys

_INFLECTING_TAGS = ("NOUN", "VERB", "ADJ")


def apply_pins(lexicon: Lexicon, pins: pl.DataFrame, source: str = "pin") -> Lexicon:
    """`pins` has `term`, `pos` and `polarity`. A pin with no `language` holds in every one."""
    if "language" not in pins.columns:
        pins = pins.with_columns(language=pl.lit(None, pl.String))
    return Lexicon.join(
        [
            _pin(
                lexicon.part(code), pins.filter(pl.col("language").fill_null(code) == code), source
            )
            for code in lexicon.languages
        ]
    )


def _pin(lexicon: Lexicon, pins: pl.DataFrame, source: str) -> Lexicon:
    if pins.is_empty():
        return lexicon
    pins = pins.select("term", "pos", "polarity", source=pl.lit(source))
    pins = winning_rows(pins.reverse(), lexicon.language).reverse()  # The later line is meant.
    table = lexicon.table.with_columns(term_keys(lexicon.table["term"], lexicon.language))
    # The rows that a pin overrules stay with its value, so that their evidence can still be read.
    values = pins.select(*ROW_KEY, pinned="polarity")
    rows = (
        table.join(values, on=ROW_KEY, how="left", maintain_order="left")
        .join(values.filter(pos="any").drop("pos"), on="key", how="left", maintain_order="left")
        .with_columns(pinned=pl.coalesce("pinned", "pinned_right"))
    )
    is_free = pl.col("pinned").is_null()
    rows = rows.remove(is_free & _outvotes(table, pins, load_pack(lexicon.language))).with_columns(
        polarity=pl.coalesce("pinned", "polarity"),
        source=pl.when(is_free).then("source").otherwise(pl.lit(source)),
        # A pin is an opinion, and stands in place of its words.
        kind=pl.when(is_free).then("kind"),
        overlaps=pl.when(is_free).then("overlaps"),
    )
    added = pins.join(table, on=ROW_KEY, how="anti", maintain_order="left")
    rows = pl.concat([rows, added.with_columns(base_polarity=0.0)], how="diagonal")
    return replace(lexicon, table=rows[lexicon.table.columns])


def _outvotes(table: pl.DataFrame, pins: pl.DataFrame, pack: Pack) -> pl.Series:
    """Which rows were learned about a pin's words: their negation, forms and phrases."""
    by_word = defaultdict(list)
    for key in pins["key"]:
        words = key.removeprefix(NEGATED).split()
        for word in words * (not key.startswith(NEGATED) and OF not in key):
            by_word[word].append(words)
    pinned = set(pins["key"])

    def outvotes(key: str) -> bool:
        words = key.removeprefix(NEGATED).split(OF)[0].split()
        tokens = [_readings(word, pack) for word in words]
        rivals = (pin for token in tokens for word in token for pin in by_word.get(word, ()))
        return key not in pinned and any(_shares_words(tokens, pin) for pin in rivals)

    is_learned = (table["base_polarity"].fill_null(0) == 0) & (table["polarity"] != 0)
    is_rival = is_learned | table["key"].str.starts_with(NEGATED)
    return pl.Series(
        [rival and outvotes(key) for rival, key in zip(is_rival, table["key"], strict=True)],
        dtype=pl.Boolean,
    )


def _readings(word: str, pack: Pack) -> set[str]:
    return {word, *(pack.fold(pack.morphology.lemma(word, tag)) for tag in _INFLECTING_TAGS)}


def _shares_words(tokens: list[set[str]], pin: list[str]) -> bool:
    """Whether a term holds the pin, or is a phrase that can lie over a part of it."""
    if len(tokens) == 1 and len(pin) > 1:
        return False  # The longer match wins anyway.
    return any(
        all(
            pin[at + shift] in token
            for at, token in enumerate(tokens)
            if 0 <= at + shift < len(pin)
        )
        for shift in range(1 - len(tokens), len(pin))
    )
