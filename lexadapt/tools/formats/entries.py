"""What a list holds, and the report of what could not be carried over."""

import logging
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from lexadapt.io.writing import write_frames
from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.schema import SCHEMA
from lexadapt.lexicon.terms import NEGATED, TermParser
from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)

_SHOWN = 5


class Skipped(NamedTuple):
    """An entry that was left out. `place` is its file and row, or on export its word class."""

    place: str
    entry: str
    reason: str


@dataclass
class Entries:
    """The entries of one or more files. Of two for one term and word class, the later stays."""

    skipped: list[Skipped] = field(default_factory=list)
    intensifiers: dict[str, float] = field(default_factory=dict)  # In percent.
    scale: float | None = None  # Where the format fixes it.
    rows: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)
    _parser: TermParser = field(default_factory=lambda: TermParser(load_pack("und")))

    @cached_property
    def table(self) -> pl.DataFrame:
        """`term`, `pos`, `polarity`, `source` and any other lexicon column that the files have."""
        rows = list(self.rows.values())
        names = {"term", "pos", "polarity", "source"}.union(*rows)
        columns = {name: dtype for name, dtype in SCHEMA.items() if name in names}
        return pl.DataFrame(
            pl.Series(name, [row.get(name) for row in rows], dtype, strict=False)
            for name, dtype in columns.items()
        )

    def add(self, place: str, term: str, pos: str, polarity: float, **others: Any) -> None:
        term = standard_term(term)
        if fault := self.fault(term):
            self.skip(place, term, fault)
            return
        earlier = self.rows.get((term, pos))
        if earlier and earlier["polarity"] != polarity:
            self.skip(earlier["place"], term, "a later row gives it another value")
        self.rows[term, pos] = dict(place=place, term=term, pos=pos, polarity=polarity, **others)

    def skip(self, place: str, entry: str, reason: str) -> None:
        self.skipped.append(Skipped(place, entry, reason))

    def fault(self, term: str) -> str | None:
        """Why the scorer could not match `term`, if so."""
        try:
            patterns = self._parser.patterns(term.removeprefix(NEGATED))
        except InputError:
            return "it is too long or has too many optional slots"
        return None if any(patterns) else "it has no word"


def standard_term(term: str) -> str:
    """Lower case and single spaces. "NOT good" keeps its prefix; "NOT GOOD" is a plain phrase."""
    term = " ".join(unicodedata.normalize("NFC", term).replace("’", "'").split())
    words = term.removeprefix(NEGATED)
    return term if words == words.lower() else term.lower()


def report_skipped(skipped: list[Skipped], path: str | Path | None = None) -> None:
    """Log a line for each reason, and write every entry to `path` if there is one."""
    table = pl.DataFrame(skipped, dict.fromkeys(Skipped._fields, pl.String), orient="row")
    for (reason,), group in table.group_by("reason", maintain_order=True):
        shown = [f"{entry[:60]!r} ({place})" for place, entry, _ in group.head(_SHOWN).rows()]
        more = ", ..." if len(group) > _SHOWN else ""
        log.warning(f"Left out {len(group):,}, as {reason}: {', '.join(shown)}{more}")
    if path:
        write_frames([table], path)
