"""Short strings that stand for what a file was made from, and so tell when to make it again."""

import hashlib
import json
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from lexadapt.runtime.resources import pack_roots


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def release() -> str:
    """Stands for this version of lexadapt, with its shipped data and the user's own packs."""
    return _release(*pack_roots())


@cache
def _release(*roots: Path) -> str:
    files = [
        path
        for root in roots
        for path in sorted(root.rglob("*"))
        # Or else each fetch into a `.git` there would have every review tagged again.
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(root).parts)
    ]
    contents = [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in files]
    try:
        return digest([version("lexadapt"), contents])
    except PackageNotFoundError:
        return digest(contents)
