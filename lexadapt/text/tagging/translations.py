"""A review that Google exports with a translation beside it is read once, in one language."""

import re
from collections.abc import Sequence
from functools import cache

import polars as pl

from lexadapt.languages.identification import load_identifier
from lexadapt.languages.packs import pack_codes
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.text.tagging.cache import current_cache
from lexadapt.text.tokenising.pieces import cut_pieces


def one_version(
    texts: pl.Series, readable: Sequence[str], stated: pl.Series | None = None
) -> tuple[pl.Series, pl.Series | None]:
    """The texts with only the original if its language is `readable`, and else the translation.

    What is kept stays at its byte offset. A language that is `stated` is that of the original.
    """
    rows = texts.str.contains("Google", literal=True).arg_true()
    found = texts.gather(rows).str.extract_groups(_layout()).struct.unnest() if len(rows) else None
    if found is None or found["translation"].null_count() == len(found):
        return texts, stated
    found = found.with_columns(row=rows).drop_nulls("translation").fill_null("")
    before, heading, translation, second_heading = (
        pl.col(name).str.len_bytes() for name in found.columns[:4]
    )
    offset = before + heading + translation + second_heading
    is_first = pl.col("second_heading") == ""
    originals = found.select(
        pl.when(is_first).then("before").otherwise(_at(offset, "after"))
    ).to_series()
    points = current_cache().language_points.by_review(cut_pieces(originals))
    # To expect a pack's language would draw short foreign originals to it.
    languages = load_identifier().identify(points, sorted({*readable} - {*pack_codes()}))
    if stated is not None:
        languages = stated.gather(found["row"]).fill_null(languages)
    is_readable = languages.is_in(readable).fill_null(False) & pl.Series(points[:, -1] > 0)
    translations = found.select(_at(before + heading, "translation")).to_series()
    if stated is not None:
        stated = stated.clone().scatter(found["row"].filter(~is_readable), None)
    return texts.clone().scatter(
        found["row"], originals.zip_with(is_readable, translations)
    ), stated


def _at(offset: pl.Expr, part: str) -> pl.Expr:
    """The part after `offset` blanks. A line break keeps them off the review before."""
    return "\n" + pl.col(part).str.pad_start(offset + pl.col(part).str.len_chars() - 1)


@cache
def _layout() -> str:
    """The original comes first, or else last under a heading of its own."""
    rows = read_list(DATA / "translation_headings.tsv")
    translation, original = (
        "|".join(re.escape(row["heading"]) for row in rows if row["starts"] == part)
        for part in ("translation", "original")
    )
    return (
        rf"(?si)^(?<before>.*?)(?<heading>\((?:{translation})\))(?<translation>.*?)"
        rf"(?:(?<second_heading>\((?:{original})\))(?<after>.*))?$"
    )
