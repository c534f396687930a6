"""A text file, however packed or encoded, as blocks of UTF-8 lines."""

import codecs
import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing

import numpy as np
import pyarrow as pa

from lexadapt.io.finding import InputFile
from lexadapt.io.options import MAX_ROW_BYTES, SHARD_BYTES
from lexadapt.io.storage import open_bytes
from lexadapt.runtime.errors import InputError

_HEAD_BYTES = 1 << 18
_ZIP = b"PK\x03\x04"
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"\x50\x2a\x4d\x18": "zstd"}
_COMPRESSIONS |= {b"BZh%d" % level: "bz2" for level in range(1, 10)}

codecs.register_error(
    "windows-1252",
    lambda error: (error.object[error.start : error.end].decode("cp1252", "replace"), error.end),  # type: ignore[union-attr]
)


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with any other byte read as Windows-1252."""
    return data.decode(json.detect_encoding(data), "windows-1252")


def is_packed(magic: bytes) -> bool:
    return magic.startswith((_ZIP, *_COMPRESSIONS))


class Text:
    """`head` is the first block, and `is_whole` says that there is no other."""

    def __init__(self, file: InputFile, magic: bytes = b""):
        self.file = file
        self._magic = magic
        with closing(self._read()) as blocks:  # type: ignore[type-var]
            self.head, self.is_whole = next(blocks, (b"", True))
        if self.head[:4096].count(0) > 8 or self.head.startswith((b"%PDF", b"\x89PNG")):
            raise InputError(f"{file.name} is not text, Parquet or a workbook.")

    def blocks(self) -> Iterator[tuple[bytes, bool]]:
        """Each block, and whether it is the last. Only an over-long line is cut in the middle."""
        return iter([(self.head, True)]) if self.is_whole else self._read()

    def too_long(self, line: int) -> InputError:
        return InputError(
            f"{self.file.name}, line {line}: the row is over the limit of "
            f"{MAX_ROW_BYTES // 10**6} MB, or a quote is never closed."
        )

    def _read(self) -> Iterator[tuple[bytes, bool]]:
        with ExitStack() as stack:
            stream = io.BufferedReader(self._unpack(stack))
            encoding = json.detect_encoding(stream.peek(4)[:4])
            if encoding == "utf-8-sig":
                stream.read(3)
            elif encoding != "utf-8":
                stream = io.BufferedReader(
                    pa.transcoding_input_stream(pa.PythonFile(stream, "r"), encoding, "utf-8")
                )
            old_mac = re.match(rb"[^\r\n]*\r+[^\r\n]", stream.peek(1))
            size = _HEAD_BYTES
            while block := stream.read(size):
                block += stream.readline(MAX_ROW_BYTES)
                while b"\x80" <= stream.peek(1)[:1] < b"\xc0" and not block.endswith(b"\n"):
                    block += stream.read(1)  # The rest of a character.
                is_last = not stream.peek(1)
                if is_last and block.endswith(b"\0\0"):
                    raise InputError(f"{self.file.name} ends in zero bytes: it is incomplete.")
                if old_mac:
                    block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                yield _utf8(block.removesuffix(b"\x1a")), is_last
                size = SHARD_BYTES

    def _unpack(self, stack: ExitStack) -> io.RawIOBase:
        raw = stack.enter_context(open_bytes(self.file.location))
        if self._magic == _ZIP:
            return self._only_member(raw, stack)
        codec = next(
            (c for magic, c in _COMPRESSIONS.items() if self._magic.startswith(magic)), None
        )
        return pa.input_stream(raw, compression=codec, buffer_size=1 << 20 if codec else None)

    def _only_member(self, raw: pa.NativeFile, stack: ExitStack) -> io.RawIOBase:
        archive = stack.enter_context(zipfile.ZipFile(raw))
        names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)[._]", name)]
        if len(names) != 1:
            raise InputError(f"{self.file.name} holds {len(names)} files. Unpack it first.")
        return stack.enter_context(archive.open(names[0]))  # type: ignore[return-value]


def count(block: bytes, character: str, end: int = -1) -> int:
    """As `bytes.count`, four times as fast."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8, end) == ord(character)))


def _utf8(block: bytes) -> bytes:
    # The parsers take UTF-8 as it is, and checking costs a tenth of decoding.
    is_utf8 = block.isascii() or _is_utf8(block)
    return block if is_utf8 else block.decode("utf-8", "windows-1252").encode()


def as_string(block: bytes) -> pa.Array:
    """A block as an Arrow array of one string, without a copy."""
    offsets = pa.py_buffer((len(block) << 64).to_bytes(16, "little"))
    return pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(block)])


def _is_utf8(block: bytes) -> bool:
    try:
        as_string(block).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
