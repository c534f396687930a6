"""Two lexicons, merged or compared on one scale."""

import logging
from dataclasses import replace
from functools import reduce

import polars as pl

from lexadapt.lexicon.file import Lexicon, LexiconLike
from lexadapt.lexicon.languages import has_language, languages_of_files, load_together
from lexadapt.lexicon.precedence import ROW_KEY, not_overruled, winning_rows
from lexadapt.lexicon.schema import PARTS_OF_SPEECH, SCHEMA
from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)


def merge_lexicons(
    first: LexiconLike, second: LexiconLike, *, prefer: str = "first", lang: str | None = None
) -> Lexicon:
    """The terms and languages of both. The preferred side gives shared values and the settings."""
    if prefer not in ("first", "second"):
        raise InputError(f"--prefer is first or second, not {prefer!r}.")
    sides = [first, second] if prefer == "first" else [second, first]
    parts = []
    for language in languages_of_files(sides, lang):
        holders = [side for side in sides if has_language(side, language)]
        parts.append(reduce(_merge, load_together(holders or sides, language)))
    return Lexicon.join(parts)


def _merge(preferred: Lexicon, other: Lexicon) -> Lexicon:
    kept = _keyed(preferred, preferred.scale)
    added = not_overruled(_keyed(other, preferred.scale), kept)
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
        _keyed(each, lexicons[0].scale).select(*ROW_KEY, "polarity") for each in lexicons
    )
    pairs = _by_class(left, right).join(
        _by_class(right, left), on=ROW_KEY, how="full", coalesce=True
    )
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
    """The rows that count, with their `key`, on `scale`."""
    return winning_rows(lexicon.table.select(SCHEMA.names()), lexicon.language).with_columns(
        pl.col("polarity", "base_polarity") * (scale / lexicon.scale)
    )


def _by_class(rows: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """The rated `rows`, with an `any` row standing in each class that `other` rates its term in."""
    stand_ins = (
        rows.filter(pos="any")
        .join(other.filter(pl.col("polarity") != 0).select(ROW_KEY), on="key", how="left")
        .select("key", pl.coalesce("pos_right", "pos").alias("pos"), "polarity")
    )
    own = rows.filter(pl.col("pos") != "any")
    both = pl.concat([own, stand_ins.join(own, on=ROW_KEY, how="anti")])
    return both.filter(pl.col("polarity") != 0)
