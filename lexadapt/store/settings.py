"""The settings that a store remembers."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from lexadapt.io.options import ColumnOptions, ReadOptions, read_options
from lexadapt.runtime.errors import InputError
from lexadapt.store.digests import digest, release

PERIODS = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q"}  # As Polars spells them.
DEFAULT_PERIOD = "month"
_LISTS = {"text", "keep", "watch"}


class ReadingKeywords(ColumnOptions, total=False):
    keep: str | Sequence[str] | None


class SettingKeywords(ReadingKeywords, total=False):
    """Each is the flag of its name. None keeps what is remembered, and "" restores the default."""

    base: str | Path | None
    method: str | None
    select: str | None
    half_life: str | None
    window: str | int | None
    pins: str | Path | None
    tagger: str | None
    lang: str | None
    aspects: str | Path | None
    topics: str | Path | None
    watch: str | Sequence[str] | None
    period: str | None


@dataclass(frozen=True)
class Reading:
    """The flags that say how dumps are read, for the whole store or for one source."""

    text: Sequence[str] = ()
    keep: Sequence[str] = ()
    id: str | None = None
    rating: str | None = None
    label: str | None = None
    date: str | None = None
    item: str | None = None
    table: str | None = None
    encoding: str | None = None
    scale: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        for name in _LISTS.intersection(vars(self)):  # JSON gives lists.
            object.__setattr__(self, name, tuple(getattr(self, name) or ()))

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in sorted(asdict(self).items()) if value}

    def options(self) -> ReadOptions:
        """Sources differ, so a column that is only wanted may be absent."""
        options = read_options(labels=True, **self.given())
        return replace(options, is_lenient=True, cells=True, finds_version=True)


@dataclass(frozen=True)
class StoreSettings(Reading):
    base: str | None = None
    method: str | None = None
    select: str | None = None
    half_life: str | None = None
    window: int | None = None  # In days.
    pins: str | None = None
    tagger: str | None = None
    lang: str | None = None
    aspects: str | None = None
    period: str | None = None
    topics: str | None = None
    watch: Sequence[str] = ()

    def reading(self, own: Reading) -> Reading:
        """The flags for a source that has its `own`. A scale or date order is never shared."""
        shared = {name: getattr(self, name) for name in READING_FLAGS - CONVENTION_FLAGS}
        flags = Reading(**shared | own.given())
        return replace(flags, keep=list(dict.fromkeys([*flags.keep, *self.watch])))

    def merged(self, changes: dict[str, Any]) -> "StoreSettings":
        implied: dict[str, Any] = {}
        # Only the paper's methods take a selection, so a change of one can end the other.
        if changes.get("method") == "fit":
            implied["select"] = None
        if changes.get("select") and self.method == "fit":
            implied["method"] = None
        return replace(self, **(implied | changes))

    def fingerprints(self) -> dict[str, str]:
        """Digests of all that the results depend on, besides the reviews."""
        recipe = [
            release(),
            _content_digest(self.base or "general", "--base"),
            [self.method, self.select, self.half_life, self.window, self.tagger, self.lang],
        ]
        return {
            "recipe": digest(recipe),
            "pins": _content_digest(self.pins, "--pins"),
            "aspects": _content_digest(self.aspects, "--aspects"),
            "topics": _content_digest(self.topics, "--topics"),
        }


READING_FLAGS = {each.name for each in fields(Reading)}
CONVENTION_FLAGS = {"scale", "date_order"}


def changed_settings(keywords: SettingKeywords) -> dict[str, Any]:
    """The settings that were given, as they are stored. None is the default."""
    if unknown := keywords.keys() - {each.name for each in fields(StoreSettings)}:
        raise InputError(f"A store has no setting {min(unknown)!r}.")
    given = {name: value for name, value in keywords.items() if value is not None}
    return {name: _plain(name, value) or None for name, value in given.items()}


def _content_digest(path: str | None, flag: str) -> str:
    """Files are remembered by their full paths, so anything else is the name of a built-in."""
    if not path or not Path(path).is_absolute():
        return path or ""
    try:
        return digest(hashlib.sha256(Path(path).read_bytes()).hexdigest())
    except OSError as error:
        raise InputError(
            f'Cannot read {path} ({flag}): {error.strerror}. {flag} "" goes on without it.'
        ) from error


def _plain(name: str, value: Any) -> Any:
    """A setting as JSON holds it, meaning the same from any working directory."""
    if name in _LISTS:
        return [column for column in ([value] if isinstance(value, str) else value) if column]
    if name == "window":
        return _days(str(value).strip().lower())
    if not isinstance(value, str | Path):
        raise InputError(f"A store remembers its {name}, so that must be a name or a path.")
    if value and _is_path(name, value):
        return str(Path(value).expanduser().absolute())
    value = str(value).lower() if name in ("method", "lang", "period") else str(value)
    if name == "period" and value not in ("", *PERIODS):
        raise InputError(f"--period is one of {', '.join(PERIODS)}, not {value!r}.")
    return value


def _is_path(name: str, value: str | Path) -> bool:
    is_name = isinstance(value, str) and value.isalpha() and not Path(value).is_file()
    return name in ("pins", "topics") or (name in ("base", "aspects") and not is_name)


def _days(window: str) -> int:
    if window in ("", "all"):
        return 0
    found = re.fullmatch(
        r"([1-9]\d{0,4}) ?(?:(d)(?:ays?)?|(w)(?:eeks?)?|(m)(?:onths?)?|(y)(?:ears?)?)?", window
    )
    if not found:
        raise InputError(f"--window takes a span such as 90d, 6m or 2y, or all, not {window!r}.")
    from lexadapt.adapting.recency import DAYS_IN_MONTH

    days = {"": 1, "d": 1, "w": 7, "m": DAYS_IN_MONTH, "y": 12 * DAYS_IN_MONTH}
    return round(int(found[1]) * days["".join(filter(None, found.groups()[1:]))])
