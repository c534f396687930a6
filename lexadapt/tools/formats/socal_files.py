"""Which files of a SO-CAL folder make up its dictionaries."""

import logging
import re
from pathlib import Path

from lexadapt.runtime.errors import InputError
from lexadapt.tools.formats.socal import dictionary_kind

log = logging.getLogger(__name__)


def whole_folder(paths: list[Path]) -> Path | None:
    """The folder of dictionaries that a shell made these paths of, as from `English/*.txt`."""
    folder = paths[0].parent
    has_kinds = len({dictionary_kind(path.name) for path in paths} - {None}) > 2
    return folder if has_kinds and set(paths) >= set(_lists(folder)) > set() else None


def dictionaries(folder: Path) -> list[Path]:
    """One file for each word class. The program loads no other, such as google_dict.txt."""
    lists = _lists(folder)
    if not lists:
        raise InputError(f"{folder} holds no SO-CAL dictionary, such as adj_dictionary.txt.")
    files = [path for path in lists if dictionary_kind(path.name)] or lists
    if len({dictionary_kind(path.name) for path in files}) < len(files):
        sets: dict[str, list[str]] = {}
        for path in files:
            others = re.sub(
                "(?i)[a-z]+", lambda w: "" if dictionary_kind(w[0]) else w[0], path.name
            )
            sets.setdefault(others, []).append(path.name)
        choices = "".join(f"\n  {' '.join(names)}" for names in sets.values())
        raise InputError(f"{folder} holds rival sets of dictionaries. Name one's files:{choices}")
    if unused := [path.name for path in lists if path not in files]:
        log.warning(f"Left out {', '.join(unused)}, whose name gives no word class.")
    return files


def _lists(folder: Path) -> list[Path]:
    paths = sorted(folder.glob("[!.]*.txt"))
    return [path for path in paths if dictionary_kind(path.name) or "dict" in path.name.lower()]
