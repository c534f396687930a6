"""`rollback` and `drop`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lexadapt.runtime.errors import InputError
from lexadapt.store.ingest.dumps import find_dump
from lexadapt.store.locking import writing
from lexadapt.store.rows import reviews_of
from lexadapt.store.runs import begin
from lexadapt.store.update import Update


def rollback(store: str | Path, version: int | None = None) -> dict[str, Any]:
    """Publish an earlier version again, with today's pins: by default the one before this."""
    with writing(store) as opened:
        manifest, current = opened.manifest, opened.manifest.current
        published = {each.number: each for each in manifest.versions if each.is_published}
        if version is None:
            now = (current.restores or current.number) if current else 0
            if not (version := max((each for each in published if each < now), default=0)):
                raise InputError("No version was published before the current one.")
        if version not in published:
            raise InputError(f"Version {version} was never published. See `lexadapt history`.")
        update = Update(opened, begin(opened, "rollback"))
        update.settle()
        update.publisher.go_back(published[version])
        return update.commit()


def drop(
    dumps: str | Path | Sequence[str | Path], store: str | Path, *, undo: bool = False
) -> dict[str, Any]:
    """Leave dumps out from now on, named by id, path or file name, and adapt without them.

    `undo` takes in dumps that were dropped or held back.
    """
    with writing(store) as opened:
        this = begin(opened, "undo drop" if undo else "drop")
        names = [dumps] if isinstance(dumps, str | Path) else dumps
        named = [find_dump(opened.manifest, str(name)) for name in names]
        for dump in named:
            if undo:
                dump.take_in()
            elif dump.status != "dropped":
                last = max(each.number for each in opened.manifest.dumps)
                dump.status, dump.bars_after = "dropped", dump.bars_after or last
            this.inputs[dump.id] = dump.name
        update = Update(opened, this)
        update.settle(reviews_of(opened, named))
        update.publish()
        return update.commit(is_ordinary=True)
