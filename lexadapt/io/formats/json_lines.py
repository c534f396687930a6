"""JSON Lines. Other JSON is turned into lines first, by `json_documents`."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import polars as pl

from lexadapt.io.formats import json_documents
from lexadapt.io.formats.decoding import as_string
from lexadapt.io.formats.json_documents import fields, parse_line, to_line
from lexadapt.io.formats.table import Table
from lexadapt.io.formats.text import TextFile, count_bytes
from lexadapt.io.options import SAMPLE_ROWS
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.parallel import map_ordered

_MAX_FIELDS = 1000
_COMMENTS = (b"//", b"#", b"```")
_KEY = r'"[^"\n]{0,60}[^"\\\n]" ?:'
_STRING = r'"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-cA-C][0-9a-fA-F]{3})*"'
_LIST = rf"^\[({_STRING}(, ?{_STRING})*)?\]$"


def json_table(text: TextFile) -> Table:
    parser = _Parser(text)
    return text.table(parser.find_fields(), parser.batches)


class _Parser:
    """Every value is read as a string, so a field may change its type from line to line."""

    def __init__(self, text: TextFile):
        self._text, self.name = text, text.file.name
        self._each: Callable[..., Iterator[Any]] = map if text.is_whole else map_ordered
        self._is_lines = json_documents.has_review_per_line(text)
        self._paths: dict[str, tuple[str, ...]] = {}
        self._examples: list[bytes] = []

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
            return json_documents.as_lines(self._text)
        return (block for block, _ in self._text.whole_lines())

    def find_fields(self) -> pl.DataFrame:
        """The first lines, and the first line with each later key."""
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
        return self._parse(b"\n".join(self._examples), list(self._paths))

    def _learn(self, line: bytes) -> None:
        if (record := parse_line(line, self.name)) is None:
            return
        self._examples.append(to_line(record))
        for path, _ in islice(fields(record), _MAX_FIELDS):
            if len(self._paths) < _MAX_FIELDS:
                self._paths.setdefault(".".join(path), path)

    def _mend(self, block: bytes, first_line: int) -> bytes:
        mended = []
        lines = block.split(b"\n")
        for place, line in enumerate(lines):
            if not line.strip() or line.startswith(_COMMENTS):
                continue
            record = parse_line(line, self.name)
            if record is None:
                at = first_line + place
                if place == len(lines) - 1:
                    raise InputError(
                        f"{self.name}, line {at}: the file ends in the middle of a row."
                    )
                self._text.broken.add(at, "not a JSON object; the row is kept without its text")
            mended.append(to_line(record or {}))
        return b"\n".join(mended)

    def _parse(self, block: bytes, columns: list[str]) -> pl.DataFrame:
        paths = {name: self._paths[name] for name in columns}
        if not block or block.isspace() or not paths:
            return pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
        roots = pl.read_ndjson(block, schema={path[0]: pl.String for path in paths.values()})
        return pl.DataFrame({name: _field(roots[at[0]], at[1:]) for name, at in paths.items()})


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
