"""The files of `sql/views/` as a script for any DuckDB, or loaded into a connection."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from lexadapt.io.databases.engine import quoted
from lexadapt.runtime.resources import SQL
from lexadapt.store.manifest import Manifest

if TYPE_CHECKING:
    from lexadapt.runtime.database import Connection

# A view comes after those that it reads.
VIEWS = (
    "runs",
    "dumps",
    "versions",
    "lexicon_history",
    "lexicon",
    "changes",
    "reviews",
    "tokens",
    "counts",
    "scores",
    "mentions",
    "trends",
    "alerts",
)
_KEPT_COLUMNS = "/* kept columns */"
# A kept column with one of these names gets a prefix, as it does in the output of `score`.
_OWN_COLUMNS = {
    *("review", "id", "date", "rating", "label", "language", "text", "count_tokens"),
    *("is_held_out", "dump", "since_run", "source", "item"),
    *("score", "sentiment", "probability", "matches", "stars", "version"),
}


def views_script(root: Path, manifest: Manifest) -> str:
    statements = [
        "-- For a store that was moved or copied, first: set variable store = 'its/folder';\n"
        f"set variable lexadapt_store = coalesce(getvariable('store'), {_literal(str(root))})",
        _read("_macros"),
        _read("_snapshot"),
        *(_definition(name, manifest) for name in VIEWS),
    ]
    return "".join(f"{statement};\n\n" for statement in statements)


def load_views(
    connection: "Connection", root: Path, manifest: Manifest, names: Iterable[str]
) -> None:
    """Define the named views, and those that they read."""
    connection.execute("set variable lexadapt_store = ?", [str(root)]).fetchall()
    connection.execute("set variable lexadapt_manifest = ?::json", [manifest.to_json()]).fetchall()
    definitions = [_definition(name, manifest) for name in with_dependencies(names)]
    connection.execute(";\n".join([_read("_macros"), *definitions])).fetchall()


def with_dependencies(names: Iterable[str]) -> list[str]:
    needed = set(names)
    for name in reversed(VIEWS):
        if name in needed:
            needed.update(re.findall(r"(?:from|join) (\w+)", re.sub("--.*", "", _read(name))))
    return [name for name in VIEWS if name in needed]


def _definition(name: str, manifest: Manifest) -> str:
    query = _read(name).replace(_KEPT_COLUMNS, _kept_columns(manifest.kept_types))
    return f"create or replace temporary view {name} as\n{query}\n"


def _kept_columns(types: dict[str, str]) -> str:
    columns = []
    for name, kind in types.items():
        pointer = _literal("/" + name.replace("~", "~0").replace("/", "~1"))
        alias = f"input_{name}" if name.lower() in _OWN_COLUMNS else name
        columns.append(f", try_cast(stored.kept ->> {pointer} as {kind}) as {quoted(alias)}")
    return "".join(columns)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _read(name: str) -> str:
    return (SQL / "views" / f"{name}.sql").read_text(encoding="utf-8").strip()
