"""A text file, however packed or encoded, as blocks of UTF-8 lines."""

import io
import re
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import islice

import numpy as np
import polars as pl
import pyarrow as pa

from lexadapt.io.files.finding import InputFile
from lexadapt.io.files.storage import open_bytes
from lexadapt.io.formats.decoding import Decoder, not_text
from lexadapt.io.formats.table import BrokenRows, Rows, Table
from lexadapt.io.options import MAX_ROW_BYTES, SHARD_BYTES, ReadOptions
from lexadapt.runtime.errors import InputError

_HEAD_BYTES = 1 << 18
_ZIP = b"PK\x03\x04"
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"\x50\x2a\x4d\x18": "zstd"}
_COMPRESSIONS |= {b"BZh%d" % level: "bz2" for level in range(1, 10)}


def is_packed(magic: bytes) -> bool:
    return magic.startswith((_ZIP, *_COMPRESSIONS))


class TextFile:
    """`head` is the first block, and `is_whole` says that there is no other."""

    def __init__(self, file: InputFile, magic: bytes, options: ReadOptions):
        self.file = file
        self._magic, self.broken = magic, BrokenRows(file.name)
        self.decoder = Decoder(file.name, options, lambda: (block for block, _ in self._raw()))
        with closing(self._read()) as blocks:
            self.head, self.is_whole = next(blocks, (b"", True))
        if self.head[:4096].count(0) > 8 or self.head.startswith(b"%PDF"):
            raise not_text(file.name)

    def blocks(self) -> Iterator[tuple[bytes, bool]]:
        """Each block, and whether it is the last. Only an over-long line is cut in the middle."""
        return iter([(self.head, True)]) if self.is_whole else self._read()

    def whole_lines(self) -> Iterator[tuple[bytes, bool]]:
        """`blocks`, with an over-long line refused."""
        for place, (block, is_last) in enumerate(self.blocks()):
            if not (is_last or block.endswith(b"\n")):
                earlier = islice(self.blocks(), place + 1)
                raise self.too_long(1 + sum(count_bytes(each, "\n") for each, _ in earlier))
            yield block, is_last

    def table(self, head: pl.DataFrame, read: Callable[[list[str]], Iterable[Rows]]) -> Table:
        table = Table(self.file.name, head, read)
        table.decoder, table.broken, table.held_bytes = (
            self.decoder,
            self.broken,
            2 * len(self.head),
        )
        return table

    def too_long(self, line: int) -> InputError:
        return InputError(
            f"{self.file.name}, line {line}: the row is over the limit of "
            f"{MAX_ROW_BYTES // 10**6} MB, or a quote is never closed."
        )

    def _read(self) -> Generator[tuple[bytes, bool], None, None]:
        rest, old_mac = b"", None
        self.decoder.restart()
        for raw, is_last in self._raw():
            block = self.decoder.to_utf8(raw, is_last)
            if old_mac is None:
                old_mac = bool(re.match(rb"[^\r\n]*+\r++[^\r\n]", block))
            if old_mac:
                block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            block = rest + block
            if is_last and block.endswith(b"\0\0"):
                raise InputError(f"{self.file.name} ends in zero bytes: it is incomplete.")
            # In UTF-16, and with old Mac line ends, the raw blocks do not end with the lines.
            end = len(block) if is_last else block.rfind(b"\n") + 1
            if len(block) - end >= MAX_ROW_BYTES:
                end = len(block)
            block, rest = block[:end], block[end:]
            if block or is_last:
                yield block.removesuffix(b"\x1a"), is_last

    def _raw(self) -> Iterator[tuple[bytes, bool]]:
        with ExitStack() as stack:
            stream, size = io.BufferedReader(self._unpack(stack)), _HEAD_BYTES
            while block := stream.read(size):
                # Unlike +, this copies without the interpreter lock.
                block = b"".join([block, stream.readline(MAX_ROW_BYTES)])
                if not block.endswith(b"\n"):  # Take the rest of a character.
                    block += stream.read(len(re.split(rb"[^\x80-\xbf]", stream.peek(3)[:3])[0]))
                yield block, not stream.peek(1)
                size = SHARD_BYTES

    def _unpack(self, stack: ExitStack) -> io.RawIOBase:
        raw = stack.enter_context(open_bytes(self.file.location))
        if self._magic.startswith(_ZIP):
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


def count_bytes(block: bytes, character: str, end: int = -1) -> int:
    """As `bytes.count`, without the interpreter lock. In parts, it needs no fresh memory."""
    parts = np.array_split(np.frombuffer(block, np.uint8, end), 1 + (len(block) >> 20))
    return sum(int(np.count_nonzero(part == ord(character))) for part in parts)
