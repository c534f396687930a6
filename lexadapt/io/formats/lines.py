"""Text that only looks like one review a line: fastText's labelled lines, and tagged records."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import polars as pl

from lexadapt.io.formats.delimited import Delimited
from lexadapt.io.formats.header_row import known_roles
from lexadapt.io.formats.table import Table
from lexadapt.io.formats.text import TextFile, TextTable
from lexadapt.io.options import SAMPLE_ROWS
from lexadapt.runtime.errors import InputError

_LABEL = r"__label__[^\s,]+"
_LABELS = rf"^(\s*{_LABEL}( ?,)?)+\s*|(\s+{_LABEL})+\s*$"
_MARKUP = re.compile(r"(?i)\s*<(\?xml|!doctype|html)\b")
_FIELD = re.compile(r"\s*(?:- )?(?:<([\w:. -]{1,40})>|([^\W\d][\w/. -]{0,40}):(?: |$))")
_SEEN_LINES = 100


def open_lines(text: TextFile) -> Table:
    """The table in a text file that is not JSON."""
    head = text.head[: 1 << 18].decode(errors="ignore")
    lines = [line for line in head.split("\n", 4 * _SEEN_LINES) if line.strip()][:_SEEN_LINES]
    if are_labelled(lines):
        return LabelledLines(text)
    table = Delimited(text)
    has_columns = table.dialect.width > 1 and known_roles(table.dialect.header or ())
    if not has_columns and (_MARKUP.match(head) or _are_records(lines)):
        raise InputError(
            f"{text.file.name} holds XML, HTML or records with a field on each line, which cannot "
            "be read. Save the reviews as CSV, JSON Lines or Parquet."
        )
    return table


def are_labelled(lines: list[str]) -> bool:
    ends = [line[:200] + line[200:][-200:] for line in lines[:5]]
    return bool(ends) and all(re.search(_LABELS, each) for each in ends)


def _are_records(lines: list[str]) -> bool:
    """Whether many lines open a field, as "<rating>" and "review/text:" do, that reviews have."""
    fields = Counter(found[1] or found[2] for line in lines if (found := _FIELD.match(line)))
    is_nested = bool(lines) and re.match(r"\s*(<[\w:]+( [^<>]*)?>\s*){3}", lines[0]) is not None
    names = re.findall(r"<(\w+)>", lines[0][:2000]) if is_nested else list(fields)
    is_frequent = is_nested or fields.total() > len(lines) / 4
    return is_frequent and len(known_roles(names) - {"liked", "disliked"}) > 1


class LabelledLines(TextTable):
    """A review on each line, with `__label__X` before or after it."""

    def __init__(self, text: TextFile):
        super().__init__(text)
        self.schema = {"label": pl.String(), "text": pl.String()}

    @cached_property
    def sample(self) -> pl.DataFrame:
        return _split(self._text.head).head(SAMPLE_ROWS)

    def batches(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        return (_split(block)[columns] for block, _ in self._text.whole_lines())


def _split(block: bytes) -> pl.DataFrame:
    lines = pl.Series([block]).cast(pl.String).str.split("\n").explode().str.strip_chars()
    lines = lines.filter(lines != "")
    label = lines.str.extract(_LABEL, 0).str.strip_prefix("__label__")
    return pl.DataFrame({"label": label, "text": lines.str.replace_all(_LABELS, "")})
