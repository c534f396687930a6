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
_FEW_STRAYS = 5
_LOST = "\ufffd"


class Decoder:
    """Takes the blocks of one file in order, and may go over them again after `reset`."""

    def __init__(self, name: str):
        self._name = name
        self._has_warned = False
        self.reset()

    def reset(self) -> None:
        self.encoding = ""
        self._sample = b""

    @property
    def legacy_encoding(self) -> str | None:
        return self.encoding if self.encoding and not self.encoding.startswith("utf") else None

    def to_utf8(self, block: bytes, is_last: bool = True) -> bytes:
        # A lone "é" fits many code pages, so the sample grows while one of them is named.
        wants_more = self.legacy_encoding and len(self._sample) < _SAMPLE_BYTES
        if (wants_more or not self.encoding) and (lines := _telling_lines(block)):
            self._sample += lines
            self.encoding = self._detect()
            self._decoder = codecs.getincrementaldecoder(self.encoding)("replace")
        if not self.encoding:
            return block
        if self.encoding == "utf-8" and _is_utf8(block):  # Ten times as fast as decoding.
            return block.removeprefix(codecs.BOM_UTF8)
        text = self._decoder.decode(block, is_last)
        if _LOST in text and not self.encoding.startswith(("utf-16", "utf-32")):
            self._report_strays(text, block)
        return text.removeprefix("\ufeff").encode()

    def _detect(self) -> str:
        import chardet

        found = chardet.detect(
            self._sample, include_encodings=_ENCODINGS, prefer_superset=True, compat_names=False
        )
        if not (encoding := found["encoding"]):
            raise not_text(self._name)
        return encoding.removesuffix("-sig")

    def _report_strays(self, text: str, block: bytes) -> None:
        """A few are characters that were cut in half. Many are text that would be lost."""
        strays = text.count(_LOST) - block.count(_LOST.encode())
        near = text[max(text.index(_LOST) - 30, 0) :][:40]
        if strays > max(_FEW_STRAYS, (len(text) - len(text.encode("ascii", "ignore"))) / 10):
            raise InputError(
                f"{self._name} mixes encodings: it starts in {self.encoding}, and changes near "
                f"{near!r}. Split the file there, or save both parts as UTF-8."
            )
        if strays and not self._has_warned:
            self._has_warned = True
            note = "%s is %s, but some bytes are not, and are read as U+FFFD. The first: %r"
            log.warning(note, self._name, self.encoding, near)


def decode(content: bytes, name: str) -> str:
    return Decoder(name).to_utf8(content).decode()


def not_text(name: str) -> InputError:
    return InputError(f"{name} is not text, Parquet, a workbook or a database.")


def as_string(block: bytes) -> pa.Array:
    """A block as an Arrow array of one string, without a copy."""
    offsets = pa.py_buffer((len(block) << 64).to_bytes(16, "little"))
    return pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(block)])


def _telling_lines(block: bytes) -> bytes:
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
