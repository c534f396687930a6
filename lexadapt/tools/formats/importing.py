"""Entries to a lexicon: settle its language, scale and scorer."""

import logging
import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexadapt.languages.identification import LANGUAGES
from lexadapt.lexicon.calibration import Calibration
from lexadapt.lexicon.file import Lexicon, LexiconLike, is_built_in, load_lexicon
from lexadapt.lexicon.languages import find_language, language_code, load_together
from lexadapt.lexicon.rules import check_choices
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.tools.formats.entries import Entries, report_skipped
from lexadapt.tools.formats.reading import Paths, read_entries

log = logging.getLogger(__name__)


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
    table = entries.table
    if table.is_empty():
        report_skipped(entries.skipped, skipped)
        raise InputError("There is no rated term to import. A row needs a term and its polarity.")
    like = like or _own_settings(paths)
    language = _language(table["term"], lang, like)
    if entries.intensifiers and language in LANGUAGES:
        _drop_negators(entries, language)
    report_skipped(entries.skipped, skipped)
    if like is None:
        scale = scale or entries.scale or _find_scale(table["polarity"])
        lexicon = Lexicon(table, language, scale=scale, calibration=Calibration(slope=2.5 / scale))
    else:
        [model] = load_together([like], language)
        if entries.scale:
            table = table.with_columns(pl.col("polarity") * (model.scale / entries.scale))
        lexicon = replace(model, table=table, scale=scale or model.scale)
    if scorer not in (None, lexicon.scorer):
        lexicon = replace(lexicon, scorer=str(scorer), rules={})
    if entries.intensifiers:
        own = lexicon.rules.get("own_intensifiers", {}) | entries.intensifiers
        lexicon = replace(lexicon, rules=lexicon.rules | {"own_intensifiers": own})
    log.info(
        f"Imported {len(table):,} terms and {len(entries.intensifiers):,} intensifiers: "
        f"language {language}, scale {lexicon.scale:g}, scorer {lexicon.scorer}."
    )
    return lexicon


def _own_settings(paths: Paths) -> Lexicon | None:
    """A file that is a lexicon already keeps its settings."""
    first = paths if isinstance(paths, str | Path) else paths[0]
    with suppress(InputError):
        return load_lexicon(Path(first)) if Path(first).suffix == ".parquet" else None
    return None


def _language(terms: pl.Series, lang: str | None, like: LexiconLike | None) -> str:
    found = find_language(terms)
    if lang:
        if found not in (None, language_code(lang)):
            log.warning(f"--lang is {lang}, though the words look like {found}.")
        return language_code(lang)
    if like is not None and not is_built_in(like):
        language = load_lexicon(like).language
        if found not in (None, language):
            raise InputError(f"The words look like {found}, but --like is for {language}.")
        return language
    if not found:
        raise InputError("The words do not show their language. Give --lang, such as en or es.")
    return found


def _drop_negators(entries: Entries, language: str) -> None:
    """SO-CAL's intensifier "hardly" reverses a value. Here a negator already does that."""
    for row in read_list(DATA / language / "markers.tsv"):
        if row["role"] == "negator" and entries.intensifiers.get(row["term"], 0) <= -100:
            del entries.intensifiers[row["term"]]
            entries.skip("intensifiers", row["term"], "it is a negator here")


def _find_scale(polarities: pl.Series) -> float:
    sizes = set(polarities.abs()) - {0}
    if len(sizes) > 4 and (polarities >= 0).all():
        log.warning("No value is below 0, so every term counts as positive. Neutral must be 0.")
    if sizes == {1}:
        # With signs alone, a word has middling strength, and negation turns 1 into -1.
        return 2.5
    strongest = max(sizes, default=5.0)
    # A stray value past the end of a long list's scale does not change the scale.
    usual = polarities.abs().filter(polarities != 0).quantile(0.99, "higher") or strongest
    return next((scale for scale in (1.0, 5.0, 10.0, 100.0) if usual <= scale), strongest)
