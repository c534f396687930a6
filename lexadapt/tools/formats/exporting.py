"""A lexicon in another tool's format, less what that format cannot hold."""

import logging
import math
import re
import sys
from pathlib import Path

import polars as pl

from lexadapt.io.files.storage import write_bytes
from lexadapt.io.output.writing import write_frames
from lexadapt.lexicon.file import Lexicon, LexiconLike, is_built_in, load_lexicon
from lexadapt.lexicon.languages import load_together
from lexadapt.lexicon.schema import CUE
from lexadapt.lexicon.terms import NEGATED, OF
from lexadapt.runtime.errors import InputError
from lexadapt.scoring.markers import read_intensifiers
from lexadapt.tools.formats.entries import Skipped, report_skipped
from lexadapt.tools.formats.reading import SCALES, check_format
from lexadapt.tools.formats.socal import CLASSES, INTENSIFIERS, Inexpressible, to_socal

log = logging.getLogger(__name__)

# Where a format has one value for a word, the first of these classes gives it.
_CLASS_ORDER = pl.Enum(["any", "adj", "verb", "noun", "adv"])
_SLOT = re.compile(r"(^| )(\[.*\w.*\]\??|<[a-z]+>)( |$)")


def export_lexicon(
    lexicon: LexiconLike,
    output: str | Path,
    *,
    format: str | None = None,
    lang: str | None = None,
    skipped: str | Path | None = None,
) -> list[Skipped]:
    """Write `lexicon` in `format`, or as its extension says, and return what was left out."""
    check_format(format)
    is_whole = lang is None and not is_built_in(lexicon)
    lexicon = load_lexicon(lexicon) if is_whole else load_together([lexicon], lang)[0]
    path, left_out = Path(output).expanduser(), []
    if format in ("socal", "vader", "afinn") and len(lexicon.languages) > 1:
        raise InputError(
            f"A {format} list has one language. Choose among {', '.join(lexicon.languages)} "
            "with --lang."
        )
    if format == "socal":
        left_out = _write_socal(lexicon.opinions(), path) + _not_opinions(lexicon)
    elif format in ("vader", "afinn"):
        left_out = _write_word_list(lexicon.opinions(), path, format) + _not_opinions(lexicon)
    elif format and path.suffix.lower() != f".{format}" and (format, output) != ("csv", "-"):
        raise InputError(f"End the name of a {format} file in .{format}.")
    elif path.suffix.lower() == ".parquet":
        lexicon.write(path)
    elif output == "-" or path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        write_frames([_without_idle_columns(lexicon.table)], output)
        log.info("A table holds no settings. `lexicon import --like` gives them back.")
    else:
        raise InputError(
            f"Cannot tell how to write {output}. End its name in .csv, .tsv, .xlsx or .parquet, "
            "or give --format vader, afinn or socal."
        )
    report_skipped(left_out, skipped)
    return left_out


def _not_opinions(lexicon: Lexicon) -> list[Skipped]:
    return [
        Skipped(pos, term, f"the format has no {'cues' if kind == CUE else 'values by target'}")
        for term, pos, kind in lexicon.table["term", "pos", "kind"].iter_rows()
        if kind == CUE or OF in term
    ]


def _without_idle_columns(table: pl.DataFrame) -> pl.DataFrame:
    if table["base_polarity"].equals(table["polarity"]):
        table = table.drop("base_polarity")
    if not table["overlaps"].any():
        table = table.drop("overlaps")
    if CUE not in table["kind"]:
        table = table.drop("kind")
    return table.select(
        column.name
        for column in table
        if column.name in ("term", "pos", "polarity") or column.null_count() < len(table)
    )


def _rescaled(lexicon: Lexicon, format: str) -> pl.DataFrame:
    factor = (SCALES[format] or lexicon.scale) / lexicon.scale
    return lexicon.table.select("term", "pos", pl.col("polarity") * factor)


def _write_word_list(lexicon: Lexicon, path: Path, format: str) -> list[Skipped]:
    table = _rescaled(lexicon, format).sort(
        pl.col("polarity") == 0, pl.col("pos").cast(_CLASS_ORDER), maintain_order=True
    )
    values: dict[str, float] = {}
    left_out, rounded = [], 0
    for term, pos, exact in table.iter_rows():
        # AFINN has whole numbers from -5 to 5.
        whole = int(math.copysign(min(int(abs(exact) + 0.5), 5), exact))
        value = whole if format == "afinn" else exact
        if term.startswith(NEGATED) or _SLOT.search(term):
            left_out.append(Skipped(pos, term, "the format has no slots or negated terms"))
        elif format == "vader" and " " in term:
            left_out.append(Skipped(pos, term, "VADER matches single words only"))
        elif exact and not value:
            left_out.append(Skipped(pos, term, "its value rounds to 0"))
        elif values.setdefault(term, value) != value:
            left_out.append(Skipped(pos, term, "the format has one value for all word classes"))
        else:
            rounded += not math.isclose(value, exact)
    if rounded:
        log.warning(f"Rounded {rounded:,} values to whole numbers from -5 to 5.")
    # VADER's last columns are the spread of a word's ratings, and the ratings.
    layout = "{0}\t{1:g}\t0\t[{1:g}]" if format == "vader" else "{0}\t{1:g}"
    lines = "\n".join(layout.format(*entry) for entry in sorted(values.items()))
    # NLTK's loader fails on a final line break.
    _write_text(path, lines if format == "vader" else lines + "\n")
    return left_out


def _write_socal(lexicon: Lexicon, folder: Path) -> list[Skipped]:
    if folder.is_file() or str(folder) == "-":
        raise InputError(f"SO-CAL dictionaries are several files. Name a folder, not {folder}.")
    # An `any` row goes into every dictionary that has no row of its own for the term.
    rows = _rescaled(lexicon, "socal").sort(pl.col("pos") == "any", maintain_order=True).rows()
    own = tuple(lexicon.rules.get("own_intensifiers", {}).items())
    rows += [
        (row["term"], INTENSIFIERS, float(row["percent"]) / 100)
        for row in read_intensifiers(lexicon.language, own)
        if row["side"] != "after"
    ]
    files: dict[str, dict[str, float]] = {kind: {} for kind in (*CLASSES, INTENSIFIERS)}
    left_out = []
    for term, pos, value in rows:
        try:
            entry = to_socal(term, with_head=pos != INTENSIFIERS)
        except Inexpressible as error:
            left_out.append(Skipped(pos, term, str(error)))
            continue
        for kind in CLASSES if pos == "any" else [pos]:
            files[kind].setdefault(entry, value)
    for kind, values in files.items():
        lines = "".join(f"{entry}\t{value:g}\n" for entry, value in values.items())
        _write_text(folder / f"{kind}_dictionary.txt", lines, "iso-8859-1")
    return left_out


def _write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    if str(path) == "-":
        sys.stdout.buffer.write(text.encode(encoding))
    else:
        write_bytes(path, text.encode(encoding))
