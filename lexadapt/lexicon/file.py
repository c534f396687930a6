"""A lexicon, and the one Parquet file that holds it."""

import json
import uuid
from dataclasses import asdict, dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexadapt.runtime.errors import InputError
from lexadapt.runtime.files import atomic
from lexadapt.runtime.resources import DATA

FORMAT_VERSION = 1
BUILT_IN = ("general", "sentiwordnet")
PARTS_OF_SPEECH = ("adj", "adv", "noun", "verb", "any")
SCHEMA = pl.Schema(
    {
        "term": pl.String(),
        "pos": pl.String(),
        "polarity": pl.Float64(),
        "base_polarity": pl.Float64(),
        "tf_pos": pl.Int64(),
        "tf_neg": pl.Int64(),
        "df": pl.Int64(),
        "delta_tf_idf": pl.Float64(),
        "source": pl.String(),
        "overlaps": pl.Boolean(),  # A phrase that counts beside its words, not in their place.
    }
)
_METADATA_KEY = "lexadapt"
_SETTINGS = ("language", "tagger", "scorer", "scale", "rules")


@dataclass(frozen=True)
class Calibration:
    """The chance that a review is positive: σ(slope · score · matches^length_power + intercept)."""

    slope: float = 0.5
    intercept: float = 0.0
    length_power: float = 0.5

    def probability(self, scores: np.ndarray, matches: np.ndarray) -> np.ndarray:
        log_odds = self.slope * scores * np.maximum(matches, 1) ** self.length_power
        return 0.5 + 0.5 * np.tanh((log_odds + self.intercept) / 2)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A table of terms and polarities, with all that is needed to score with it.

    `table` needs `term`, `pos` and `polarity`; the other columns of `SCHEMA` are filled in.
    """

    table: pl.DataFrame = field(repr=False)
    language: str = "en"
    tagger: str = "builtin"
    scorer: str = "socal"
    scale: float = 5.0  # The polarity of the strongest ordinary word.
    rules: dict[str, Any] = field(default_factory=dict)  # Overrides the rules of its scorer.
    calibration: Calibration = field(default_factory=Calibration)
    # Survives pickling, so that a worker prepares a lexicon once and not for each shard.
    _identity: int = field(default_factory=lambda: uuid.uuid4().int, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", _complete(self.table))

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self._identity == other._identity

    def write(self, path: str | Path) -> None:
        """Write the lexicon as Parquet, whole or not at all."""
        settings = {name: getattr(self, name) for name in _SETTINGS}
        settings |= {"format_version": FORMAT_VERSION, "calibration": asdict(self.calibration)}
        with atomic(Path(path)) as draft:
            self.table.write_parquet(draft, metadata={_METADATA_KEY: json.dumps(settings)})


LexiconLike = Lexicon | str | Path


def is_built_in(lexicon: LexiconLike) -> bool:
    return isinstance(lexicon, str) and lexicon in BUILT_IN


def load_lexicon(lexicon: LexiconLike, language: str = "en") -> Lexicon:
    """A lexicon from its file or its built-in name. Only a name needs `language`."""
    if isinstance(lexicon, Lexicon):
        return lexicon
    if is_built_in(lexicon):
        return _built_in(str(lexicon), language)
    path = Path(lexicon).expanduser().absolute()
    if not path.is_file():
        raise InputError(f"No lexicon {lexicon}. Name a Parquet file, or {' or '.join(BUILT_IN)}.")
    status = path.stat()
    return _read(path, (status.st_ino, status.st_mtime_ns, status.st_size))


def read_triplets(language: str) -> pl.DataFrame:
    """SentiWordNet: `term`, `pos`, and the `negative`, `objective` and `positive` shares."""
    return pl.read_parquet(DATA / language / "sentiwordnet.parquet", glob=False).with_columns(
        objective=1 - pl.col("negative") - pl.col("positive")
    )


def dominant_polarity() -> pl.Expr:
    """Eq. 1 of Demiroz et al. 2012, over the columns of `read_triplets`."""
    negative, objective, positive = (
        pl.col(share).round(9) for share in ("negative", "objective", "positive")
    )
    return (
        pl.when(objective >= pl.max_horizontal(negative, positive))
        .then(0.0)
        .when(positive >= negative)
        .then(positive)
        .otherwise(-negative)
    )


@cache
def _built_in(name: str, language: str) -> Lexicon:
    if not (DATA / language / f"{name}.parquet").is_file():
        raise InputError(f"There is no built-in lexicon for the language {language!r}.")
    if name == "general":
        return Lexicon(pl.read_parquet(DATA / language / "general.parquet", glob=False), language)
    table = read_triplets(language).select(
        "term", "pos", polarity=dominant_polarity(), source=pl.lit(name)
    )
    return Lexicon(table, language, scorer="average", scale=1.0, calibration=Calibration(slope=1.0))


@lru_cache(maxsize=4)
def _read(path: Path, _version: tuple[int, ...]) -> Lexicon:
    # Read once, so that a lexicon published meanwhile cannot mix with this one.
    content = path.read_bytes()
    try:
        metadata, table = pl.read_parquet_metadata(content), pl.read_parquet(content)
    except pl.exceptions.PolarsError as error:
        raise InputError(
            f"{path} is not a Parquet lexicon. `lexadapt lexicon import` converts other formats."
        ) from error
    if _METADATA_KEY not in metadata:
        raise InputError(
            f"{path} does not say which language and scorer it is for. "
            "`lexadapt lexicon import` makes a lexicon of it."
        )
    settings = json.loads(metadata[_METADATA_KEY])
    if settings["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer lexadapt. Upgrade to read it.")
    calibration = Calibration(**settings["calibration"])
    return Lexicon(table, calibration=calibration, **{name: settings[name] for name in _SETTINGS})


def _complete(table: pl.DataFrame) -> pl.DataFrame:
    """`table` with the columns of `SCHEMA` first, checked."""
    if missing := [name for name in ("term", "pos", "polarity") if name not in table.columns]:
        raise InputError(f"A lexicon needs the column {missing[0]!r}.")
    defaults = {"base_polarity": pl.col("polarity")}
    table = table.select(
        *(
            (pl.col(name) if name in table.columns else defaults.get(name, pl.lit(None)))
            .cast(dtype, strict=False)
            .alias(name)
            for name, dtype in SCHEMA.items()
        ),
        pl.exclude(SCHEMA.names()),
    ).with_columns(pl.col("overlaps").fill_null(False))
    is_sound = (
        pl.col("term").is_not_null()
        & pl.col("pos").is_in(PARTS_OF_SPEECH)
        & pl.col("polarity").is_finite()
    )
    if len(unsound := table.filter(~is_sound.fill_null(False))):
        raise InputError(
            f"The lexicon row {unsound.row(0)[:3]} needs a term, a finite polarity and a pos "
            f"among {', '.join(PARTS_OF_SPEECH)}."
        )
    return table
