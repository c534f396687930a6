"""JSON that is not one review a line: arrays, indented objects, and pages that wrap reviews."""

import ast
import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from lexadapt.io.formats.table import too_deep
from lexadapt.io.formats.text import TextFile
from lexadapt.io.meanings.headers import has_word, header_words, ranks, role
from lexadapt.io.options import MAX_DOCUMENT_BYTES, MAX_NESTING, SHARD_BYTES
from lexadapt.runtime.errors import InputError

_DECODER = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_int=lambda digits: int(digits) if len(digits) < 19 else digits,  # Too long for Polars.
)
Keys = tuple[str, ...]

_MAX_LITERAL = 1_000_000
_PEEKED = 20
_GAP = re.compile(r"[\s,\ufeff]*")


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
        raise too_deep(name) from None
    except (ValueError, SyntaxError, TypeError, MemoryError):
        return None
    if not isinstance(record, dict):
        return None
    _refuse_deep_nesting(record, name)
    return record


def has_review_per_line(text: TextFile) -> bool:
    lines = list(islice(filter(bytes.strip, io.BytesIO(text.head)), 5))
    if not lines or re.match(rb"\s*(\[|\{\s*$)|.*[{\[]\s*$", lines[0]):
        return False
    objects = list(filter(None, (parse_line(line.strip(), text.file.name) for line in lines)))
    is_alone = len(lines) == 1
    if not objects or (is_alone and _rows_of_frame(objects[0])):
        return False
    return not _path_to_reviews(objects, is_alone)


def as_lines(text: TextFile) -> Iterator[bytes]:
    """Blocks of JSON Lines."""
    lines, size = [], 0
    for line in _reviews(text):
        lines.append(line + b"\n")
        size += len(lines[-1])
        if size > SHARD_BYTES:
            yield b"".join(lines)
            lines, size = [], 0
    if lines:
        yield b"".join(lines)


def _review_line(value: Any) -> bytes:
    if isinstance(value, dict):
        return to_line(value)
    cells = value if isinstance(value, list) else [value]
    return to_line({f"column_{place}": cell for place, cell in enumerate(cells, 1)})


def _reviews(text: TextFile) -> Iterator[bytes]:
    values = _values(text)
    first = list(islice(values, _PEEKED))
    objects = [value for value, _ in first if isinstance(value, dict)]
    for each in objects:
        _refuse_deep_nesting(each, text.file.name)
    is_alone = len(first) == len(objects) == 1 and text.head.lstrip().startswith(b"{")
    if is_alone and (rows := _rows_of_frame(objects[0])):
        yield from map(to_line, rows)
    elif path := _path_to_reviews(objects, is_alone):
        for value, _ in chain(first, values):
            item = None
            for key in path:
                parent = value if isinstance(value, dict) else {}
                item, value = _item_of(parent) or item, parent.get(key)
            for review in value if isinstance(value, list) else filter(None, [value]):
                is_bare = item is None or not isinstance(review, dict)
                yield _review_line(review if is_bare else {"item": item} | review)
    else:
        for value, source in chain(first, values):
            is_object = isinstance(value, dict)
            yield source.replace("\n", " ").encode() if is_object else _review_line(value)


def _values(text: TextFile) -> Iterator[tuple[Any, str]]:
    """Each value and its source, with a top-level array taken apart as it is read."""
    name, parts = text.file.name, codecs.iterdecode(_parts(text), "utf-8")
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
                yield value, buffer[at:end]
                at = end
                continue
        except RecursionError:
            raise too_deep(name) from None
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
            part = next(parts, "")
            buffer, is_last = buffer + part, not part


def _parts(text: TextFile) -> Iterator[bytes]:
    """A file with no line breaks has huge blocks, which would be four times that as strings."""
    for block, _ in text.blocks():
        for start in range(0, len(block), SHARD_BYTES // 2):
            yield block[start : start + SHARD_BYTES // 2]


def fields(record: dict[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Each value of a record that is not itself an object, with the keys that lead to it."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from fields(value, (*above, key))
        else:
            yield (*above, key), value


def _refuse_deep_nesting(record: Any, name: str) -> None:
    """Lists count too: how deep the parser itself goes depends on the version of Python."""
    level = [record]
    for _ in range(MAX_NESTING):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for values in inside for value in values if isinstance(value, dict | list)]
        if not level:
            return
    raise too_deep(name)


def _path_to_reviews(objects: list[dict[str, Any]], is_alone: bool) -> Keys | None:
    """Where these objects keep their lists of reviews, if they are pages or products."""
    found = [field for each in objects for field in fields(each)]
    has_text = any(role(".".join(path)) == "text" and _is_text(value) for path, value in found)
    has_prose = any(isinstance(value, str) and value.count(" ") > 4 for _, value in found)
    lists: dict[Keys, tuple[bool, bool, int]] = {}
    for path, value in found:
        if not isinstance(value, list):
            continue
        key = path[-1].lower()
        is_named = key.endswith("s") and has_word(key, "review") and role(key) == "text"
        inner = (f for item in value[:20] if isinstance(item, dict) for f in fields(item))
        holds_text = any(role(".".join(keys)) in ("text", "liked") for keys, _ in inner)
        if (is_named and value) or (not has_text and (holds_text or (is_alone and not has_prose))):
            merit = (holds_text, is_named, len(value))
            lists[path] = max(lists.get(path, merit), merit)
    return max(lists, key=lists.__getitem__, default=None)


def _item_of(parent: dict[str, Any]) -> Any:
    """The name or key of the product or place that holds a list of reviews."""
    plain = {key: value for key, value in parent.items() if isinstance(value, str | int)}
    items = sorted(
        (key for key in plain if role(key) == "item"), key=lambda key: ranks(key)["item"]
    )
    names = [key for key in plain if len(header_words(key)) == 1 and has_word(key, "name")]
    return next((plain[key] for key in [*names, *items]), None)


def _is_text(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, str)


def _rows_of_frame(document: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of an object that is a table: by columns, split as pandas does, or keyed by id."""
    values, names, data = list(document.values()), document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(data, list):
        return [dict(zip(map(str, names), x, strict=False)) for x in data if isinstance(x, list)]
    has_text_column = any(role(key) == "text" for key in document)
    if has_text_column and all(
        isinstance(x, list) and dict not in map(type, x[:1]) for x in values
    ):
        rows = zip(*values, strict=True) if len(set(map(len, values))) == 1 else ()
        return [dict(zip(document, row, strict=True)) for row in rows]
    if not all(isinstance(value, dict) and value for value in values):
        return []
    if not has_text_column:
        return values if values[1:] and all(any(map(role, x)) for x in values[:20]) else []
    if all(x.keys() == values[0].keys() for x in values) and not any(map(role, values[0])):
        return [{name: cells[row] for name, cells in document.items()} for row in values[0]]
    return []
