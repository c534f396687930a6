"""CSV, TSV and their kin. Arrow parses well-formed blocks; the others are mended row by row."""

import io
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from pyarrow import csv as arrow_csv

from lexadapt.io.formats.dialect import Dialect, csv
from lexadapt.io.formats.header_row import filled, is_number, only_reviews
from lexadapt.io.formats.table import Table, column_names
from lexadapt.io.formats.text import TextFile, count_bytes
from lexadapt.io.meanings.headers import role
from lexadapt.io.options import MAX_ROW_BYTES
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.parallel import map_ordered

Parsed = tuple[pl.DataFrame, int]
Tried = tuple[bytes, bool, int, Parsed | None]  # Block, is last, count of lines, rows.

_LINES_IN_A_CELL = 200
_COMPARED_LINES = 20


def delimited_table(text: TextFile, dialect: Dialect) -> Table:
    parser = _Parser(text, dialect)
    empty = pl.DataFrame(schema=parser.schema)
    first = next(parser.frames(map), empty) if dialect.width else empty

    def read(columns: list[str]) -> Iterator[pl.DataFrame]:
        return (x[columns] for x in ([first] if text.is_whole else parser.frames(map_ordered)))

    table = text.table(first, read)
    table.questions, table.rows = dialect.questions, first.height if text.is_whole else None
    return table


class _Parser:
    def __init__(self, text: TextFile, dialect: Dialect):
        self._text, self._dialect, self._broken = text, dialect, text.broken
        self._names = column_names(dialect.header or [None] * dialect.width)
        self.schema = dict.fromkeys(self._names, pl.String())
        self._has_short_rows = False

    def frames(self, each: Callable[..., Iterator[Tried]]) -> Iterator[pl.DataFrame]:
        line, rest = self._dialect.skipped_lines + 1, b""
        for block, is_last, lines, parsed in each(self._try, self._blocks()):
            if rest:  # The cut before this block was in the middle of a row after all.
                block, is_last, lines, parsed = self._try((rest + block, is_last))
            frame, end = parsed or self._mend(block, line, is_last)
            rest = block[end:]
            line += lines - rest.count(b"\n")
            if len(rest) > MAX_ROW_BYTES:
                raise self._text.too_long(line)
            if frame.height:
                yield frame

    def _blocks(self) -> Iterator[tuple[bytes, bool]]:
        """The lines below the header, cut where the quotes are even and so a row should end."""
        skipped, rest = self._dialect.skipped_lines, b""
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
        end = _well_quoted_end(block, self._dialect.separator)
        if not end or (is_last and end < len(block)) or self._dialect.is_spaced:
            return None
        reading = arrow_csv.ReadOptions(use_threads=False, block_size=end + 1)
        reading.column_names = self._names
        parsing = arrow_csv.ParseOptions(delimiter=self._dialect.separator, newlines_in_values=True)
        types = dict.fromkeys(self.schema, pa.large_string())
        converting = arrow_csv.ConvertOptions(
            column_types=types, check_utf8=False, null_values=[""], strings_can_be_null=True
        )
        try:
            table = arrow_csv.read_csv(pa.py_buffer(block)[:end], reading, parsing, converting)
        except pa.ArrowInvalid:
            return None
        tabs = table.num_rows * (table.num_columns - 1)
        if self._dialect.separator == "\t" and count_bytes(block, "\t", end) != tabs:
            return None  # Two stray quotes may have made one cell of many rows.
        return only_reviews(pl.DataFrame(table), self._dialect.header), end

    def _mend(self, block: bytes, first_line: int, is_last: bool) -> tuple[pl.DataFrame, int]:
        """As `_parse`, but a stray quote or a wrong count of cells spoils only its own row."""
        lines = list(io.StringIO(block.decode(), newline="\n"))
        rows, place = [], 0
        while place < len(lines):
            cells, used = self._split(lines, place, is_last, first_line + place)
            if not used:
                break
            place += used
            if self._is_header(cells) or lines[place - 1].rstrip() == "```":
                continue
            if filled(cells) or lines[place - 1].strip() == '""':
                is_footer = place > 1 and lines[place - 2].isspace()
                is_cut = not (is_footer or lines[place - 1].endswith("\n"))
                rows.append(self._fit(cells, first_line + place - used, is_cut))
        frame = pl.DataFrame(rows, dict.fromkeys(self._names, pl.String), orient="row")
        return frame, len(block) - len("".join(lines[place:]).encode())

    def _is_header(self, cells: list[str]) -> bool:
        header = self._dialect.header or ()
        return len(header) > 1 and tuple(cell.lstrip("\ufeff ") for cell in cells) == header

    def _split(self, lines: list[str], at: int, is_last: bool, line: int) -> tuple[list[str], int]:
        """The cells of the row that starts here, and its number of lines: 0 if unfinished."""
        separator, width = self._dialect.separator, self._dialect.width
        text = lines[at].rstrip("\r\n")
        plain = text.split(separator)
        if '"' not in text:
            return plain, 1
        may_be_plain = self._dialect.may_be_unquoted and len(plain) == width
        quoted, used = self._quoted(lines, at)
        is_unfinished = at + used > len(lines) and not is_last
        is_misfit = not is_unfinished and (quoted is None or len(quoted) != width)
        if is_misfit and '\\"' in "".join(lines[at : at + used]):
            quoted, used = self._quoted(lines, at, escapechar="\\")
        taken = lines[at : at + used]
        if may_be_plain and width > 1 and len(taken) > 1 and _are_rows(taken, width, quoted):
            return plain, 1
        if quoted is not None and (len(quoted) == width or len(plain) != width):
            return quoted, used
        if len(taken) < used and not is_last:
            return [], 0
        if len(taken) < used and not (may_be_plain and lines[-1].endswith("\n")):
            raise self._incomplete(line, "a quote is never closed")
        if not may_be_plain:
            self._broken.add(line, "a stray quote, read as text", lost=False)
        if len(plain) == width:
            return plain, 1
        return next(csv.reader([text.replace("\r", " ")], delimiter=separator)), 1

    def _incomplete(self, line: int, fault: str) -> InputError:
        return InputError(f"{self._text.file.name}, line {line}: {fault}. Is the file incomplete?")

    def _quoted(self, lines: list[str], place: int, **options: Any) -> tuple[list[str] | None, int]:
        """A row by the strict rules, and the lines taken: one too many if they ran out."""
        taken = 0

        def following() -> Iterator[str]:
            nonlocal taken
            for index in range(place, len(lines)):
                taken += 1
                yield lines[index]
            taken += 1

        options |= {"delimiter": self._dialect.separator, "skipinitialspace": True}
        try:
            return next(csv.reader(following(), strict=True, **options)), taken
        except csv.Error:
            return None, taken

    def _fit(self, cells: list[str], line: int, is_cut: bool) -> list[str | None]:
        width = self._dialect.width
        count = f"{len(cells)} cell(s) where the table has {width}"
        if len(cells) < width:
            if is_cut and not self._has_short_rows:
                raise self._incomplete(line, count)
            self._has_short_rows |= not is_cut
            self._broken.add(line, f"{count}; the last ones are left empty", lost=False)
            cells = cells + [""] * (width - len(cells))
        elif filled(cells[width:]):
            if role(self._names[-1]) == "text":
                self._broken.add(line, f"{count}; the rest is read as text", lost=False)
                cells = [*cells[: width - 1], self._dialect.separator.join(cells[width - 1 :])]
            else:
                self._broken.add(line, f"{count}; the row is kept without its text")
                return [cells[0] if role(self._names[0]) == "id" else None] + [None] * (width - 1)
        if self._dialect.is_spaced:
            cells = [cell.strip() for cell in cells]
        return [cell or None for cell in cells[:width]]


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


def _are_rows(lines: list[str], width: int, quoted: list[str] | None) -> bool:
    """Whether tab-separated lines are rows of their own, though quotes may make one row of them."""
    rows = [line.rstrip("\r\n").split("\t") for line in lines[:_COMPARED_LINES]]
    if quoted is None or len(quoted) != width:
        return len(rows[1]) == width
    # Rows of their own would each have numbers where the one row has them.
    places = [place for place, cell in enumerate(quoted) if is_number(cell)]
    rows = [row for row in rows if row != [""]]
    numbers = [len(row) == width and is_number(row[place]) for row in rows for place in places]
    has_numbers = not places or sum(numbers) > len(numbers) / 2
    return has_numbers and all(len(row) == width for row in rows)
