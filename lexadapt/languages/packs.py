"""A language is a pack of data files in `data/<code>/`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lexadapt.languages.forms import fold, split_forms
from lexadapt.languages.morphology import Morphology, load_morphology
from lexadapt.runtime.resources import DATA, read_list


@dataclass(frozen=True)
class Pack:
    """What is known about one language. One with no folder has the defaults alone."""

    code: str
    folder: Path | None

    def file(self, name: str) -> Path | None:
        """The pack's file of that name, if it has one."""
        return self.folder / name if self.folder and (self.folder / name).is_file() else None

    def rows(self, name: str) -> list[dict[str, str]]:
        """The rows of one of the pack's word lists, or none if it lacks that list."""
        return read_list(path) if (path := self.file(name)) else []

    @property
    def morphology(self) -> Morphology:
        return load_morphology(self.code)

    def split(self, text: str) -> list[str]:
        """The forms of the tokens of `text`."""
        return split_forms(text)

    def fold(self, word: str) -> str:
        """A lower-case spelling or lemma, less the differences that matching ignores."""
        return fold(word)

    def keys(self, text: str) -> list[str]:
        """What each token of `text` is matched by."""
        spelling = self.morphology.spelling if self.folder else str.lower
        return [self.fold(spelling(form)) for form in self.split(text)]


@cache
def pack_codes() -> tuple[str, ...]:
    """The languages that have a pack. The first is the default."""
    return tuple(sorted(path.parent.name for path in DATA.glob("*/tagger.arrow")))


@cache
def load_pack(code: str) -> Pack:
    return Pack(code, DATA / code if code in pack_codes() else None)
