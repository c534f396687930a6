"""A pack's `build.toml`: what its dictionary and tagger are made from."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from jobs.build.writing import pack_path
from lexadapt.languages.packs import Pack


@dataclass(frozen=True)
class Recipe:
    """docs/maintainers/packs.md explains each setting."""

    train: Sequence[str]
    test: str = ""
    word_sources: Sequence[str] = ()
    example_sources: Sequence[str] = ()
    retag: Mapping[str, str] = field(default_factory=dict)
    renamed_moods: Mapping[str, str] = field(default_factory=dict)
    trusted_classes: Sequence[str] = ()
    common_count: int = 8
    restores_accents: bool = True


def read_recipe(pack: Pack) -> Recipe:
    return Recipe(**tomllib.loads(pack_path(pack, "build.toml").read_text(encoding="utf-8")))


def rated_words(pack: Pack) -> list[tuple[str, str]]:
    """The single words of the model-labelled ratings, with their word class."""
    names = sorted(path.name for path in pack_path(pack, "ratings").glob("*.tsv"))
    rows = (row for name in names for row in pack.rows(f"ratings/{name}"))
    return [(row["term"], row["pos"]) for row in rows if row.get("term", "").isalpha()]
