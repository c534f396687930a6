"""The settings that a store remembers."""

import hashlib
import json
import re
from dataclasses import fields
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from lexadapt.io import ReadOptions
from lexadapt.lexicon.file import is_built_in
from lexadapt.runtime.errors import InputError

COLUMNS = tuple(each.name for each in fields(ReadOptions) if each.name not in ("keep", "labels"))
ADAPTING = ("base", "method", "select")
_OTHERS = ("tagger", "lang", "window", "pins")
_DAYS = {"": 1, "d": 1, "w": 7, "m": 30.5, "y": 365.25}


def merge(remembered: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """None keeps a remembered setting, and an empty string returns it to its default."""
    if unknown := given.keys() - {*COLUMNS, *ADAPTING, *_OTHERS}:
        raise InputError(f"A store has no setting {min(unknown)!r}.")
    given = {name: _plain(name, value) for name, value in given.items() if value is not None}
    # Only the paper's methods take a selection, so a change of one can end the other.
    if given.get("method") == "fit":
        given.setdefault("select", "")
    if given.get("select") and remembered.get("method") == "fit":
        given.setdefault("method", "")
    return {name: value for name, value in sorted((remembered | given).items()) if value}


def pick(settings: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: settings[name] for name in names if name in settings}


def fingerprints(settings: dict[str, Any]) -> dict[str, str]:
    """Digests of the pins, and of all else but reviews that a candidate depends on."""
    base = settings.get("base", "general")
    recipe = [
        release(),
        base if is_built_in(base) else file_digest(base, "--base"),
        pick(settings, ("method", "select", "tagger", "lang", "window")),
    ]
    pins = file_digest(settings["pins"], "--pins") if "pins" in settings else ""
    return {"recipe": digest(recipe), "pins": pins}


@cache
def release() -> str:
    try:
        return version("lexadapt")
    except PackageNotFoundError:
        return "checkout"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: str, flag: str) -> str:
    try:
        return digest(hashlib.sha256(Path(path).read_bytes()).hexdigest())
    except OSError as error:
        raise InputError(
            f'Cannot read {path} ({flag}): {error.strerror}. {flag} "" goes on without it.'
        ) from error


def _plain(name: str, value: Any) -> Any:
    """A setting as JSON holds it, meaning the same from any working directory."""
    if name == "text":
        return [column for column in ([value] if isinstance(value, str) else value) if column]
    if name == "window":
        return _days(str(value).strip().lower())
    if not isinstance(value, str | Path):
        raise InputError(f"A store remembers its {name}, so that must be a name or a path.")
    if name in ("base", "pins") and value and not is_built_in(value):
        return str(Path(value).expanduser().absolute())
    return str(value).lower() if name in ("method", "lang") else str(value)


def _days(window: str) -> int:
    if window in ("", "all"):
        return 0
    found = re.fullmatch(
        r"([1-9]\d{0,4}) ?(?:(d)(?:ays?)?|(w)(?:eeks?)?|(m)(?:onths?)?|(y)(?:ears?)?)?", window
    )
    if not found:
        raise InputError(f"--window takes a span such as 90d, 6m or 2y, or all, not {window!r}.")
    return round(int(found[1]) * _DAYS["".join(filter(None, found.groups()[1:]))])
