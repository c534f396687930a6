"""CSV, TSV and their kin. Arrow parses well-formed blocks; `mending` takes the others."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa
from pyarrow import csv

from lexadapt.io.files.finding import InputFile
from lexadapt.io.formats.dialect import find_dialect
from lexadapt.io.formats.header_row import only_reviews
from lexadapt.io.formats.mending import Mender
from lexadapt.io.formats.table import column_names
from lexadapt.io.formats.text import TextFile, TextTable, count_bytes
from lexadapt.io.options import MAX_ROW_BYTES, SAMPLE_ROWS
from lexadapt.runtime.parallel import map_ordered

Parsed = tuple[pl.DataFrame, int]
Tried = tuple[bytes, bool, int, Parsed | None]  # Block, is last, count of lines, rows.

_LINES_IN_A_CELL = 200


def is_delimited_name(file: InputFile) -> bool:
    return re.search(r"(?i)\.[ct]sv(\.\w+)?$", file.location) is not None


class Delimited(TextTable):
    def __init__(self, text: TextFile):
        super().__init__(text)
        self.dialect = find_dialect(text.head, expects_header=is_delimited_name(text.file))
        names = column_names(self.dialect.header or [None] * self.dialect.width)
        self.schema = dict.fromkeys(names, pl.String())
        self.questions = self.dialect.questions
        self._mender = Mender(self.name, self.dialect, names, self.broken)
        if text.is_whole and names:
            self.rows = self._first.height

    @cached_property
    def _first(self) -> pl.DataFrame:
        return next(self._frames(map), pl.DataFrame(schema=self.schema))

    @property
    def sample(self) -> pl.DataFrame:
        return self._first.head(SAMPLE_ROWS)

    def batches(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        for frame in [self._first] if self._text.is_whole else self._frames(map_ordered):
            yield frame[columns]

    def _frames(self, each: Callable[..., Iterator[Tried]]) -> Iterator[pl.DataFrame]:
        line, rest = self.dialect.skipped_lines + 1, b""
        for block, is_last, lines, parsed in each(self._try, self._blocks()):
            if rest:  # The cut before this block was in the middle of a row after all.
                block, is_last, lines, parsed = self._try((rest + block, is_last))
            frame, end = parsed or self._mender.parse(block, line, is_last)
            rest = block[end:]
            line += lines - rest.count(b"\n")
            if len(rest) > MAX_ROW_BYTES:
                raise self._text.too_long(line)
            if frame.height:
                yield frame

    def _blocks(self) -> Iterator[tuple[bytes, bool]]:
        """The lines below the header, cut where the quotes are even and so a row should end."""
        skipped, rest = self.dialect.skipped_lines, b""
        for block, is_last in self._text.whole_lines():
            if skipped:
                block, skipped = b"".join(block.split(b"\n", skipped)[skipped:]), 0
            block, end = rest + block, 0
            if not is_last and count_bytes(block, '"') % 2:
                end = _even_end(block)
            block, rest = (block[:end], block[end:]) if end else (block, b"")
            yield block, is_last

    def _try(self, item: tuple[bytes, bool]) -> Tried:
        return *item, count_bytes(item[0], "\n"), self._parse(*item)

    def _parse(self, block: bytes, is_last: bool) -> Parsed | None:
        """The whole rows of a well-formed block, and where they end."""
        end = _well_quoted_end(block, self.dialect.separator)
        if not end or (is_last and end < len(block)) or self.dialect.is_spaced:
            return None
        try:
            table = csv.read_csv(
                pa.py_buffer(block)[:end],
                csv.ReadOptions(
                    use_threads=False, block_size=end + 1, column_names=list(self.schema)
                ),
                csv.ParseOptions(delimiter=self.dialect.separator, newlines_in_values=True),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(self.schema, pa.large_string()),
                    check_utf8=False,
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid:
            return None
        tabs = table.num_rows * (table.num_columns - 1)
        if self.dialect.separator == "\t" and count_bytes(block, "\t", end) != tabs:
            return None  # Two stray quotes may have made one cell of many rows.
        return only_reviews(pl.DataFrame(table), self.dialect.header), end


def _even_end(block: bytes) -> int:
    """The start of the line near the end that opens the last quote; 0 if there is none."""
    end, quotes = len(block), 0
    for _ in range(_LINES_IN_A_CELL):
        start = block.rfind(b"\n", 0, max(end - 1, 0)) + 1
        end, quotes = start, quotes + block.count(b'"', start, end)
        if quotes % 2:
            return end
    return 0


def _well_quoted_end(block: bytes, separator: str) -> int:
    """Where the last whole row ends; 0 if a quote stands anywhere but around a cell or doubled.

    Arrow forgives stray quotes, and lets one swallow every row up to the next.
    """
    data = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(data == ord('"'))
    is_edge = np.zeros(256, bool)
    is_edge[list(f'{separator}"\r\n'.encode())] = True
    before_opening = data.take(quotes[0::2] - 1, mode="clip")
    after_closing = data.take(quotes[1::2] + 1, mode="clip")
    if not (is_edge[before_opening].all() and is_edge[after_closing].all()):
        return 0
    end = len(block)
    while (opened := int(np.searchsorted(quotes, end))) % 2:
        end = block.rfind(b"\n", 0, quotes[opened - 1]) + 1
    return end
