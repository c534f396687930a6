"""Local paths and s3:// URLs behind the same few calls."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.files import atomic, local_path

S3 = "s3://"

_connect = cache(fs.S3FileSystem)
_SERVER_FAULT = re.compile(r"AWS Error (?!ACCESS_DENIED|NO_SUCH_|RESOURCE_NOT_FOUND)")


def as_location(given: str | Path) -> str:
    """A path or URL as a string. `Path` leaves "s3:/bucket" of a URL."""
    return re.sub(r"(?i)^s3:[/\\]/?", S3, str(given))


def bucket_path(url: str) -> tuple[fs.S3FileSystem, str]:
    """The object store that the usual AWS variables name, and the URL's path within it."""
    env = os.environ.get
    endpoint = env("AWS_ENDPOINT_URL_S3") or env("AWS_ENDPOINT_URL")
    region = env("AWS_REGION") or env("AWS_DEFAULT_REGION")
    return _connect(endpoint_override=endpoint, region=region), url.removeprefix(S3).rstrip("/")


def open_bytes(location: str) -> pa.NativeFile:
    """A seekable file, wherever it is."""
    if location.startswith(S3):
        store, path = bucket_path(location)
        return store.open_input_file(path)
    return pa.OSFile(location)


def read_bytes(given: str | Path) -> bytes:
    """The whole of a file."""
    location = as_location(given)
    try:
        if not location.startswith(S3):
            return Path(location).expanduser().read_bytes()
        with open_bytes(location) as stream:
            return stream.read()
    except (OSError, ValueError) as error:
        raise cannot_read(location, error) from error


def write_bytes(target: str | Path, content: bytes) -> None:
    """Write a file whole or not at all."""
    with drafting(target) as draft:
        draft.write_bytes(content)


@contextmanager
def drafting(target: str | Path) -> Iterator[Path]:
    """Yield a local path to write a file at. It becomes `target` on success."""
    location = as_location(target)
    try:
        with _uploading(location) if location.startswith(S3) else _replacing(location) as draft:
            yield draft
    except OSError as error:
        raise LexadaptError(f"Cannot write {location}: {error.strerror or error}") from error


def cannot_read(name: str, error: Exception) -> InputError | LexadaptError:
    """A server that fails is no fault of the input, and another try may work."""
    reason = getattr(error, "strerror", None) or error
    if _SERVER_FAULT.search(str(error)):
        return LexadaptError(f"The object store did not serve {name}. Try again later. {reason}")
    return InputError(f"Cannot read {name}: {reason}")


@contextmanager
def _replacing(location: str) -> Iterator[Path]:
    path = local_path(location, "An output that is not at s3://")
    if path.is_dir():
        raise InputError(f"{location} is a folder. Name a file to write.")
    with atomic(path) as draft:
        yield draft


@contextmanager
def _uploading(url: str) -> Iterator[Path]:
    """Finish the file locally first: closing a half-written upload would publish it."""
    store, path = bucket_path(url)
    if url.endswith("/") or not re.fullmatch(r"[^/]+(/[^/]+)+", path):
        raise InputError(f"Cannot write {url}: name a bucket and a file in it.")
    with tempfile.TemporaryDirectory(prefix="lexadapt-") as folder:
        yield (draft := Path(folder) / "output")
        try:
            local = fs.LocalFileSystem()
            fs.copy_files(str(draft), path, source_filesystem=local, destination_filesystem=store)
        except OSError as error:
            if "NO_SUCH_BUCKET" in str(error):
                raise InputError(f"Cannot write {url}: there is no such bucket.") from error
            raise
