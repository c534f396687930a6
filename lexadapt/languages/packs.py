"""A language is a pack of data files in `data/<code>/`. Any other language is the empty pack."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, pairwise
from operator import not_
from pathlib import Path

import numpy as np
import polars as pl

from lexadapt.languages.frequencies import Frequencies, other_frequencies, short_hashes
from lexadapt.languages.morphology import WORDS_SCHEMA, Morphology
from lexadapt.languages.settings import PackSettings, read_settings
from lexadapt.languages.splitting import Splitter, unglue
from lexadapt.runtime.resources import pack_roots, read_list
from lexadapt.runtime.tables import read_parquet

_MOST_KNOWN_KEYS = 100_000


@dataclass(frozen=True)
class Pack:
    """What is known about one language. Each part is read when it is first used."""

    code: str
    folder: Path | None

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return load_pack, (self.code,)

    def file(self, name: str) -> Path | None:
        """The pack's file of that name, if it has one."""
        return self.folder / name if self.folder and (self.folder / name).is_file() else None

    def rows(self, name: str) -> list[dict[str, str]]:
        """The rows of one of the pack's word lists, or none if it lacks that list."""
        return read_list(path) if (path := self.file(name)) else []

    @cached_property
    def has_tagger(self) -> bool:
        return self.file("tagger.arrow") is not None

    @cached_property
    def settings(self) -> PackSettings:
        return read_settings(path) if (path := self.file("pack.toml")) else PackSettings()

    @cached_property
    def frequencies(self) -> Frequencies:
        return Frequencies(self.file("frequencies.parquet"))

    @cached_property
    def morphology(self) -> Morphology:
        path = self.file("words.parquet")
        return self.morphology_of(read_parquet(path) if path else None)

    def morphology_of(self, words: pl.DataFrame | None) -> Morphology:
        """The pack's rules over the dictionary `words`."""
        words = WORDS_SCHEMA.to_frame() if words is None else words
        rules = self.rows("suffixes.tsv")
        return Morphology(self.code, words, rules, self.settings, self.frequencies)

    @cached_property
    def splitter(self) -> Splitter:
        listed = {row["contraction"]: row["forms"].split() for row in self.rows("contractions.tsv")}
        return Splitter(
            self.settings,
            listed,
            lambda words: unglue(words, self.settings, self.frequencies, self.morphology),
        )

    def split(self, text: str) -> list[str]:
        """The forms of the tokens of `text`."""
        return self.splitter.split(text)

    def fold(self, word: str) -> str:
        """A lower-case spelling or lemma, less the differences that matching ignores."""
        return self.settings.fold(word)

    def zipfs(self, words: list[str]) -> np.ndarray:
        """How common each word is, by the pack's own table or else by that of other languages."""
        known = self.frequencies if self.frequencies.languages else other_frequencies()
        if self.code not in known.languages:
            return np.zeros(len(words), np.int16)
        return known.table(short_hashes(words))[:, known.languages.index(self.code)]

    def keys(self, texts: list[str]) -> list[list[str]]:
        """What each token of each text is matched by. A run's lexicons share most of theirs."""
        known = self._known_keys if len(self._known_keys) < _MOST_KNOWN_KEYS else {}
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, self._find_keys(new), strict=True))
        return list(map(known.__getitem__, texts))

    @cached_property
    def _known_keys(self) -> dict[str, list[str]]:
        return {}

    def _find_keys(self, texts: list[str]) -> list[list[str]]:
        # Most words of a lexicon are in the dictionary, and so need no splitting or mending.
        listed, contractions = self.morphology.speller.standard(texts), self.splitter.contractions
        listed = [
            word if text.isalpha() and text.islower() and text not in contractions else ""
            for text, word in zip(texts, listed, strict=True)
        ]
        forms, ends = self.splitter.split_each(list(compress(texts, map(not_, listed))))
        keys = self.settings.fold_each(self.morphology.spellings(forms))
        others = (keys[start:end] for start, end in pairwise([0, *ends]))
        return [[self.fold(word)] if word else next(others) for word in listed]


@cache
def pack_codes() -> tuple[str, ...]:
    """The languages that have a pack. The first is the default."""
    return tuple(
        sorted(_folders(), key=lambda code: (not load_pack(code).settings.is_default, code))
    )


@cache
def load_pack(code: str) -> Pack:
    return Pack(code, _folders().get(code))


@cache
def _folders() -> dict[str, Path]:
    paths = (path for root in pack_roots() for path in root.glob("*/pack.toml"))
    return {path.parent.name: path.parent for path in paths}
