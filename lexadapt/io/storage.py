"""Local paths and s3:// URLs behind one pair of calls."""

import os
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa
    from pyarrow.fs import S3FileSystem

S3 = "s3://"


def bucket_path(url: str) -> tuple["S3FileSystem", str]:
    """The object store that the usual AWS variables name, and the URL's path within it."""
    env = os.environ.get
    store = _connect(
        env("AWS_ENDPOINT_URL_S3") or env("AWS_ENDPOINT_URL"),
        env("AWS_REGION") or env("AWS_DEFAULT_REGION"),
    )
    return store, url.removeprefix(S3).rstrip("/")


@cache
def _connect(endpoint: str | None, region: str | None) -> "S3FileSystem":
    from pyarrow.fs import S3FileSystem

    return S3FileSystem(endpoint_override=endpoint, region=region)


def open_bytes(location: str) -> "pa.NativeFile":
    """A seekable file, wherever it is."""
    import pyarrow as pa

    if location.startswith(S3):
        store, path = bucket_path(location)
        return store.open_input_file(path)
    return pa.OSFile(location)
