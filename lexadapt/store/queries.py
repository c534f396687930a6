"""SQL over a store's views. It takes no lock and writes nothing in the store."""

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl
import pyarrow as pa

from lexadapt.io.databases.engine import quoted
from lexadapt.runtime import database
from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.store.damage import damaged_files, describe
from lexadapt.store.folder import Store
from lexadapt.store.manifest import FORMAT_VERSION
from lexadapt.store.views import VIEWS, with_dependencies

_FRAME_ROWS = 20_000
# A query holds little else. With 300, reading all the trends of five million reviews can fail.
_MEGABYTES_PER_THREAD = 370
_FROM_MANIFEST = {"runs", "dumps", "versions"}
_BEFORE_SCORES = {*_FROM_MANIFEST, "rows", "reviews", "tokens", "counts"}
_LEXICONS = {"lexicon", "lexicon_history", "changes"}
# Sums of integers would arrive as decimals, and the others cannot be written as CSV or JSON.
_CASTS = {"HUGEINT": "bigint"} | dict.fromkeys(["UHUGEINT", "INTERVAL", "BIT", "BLOB"], "varchar")


def query_batches(sql: str, store: str | Path) -> Generator[pl.DataFrame, None, None]:
    """The rows of a query a frame at a time, in flat memory. There is at least one frame."""
    opened, words = Store(store), set(re.findall(r"\w+", sql.lower()))
    lists_tables = words & {"show", "information_schema", "duckdb_views", "duckdb_columns"}
    views = set(with_dependencies(VIEWS if lists_tables else words.intersection(VIEWS)))
    uses_function = re.search(r"\bsentiment\"?\s*\(", sql, re.IGNORECASE)
    with TemporaryDirectory(prefix="lexadapt-") as scratch:
        if views - _FROM_MANIFEST:
            opened = _readable(opened, views, Path(scratch))
        opened.megabytes, opened.spill = _MEGABYTES_PER_THREAD, Path(scratch, "spill")
        try:
            with opened.views(*views) as connection:
                if uses_function:
                    _add_sentiment(opened, connection)
                yield from _answer(sql, connection)
        except duckdb.Error as error:
            raise LexadaptError(f"Cannot open the views of {store}: {error}") from error


def _readable(store: Store, views: set[str], scratch: Path) -> Store:
    if not store.manifest.dumps:
        raise InputError(f"{store.root} holds no reviews yet.")
    if damaged := damaged_files(store):
        raise LexadaptError(f"{describe(store, damaged)} `lexadapt run` rebuilds what it can.")
    if store.manifest.format_version == FORMAT_VERSION:
        return store
    from lexadapt.store.migration.preview import preview

    return preview(store, scratch, with_scores=bool(views - _BEFORE_SCORES - _LEXICONS))


def _add_sentiment(store: Store, connection: database.Connection) -> None:
    from lexadapt.pipeline.embedded import register_duckdb

    manifest = store.manifest
    lexicon = store.lexicon(manifest.version) if manifest.version else manifest.settings.base
    register_duckdb(connection, lexicon or "general", lang=manifest.settings.lang)


def _answer(sql: str, connection: database.Connection) -> Iterator[pl.DataFrame]:
    try:
        rows = _plain(connection.sql(_only_reading(sql, connection)))
        reader = rows.to_arrow_reader(_FRAME_ROWS)
        yield pl.DataFrame(next(reader, reader.schema.empty_table()))
        yield from map(pl.DataFrame, reader)
    except (duckdb.Error, pa.ArrowException, OSError) as error:  # Arrow passes on a late error.
        raise InputError(f"{error}\nThe views are {', '.join(sorted(VIEWS))}.") from error


def _only_reading(sql: str, connection: database.Connection) -> str:
    match [statement.type for statement in connection.extract_statements(sql)]:
        case [duckdb.StatementType.SELECT]:
            return sql
        case [duckdb.StatementType.MULTI]:  # It holds a PIVOT. As a subquery it cannot be a COPY.
            return f"from ({sql.rstrip().rstrip(';')}\n)"
    raise InputError("A query only reads: give one SELECT. To keep its rows, use -o FILE.")


def _plain(rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    casts = (f"::{_CASTS[str(kind)]}" if str(kind) in _CASTS else "" for kind in rows.types)
    names = rows.limit(0).pl().columns  # These are distinct.
    columns = (
        f"#{place}{cast} as {quoted(name)}"
        for place, (cast, name) in enumerate(zip(casts, names, strict=True), 1)
    )
    return rows.project(", ".join(columns))
