"""`rollback` and `drop`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lexadapt.runtime.errors import InputError
from lexadapt.store.dumps import find_dump
from lexadapt.store.folder import writing
from lexadapt.store.ledger import settle
from lexadapt.store.nightly import begin, record, summarise
from lexadapt.store.update import Update


def rollback(store: str | Path, version: int | None = None) -> dict[str, Any]:
    """Publish an earlier version again: by default the one before the current."""
    with writing(store) as opened:
        manifest = opened.manifest
        published = [each.number for each in manifest.versions if each.is_published]
        if version is None:
            version = max((each for each in published if each < (manifest.version or 0)), default=0)
            if not version:
                raise InputError("No version was published before the current one.")
        if version not in published:
            raise InputError(f"Version {version} was never published. See `lexadapt history`.")
        this = begin(opened, "rollback")
        this.status, this.message = "published", f"Went back to version {version}."
        manifest.version = this.version = version
        manifest.held_back = None
        record(opened, this)
        opened.commit()
        return summarise(opened, this)


def drop(
    dumps: str | Path | Sequence[str | Path], store: str | Path, *, undo: bool = False
) -> dict[str, Any]:
    """Leave dumps out from now on, named by id, path or file name, and adapt without them."""
    with writing(store) as opened:
        this = begin(opened, "undo drop" if undo else "drop")
        for name in [dumps] if isinstance(dumps, str | Path) else dumps:
            dump = find_dump(opened.manifest, str(name))
            dump.is_dropped = not undo
            this.inputs[dump.id] = dump.name
        settle(opened, this)
        Update(opened, this).publish()
        record(opened, this)
        opened.commit()
        return summarise(opened, this)
