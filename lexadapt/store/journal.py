"""The only files that a store deletes are those that it has noted here: new ones and replaced ones.

So a user's files are safe, and so are those of a later commit when an old manifest is restored.
"""

import re
import uuid
from collections.abc import Iterable
from pathlib import Path

from lexadapt.runtime.files import DRAFT_SUFFIX

OWN_NAME = re.compile(r"[a-z_]+/[0-9a-f]{32}\.parquet|reports/run-\d{5,}\.html")
_JOURNAL = ".journal"


def new_file(root: Path, folder: str) -> str:
    (root / folder).mkdir(exist_ok=True)
    note_files(root, [name := f"{folder}/{uuid.uuid4().hex}.parquet"])
    return name


def note_files(root: Path, names: Iterable[str]) -> None:
    with (root / _JOURNAL).open("a", encoding="utf-8") as journal:
        # A line that a full disk cut short must not spoil the next.
        journal.write("".join(f"\n{name}" for name in names))


def remove_leftovers(root: Path, kept: set[str]) -> None:
    if (journal := root / _JOURNAL).exists():
        for name in set(journal.read_text(encoding="utf-8", errors="replace").split()) - kept:
            if OWN_NAME.fullmatch(name):
                (root / name).unlink(missing_ok=True)
        journal.unlink()
    for folder in ("", "state", "versions", "reports"):
        for path in (root / folder).glob(f".{'[0-9a-f]' * 32}{DRAFT_SUFFIX}"):
            path.unlink()
