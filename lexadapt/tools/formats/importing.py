"""Entries to a lexicon: settle each language's scale and scorer."""

import logging
import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.calibration import Calibration
from lexadapt.lexicon.file import Lexicon, LexiconLike, is_built_in, load_lexicon
from lexadapt.lexicon.languages import find_language, language_code, load_together
from lexadapt.lexicon.pins import apply_pins
from lexadapt.lexicon.rules import check_choices
from lexadapt.runtime.errors import InputError
from lexadapt.tools.formats.entries import Entries, report_skipped
from lexadapt.tools.formats.reading import Paths, read_entries

log = logging.getLogger(__name__)

_UNCHANGED = 1e-6  # A spreadsheet saves fewer digits than it was given.


def import_lexicon(
    paths: Paths,
    *,
    format: str | None = None,
    lang: str | None = None,
    like: LexiconLike | None = None,
    scale: float | None = None,
    scorer: str | None = None,
    skipped: str | Path | None = None,
) -> Lexicon:
    """A lexicon from word lists. `like` lends its settings; `skipped` gets what was left out."""
    check_choices(scorer, ())
    if scale is not None and not 0 < scale < math.inf:
        raise InputError(f"--scale is the value of the strongest word, so not {scale}.")
    entries = read_entries(paths, format)
    like = like or _own_settings(paths)
    parts = entries.by_language(_languages(entries, lang, like)) if entries.rows else {}
    lexicons = [
        _lexicon(part, language, like, scale, scorer)
        for language, part in parts.items()
        if part.rows
    ]
    report_skipped(entries.skipped, skipped)
    if not lexicons:
        raise InputError("There is no rated term to import. A row needs a term and its polarity.")
    for each in lexicons:
        intensifiers = len(parts[each.language].intensifiers)
        log.info(
            f"Imported {len(each.table):,} terms and {intensifiers:,} intensifiers: "
            f"language {each.language}, scale {each.scale:g}, scorer {each.scorer}."
        )
    return Lexicon.join(lexicons)


def _lexicon(
    entries: Entries,
    language: str,
    like: LexiconLike | None,
    scale: float | None,
    scorer: str | None,
) -> Lexicon:
    model = None if like is None else load_together([like], language)[0]
    entries.keep_later_spellings(
        language, settled=(model or load_lexicon("general", language)).table
    )
    table = entries.table
    if model is None:
        _check_neutral_is_zero(table, language)
        scale = scale or entries.scale or _find_scale(table["polarity"])
        lexicon = Lexicon(table, language, scale=scale, calibration=Calibration(slope=2.5 / scale))
    else:
        if entries.scale:
            table = table.with_columns(pl.col("polarity") * (model.scale / entries.scale))
        lexicon = _with_edits(replace(model, table=table, scale=scale or model.scale), model)
    if scorer not in (None, lexicon.scorer):
        lexicon = replace(lexicon, scorer=str(scorer), rules={})
    _drop_negators(entries, language)
    if entries.intensifiers:
        own = lexicon.rules.get("own_intensifiers", {}) | entries.intensifiers
        lexicon = replace(lexicon, rules=lexicon.rules | {"own_intensifiers": own})
    return lexicon


def _with_edits(lexicon: Lexicon, original: Lexicon) -> Lexicon:
    """In an adapted lexicon an edit is a pin, or what was learned about its words could undo it."""
    if lexicon.table["df"].null_count() == len(lexicon.table):
        return lexicon
    before = original.table.select("term", "pos", before="polarity").unique(
        ["term", "pos"], keep="first"
    )
    is_same = (pl.col("polarity") - pl.col("before")).abs() < _UNCHANGED
    rows = lexicon.table.join(before, on=["term", "pos"], how="left", maintain_order="left")
    return apply_pins(lexicon, rows.filter(~is_same.fill_null(False)), source="edit")


def _own_settings(paths: Paths) -> Lexicon | None:
    """A file that is a lexicon already keeps its settings."""
    first = paths if isinstance(paths, str | Path) else paths[0]
    with suppress(InputError):
        return load_lexicon(first) if Path(first).suffix == ".parquet" else None
    return None


def _languages(entries: Entries, lang: str | None, like: LexiconLike | None) -> list[str]:
    """The languages to import. The first is that of the rows that state none."""
    stated = entries.languages
    if lang and len(stated) > 1 and language_code(lang) not in stated:
        raise InputError(f"--lang is {lang}, but the rows are in {', '.join(stated)}.")
    if stated and not lang:
        return stated
    found = None if stated[1:] else find_language(entries.table["term"])
    if lang:
        if found not in (None, language_code(lang)):
            log.warning(f"--lang is {lang}, though the words look like {found}.")
        return [language_code(lang)]
    if like is not None and not is_built_in(like):
        own = load_lexicon(like).languages
        if found not in (None, *own):
            raise InputError(f"The words look like {found}, but --like is for {', '.join(own)}.")
        found = found or (None if own[1:] else own[0])
    if not found:
        raise InputError("The words do not show their language. Give its code with --lang.")
    return [found]


def _drop_negators(entries: Entries, language: str) -> None:
    """SO-CAL's intensifier "hardly" reverses a value. Here a negator already does that."""
    for row in load_pack(language).rows("markers.tsv"):
        if row["role"] == "negator" and entries.intensifiers.get(row["term"], 0) <= -100:
            del entries.intensifiers[row["term"]]
            entries.skip("intensifiers", row["term"], "it is a negator here")


def _check_neutral_is_zero(table: pl.DataFrame, language: str) -> None:
    """On a scale such as 1 to 9, "awful" would count as mild praise."""
    if (table["polarity"] < 0).any():
        return
    known = load_lexicon("general", language).table.group_by("term").agg(pl.mean("polarity"))
    rated = known.join(table.filter(pl.col("polarity") > 0), on="term", how="semi")
    negative = rated.filter(pl.col("polarity") <= -2).sort("polarity", "term")["term"]
    if len(negative) >= max(3, len(rated) / 10):
        raise InputError(
            f"No value is below 0, not even that of {', '.join(negative[:3])}. Neutral must be 0: "
            "subtract the middle of the list's scale, or give negative words a minus sign."
        )


def _find_scale(polarities: pl.Series) -> float:
    sizes = set(polarities.abs()) - {0}
    if sizes == {1}:
        # With signs alone, a word has middling strength, and negation turns 1 into -1.
        return 2.5
    strongest = max(sizes, default=5.0)
    # A stray value past the end of a long list's scale does not change the scale.
    usual = polarities.abs().filter(polarities != 0).quantile(0.99, "higher") or strongest
    return next((scale for scale in (1.0, 5.0, 10.0, 100.0) if usual <= scale), strongest)
