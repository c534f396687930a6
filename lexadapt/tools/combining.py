"""Two lexicons of one language, merged or compared on one scale."""

import logging
from dataclasses import replace

import polars as pl

from lexadapt.languages.forms import fold
from lexadapt.lexicon.file import PARTS_OF_SPEECH, SCHEMA, Lexicon, LexiconLike
from lexadapt.lexicon.languages import load_together
from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)

_KEY = ["key", "pos"]


def merge_lexicons(
    first: LexiconLike, second: LexiconLike, *, prefer: str = "first", lang: str | None = None
) -> Lexicon:
    """The terms of both. The preferred side gives shared terms' values, and all the settings."""
    if prefer not in ("first", "second"):
        raise InputError(f"--prefer is first or second, not {prefer!r}.")
    preferred, other = load_together(
        [first, second] if prefer == "first" else [second, first], lang
    )
    kept = _keyed(preferred, preferred.scale)
    added = (
        _keyed(other, preferred.scale)
        .join(kept, on=_KEY, how="anti", maintain_order="left")
        # A row for one class would hide the preferred row for any class.
        .join(kept.filter(pos="any"), on="key", how="anti", maintain_order="left")
    )
    log.info(f"Kept {len(kept):,} preferred terms, and added {len(added):,} from the other side.")
    rules = dict(preferred.rules)
    if theirs := other.rules.get("own_intensifiers"):
        rules["own_intensifiers"] = theirs | rules.get("own_intensifiers", {})
    return replace(preferred, table=pl.concat([kept, added]).drop("key"), rules=rules)


def compare_lexicons(
    first: LexiconLike, second: LexiconLike, *, lang: str | None = None
) -> pl.DataFrame:
    """A row for each word class and one for `all`, over the terms whose value is not 0.

    `overlap` is the shared part of the larger side. Differences are first minus second, on the
    first's scale.
    """
    lexicons = load_together([first, second], lang)
    left, right = (
        _keyed(each, lexicons[0].scale).select(*_KEY, "polarity").unique(_KEY, keep="first")
        for each in lexicons
    )
    pairs = _by_class(left, right).join(_by_class(right, left), on=_KEY, how="full", coalesce=True)
    ours, theirs = pl.col("polarity"), pl.col("polarity_right")
    difference = ours - theirs
    return (
        pl.concat([pairs, pairs.with_columns(pos=pl.lit("all"))])
        .group_by("pos")
        .agg(
            first=ours.count(),
            second=theirs.count(),
            shared=difference.count(),
            overlap=difference.count() / pl.max_horizontal(ours.count(), theirs.count()),
            same_sign=(ours * theirs > 0).mean(),
            mean_difference=difference.mean(),
            variance=difference.var(ddof=0),
        )
        .sort(pl.col("pos").cast(pl.Enum([*PARTS_OF_SPEECH, "all"])))
    )


def _keyed(lexicon: Lexicon, scale: float) -> pl.DataFrame:
    """The table on `scale`, with a `key` that is the same for terms that match the same words."""
    key = pl.col("term").map_elements(fold, pl.String).str.replace_all(r"\b-\b", " ")
    return lexicon.table.select(SCHEMA.names()).with_columns(
        pl.col("polarity", "base_polarity") * (scale / lexicon.scale),
        key=key,
    )


def _by_class(rows: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """The rated `rows`, with an `any` row standing in each class that `other` rates its term in."""
    stand_ins = (
        rows.filter(pos="any")
        .join(other.filter(pl.col("polarity") != 0).select(_KEY), on="key", how="left")
        .select("key", pl.coalesce("pos_right", "pos").alias("pos"), "polarity")
    )
    own = rows.filter(pl.col("pos") != "any")
    both = pl.concat([own, stand_ins.join(own, on=_KEY, how="anti")])
    return both.filter(pl.col("polarity") != 0)
