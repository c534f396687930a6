"""Work out how a delimited file is laid out, from its first lines."""

import io
import re
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec, module_from_spec
from itertools import islice
from typing import Any

from lexadapt.io.formats import header_row
from lexadapt.io.formats.header_row import filled, find_header, known_roles
from lexadapt.io.meanings.headers import role
from lexadapt.io.options import MAX_ROW_BYTES

_SEPARATORS = "\t;|,"  # The rarer in text first, since the first of equal readings wins.
_NO_SEPARATOR = "\x1f"
_SNIFFED_ROWS = 40

Merit = tuple[float, float, bool, int]
_WORST = (-1, 0, False, 0)

# The csv module's parser has one limit on a cell for the whole process, so we load our own copy.
csv: Any = module_from_spec(find_spec("_csv"))  # type: ignore[arg-type]
csv.__spec__.loader.exec_module(csv)
csv.field_size_limit(4 * MAX_ROW_BYTES)


@dataclass(frozen=True)
class Dialect:
    """`header` is None when there is none, and the rows start after `skipped_lines`."""

    separator: str
    width: int
    header: tuple[str, ...] | None
    skipped_lines: int
    is_spaced: bool = False  # A space follows each separator.
    is_header_quoted: bool = False
    questions: dict[str, str] = field(default_factory=dict)

    @property
    def may_be_unquoted(self) -> bool:
        """Plain lines, and many tab-separated files, have no quoting: their quotes are text."""
        is_plain_lines = self.width == 1 and self.header is None
        return is_plain_lines or (self.separator == "\t" and not self.is_header_quoted)


def find_dialect(head: bytes, expects_header: bool, is_list: bool = False) -> Dialect:
    """The reading of the first lines that names most known columns and has the evenest rows.

    A list's lines are no sentences, so it is split even if its rows are uneven.
    """
    # A line break that is not the file's own would end a row for the csv module alone.
    lines = [
        line.decode().rstrip("\r\n").replace("\r", " ") + "\n"
        for line in islice(io.BytesIO(head), 10 * _SNIFFED_ROWS)
    ]
    separators = [mark for mark in _SEPARATORS if any(mark in x for x in lines[:_SNIFFED_ROWS])]
    separators.append(_NO_SEPARATOR)
    if lines and (declared := re.fullmatch(r'(?i)"?sep=([,;|:\t])"?[,;\t]*\n', lines[0])):
        lines[0], separators = "\n", [declared[1]]
    elif lines and (obvious := _obvious_separator(lines[0])):
        lines, separators = lines[:8], [obvious]  # This keeps thousands of small files cheap.
    readings = [_try(lines, separator, expects_header, is_list) for separator in separators]
    return max(readings, key=lambda reading: reading[0])[1]


@lru_cache(maxsize=64)
def _obvious_separator(first_line: str) -> str | None:
    for separator in _SEPARATORS:
        roles = known_roles(first_line.split(separator))
        if "text" in roles and roles & {"id", "rating", "label"}:
            return separator
    return None


def _try(
    lines: list[str], separator: str, expects_header: bool, is_list: bool
) -> tuple[Merit, Dialect]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, ends = [], [0]
    for row in islice(reader, _SNIFFED_ROWS):
        rows.append(row)
        ends.append(reader.line_num)
    if len(rows) > 1 and '"' not in lines[0] and len(rows[0]) > len(rows[1]):
        # A header's own commas, unlike its separators, have a space after them.
        cells = re.split(rf"{re.escape(separator)}(?! )", lines[0].strip("\n"))
        rows[0] = cells if len(cells) == len(rows[1]) > 1 else rows[0]
    start, has_header = find_header(rows, expects_header)
    table = [row for row in rows[start:] if filled(row)]
    if not table:
        return _WORST, Dialect(separator, 0, None, 0)
    if has_header and _has_row_names(table):
        table[0].insert(0, "")
    width = len(table[0])
    evenness = sum(len(row) == width for row in table) / len(table)
    after_separators = lines[ends[start]].split(separator)[1:]
    is_spaced = bool(after_separators) and all(cell.startswith(" ") for cell in after_separators)
    header = tuple(table[0]) if has_header else None
    is_quoted = has_header and lines[ends[start]].startswith('"')
    more, questions = header_row.subheaders(header, rows[start + 1 :]) if header else (0, {})
    skipped = ends[start + has_header + more]
    dialect = Dialect(separator, width, header, skipped, is_spaced, is_quoted, questions)
    roles = len(known_roles(header or ()))
    if separator == _NO_SEPARATOR:
        return (-0.5 if is_list else roles, 0.8, False, 1), dialect
    if is_list and sum(len(row) > 1 for row in rows) <= len(table) / 2:
        return _WORST, dialect
    has_numbers = len(table) > 1 and header_row.above_values(table[0], table)
    if width == 1 or (is_spaced and not (roles or is_list or has_numbers)):
        return _WORST, dialect  # Commas in sentences.
    # Any sound header beats a title row that happens to say "Reviews".
    is_sound = roles > 0 or (has_header and evenness == 1 and len(table) > 2)
    return (roles + 1.5 * is_sound, evenness, separator == "\t", width), dialect


def _has_row_names(table: list[list[str]]) -> bool:
    """R numbers the rows in a first column that the header leaves out."""
    header, *rows = table
    expected = [[str(number), len(header) + 1, True] for number in range(1, len(table))]
    found = [[row[0], len(row), bool(row[-1])] for row in rows]
    return bool(rows) and found == expected and role(header[0]) != "id"
