"""JSON Lines. Other JSON is turned into lines first, by `json_documents`."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import polars as pl

from lexadapt.io.formats.decoding import as_string
from lexadapt.io.formats.json_documents import (
    as_lines,
    has_review_per_line,
    parse_line,
    to_line,
)
from lexadapt.io.formats.json_shapes import fields
from lexadapt.io.formats.text import TextFile, TextTable, count_bytes
from lexadapt.io.options import SAMPLE_ROWS
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.parallel import map_ordered

_MAX_FIELDS = 1000
_COMMENTS = (b"//", b"#", b"```")
_KEY = r'"[^"\n]{0,60}[^"\\\n]" ?:'
_STRING = r'"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-cA-C][0-9a-fA-F]{3})*"'
_LIST = rf"^\[({_STRING}(, ?{_STRING})*)?\]$"


class JsonTable(TextTable):
    """Every value is read as a string, so a field may change its type from line to line."""

    def __init__(self, text: TextFile):
        super().__init__(text)
        self._each: Callable[..., Iterator[Any]] = map if text.is_whole else map_ordered
        self._is_lines = has_review_per_line(text)
        self._paths: dict[str, tuple[str, ...]] = {}
        self._examples: list[bytes] = []
        self.schema = {}
        self._find_fields()

    @cached_property
    def sample(self) -> pl.DataFrame:
        return self._parse(b"\n".join(self._examples), list(self._paths))

    def batches(self, columns: list[str]) -> Iterator[pl.DataFrame]:
        def parse(block: bytes) -> tuple[bytes, int, pl.DataFrame | None]:
            try:
                return b"", count_bytes(block, "\n"), self._parse(block, columns)
            except pl.exceptions.PolarsError:
                return block, count_bytes(block, "\n"), None

        line = 1
        for block, lines, frame in self._each(parse, self._blocks()):
            yield self._parse(self._mend(block, line), columns) if frame is None else frame
            line += lines

    def _blocks(self) -> Iterator[bytes]:
        if not self._is_lines:
            return as_lines(self._text)
        return (block for block, _ in self._text.whole_lines())

    def _find_fields(self) -> None:
        """Learn the fields from the first lines, and from the first line with each later key."""
        seen: set[str] = set()
        for block, keys in self._each(_with_keys, self._blocks()):
            first = [] if self._examples else block.split(b"\n", SAMPLE_ROWS)[:SAMPLE_ROWS]
            for line in first:
                self._learn(line)
            if len(seen) > _MAX_FIELDS:
                break
            for key in keys:
                if key not in seen:
                    seen.add(key)
                    at = block.find(key.encode())
                    end = block.find(b"\n", at)
                    line = block[block.rfind(b"\n", 0, at) + 1 : end if end > 0 else None]
                    if line not in first:
                        self._learn(line)

    def _learn(self, line: bytes) -> None:
        if (record := parse_line(line, self.name)) is None:
            return
        self._examples.append(to_line(record))
        for path, _ in islice(fields(record), _MAX_FIELDS):
            name = ".".join(path)
            if name not in self._paths and len(self._paths) < _MAX_FIELDS:
                self._paths[name], self.schema[name] = path, pl.String()

    def _mend(self, block: bytes, first_line: int) -> bytes:
        mended = []
        lines = block.split(b"\n")
        for place, line in enumerate(lines):
            if not line.strip() or line.startswith(_COMMENTS):
                continue
            record = parse_line(line, self.name)
            if record is None and place == len(lines) - 1:
                raise InputError(
                    f"{self.name}, line {first_line + place}: the file ends in the middle of a row."
                )
            if record is None:
                self.broken.add(
                    first_line + place, "not a JSON object; the row is kept without its text"
                )
            mended.append(to_line(record or {}))
        return b"\n".join(mended)

    def _parse(self, block: bytes, columns: list[str]) -> pl.DataFrame:
        paths = [self._paths[name] for name in columns]
        if not block or block.isspace():
            return pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
        roots = pl.read_ndjson(block, schema={path[0]: pl.String for path in paths})
        return pl.DataFrame(
            {
                name: _field(roots[path[0]], path[1:])
                for name, path in zip(columns, paths, strict=True)
            }
        )


def _with_keys(block: bytes) -> tuple[bytes, list[str]]:
    keys = pl.Series(as_string(block)).str.extract_all(_KEY).explode().drop_nulls()
    return block, keys.unique(maintain_order=True).head(_MAX_FIELDS).to_list()


def _field(values: pl.Series, path: tuple[str, ...]) -> pl.Series:
    if path:
        steps = "".join("['" + re.sub(r"(['\\])", r"\\\1", key) + "']" for key in path)
        values = values.str.json_path_match("$" + steps)
    if not values.str.starts_with("[").any():
        return values
    # Scrapers leave each value in a list, and a long text in several parts.
    is_list = values.str.contains(_LIST).fill_null(False)
    parts = values.set(~is_list, None).str.json_decode(pl.List(pl.String))
    return parts.list.join(" ").zip_with(is_list, values)
