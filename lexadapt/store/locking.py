"""One writer at a time, whose work is committed whole or undone."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from polars.exceptions import PanicException, PolarsError

from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.files import STORE_MANIFEST, atomic, local_path
from lexadapt.store.damage import repair
from lexadapt.store.folder import Store, manifest_paths
from lexadapt.store.manifest import FORMAT_VERSION, Manifest

# Matched by name, so that a run with nothing to do need not import these.
_ENGINES = ("duckdb", "_duckdb", "pyarrow")


@contextmanager
def writing(folder: str | Path, create: bool = False, force: bool = False) -> Iterator[Store]:
    """The store, locked, sound and in today's format. With `force`, it does without lost files."""
    root = local_path(folder, "A store")
    if not create or manifest_paths(root):
        Store(folder)
    elif root.is_file() or _holds_other_files(root):
        raise InputError(f"{folder} is not a store and is not empty. Name a new or empty folder.")
    with _in_plain_words(folder):
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / ".lock", blocking=False):
            if not manifest_paths(root):
                with atomic(root / STORE_MANIFEST) as draft:
                    draft.write_text(Manifest().to_json(), encoding="utf-8")
            (store := Store(root)).tidy()
            try:
                repair(store, force)
                if store.manifest.format_version < FORMAT_VERSION:
                    from lexadapt.store.migration.files import upgrade_files

                    upgrade_files(store)
                yield store
            except BaseException:
                with suppress(OSError):
                    Store(root).tidy()
                raise
            Store(root).tidy()


@contextmanager
def _in_plain_words(folder: str | Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise LexadaptError(
            f"Another run is using {folder}. Try again when it has ended."
        ) from None
    except (Exception, PanicException) as error:
        if _was_interrupted(error):
            raise KeyboardInterrupt from None
        is_from_engine = type(error).__module__.partition(".")[0] in _ENGINES
        if is_from_engine or isinstance(error, OSError | PolarsError | PanicException):
            raise LexadaptError(f"Cannot update the store {folder}: {error}") from error
        raise


def _was_interrupted(error: BaseException | None) -> bool:
    """DuckDB turns Ctrl-C into an error of its own."""
    if error is None:
        return False
    if isinstance(error, KeyboardInterrupt) or str(error) == "Query interrupted":
        return True
    return _was_interrupted(error.__cause__ or error.__context__)


def _holds_other_files(root: Path) -> bool:
    names = set(os.listdir(root)) if root.is_dir() else set()  # noqa: PTH208
    others = {name for name in names if not name.startswith(".") and name != "lost+found"}
    # Another first run may have written its manifest a moment ago.
    return bool(others) and STORE_MANIFEST not in names
