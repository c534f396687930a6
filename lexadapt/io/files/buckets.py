"""Which objects an s3:// URL stands for, by the rules that paths on a disk follow."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from lexadapt.io.files.storage import bucket_path
from lexadapt.runtime.errors import InputError

if TYPE_CHECKING:
    from pyarrow.fs import FileInfo

WILDCARD = re.compile(r"[*?[]")


def is_hidden(name: str) -> bool:
    # "_" marks Spark's bookkeeping and unfinished parts, "~$" a workbook's lock file.
    return name.startswith((".", "_", "~$"))


def list_objects(url: str) -> list[tuple["FileInfo", bool]]:
    """Each object, and whether it was found in a folder rather than asked for by name."""
    from pyarrow.fs import FileSelector, FileType

    store, path = bucket_path(url)
    bucket, _, key = path.partition("/")
    if not bucket or WILDCARD.search(bucket):
        raise InputError(f"{url} does not name a bucket.")
    # Asking about a bucket itself takes a right that reading it does not.
    top = store.get_file_info(path) if key else None
    if top and top.is_file:
        return [(top, False)]
    wildcard = WILDCARD.search(path) if top and top.type == FileType.NotFound else None
    root = path[: wildcard.start()].rpartition("/")[0] if wildcard else path
    pattern = path.removeprefix(root).split("/")[1:]
    found = []
    for entry in store.get_file_info(FileSelector(root, recursive=True)):
        parts = entry.path.removeprefix(root).split("/")[1:]
        if entry.is_file and not any(map(is_hidden, parts)):
            depths = [at for at in range(len(parts) + 1) if _matches(parts[:at], pattern)]
            found += [(entry, depths[-1] < len(parts) or path.endswith("**"))] if depths else []
    if wildcard and not found:
        raise InputError(f"No such file or folder: {url}")
    return sorted(found, key=lambda each: each[0].path.split("/"))


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    if not pattern:
        return not parts
    if pattern[0] == "**":
        return any(_matches(parts[at:], pattern[1:]) for at in range(len(parts) + 1))
    return bool(parts) and fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])
