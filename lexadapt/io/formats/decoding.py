"""Bytes to UTF-8. chardet names the encoding of what is not UTF-8 already."""

import codecs
import re
from collections.abc import Callable, Iterable
from itertools import islice

import pyarrow as pa

from lexadapt.io.options import ReadOptions
from lexadapt.runtime.errors import InputError

# What programs save today. Among all that chardet knows, a short file often gets an exotic one.
_ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "iso8859-1", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "gb18030", "big5", "cp949", "cp874"),
)
_PRIORS = {"cp1252": 1.75}  # A lone "è" is also a Russian "и", and more often meant as the first.
_SAMPLE_LINES = 500
_LOST = "\ufffd"
# UTF-8 that no code page spells by chance: an accent, a curly quote, an emoji, another script.
_UTF8 = re.compile(
    rb"[\xc3-\xf0][\x80-\xbf]"  # Such a start lets the search skip ahead.
    rb"((?<=\xc3[\x9c-\xbf]|[\xc4\xc5][\x9f\xb1])[\0-\x7f]|(?<=\xe2\x80)|(?<=\xf0\x9f)"
    rb"|([\x80-\xbf]?[\xce-\xe9][\x80-\xbf]){4})"
)


class Decoder:
    """Takes the blocks of one file in order. `blocks` reads them afresh, for a sample."""

    def __init__(self, name: str, options: ReadOptions, blocks: Callable[[], Iterable[bytes]]):
        self._name, self._options, self._blocks = name, options, blocks
        self._has_warned = False
        self.encoding = options.encoding and codecs.lookup(options.encoding).name
        self.restart()

    def restart(self) -> None:
        self._decoder = codecs.getincrementaldecoder(self.encoding or "utf-8")("replace")

    def to_utf8(self, block: bytes, is_last: bool = True) -> bytes:
        if (self.encoding or "utf-8") == "utf-8" and _is_utf8(block):
            return block.removeprefix(codecs.BOM_UTF8)
        if not self.encoding:
            self.encoding = self._detect(block)
            self.restart()
        text = self._decoder.decode(block, is_last)
        if self.encoding.startswith(("cp125", "iso8859")):
            if misfits := [found.start() for found in _UTF8.finditer(block)]:
                self._report(text, misfits[0], len(misfits))
        elif "utf-16" not in self.encoding and text.count(_LOST) > block.count(_LOST.encode()):
            # A character that was cut in half ends its text. Other strays are letters.
            self._report(text, text.index(_LOST), len(re.findall(rf"{_LOST}({_LOST}| ?\w)", text)))
        return text.removeprefix("\ufeff").encode()

    def _detect(self, block: bytes) -> str:
        import chardet

        sample = block
        if not _is_wide(block):
            lines = (line for each in self._blocks() for line in each.splitlines(keepends=True))
            sample = b"".join(islice((x for x in lines if not x.isascii()), _SAMPLE_LINES))
            letters = re.sub(r"[\0-\x7f]+", "", sample.decode(errors="replace"))
            if letters.count(_LOST) <= len(letters) / 2:
                return "utf-8"  # chardet rules it out at the first stray byte.
        guesses = chardet.detect_all(
            sample,
            ignore_threshold=True,
            include_encodings=_ENCODINGS,
            prefer_superset=True,
            compat_names=False,
        )
        best = max(guesses, key=lambda x: x["confidence"] * _PRIORS.get(x["encoding"] or "", 1))
        if not best["encoding"]:
            raise not_text(self._name)
        return best["encoding"]

    def _report(self, text: str, at: int, count: int) -> None:
        """A rare misfit is a review that was garbled long ago. More are a part of the file."""
        near = text[max(at - 30, 0) : at + 10]
        fault = f"is {self.encoding}, but some bytes are not, as in {near!r}"
        count_letters = len(text) - len(text.encode("ascii", "ignore"))
        if count > count_letters / 100 and not self._options.encoding:
            raise InputError(
                f"{self._name} mixes encodings: it {fault}. Save all of it as UTF-8. "
                "With --encoding, such as cp1252, reviews are read in one and garbled in the other."
            )
        if not self._has_warned:
            self._has_warned = True
            self._options.log.warning("%s %s. They are garbled.", self._name, fault)


def decode(content: bytes, name: str, options: ReadOptions | None = None) -> str:
    return Decoder(name, options or ReadOptions(), lambda: [content]).to_utf8(content).decode()


def not_text(name: str) -> InputError:
    return InputError(f"{name} is not text, Parquet, a workbook or a database.")


def as_string(block: bytes) -> pa.Array:
    """A block as an Arrow array of one string, without a copy."""
    offsets = pa.py_buffer((len(block) << 64).to_bytes(16, "little"))
    return pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(block)])


def _is_wide(block: bytes) -> bool:
    return block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 0 in block[:4]


def _is_utf8(block: bytes) -> bool:
    try:
        as_string(block).validate(full=True)  # Ten times as fast as decoding.
    except pa.ArrowInvalid:
        return False
    return not _is_wide(block)
