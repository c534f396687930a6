"""The files of `sql/views/` as one script, for `lexadapt query` and for any DuckDB."""

from pathlib import Path

from lexadapt.runtime.resources import SQL

# A view comes after those that it reads.
VIEWS = (
    "runs",
    "dumps",
    "versions",
    "lexicon_history",
    "lexicon",
    "changes",
    "counts",
    "reviews",
    "tokens",
)


def views_script(root: Path) -> str:
    literal = str(root).replace("'", "''")
    statements = [
        "-- For a store that was moved or copied, first: set variable store = 'its/folder';\n"
        f"set variable lexadapt_store = coalesce(getvariable('store'), '{literal}')",
        _read("_snapshot"),
        *(f"create or replace temporary view {name} as\n{_read(name)}" for name in VIEWS),
    ]
    return "".join(f"{statement};\n\n" for statement in statements)


def _read(name: str) -> str:
    return (SQL / "views" / f"{name}.sql").read_text(encoding="utf-8").strip()
