"""Work out how a delimited file is laid out, from its first lines."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice

from lexadapt.reading.formats.header import filled, find_header, known_roles
from lexadapt.reading.options import MAX_ROW_BYTES

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"
_SNIFFED_ROWS = 40

csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_ROW_BYTES))


@dataclass(frozen=True)
class Dialect:
    """`header` is None when there is none, and the rows start after `skipped_lines`."""

    separator: str
    width: int
    header: tuple[str, ...] | None
    skipped_lines: int
    is_spaced: bool = False  # A space follows each separator.

    @property
    def is_plain_lines(self) -> bool:
        return self.width == 1 and self.header is None


def find_dialect(head: str) -> Dialect:
    """The reading of the first lines that names most known columns and has the evenest rows."""
    lines = list(islice(io.StringIO(head, newline="\n"), 10 * _SNIFFED_ROWS))
    # A line break that is not the file's own would end a row for the csv module alone.
    lines = [line.rstrip("\r\n").replace("\r", " ") + "\n" for line in lines]
    if lines and (declared := re.fullmatch(r'"?sep=([ -~\t])"?[,;\t]*\n', lines[0], re.IGNORECASE)):
        return _try(["\n", *lines[1:]], declared[1])[1]
    present = [mark for mark in _SEPARATORS if any(mark in line for line in lines[:_SNIFFED_ROWS])]
    readings = [_try(lines, separator) for separator in [*present, _NO_SEPARATOR]]
    return max(readings, key=lambda reading: reading[0])[1]


def _try(lines: list[str], separator: str) -> tuple[tuple[float, ...], Dialect]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, ends = [], [0]
    for row in islice(reader, _SNIFFED_ROWS):
        rows.append(row)
        ends.append(reader.line_num)
    start, has_header = find_header(rows)
    table = [row for row in rows[start:] if filled(row)]
    if not table:
        return (0,), Dialect(separator, 0, None, 0)
    width = len(table[0])
    evenness = sum(len(row) == width for row in table) / len(table)
    first_line = lines[ends[start]]
    is_spaced = separator + " " in first_line and not re.search(
        rf"{re.escape(separator)}\S", first_line
    )
    roles = len(known_roles(table[0])) if has_header else 0
    if separator == _NO_SEPARATOR:
        merit = (roles, 0.8, 1)
    elif width == 1 or (is_spaced and not roles):
        merit = (-1, 0, 0)  # Commas in sentences.
    else:
        merit = (roles + (roles > 0) / 2, evenness, width)
    header = tuple(table[0]) if has_header else None
    return merit, Dialect(separator, width, header, ends[start + has_header], is_spaced)
