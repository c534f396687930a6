"""Bytes to UTF-8. chardet names the encoding, from a sample."""

import codecs
import logging
import re

import pyarrow as pa

from lexadapt.runtime.errors import InputError

log = logging.getLogger(__name__)

# What programs save today. Among all that chardet knows, a short file often gets an exotic one.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "iso8859-1", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "gb18030", "big5", "cp949", "cp874"),
)
_SAMPLE_BYTES = 1 << 14


class Decoder:
    """Takes the blocks of one file in order, and may go over them again after `reset`."""

    def __init__(self, name: str):
        self._name = name
        self._decoder: codecs.IncrementalDecoder | None = None
        self.encoding = ""
        self._has_warned = False

    def reset(self) -> None:
        if self.encoding:
            self._decoder = codecs.getincrementaldecoder(self.encoding)("replace")

    def to_utf8(self, block: bytes, is_last: bool = True) -> bytes:
        if not self._decoder:
            if not (sample := _sample(block)):
                return block
            self.encoding = self._detect(sample)
            self.reset()
        if self.encoding == "utf-8" and _is_utf8(block):  # Ten times as fast as decoding.
            return block.removeprefix(codecs.BOM_UTF8)
        text = self._decoder.decode(block, is_last)  # type: ignore[union-attr]
        if "\ufffd" in text and not self._has_warned:
            self._has_warned = True
            near = text[max(text.index("\ufffd") - 30, 0) :][:40]
            note = "%s is %s, but some bytes are not, and are read as U+FFFD. The first: %r"
            log.warning(note, self._name, self.encoding, near)
        return text.removeprefix("\ufeff").encode()

    def _detect(self, sample: bytes) -> str:
        import chardet

        found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
        if not (encoding := found["encoding"]):
            raise InputError(f"{self._name} is not text, Parquet, a workbook or a database.")
        return encoding.removesuffix("-sig")


def as_string(block: bytes) -> pa.Array:
    """A block as an Arrow array of one string, without a copy."""
    offsets = pa.py_buffer((len(block) << 64).to_bytes(16, "little"))
    return pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(block)])


def _sample(block: bytes) -> bytes:
    """The lines that are not plain ASCII, since only they tell encodings apart."""
    if 0 in block[:4]:
        return block[:_SAMPLE_BYTES]
    if block.isascii():
        return b""
    first = re.search(rb"[\x80-\xff]", block).start()  # type: ignore[union-attr]
    lines = block[max(first - 100, 0) : first + 64 * _SAMPLE_BYTES].splitlines(keepends=True)
    return b"".join(line for line in lines if not line.isascii())[:_SAMPLE_BYTES]


def _is_utf8(block: bytes) -> bool:
    try:
        as_string(block).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
