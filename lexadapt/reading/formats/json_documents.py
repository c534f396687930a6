"""JSON that is not one review a line: arrays, indented objects, and pages that wrap reviews."""

import ast
import io
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from lexadapt.errors import InputError
from lexadapt.reading.formats.text import Text
from lexadapt.reading.options import MAX_DOCUMENT_BYTES, MAX_NESTING, SAMPLE_ROWS, SHARD_BYTES
from lexadapt.reading.words import has_word, role

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_MAX_LITERAL = 1_000_000
_GAP = re.compile(r"[\s,\ufeff]*")

Path = tuple[str, ...]


def fields(record: dict[str, Any], name: str, above: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Each value of a record that is not itself an object, with the keys that lead to it."""
    if len(above) >= MAX_NESTING:
        raise _too_deep(name)
    for key, value in record.items():
        if isinstance(value, dict):
            yield from fields(value, name, (*above, key))
        else:
            yield (*above, key), value


def to_line(record: object) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode(errors="replace")


def parse_line(line: bytes, name: str) -> dict[str, Any] | None:
    """An object as Python writes them, with NaN, raw tabs or single quotes; None if broken."""
    text = line.decode().strip("\ufeff, \r\t")
    try:
        try:
            record = _DECODER.decode(text)
        except ValueError:
            is_literal = text.endswith("}") and len(text) < _MAX_LITERAL
            record = ast.literal_eval(text) if is_literal else None
            record = json.loads(json.dumps(record))
    except RecursionError:
        raise _too_deep(name) from None
    except (ValueError, SyntaxError, TypeError, MemoryError):
        return None
    if not isinstance(record, dict):
        return None
    list(fields(record, name))  # Refuses what is nested too deep.
    return record


def _too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested over the limit of {MAX_NESTING} deep.")


def is_one_review(text: Text) -> bool:
    """Whether the file has a review on each line."""
    lines = list(islice(filter(bytes.strip, io.BytesIO(text.head)), 5))
    if not lines or re.match(rb"\s*(\[|\{\s*$)|.*[{\[]\s*$", lines[0]):
        return False
    objects = list(filter(None, (parse_line(line.strip(), text.file.name) for line in lines)))
    is_alone = len(lines) == 1
    if not objects or (is_alone and _rows_of_frame(objects[0])):
        return False
    return not _wrapped(objects, text.file.name, is_alone)


def as_lines(text: Text) -> Iterator[bytes]:
    """Blocks of JSON Lines."""
    lines, size = [], 0
    for review in _reviews(text):
        lines.append(to_line(review if isinstance(review, dict) else _as_record(review)) + b"\n")
        size += len(lines[-1])
        if size > SHARD_BYTES:
            yield b"".join(lines)
            lines, size = [], 0
    if lines:
        yield b"".join(lines)


def _as_record(value: Any) -> dict[str, Any]:
    cells = value if isinstance(value, list) else [value]
    return {f"column_{place}": cell for place, cell in enumerate(cells, 1)}


def _reviews(text: Text) -> Iterator[Any]:
    values = _values(text)
    first = list(islice(values, SAMPLE_ROWS // 10))
    objects = [value for value in first if isinstance(value, dict)]
    is_alone = len(first) == 1 and text.head.lstrip().startswith(b"{")
    if is_alone and (rows := _rows_of_frame(objects[0])):
        yield from rows
    elif path := _wrapped(objects, text.file.name, is_alone):
        for value in chain(first, values):
            for key in path:
                value = value.get(key) if isinstance(value, dict) else None
            yield from value if isinstance(value, list) else [value] if value else []
    else:
        yield from chain(first, values)


def _wrapped(objects: list[dict[str, Any]], name: str, is_alone: bool) -> Path | None:
    """Where these objects keep their lists of reviews, if they are pages or products."""
    found = [field for each in objects for field in fields(each, name)]
    has_text = any(
        role(".".join(path)) == "text" and isinstance(value, str) for path, value in found
    )
    lists: dict[Path, tuple[bool, bool, int]] = {}
    for path, value in found:
        if not isinstance(value, list):
            continue
        is_named = has_word(path[-1], "review") and role(path[-1]) == "text"
        items = [item for item in value[:20] if isinstance(item, dict)]
        holds_text = any(
            role(".".join(inner)) in ("text", "liked")
            for item in items
            for inner, _ in fields(item, name)
        )
        if (is_named and items) or (
            not has_text and (holds_text or (is_alone and (items or not value)))
        ):
            lists[path] = max(
                lists.get(path, (False, False, 0)), (holds_text, is_named, len(value))
            )
    return max(lists, key=lists.__getitem__, default=None)


def _rows_of_frame(document: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of an object that is a table: by columns, split as pandas does, or keyed by id."""
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        names = list(map(str, document["columns"]))
        return [
            dict(zip(names, row, strict=False)) for row in document["data"] if isinstance(row, list)
        ]
    has_text_column = any(role(key) == "text" for key in document)
    if values and all(isinstance(value, list) for value in values):
        is_flat = not any(isinstance(cell, dict) for value in values for cell in value[:1])
        if has_text_column and is_flat and len({len(value) for value in values}) == 1:
            return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) and value.keys() for value in values):
        if (
            has_text_column
            and all(value.keys() == values[0].keys() for value in values)
            and not any(map(role, values[0]))
        ):
            return [{name: cells[row] for name, cells in document.items()} for row in values[0]]
        if (
            len(values) > 1
            and all(any(map(role, value)) for value in values[:20])
            and not has_text_column
        ):
            return values
    return []


def _values(text: Text) -> Iterator[Any]:
    """The file's values one by one, with a top-level array taken apart as it is read."""
    name, blocks = text.file.name, text.blocks()
    buffer, at, line = "", 0, 1
    in_array = is_last = False
    while True:
        at = _GAP.match(buffer, at).end()  # type: ignore[union-attr]
        if buffer[at : at + 1] == ("]" if in_array else "["):
            in_array, at = not in_array, at + 1
            continue
        if at == len(buffer) and is_last and not in_array:
            return
        try:
            value, end = _DECODER.raw_decode(buffer, at)
            if end < len(buffer) or is_last:
                at = end
                yield value
                continue
        except RecursionError:
            raise _too_deep(name) from None
        except json.JSONDecodeError as error:
            ran_out = error.pos > len(buffer) - 16 or error.msg.startswith("Unterminated")
            if is_last or not ran_out:
                fault = "the file ends too early" if ran_out else "this is not valid JSON"
                raise InputError(
                    f"{name}, line {line + error.lineno - 1}: {fault} ({error.msg})."
                ) from None
        line += buffer.count("\n", 0, at)
        buffer, at = buffer[at:], 0
        if len(buffer) > MAX_DOCUMENT_BYTES:
            raise InputError(
                f"{name}, line {line}: one JSON object is over the limit of "
                f"{MAX_DOCUMENT_BYTES // 10**6} MB. An array of reviews or JSON Lines has no limit."
            )
        # Doubling keeps the work linear when one value spans many blocks.
        wanted = min(2 * len(buffer), MAX_DOCUMENT_BYTES)
        while not is_last and len(buffer) <= wanted:
            block, is_last = next(blocks)
            buffer += block.decode()
