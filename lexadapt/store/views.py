"""The files of `sql/views/` as a script for any DuckDB, or loaded into a connection."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from lexadapt.io.databases.engine import quoted
from lexadapt.runtime.resources import SQL
from lexadapt.store.kept import json_pointer, view_name
from lexadapt.store.manifest import Manifest

if TYPE_CHECKING:
    from lexadapt.runtime.database import Connection

VIEWS = sorted(path.stem for path in (SQL / "views").glob("[!_]*.sql"))
_KEPT_COLUMNS = "/* kept columns */"


def views_script(root: Path, manifest: Manifest) -> str:
    statements = [
        "-- For a store that was moved or copied, first: set variable store = 'its/folder';\n"
        f"set variable lexadapt_store = coalesce(getvariable('store'), {_literal(str(root))})",
        _read("_macros"),
        _read("_snapshot"),
        *(_definition(name, manifest) for name in with_dependencies(VIEWS)),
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
    """Each view comes after those that it reads."""
    ordered: list[str] = []
    for name in names:
        query = re.sub("--.*", "", _read(name))
        own = re.findall(r"(\w+) as (?:not )?(?:materialized )?\(", query)
        read = set(re.findall(r"(?:from|join) (\w+)", query)).intersection(VIEWS).difference(own)
        ordered += [*with_dependencies(sorted(read)), name]
    return list(dict.fromkeys(ordered))


def _definition(name: str, manifest: Manifest) -> str:
    query = _read(name).replace(_KEPT_COLUMNS, _kept_columns(manifest.kept_types))
    return f"create or replace temporary view {name} as\n{query}\n"


def _kept_columns(types: dict[str, str]) -> str:
    return "".join(
        f", try_cast(stored.kept ->> {_literal(json_pointer(name))} as {kind})"
        f" as {quoted(view_name(name))}"
        for name, kind in types.items()
    )


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _read(name: str) -> str:
    return (SQL / "views" / f"{name}.sql").read_text(encoding="utf-8").strip()
