"""Rows of a delimited file that break its rules: stray quotes, too few cells or too many."""

import io
from collections.abc import Iterator
from typing import Any

import polars as pl

from lexadapt.io.formats.dialect import Dialect, csv
from lexadapt.io.formats.header_row import filled, is_number
from lexadapt.io.formats.table import BrokenRows
from lexadapt.io.meanings.headers import role
from lexadapt.runtime.errors import InputError

_COMPARED_LINES = 20


class Mender:
    """Reads row by row, so that a fault stays within its row and has a line number."""

    def __init__(self, name: str, dialect: Dialect, names: list[str], broken: BrokenRows):
        self._name = name
        self._dialect = dialect
        self._names = names
        self._broken = broken
        self._has_short_rows = False

    def parse(self, block: bytes, first_line: int, is_last: bool) -> tuple[pl.DataFrame, int]:
        """The whole rows of a block, and where they end."""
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
        return InputError(f"{self._name}, line {line}: {fault}. Is the file incomplete?")

    def _quoted(self, lines: list[str], place: int, **options: Any) -> tuple[list[str] | None, int]:
        """A row by the strict rules, and the lines taken: one too many if they ran out."""
        taken = 0

        def following() -> Iterator[str]:
            nonlocal taken
            for index in range(place, len(lines)):
                taken += 1
                yield lines[index]
            taken += 1

        reader = csv.reader(
            following(),
            delimiter=self._dialect.separator,
            strict=True,
            skipinitialspace=True,
            **options,
        )
        try:
            return next(reader), taken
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


def _are_rows(lines: list[str], width: int, quoted: list[str] | None) -> bool:
    """Whether tab-separated lines are rows of their own, though quotes may make one row of them."""
    rows = [line.rstrip("\r\n").split("\t") for line in lines[:_COMPARED_LINES]]
    if quoted is None or len(quoted) != width:
        return len(rows[1]) == width
    # Rows of their own would each have numbers where the one row has them.
    places = [place for place, cell in enumerate(quoted) if is_number(cell)]
    rows = [row for row in rows if row != [""]]
    numbers = [len(row) == width and is_number(row[place]) for row in rows for place in places]
    return all(len(row) == width for row in rows) and (
        not places or sum(numbers) > len(numbers) / 2
    )
