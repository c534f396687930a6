"""What a list holds, and the report of the entries that could not be carried over."""

import logging
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from lexadapt.io.output.writing import write_frames
from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import load_lexicon
from lexadapt.lexicon.schema import SCHEMA
from lexadapt.lexicon.terms import NEGATED, OF, TermParser, term_keys
from lexadapt.runtime.errors import InputError

LOST = "\ufffd"

_DAMAGED_WORD = re.compile(rf"[\w{LOST}]*{LOST}[\w{LOST}]*")
_MAX_LOST = 3
_LETTERS = 8
log = logging.getLogger(__name__)

_SHOWN = 5
_OVERRULED = "a later row gives it another value"

RowKey = tuple[str, str, str | None]  # Term, word class, and the language that the row states.


class Skipped(NamedTuple):
    """An entry that was left out. `place` is its file and row, or on export its word class."""

    place: str
    entry: str
    reason: str


def report_skipped(skipped: list[Skipped], path: str | Path | None = None) -> None:
    """Log a line for each reason, and write every entry to `path` if there is one."""
    table = pl.DataFrame(skipped, dict.fromkeys(Skipped._fields, pl.String), orient="row")
    for (reason,), group in table.group_by("reason", maintain_order=True):
        shown = [f"{entry[:60]!r} ({place})" for place, entry, _ in group.head(_SHOWN).rows()]
        more = ", ..." if len(group) > _SHOWN else ""
        log.warning(f"Left out {len(group):,}, as {reason}: {', '.join(shown)}{more}")
    if path:
        write_frames([table], path)


@dataclass
class Entries:
    """The entries of one or more files. Of two for one term and word class, the later stays."""

    skipped: list[Skipped] = field(default_factory=list)
    intensifiers: dict[str, float] = field(default_factory=dict)  # In percent.
    scale: float | None = None  # Where the format fixes it.
    rows: dict[RowKey, dict[str, Any]] = field(default_factory=dict)

    @property
    def table(self) -> pl.DataFrame:
        """`term`, `pos`, `polarity`, `source` and any other lexicon column that the files have."""
        rows = list(self.rows.values())
        names = {"term", "pos", "polarity", "source"}.union(*rows)
        columns = {name: dtype for name, dtype in SCHEMA.items() if name in names}
        return pl.DataFrame(
            pl.Series(name, [row.get(name) for row in rows], dtype, strict=False)
            for name, dtype in columns.items()
        )

    @property
    def languages(self) -> list[str]:
        """Those that the rows state."""
        return list(dict.fromkeys(language for _, _, language in self.rows if language))

    def add(self, place: str, term: str, pos: str, polarity: float, **others: Any) -> None:
        self._put(dict(place=place, term=standard_term(term), pos=pos, polarity=polarity, **others))

    def drop_unmatchable(self) -> None:
        faults = term_faults([*(term for term, _, _ in self.rows), *self.intensifiers])
        for key in [key for key in self.rows if key[0] in faults]:
            self.skip(self.rows.pop(key)["place"], key[0], faults[key[0]])
        for term in [term for term in self.intensifiers if term in faults]:
            del self.intensifiers[term]
            self.skip("intensifiers", term, faults[term])

    def by_language(self, languages: list[str]) -> dict[str, "Entries"]:
        """The entries of each language. The first gets those that state none, or all the same."""
        parts = {code: Entries(self.skipped, scale=self.scale) for code in languages}
        is_mixed = len(self.languages) > 1
        for (term, _, stated), row in self.rows.items():
            language = stated if stated and is_mixed else languages[0]
            if language in parts and (whole := self._whole(term, row["place"], language)):
                parts[language]._put(row | {"term": whole, "language": language})
        for term, percent in self.intensifiers.items():
            if whole := self._whole(term, "intensifiers", languages[0]):
                parts[languages[0]].intensifiers[whole] = percent
        return parts

    def keep_later_spellings(self, language: str, settled: pl.DataFrame) -> None:
        """Of "café" and "cafe", the later stays. A row of `settled` yields only to a new one."""
        old = set(settled.select("term", "pos").iter_rows())
        terms = pl.Series([term for term, _, _ in self.rows], dtype=pl.String)
        keys = dict(zip(terms, term_keys(terms, language), strict=True))
        latest: dict[tuple[str, str], RowKey] = {}
        for at, row in sorted(self.rows.items(), key=lambda each: each[0][:2] not in old):
            key = keys[row["term"]], row["pos"]
            earlier = self.rows[latest[key]] if key in latest else None
            if earlier and earlier["polarity"] != row["polarity"] and at[:2] not in old:
                del self.rows[latest[key]]
                self.skip(earlier["place"], earlier["term"], _OVERRULED)
            latest[key] = at

    def _put(self, row: dict[str, Any]) -> None:
        key = row["term"], row["pos"], row.get("language")
        if (earlier := self.rows.get(key)) and earlier["polarity"] != row["polarity"]:
            self.skip(earlier["place"], row["term"], _OVERRULED)
        self.rows[key] = row

    def _whole(self, term: str, place: str, language: str) -> str | None:
        if LOST in term and LOST in (term := _recover(term, language)):
            self.skip(place, term, "it has lost a letter, and the word is not known")
            return None
        return term

    def skip(self, place: str, entry: str, reason: str) -> None:
        self.skipped.append(Skipped(place, entry, reason))


def term_faults(terms: list[str]) -> dict[str, str]:
    """The terms that the scorer could not match, and why."""
    try:
        found = TermParser(load_pack("und")).patterns_of([t.removeprefix(NEGATED) for t in terms])
    except InputError:  # One term fails the whole batch.
        if half := len(terms) // 2:
            return term_faults(terms[:half]) | term_faults(terms[half:])
        return {terms[0]: "it is too long or has too many optional slots"}
    return {term: "it has no word" for term, own in zip(terms, found, strict=True) if not any(own)}


def standard_term(term: str) -> str:
    """Lower case and single spaces. "NOT good" and "long OF wait" stay; "NOT GOOD" does not."""
    term = " ".join(unicodedata.normalize("NFC", term).replace("’", "'").split())
    words = term.removeprefix(NEGATED).replace(OF, " ")
    return term if words == words.lower() else term.lower()


def _recover(term: str, language: str) -> str:
    """Puts back the accented letters that SO-CAL's published lists lost, where they are clear."""
    return _DAMAGED_WORD.sub(lambda word: _recover_word(word[0], language), term)


def _recover_word(word: str, language: str) -> str:
    pack = load_pack(language)
    if word.count(LOST) > _MAX_LOST or len(word) > 40:
        return word
    pattern = word.replace(LOST, "{}")
    letters = product(_accented_letters(language), repeat=word.count(LOST))
    guesses = [pattern.format(*each) for each in letters]
    zipfs = pack.frequencies.zipfs(guesses) if guesses else []
    if any(zipfs):
        return guesses[zipfs.index(max(zipfs))]
    known = [guess for guess in guesses if pack.morphology.knows(guess)]
    return known[0] if len(set(map(pack.fold, known))) == 1 else word


@cache
def _accented_letters(language: str) -> list[str]:
    terms = "".join(load_lexicon("general", language).table["term"])
    letters = Counter(letter for letter in terms if letter.isalpha() and not letter.isascii())
    return [letter for letter, _ in letters.most_common(_LETTERS)]
