"""The files and frames that a run is given, and how they are recognised."""

import hashlib
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse, groupby
from pathlib import Path

from lexadapt.io import InputFile, find_files, source_name
from lexadapt.io.files.storage import open_bytes
from lexadapt.io.formats.table import blaming
from lexadapt.io.options import Source
from lexadapt.store.digests import digest

ID_LENGTH = 16
_LAST_TWO_PARTS = re.compile(r"[/\\][^/\\]+[/\\][^/\\]+$")


@dataclass(frozen=True)
class Input:
    """A file, a folder of text files that are one review each, or a frame."""

    name: str
    location: str
    files: Sequence[InputFile] = ()
    frame: Source = None

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def modified(self) -> int:
        return max((file.modified for file in self.files), default=time.time_ns())

    @property
    def series(self) -> str:
        """What the dumps of one source share. A pipe is kept under a random name."""
        is_named = self.location and Path(self.name).name == Path(self.location).name
        return source_name(self.location if is_named else self.name)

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


def find_inputs(source: Source) -> list[Input]:
    paths = [source] if isinstance(source, str | Path) else source
    if not isinstance(paths, list | tuple):
        return [Input("a frame", "", frame=source)]
    inputs = []
    for folder, group in groupby(filterfalse(_holds_tokens, find_files(paths)), _labelled_folder):
        if folder:
            files = list(group)
            inputs.append(Input(_LAST_TWO_PARTS.sub("", files[0].name), folder, files))
        else:
            inputs += [Input(file.name, file.location, [file]) for file in group]
    return sorted(inputs, key=lambda each: natural_order(each.location))


def natural_order(name: str) -> list[str]:
    """Puts night-9 before night-10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _holds_tokens(file: InputFile) -> bool:
    """Of a folder that `tag` wrote, only the reviews are a dump."""
    if not re.search(r"part-\d{6}\.parquet$", file.location):
        return False
    from lexadapt.text.tagging.folder import is_tagged_folder

    return is_tagged_folder(Path(file.location).parent)


def _labelled_folder(file: InputFile) -> str | None:
    return _LAST_TWO_PARTS.sub("", file.location) if file.label else None


def _changed(file: InputFile) -> int | None:
    """Copying tools can set a file's size and time to what they were, but not this."""
    with suppress(OSError):
        return Path(file.location).stat().st_ctime_ns
    return None
