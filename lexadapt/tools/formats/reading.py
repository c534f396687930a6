"""Lists in any known format to one table of entries."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from lexadapt.io import InputFile, find_files
from lexadapt.io.formats.header_row import filled
from lexadapt.io.lists import Row, read_rows
from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.runtime.errors import InputError
from lexadapt.tools.formats import sheet, socal
from lexadapt.tools.formats.entries import Entries

# The strongest value of each format. A table's is not fixed.
SCALES = {"csv": None, "tsv": None, "vader": 4.0, "afinn": 5.0, "socal": 5.0}

Paths = str | Path | Sequence[str | Path]


def read_entries(paths: Paths, format: str | None = None) -> Entries:
    """The entries of files or SO-CAL folders: `.table` has them, `.skipped` what was left out."""
    check_format(format)
    entries, scales, dictionaries = Entries(), set(), []
    given = [paths] if isinstance(paths, str | Path) else list(paths)
    if len(given) > 1 and (folder := socal.whole_folder([Path(each) for each in given])):
        given = [folder]
    for each in given:
        is_folder = (folder := Path(each).expanduser()).is_dir()
        for file in find_files(socal.dictionaries(folder) if is_folder else [each]):
            rows, name = read_list_rows(file, sheet.is_entry), Path(file.name).name
            found = format or ("socal" if is_folder else _find_format(rows, name))
            if found == "socal":
                socal.read_dictionary(rows, name, entries)
                dictionaries.append(Path(file.location))
            elif found == "vader":
                _read_vader(rows, name, entries)
            else:
                sheet.read_table(rows, name, entries)
            scales.add(SCALES[found])
    for path in socal.shared_intensifiers(dictionaries):
        socal.read_dictionary(read_list_rows(path, sheet.is_entry), path.name, entries)
    entries.drop_unmatchable()
    if len(scales - {None}) > 1:
        raise InputError("These lists have different scales. Import each, then merge them.")
    entries.scale = max(filter(None, scales), default=None)
    return entries


def read_list_rows(path: str | Path | InputFile, is_entry: Callable[[Row], bool]) -> list[Row]:
    """In a list with no separator, the last word of each line is a cell of its own."""
    rows = read_rows(path, is_entry)
    if any(len(row) > 1 for row in rows):
        return rows
    return [row[0].rsplit(maxsplit=1) if row else [] for row in rows]


def check_format(format: str | None) -> None:
    if format not in (None, *SCALES):
        raise InputError(f"Unknown format {format!r}. Choose from {', '.join(SCALES)}.")


def _find_format(rows: list[Row], name: str) -> str:
    first = next(filter(any, rows), [])
    if len(first) == 4 and re.fullmatch(r"\[[-\d., ]*\]", first[3]):
        return "vader"
    if (
        sheet.header_place(rows) is None
        and sum(len(filled(row)) > 2 for row in rows) <= len(rows) / 20
    ):
        is_named = name.lower().endswith(".txt") and socal.dictionary_kind(name)
        if is_named or socal.has_phrase_syntax(rows):
            return "socal"
        if "afinn" in name.lower():
            return "afinn"
    return "csv"


def _read_vader(rows: list[Row], name: str, entries: Entries) -> None:
    sheet.read_table([row[:2] for row in rows], name, entries)
    pack = load_pack(pack_codes()[0])
    for key, row in list(entries.rows.items()):
        term = row["term"]
        # VADER cuts text at spaces only. As a phrase of marks, "8)" would match "(room 8)".
        is_face = term.isascii() and not re.fullmatch(r"[a-z\d]+([ '-][a-z\d]+)*", term)
        if is_face and row["source"] == name and pack.split(term) != [term]:
            del entries.rows[key]
            entries.skip(row["place"], term, "it is an emoticon that is not one token here")
