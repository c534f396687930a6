"""Where the reviews are within parsed JSON."""

from collections.abc import Iterator
from typing import Any

from lexadapt.io.formats.table import too_deep
from lexadapt.io.meanings.headers import has_word, header_words, ranks, role
from lexadapt.io.options import MAX_NESTING

Keys = tuple[str, ...]


def fields(record: dict[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Each value of a record that is not itself an object, with the keys that lead to it."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from fields(value, (*above, key))
        else:
            yield (*above, key), value


def refuse_deep_nesting(record: Any, name: str) -> None:
    """Lists count too: how deep the parser itself goes depends on the version of Python."""
    level = [record]
    for _ in range(MAX_NESTING):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for values in inside for value in values if isinstance(value, dict | list)]
        if not level:
            return
    raise too_deep(name)


def path_to_reviews(objects: list[dict[str, Any]], is_alone: bool) -> Keys | None:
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


def item_of(parent: dict[str, Any]) -> Any:
    """The name or key of the product or place that holds a list of reviews."""
    plain = {key: value for key, value in parent.items() if isinstance(value, str | int)}
    items = sorted(
        (key for key in plain if role(key) == "item"), key=lambda key: ranks(key)["item"]
    )
    names = [key for key in plain if len(header_words(key)) == 1 and has_word(key, "name")]
    return next((plain[key] for key in [*names, *items]), None)


def _is_text(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, str)


def rows_of_frame(document: dict[str, Any]) -> list[dict[str, Any]]:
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
