"""A lexicon, and the one Parquet file that holds it."""

import io
import json
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from lexadapt.io.files.storage import S3, as_location, read_bytes, write_bytes
from lexadapt.io.meanings.words import language_code
from lexadapt.languages.packs import load_pack, pack_codes
from lexadapt.lexicon.calibration import Calibration
from lexadapt.lexicon.schema import CUE, complete_table
from lexadapt.lexicon.sentiwordnet import dominant_polarity, read_triplets
from lexadapt.lexicon.terms import OF, term_keys
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.runtime.tables import read_parquet

FORMAT_VERSION = 3
BUILT_IN = ("general", "sentiwordnet")
_METADATA_KEY = "lexadapt"
_SETTINGS = ("tagger", "scorer", "scale", "rules", "calibration", "is_fitted")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A table of terms and polarities, with all that is needed to score with it.

    `table` needs `term`, `pos` and `polarity`; its other columns are filled in. It may hold several
    languages. The settings here are those of the main `language`, and `part` gives each one alone.
    """

    table: pl.DataFrame = field(repr=False)
    language: str = field(default_factory=lambda: pack_codes()[0])
    tagger: str = "builtin"
    scorer: str = "socal"
    scale: float = 5.0  # The polarity of the strongest ordinary word.
    rules: dict[str, Any] = field(default_factory=dict)  # Overrides the rules of its scorer.
    calibration: Calibration = field(default_factory=Calibration)
    # The settings of each further language.
    other_languages: dict[str, dict[str, Any]] = field(default_factory=dict, repr=False)
    # Its `rules` are then all that it was fitted under, so that rules added later stay off.
    is_fitted: bool = False
    # Survives pickling, so that a worker prepares a lexicon once and not for each shard.
    _identity: int = field(default_factory=lambda: uuid.uuid4().int, init=False, repr=False)

    def __post_init__(self) -> None:
        table, main = complete_table(self.table), pl.lit(self.language)
        is_mixed = self.other_languages or table["language"].drop_nulls().n_unique() > 1
        language = pl.coalesce("language", main) if is_mixed else main
        object.__setattr__(self, "table", table.with_columns(language=language))

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self._identity == other._identity

    @classmethod
    def join(cls, lexicons: Sequence["Lexicon"]) -> "Lexicon":
        """Lexicons of different languages as one. The first is the main one."""
        main, *others = [each.part(language) for each in lexicons for language in each.languages]
        if not others:
            return main
        table = pl.concat([each.table for each in (main, *others)], how="diagonal_relaxed")
        settings = {each.language: each._settings() for each in others}
        return cls(table, main.language, **main._settings(), other_languages=settings)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """The main language, and then the others."""
        listed = self.table["language"].unique(maintain_order=True)
        return tuple(dict.fromkeys([self.language, *self.other_languages, *listed]))

    def part(self, language: str) -> "Lexicon":
        """The rows and settings of one of its languages."""
        if language not in self.languages:
            raise InputError(f"The lexicon is for {', '.join(self.languages)}, not {language}.")
        return self if len(self.languages) == 1 else _part(self, language)

    @property
    def has_kinds(self) -> bool:
        """Whether its cues are marked. The fits of formats 1 and 2 call every term an opinion."""
        return CUE in self.table["kind"]

    def opinions(self) -> "Lexicon":
        """The lexicon without its cues and its rows `by_target`."""
        is_other = (pl.col("kind") == CUE) | pl.col("term").str.contains(OF, literal=True)
        return replace(self, table=self.table.remove(is_other))

    def by_target(self) -> pl.DataFrame:
        """The rows such as "long OF wait", with the keys of their `word` and their `target`."""
        rows = self.table.filter(pl.col("term").str.contains(OF, literal=True))
        keys = pl.lit(term_keys(rows["term"], self.language)).str.splitn(OF, 2)
        sides = keys.struct.rename_fields(["word", "target"]).struct.unnest()
        return rows.select(sides, "polarity", "source")

    def write(self, path: str | Path) -> None:
        """Write the lexicon as Parquet, whole or not at all."""
        settings = {
            "format_version": FORMAT_VERSION,
            "language": self.language,
            **self._settings(),
            "other_languages": self.other_languages,
        }
        content = io.BytesIO()
        metadata = {_METADATA_KEY: json.dumps(settings, default=asdict)}
        self.table.write_parquet(content, metadata=metadata, compression_level=15)
        write_bytes(path, content.getvalue())

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SETTINGS}


LexiconLike = Lexicon | str | Path


def is_built_in(lexicon: LexiconLike) -> bool:
    return isinstance(lexicon, str) and lexicon in BUILT_IN


@cache
def has_built_in(name: str, language: str) -> bool:
    return load_pack(language).file(f"{name}.parquet") is not None


def load_lexicon(lexicon: LexiconLike, language: str | None = None) -> Lexicon:
    """A lexicon from its file or its built-in name. `language` picks one of several."""
    if is_built_in(lexicon):
        return _built_in(str(lexicon), language or pack_codes()[0])
    if not isinstance(lexicon, Lexicon) and (url := as_location(lexicon)).startswith(S3):
        lexicon = _parse(read_bytes(url), url)
    elif not isinstance(lexicon, Lexicon):
        path = Path(lexicon).expanduser().absolute()
        if (path / "lexicon.parquet").is_file():
            raise InputError(f"{lexicon} is a folder. Name {Path(lexicon, 'lexicon.parquet')}.")
        if not path.is_file():
            raise InputError(
                f"No lexicon {lexicon}. Name a Parquet file, or {' or '.join(BUILT_IN)}."
            )
        status = path.stat()
        lexicon = _read(path, (status.st_ino, status.st_mtime_ns, status.st_size))
    return lexicon.part(language) if language and len(lexicon.languages) > 1 else lexicon


@lru_cache(maxsize=64)
def _part(lexicon: Lexicon, language: str) -> Lexicon:
    settings = lexicon.other_languages.get(language) or lexicon._settings()
    return Lexicon(lexicon.table.filter(language=language), language, **settings)


@cache
def _built_in(name: str, language: str) -> Lexicon:
    if name == "sentiwordnet":
        table = read_triplets(language).select(
            "term", "pos", polarity=dominant_polarity(), source=pl.lit(name)
        )
        return Lexicon(table, language, scorer="average", scale=1.0, calibration=Calibration(1.0))
    if path := load_pack(language).file("general.parquet"):
        return Lexicon(read_parquet(path), language)
    # All that is known of any other language.
    emoji = pl.DataFrame(read_list(DATA / "emoji.tsv"))
    table = emoji.select(
        "term", pos=pl.lit("any"), polarity="value", source=pl.lit("model-labelled")
    )
    return Lexicon(table, language)


@lru_cache(maxsize=4)
def _read(path: Path, _version: tuple[int, ...]) -> Lexicon:
    # Read once, so that a lexicon published meanwhile cannot mix with this one.
    return _parse(path.read_bytes(), str(path))


def _parse(content: bytes, name: str) -> Lexicon:
    try:
        metadata, table = pl.read_parquet_metadata(content), pl.read_parquet(content)
    except pl.exceptions.PolarsError as error:
        raise InputError(
            f"{name} is not a Parquet lexicon. `lexadapt lexicon import` converts other formats."
        ) from error
    if _METADATA_KEY not in metadata:
        raise InputError(
            f"{name} does not say which language and scorer it is for. "
            "`lexadapt lexicon import` makes a lexicon of it."
        )
    stored = json.loads(metadata[_METADATA_KEY])
    if stored["format_version"] > FORMAT_VERSION:
        raise InputError(f"{name} was written by a newer lexadapt. Upgrade to read it.")
    listed = stored.get("other_languages", {})
    # Older files may have another code than reviews now get: "no" for "nb".
    codes = {code: language_code(code) for code in (stored["language"], *listed)}
    if "language" in table.columns:
        table = table.with_columns(pl.col("language").replace(codes))
    others = {codes[code]: _parse_settings(own) for code, own in listed.items()}
    return Lexicon(
        table, codes[stored["language"]], **_parse_settings(stored), other_languages=others
    )


def renamed(rules: dict[str, Any]) -> dict[str, Any]:
    """Older lexicons and packs call the rule `reviewed_thing` "topic"."""
    return {"reviewed_thing" if name == "topic" else name: value for name, value in rules.items()}


def _parse_settings(stored: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 had no flag for a fit, and had an intercept for the stars."""
    rules, calibration = renamed(stored["rules"]), dict(stored["calibration"])
    if intercept := calibration.pop("intercept", 0):
        cuts = calibration.get("star_cuts", Calibration.star_cuts)
        calibration["star_cuts"] = [cut - intercept for cut in cuts]
    settings = {"is_fitted": "zero_is_negative" in rules} | stored
    settings |= {"rules": rules, "calibration": Calibration(**calibration)}
    return {name: settings[name] for name in _SETTINGS}
