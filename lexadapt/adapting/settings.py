"""What to adapt and how, checked before any review is read."""

import hashlib
import tomllib
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import polars as pl

from lexadapt.adapting.recency import DEFAULT_HALF_LIFE, parse_half_life
from lexadapt.adapting.selection import parse_selection
from lexadapt.adapting.words import WordIndex, load_word_index
from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.lexicon.file import Lexicon, LexiconLike, has_built_in, is_built_in, load_lexicon
from lexadapt.lexicon.rules import load_rules
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA
from lexadapt.scoring.plan import plan_scoring
from lexadapt.text.tagging.texts import Tagging

METHODS = ("fit", "flip", "objective-flip", "shift", "delta-score")

_SUMMARY_FORMAT = 2


@dataclass(frozen=True)
class Settings:
    """With no `method`, it is fit, or delta-score where there is a `select`."""

    base: LexiconLike = "general"
    method: str | None = None
    select: str | None = None
    half_life: str | None = None

    def __post_init__(self) -> None:
        method = (self.method or ("delta-score" if self.select else "fit")).lower()
        if method not in METHODS:
            raise InputError(f"Unknown method {self.method!r}. Choose from {', '.join(METHODS)}.")
        if method == "fit" and self.select:
            raise InputError(
                "--method fit weighs every word, so it takes no --select. "
                f"That is for {', '.join(METHODS[1:])}."
            )
        if method != "fit" and self.half_life:
            raise InputError(
                f"--method {method} counts all reviews alike, so it has no --half-life."
            )
        parse_half_life(self.half_life or DEFAULT_HALF_LIFE)
        object.__setattr__(self, "method", method)
        if method != "fit":
            object.__setattr__(self, "select", self.select or "threshold:5")
            parse_selection(str(self.select))

    @property
    def half_life_days(self) -> float:
        return parse_half_life(
            self.half_life or (DEFAULT_HALF_LIFE if self.method == "fit" else "none")
        )

    @property
    def summary_recipe(self) -> str:
        """Changes with all that a `Summary` depends on, besides its reviews."""
        digest = hashlib.sha256(f"{_SUMMARY_FORMAT} {self.method == 'fit'}".encode())
        name = str(self.base) if is_built_in(self.base) else "general"
        for code in pack_codes():
            files = map(load_pack(code).file, (f"{name}.parquet", "learnable.parquet"))
            digest.update(b"".join(path.read_bytes() for path in files if path))
        digest.update((DATA / "emoji.tsv").read_bytes())
        if not is_built_in(self.base):
            digest.update(load_lexicon(self.base).table.write_csv().encode())
        return digest.hexdigest()[:16]

    def has_base(self, language: str) -> bool:
        return self.base != "sentiwordnet" or has_built_in("sentiwordnet", language)

    def base_for(self, language: str) -> Lexicon:
        """A file that lacks the language leaves it to `general`, as in scoring."""
        is_own = is_built_in(self.base) or language in load_lexicon(self.base).languages
        base = load_lexicon(self.base if is_own else "general", language)
        return _without_idle_rows(base) if self.method == "fit" else base

    def word_index(self, language: str) -> WordIndex:
        return load_word_index(self.base_for(language), self.method != "fit")

    def tagging(self, tagger: str | None = None, lang: str | None = None) -> Tagging:
        """As for scoring with the base. A language that it lacks may be learned, too."""
        return replace(plan_scoring(self.base, tagger=tagger, lang=lang).tagging, any_language=True)


def has_words(base: Lexicon) -> bool:
    """And not just emoji."""
    return base.table["term"].str.contains(r"\pL{3}").any()


@cache
def fit_settings() -> dict[str, Any]:
    return tomllib.loads((DATA / "fit.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=64)
def _without_idle_rows(base: Lexicon) -> Lexicon:
    """Most rows of a lexicon that matches no phrases are zeros, and they hide nothing."""
    if load_rules(base).phrases != "none":
        return base
    return replace(base, table=base.table.filter(pl.col("polarity") != 0))
