"""Expand what the user typed into a list of files."""

import atexit
import glob
import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import filterfalse
from pathlib import Path

from pyarrow.fs import FileInfo, FileSelector, FileType

from lexadapt.io.files.storage import S3, as_location, bucket_path, cannot_read
from lexadapt.io.meanings.words import plain, word_list
from lexadapt.io.options import DATABASE_SUFFIXES, TEXTS_ADVICE, ReadOptions
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.files import STORE_MANIFEST

_LOG = ReadOptions().log

_READABLE = re.compile(
    r"\.(parquet|pq|csv|tsv|tab|psv|txt|jsonl|ndjson|jl|json|geojson|xlsx|xlsm|xls|ods)"
    r"(\.(gz|gzip|zst|zstd|bz2))?$|\.zip$",
    re.IGNORECASE,
)
_DATABASE = re.compile(f"({'|'.join(map(re.escape, DATABASE_SUFFIXES))})$", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?[]")
_NOT_TEXTS = f"A string or a list is taken for paths. {TEXTS_ADVICE} In a shell, pipe them to -."
_LIKE_A_PATH = re.compile(r"^[\w.~:-]*[/\\]\S*$|[/\\]$|\.[a-z]\w{1,7}$")


@dataclass(frozen=True)
class InputFile:
    """One file to read. `read_shards` takes these as it takes paths.

    `location`, `size` and `modified` (nanoseconds) make a cheap fingerprint, and
    `storage.open_bytes(location)` gives the content. `name` is for messages.
    """

    name: str
    location: str
    size: int
    modified: int
    in_folder: bool = False

    @property
    def is_text(self) -> bool:
        return self.location.lower().endswith(".txt")

    @property
    def label(self) -> str | None:
        """The label of a text file in pos/ or neg/, which is one review."""
        parent = self.location.replace("\\", "/").rpartition("/")[0].rpartition("/")[2]
        return word_list("folder").get(plain(parent)) if self.is_text else None


def find_files(
    inputs: Sequence[str | Path | InputFile], log: logging.Logger = _LOG
) -> list[InputFile]:
    """The files behind paths, folders, globs, "-" and s3:// URLs: each once, in a stable order.

    An input that does not exist is an `InputError`. An empty folder just adds nothing.
    """
    found: dict[str, InputFile] = {}
    for given in inputs:
        try:
            files, others = ([given], []) if isinstance(given, InputFile) else expand(str(given))
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise cannot_read(str(given), error) from error
        if others:
            note = "%s: left out %d file(s) that are not review dumps, such as %s"
            log.warning(note, given, len(others), others[0].name)
        for file in files:
            found.setdefault(file.location, file)
    return list(found.values())


def source_name(location: str) -> str:
    """A path less its numbers, dates and extensions: what the dumps of one source share."""
    stem = plain(_DATABASE.sub("", _READABLE.sub("", location)))
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=\d)(t(?=\d)|z\b)", "", stem))
    # "negative.csv" is the low end of "positive.csv".
    blanked = word_list("month") | word_list("file name") | word_list("folder")
    return " ".join(word for word in words if word not in blanked)


def expand(given: str) -> tuple[list[InputFile], list[InputFile]]:
    """The files to read, and those left out. A file or an extension asked for by name is read."""
    given = as_location(given)
    files = _in_bucket(given) if given.startswith(S3) else _on_disk(given)
    beside_labels = {Path(file.location).parent.parent for file in files if file.label}

    def is_dump(file: InputFile) -> bool:
        path = Path(file.location)
        is_named_note = re.split(r"\W", plain(path.name))[0] in word_list("notes file")
        is_note = file.is_text and (path.parent in beside_labels or is_named_note)
        is_asked_for = not (file.in_folder or given.endswith("*"))
        return is_asked_for or (not is_note and _READABLE.search(path.name) is not None)

    # Beside dumps, a database is more likely someone's results.
    dumps = list(filter(is_dump, files)) or [x for x in files if _DATABASE.search(x.location)]
    return dumps, list(filterfalse(set(dumps).__contains__, files))


def _on_disk(given: str) -> list[InputFile]:
    if given == "-":
        return [_spool(given)]
    path = Path(os.path.expanduser(given))  # noqa: PTH111 - `Path` raises on "~5 stars".
    if os.path.isfile(path):  # noqa: PTH113 - `Path` raises on a name that is too long.
        return [_local(str(path))]
    if given and os.path.exists(path):  # noqa: PTH110
        return list(_walk(str(path), set())) if path.is_dir() else [_spool(given)]
    matches = sorted(glob.glob(str(path), recursive=True)) if _WILDCARD.search(given) else []  # noqa: PTH207
    if not matches:
        advice = "" if _LIKE_A_PATH.search(given) else f"\n{_NOT_TEXTS}"
        raise InputError(f"No such file or folder: {given[:300]}{advice}")
    return [
        file
        for match in matches
        if not _is_hidden(Path(match).name)
        for file in (_walk(match, set()) if Path(match).is_dir() else [_local(match)])
    ]


def _local(name: str, in_folder: bool = False) -> InputFile:
    path = Path(name)
    status = path.stat()
    return InputFile(name, os.path.abspath(path), status.st_size, status.st_mtime_ns, in_folder)  # noqa: PTH100


def _walk(folder: str, visited: set[Path]) -> Iterator[InputFile]:
    real = Path(folder).resolve()
    if real in visited:
        return
    visited.add(real)
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if _is_hidden(entry.name):
            continue
        if entry.is_dir():
            if not Path(entry.path, STORE_MANIFEST).exists():
                yield from _walk(entry.path, visited)
        elif entry.is_file():
            yield _local(entry.path, in_folder=True)


def _spool(given: str) -> InputFile:
    """Copy a pipe to disk, since some inputs are read twice."""
    if given == "-" and sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input.")
    with tempfile.NamedTemporaryFile(prefix="lexadapt-", delete=False) as copy:
        atexit.register(Path(copy.name).unlink, missing_ok=True)
        with nullcontext(sys.stdin.buffer) if given == "-" else Path(given).open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
    return replace(_local(copy.name), name="standard input" if given == "-" else given)


def _is_hidden(name: str) -> bool:
    # "_" marks Spark's bookkeeping and unfinished parts, "~$" a workbook's lock file.
    return name.startswith((".", "_", "~$"))


def _in_bucket(url: str) -> list[InputFile]:
    """The objects that a URL stands for, by the rules that paths on a disk follow."""

    def as_file(entry: FileInfo, in_folder: bool) -> InputFile:
        name = S3 + entry.path
        return InputFile(name, name, entry.size, entry.mtime_ns or 0, in_folder)

    store, path = bucket_path(url)
    bucket, _, key = path.partition("/")
    if not bucket or _WILDCARD.search(bucket):
        raise InputError(f"{url} does not name a bucket.")
    # Asking about a bucket itself takes a right that reading it does not.
    top = store.get_file_info(path) if key else None
    if top and top.is_file:
        return [as_file(top, False)]
    wildcard = _WILDCARD.search(path) if top and top.type == FileType.NotFound else None
    root = path[: wildcard.start()].rpartition("/")[0] if wildcard else path
    pattern = path.removeprefix(root).split("/")[1:]
    found = []
    for entry in store.get_file_info(FileSelector(root, recursive=True)):
        parts = entry.path.removeprefix(root).split("/")[1:]
        if entry.is_file and not any(map(_is_hidden, parts)) and _matches(parts, [*pattern, "**"]):
            found.append(as_file(entry, path.endswith("**") or not _matches(parts, pattern)))
    if wildcard and not found:
        raise InputError(f"No such file or folder: {url}")
    return sorted(found, key=lambda file: file.location.split("/"))


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    if not pattern:
        return not parts
    if pattern[0] == "**":
        return any(_matches(parts[at:], pattern[1:]) for at in range(len(parts) + 1))
    return bool(parts) and fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])
