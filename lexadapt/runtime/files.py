"""Outputs that appear whole or not at all."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexadapt.runtime.errors import InputError

DRAFT_SUFFIX = ".draft"
STORE_MANIFEST = "_store.json"


def local_path(location: str | Path, what: str) -> Path:
    """The full path of an output that cannot be at a URL. `Path` leaves "s3:/bucket" of one."""
    if re.match(r"\w{2,}:[/\\]", str(location)):
        raise InputError(f"{what} must be on a local or mounted disk, so not at {location}.")
    return Path(location).expanduser().resolve()


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a hidden path to write a file or a folder at; it becomes `target` on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}{DRAFT_SUFFIX}")
    retired = draft.with_stem(f"{draft.stem}-old")
    try:
        yield draft
        for path in [*draft.rglob("*"), draft]:
            flush(path)
        if target.exists():
            shutil.copymode(target, draft)  # An output that was made private stays private.
        if draft.is_dir() and target.is_dir():
            target.rename(retired)  # A folder cannot replace one that holds files.
        draft.replace(target)
        flush(target.parent)
    finally:
        for folder in (draft, retired):
            shutil.rmtree(folder, ignore_errors=True)
        draft.unlink(missing_ok=True)


def flush(path: Path) -> None:
    # Without this, a power cut can leave the new name pointing at unwritten blocks.
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
