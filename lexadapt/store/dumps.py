"""Which inputs are new to a store, and which of its dumps is the newer."""

import hashlib
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse, groupby
from pathlib import Path
from typing import Any

from lexadapt.io import InputFile, find_files
from lexadapt.io.formats.table import blaming
from lexadapt.io.storage import open_bytes
from lexadapt.runtime.errors import InputError
from lexadapt.store.manifest import Dump, Manifest
from lexadapt.store.settings import COLUMNS, digest, pick

ID_LENGTH = 16
_SERIAL = re.compile(r"\d+|(?<![a-z])[a-z](?![a-z])")
_YEAR_LAST = re.compile(r"(?<!\d)\d\d?[-_.]\d\d?[-_.]\d{4}(?!\d)")


@dataclass(frozen=True)
class Input:
    """A file, a folder of text files that are one review each, or a frame."""

    name: str
    location: str
    files: Sequence[InputFile] = ()
    frame: Any = None

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def modified(self) -> int:
        return max((file.modified for file in self.files), default=time.time_ns())

    def stamp(self) -> str:
        """Changes whenever the content may have, and costs no read."""
        return digest(
            [(file.location, file.size, file.modified, _changed(file)) for file in self.files]
        )

    def content_id(self, limit: int | None = None) -> str:
        """A hash of the content, or of its first `limit` bytes."""
        content = hashlib.sha256()
        for file in self.files:
            if file.label:
                content.update(f"{file.label} {file.size} ".encode())
            left = file.size if limit is None else limit
            with blaming(file.name), open_bytes(file.location) as stream:
                while block := stream.read(min(left, 1 << 22)):
                    content.update(block)
                    left -= len(block)
        return content.hexdigest()[:ID_LENGTH]


def find_inputs(source: Any) -> list[Input]:
    paths = [source] if isinstance(source, str | Path) else source
    if not isinstance(paths, list | tuple):
        return [Input("a frame", "", frame=source)]
    inputs = []
    for folder, group in groupby(filterfalse(_holds_tokens, find_files(paths)), _labelled_folder):
        if folder:
            files = list(group)
            inputs.append(Input(str(Path(files[0].name).parent.parent), folder, files))
        else:
            inputs += [Input(file.name, file.location, [file]) for file in group]
    return inputs


def needs_a_look(manifest: Manifest, inputs: Iterable[Input]) -> list[Input]:
    """The inputs that are new, were touched, or were read in another way than they would be now."""
    lessons = layout_lessons(manifest)
    settled = {dump.id for dump in manifest.dumps if not is_stale(dump, manifest, lessons)}
    return [
        each
        for each in inputs
        if not (seen := manifest.locations.get(each.location))
        or seen["stamp"] != each.stamp()
        or seen["dump"] not in settled
    ]


def is_stale(dump: Dump, manifest: Manifest, lessons: dict[str, dict[str, str]]) -> bool:
    return not dump.is_dropped and (
        dump.columns != pick(manifest.settings, COLUMNS)
        or any(
            value not in (dump.settled.get(key), dump.offered.get(key))
            for key, value in lessons.get(dump.layout, {}).items()
        )
    )


def layout_lessons(manifest: Manifest) -> dict[str, dict[str, str]]:
    """The rating scales and date orders that dumps have shown, for each set of column names.

    The widest scale stands: a night of low scores out of 10 looks like stars, but not the reverse.
    """
    lessons: dict[str, dict[str, str]] = {}
    for dump in manifest.dumps:
        for key, value in {} if dump.is_dropped else dump.taught.items():
            known = lessons.setdefault(dump.layout, {})
            known[key] = max(known.get(key, value), value, key=_natural_top)
    return lessons


def oldest_first(dumps: Iterable[Dump]) -> list[Dump]:
    """Dumps whose names differ only in numbers follow those; others follow their files' times."""
    ordered = sorted(dumps, key=lambda dump: (_natural(dump.location), dump.modified, dump.run))
    latest: dict[str, int] = {}
    times = {}
    for dump in ordered:
        name = dump.location.lower()
        series = name if _YEAR_LAST.search(name) else _SERIAL.sub("#", name)
        times[dump.id] = latest[series] = max(latest.get(series, 0), dump.modified)
    return sorted(ordered, key=lambda dump: times[dump.id])


def find_dump(manifest: Manifest, name: str) -> Dump:
    """The one dump that has this id, path or file name."""
    path = str(Path(name).expanduser().absolute())
    here = manifest.locations.get(path, {}).get("dump")
    found = [
        dump
        for dump in manifest.dumps
        if dump.id in (name, here)
        or name == Path(dump.location).name
        or dump.location in (name, path)
    ]
    if not found:
        raise InputError(f"The store has no dump {name}. The view `dumps` lists them.")
    if len(found) > 1:
        choices = ", ".join(f"{dump.id} (run {dump.run})" for dump in found[-10:])
        raise InputError(f"{len(found)} dumps were called {name}. Name one by its id: {choices}.")
    return found[0]


def _holds_tokens(file: InputFile) -> bool:
    """Of a folder that `tag` wrote, only the reviews are a dump."""
    if not re.search(r"part-\d{6}\.parquet$", file.location):
        return False
    from lexadapt.text.tagging.folder import is_tagged_folder

    return is_tagged_folder(Path(file.location).parent)


def _labelled_folder(file: InputFile) -> str | None:
    return file.location.rsplit("/", 2)[0] if file.label else None


def _changed(file: InputFile) -> int | None:
    """Copying tools can set a file's size and time to what they were, but not this."""
    with suppress(OSError):
        return Path(file.location).stat().st_ctime_ns
    return None


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _natural_top(scale: str) -> list[str]:
    return _natural(scale)[::-1]
