"""SO-CAL dictionaries: a `term<TAB>value` file for each word class, and one of intensifiers.

`(let)_[me|us]?_down` is a phrase with its head in brackets. Capitals are Penn tags.
"""

import logging
import re
from functools import cache
from pathlib import Path

from lexadapt.io.lists import Row
from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.lexicon.terms import NEGATED
from lexadapt.runtime.errors import InputError
from lexadapt.tools.formats.entries import Entries, standard_term
from lexadapt.tools.formats.sheet import meaning, number

log = logging.getLogger(__name__)

CLASSES = ("adj", "adv", "noun", "verb")
INTENSIFIERS = "int"

_MACROS = {
    "#NP?#": "[<det>|<pron>]? [<adj>]? [<noun>|<propn>]?",
    "#PER?#": "[<pron>]?",
}
_PART = re.compile(r"\[([^\[\]]+)\]([?*+]?)|\(([^()]+)\)|([^\[\]()]+)")
_PLAIN_PART = re.compile(r"\[[^][()#]+\]\??|[^][()#|]+")
# Patterns have a fixed length here, so a slot repeats at most three times.
_REPEATS = {"": [""], "?": ["?"], "*": ["?", "?", "?"], "+": ["", "?", "?"]}


class Inexpressible(Exception):
    """An entry has no equal in the other syntax. The message says why."""


def dictionary_kind(name: str) -> str | None:
    """The word class, or `INTENSIFIERS`, that a file name or a section heading names."""
    for word in re.findall("[a-z]{3,}", name.lower()):
        if word == "int" or word.startswith("intensif"):
            return INTENSIFIERS
        if (kind := meaning("word class", word)) in CLASSES:
            return kind
    return None


def whole_folder(paths: list[Path]) -> Path | None:
    """The folder of dictionaries that a shell made these paths of, as from `English/*.txt`."""
    folder = paths[0].parent
    has_kinds = len({dictionary_kind(path.name) for path in paths} - {None}) > 2
    return folder if has_kinds and set(paths) >= set(_lists(folder)) > set() else None


def dictionaries(folder: Path) -> list[Path]:
    """One file for each word class. The program loads no other, such as google_dict.txt."""
    lists = _lists(folder)
    if not lists:
        raise InputError(f"{folder} holds no SO-CAL dictionary, such as adj_dictionary.txt.")
    files = [path for path in lists if dictionary_kind(path.name)] or lists
    if len({dictionary_kind(path.name) for path in files}) < len(files):
        sets: dict[str, list[str]] = {}
        for path in files:
            others = re.sub(
                "(?i)[a-z]+", lambda w: "" if dictionary_kind(w[0]) else w[0], path.name
            )
            if dictionary_kind(path.name) != INTENSIFIERS:
                sets.setdefault(others, []).append(path.name)
        choices = "".join(f"\n  {' '.join(names)}" for names in sets.values())
        raise InputError(f"{folder} holds rival sets of dictionaries. Name one's files:{choices}")
    if unused := [path.name for path in lists if path not in files]:
        log.warning(f"Left out {', '.join(unused)}, whose name gives no word class.")
    return files


def shared_intensifiers(named: list[Path]) -> list[Path]:
    """The Spanish folder's sets of dictionaries have one file of intensifiers between them."""
    kinds = {dictionary_kind(path.name) for path in named}
    if INTENSIFIERS in kinds or len(kinds - {None}) < 2:
        return []
    found = [each for each in _lists(named[0].parent) if dictionary_kind(each.name) == INTENSIFIERS]
    if len(found) > 1:
        names = " or ".join(path.name for path in found)
        raise InputError(f"These dictionaries need their intensifiers. Name {names} too.")
    for path in found:
        log.info(f"The intensifiers come from {path.name}.")
    return found


def _lists(folder: Path) -> list[Path]:
    paths = sorted(folder.glob("[!.]*.txt"))
    return [path for path in paths if dictionary_kind(path.name) or "dict" in path.name.lower()]


def has_phrase_syntax(rows: list[Row]) -> bool:
    return any(re.search(r"\(\w\w+\)_|_\(\w\w+\)", row[0]) for row in rows if row)


def read_dictionary(rows: list[Row], name: str, entries: Entries) -> None:
    kind = dictionary_kind(name) or "any"
    for index, row in enumerate(rows, 1):
        cells, place = " ".join(row).split(), f"{name}, row {index}"
        if len(cells) == 1 and cells[0].endswith("s") and (section := dictionary_kind(cells[0])):
            kind = section
        elif cells:
            try:
                _add(cells, kind, place, name, entries)
            except Inexpressible as error:
                entries.skip(place, cells[0], str(error))
    _join_classes(entries)


def from_socal(entry: str) -> str:
    """An entry in this project's term syntax."""
    if not re.search(r"[^\W_]{2}|[^\W_]_", entry):  # An emoticon's marks are not syntax.
        return entry
    return " ".join(_read_part(part, "_" in entry) for part in entry.split("_") if part)


def to_socal(term: str, with_head: bool = True) -> str:
    """A term in SO-CAL's syntax. The head of a phrase is its longest plain word."""
    if term.startswith(NEGATED):
        raise Inexpressible("the format has no negated terms")
    if not all(ord(letter) < 256 for letter in term):
        raise Inexpressible("the format has only the letters of ISO-8859-1")
    parts = term.split()
    # The program reads any entry with an underscore as a phrase, and fails on one such as "-__-".
    if "_" in term or (parts[1:] and not all(map(_PLAIN_PART.fullmatch, parts))):
        raise Inexpressible("the format reads its marks as syntax")
    if with_head and len(parts) > 1:
        heads = [part for part in parts if "<" not in part and not part.endswith("?")]
        if not heads:
            raise Inexpressible("it has no word to be its head")
        head = max(heads, key=lambda part: ("[" not in part, len(part)))
        parts[parts.index(head)] = f"({head.strip('[]')})"
    entry = re.sub(r"(?<![^_])<[a-z]+>(?![^_])", r"[\g<0>]", "_".join(parts))
    entry = re.sub(r"<([a-z]+)>", lambda tag: _penn_tags(tag[1]), entry)
    if len(from_socal(entry).split()) != len(parts):
        raise Inexpressible("the format reads its marks as syntax")
    return entry


def _add(cells: list[str], kind: str, place: str, source: str, entries: Entries) -> None:
    *words, last = cells
    value = number(last)
    if value is None or not words:
        raise Inexpressible("its value is not a number")
    term = standard_term(from_socal("_".join(words)))
    if kind != INTENSIFIERS:
        entries.add(place, term, kind, value, source=source)
    else:
        entries.intensifiers[term] = round(100 * value, 6)


def _read_part(part: str, in_phrase: bool) -> str:
    if part in _MACROS:
        return _MACROS[part]
    if not (found := _PART.fullmatch(part)):
        raise Inexpressible("its brackets are not SO-CAL's syntax")
    options = (found[1] or found[3] or found[4]).split("|")
    words = list(dict.fromkeys(_read_word(word, in_phrase) for word in options if word))
    if len(words) == 1 and not found[2]:
        return words[0]
    return " ".join(f"[{'|'.join(words)}]{mark}" for mark in _REPEATS[found[2] or ""])


def _read_word(word: str, in_phrase: bool) -> str:
    if macro := re.fullmatch("#(.+)#", word):
        # "#give#" stands for a verb's forms, which its lemma matches here.
        if not any(load_pack(code).morphology.knows(macro[1], "verb") for code in pack_codes()):
            raise Inexpressible("it uses an unknown macro")
        return macro[1]
    if in_phrase and re.fullmatch(r"[A-Z]{2,}\$?", word):
        if word not in _universal_tags():
            raise Inexpressible("it uses an unknown tag")
        return f"<{_universal_tags()[word]}>"
    return word


def _join_classes(entries: Entries) -> None:
    """A term with one value in all four dictionaries is one row for any class."""
    for term in [term for term, pos, _ in entries.rows if pos == CLASSES[0]]:
        rows = [entries.rows.get((term, pos, None)) for pos in CLASSES]
        if len({row and row["polarity"] for row in rows}) == 1:
            for pos in CLASSES:
                entries.rows[term, "any", None] = entries.rows.pop((term, pos, None)) | {
                    "pos": "any"
                }


@cache
def _universal_tags() -> dict[str, str]:
    rows = [row for code in pack_codes() for row in load_pack(code).rows("penn_tags.tsv")]
    general = [row for row in rows if not row["lemmas"]]
    tags = {penn: row["tag"].lower() for row in general for penn in row["penn_tags"].split()}
    return tags | {"DET": "det"}


def _penn_tags(tag: str) -> str:
    names = [penn for penn, own in _universal_tags().items() if own == tag and penn[0].isalpha()]
    if not names:
        raise Inexpressible(f"the format has no slot for <{tag}>")
    return "|".join(names)
