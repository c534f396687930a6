"""Which things to look for: any that reviews judge, a shipped set's, or the user's own."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lexadapt.io.options import Source
from lexadapt.languages.packs import Pack
from lexadapt.mentions.table import read_term_table
from lexadapt.runtime.errors import InputError

SHIPPED = ("hotels", "restaurants", "products", "apps")
_FOUND = "found"


class Listing(NamedTuple):
    aspect: str
    term: str
    pos: str
    implies: bool = False  # An opinion word that stands for its aspect, such as "overpriced".


@dataclass(frozen=True)
class AspectSet:
    """`terms` holds the aspect and term of each row in a user's table. The others have a name."""

    name: str = _FOUND
    terms: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def is_found(self) -> bool:
        return self.name == _FOUND and not self.terms

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.terms or self.name).encode()).hexdigest()[:16]

    def listings(self, pack: Pack) -> list[Listing]:
        """The terms in one language. To find aspects, it helps to know all the shipped things."""
        if self.terms:
            return [Listing(aspect, term, "any") for aspect, term in self.terms]
        shipped = [
            Listing(row["aspect"], term, row["pos"], implies=row["pos"] != "noun")
            for name in (SHIPPED if self.is_found else [self.name])
            for row in pack.rows(f"aspects/{name}.tsv")
            for term in row["terms"].split(", ")
        ]
        if self.is_found:
            return [each._replace(aspect=each.term) for each in shipped if not each.implies]
        return shipped


def load_aspects(aspects: AspectSet | Source | None = None) -> AspectSet:
    """A set from its shipped name, or from a file or frame of `aspect` and `term`."""
    if aspects is None:
        return AspectSet()
    if isinstance(aspects, AspectSet):
        return aspects
    if isinstance(aspects, str) and aspects in SHIPPED:
        return AspectSet(aspects)
    if isinstance(aspects, str) and not Path(aspects).suffix and not Path(aspects).exists():
        raise InputError(f"No aspect set {aspects!r}. Name a file, or one of {', '.join(SHIPPED)}.")
    return AspectSet(*read_term_table(aspects))
