"""A store's folder, and the one file whose replacement commits everything.

Other files get a new name, are never changed, and mean nothing until the manifest lists them.
"""

import glob
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.files import STORE_MANIFEST, atomic, flush, local_path
from lexadapt.runtime.memory import among, release_memory
from lexadapt.store import journal
from lexadapt.store.manifest import FORMAT_VERSION, Manifest
from lexadapt.store.records import Run, StoredShard
from lexadapt.store.views import load_views, views_script

if TYPE_CHECKING:
    from lexadapt.lexicon.file import Lexicon
    from lexadapt.runtime.database import Connection

LEXICON = "lexicon.parquet"
LATEST_REPORT = "reports/latest.html"
_VIEWS = "views.sql"
# Named by its commit, so that a backup copied over the store does not replace it.
_SPARE = "state/manifest-{}.json"
_SPARES = _SPARE.format("[0-9]" * 8)
_KEPT_REPORTS = 30
_ROWS_PER_MEGABYTE = 1_500


class Store:
    """The committed state of a folder. A writer changes `manifest` and then calls `commit`."""

    def __init__(self, folder: str | Path) -> None:
        self.root = local_path(folder, "A store")
        if not manifest_paths(self.root):
            raise InputError(
                f"{folder} is not a store. `lexadapt run DUMPS --store DIR` makes one."
            )
        self.manifest = _newest_manifest(self.root)
        # Past this much memory for each thread, DuckDB works on disk.
        self.megabytes, self.spill = 200, self.root / ".spill"
        self._committed = self.manifest.files()

    def new_file(self, folder: str) -> str:
        return journal.new_file(self.root, folder)

    def owns(self, location: str) -> bool:
        path = Path(location).resolve()
        name = path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else ""
        is_fixed = name in (STORE_MANIFEST, LEXICON, _VIEWS, LATEST_REPORT)
        return is_fixed or Path(name).match(_SPARES) or bool(journal.OWN_NAME.fullmatch(name))

    def read(self, file: str) -> pl.LazyFrame:
        return self.scan([file])

    def scan(self, files: Iterable[str], path_column: str | None = None) -> pl.LazyFrame:
        paths = [self.root / file for file in files]
        return pl.scan_parquet(
            paths, glob=False, hive_partitioning=False, include_file_paths=path_column
        )

    def write(self, folder: str, table: pl.DataFrame) -> str:
        table.write_parquet(self.root / (file := self.new_file(folder)))
        return file

    def patterns(self, files: Iterable[str | None]) -> list[str]:
        """Paths as DuckDB takes them."""
        return [glob.escape(str(self.root / file)) for file in files if file]

    def lexicon(self, number: int) -> "Lexicon":
        """A version with its pins. Version 0 is the base."""
        from lexadapt.lexicon.file import load_lexicon

        version = self.manifest.find_version(number)
        return load_lexicon(self.root / (version.file if version else str(self.manifest.base)))

    def write_lexicon(self, lexicon: "Lexicon") -> str:
        lexicon.write(self.root / (file := self.new_file("versions")))
        return file

    def read_table(self, name: str) -> pl.DataFrame | None:
        file = self.manifest.tables.get(name)
        return self.read(file).collect() if file else None

    def write_table(self, name: str, table: pl.DataFrame, is_lasting: bool = False) -> None:
        """`forget` erases a table that its run does not write again, unless it `is_lasting`."""
        self.manifest.tables[name] = self.write("state", table)
        if is_lasting and name not in self.manifest.lasting_tables:
            self.manifest.lasting_tables.append(name)

    def erase_old_tables(self) -> None:
        manifest = self.manifest
        manifest.tables = {
            name: file
            for name, file in manifest.tables.items()
            if name in manifest.lasting_tables or file not in self._committed
        }

    def shard_files(self, name: str) -> list[str]:
        """The files of a table that `derive` made."""
        return [shard.derived[name] for shard in self.manifest.shards]

    def scan_shards(self, name: str) -> pl.LazyFrame:
        return self.scan(self.shard_files(name))

    def scan_reviews(self) -> pl.LazyFrame:
        """The reviews that count. There must be a shard."""
        return self.scan(shard.reviews for shard in self.manifest.shards)

    def shards_with(self, reviews: pl.Series) -> list[StoredShard]:
        """Those that hold any of these reviews."""
        shards = {str(self.root / each.reviews): each for each in self.manifest.shards}
        if not shards or reviews.is_empty():
            return []
        keys = self.scan(shards, "file").select("review", "file")
        files = among(keys, reviews.alias("review"))["file"].unique(maintain_order=True)
        return [shards[file] for file in files]

    def write_report(self, run: Run, page: str) -> None:
        run.report = f"reports/run-{run.number:05}.html"
        journal.note_files(self.root, [run.report])
        (self.root / "reports").mkdir(exist_ok=True)
        with atomic(self.root / run.report) as draft:  # `mute` writes a run's report again.
            draft.write_text(page, encoding="utf-8", errors="replace")
        for old in [each for each in self.manifest.runs if each.report][:-_KEPT_REPORTS]:
            old.report = None

    @contextmanager
    def connect(self, count_rows: int = 0) -> Iterator["Connection"]:
        """`count_rows` is how many a query compares at once: DuckDB cannot put all that on disk."""
        from lexadapt.runtime import database

        release_memory()
        with database.connect() as connection:
            megabytes = max(self.megabytes, count_rows // _ROWS_PER_MEGABYTE)
            database.limit_memory(connection, megabytes, self.spill)
            yield connection

    @contextmanager
    def views(self, *names: str) -> Iterator["Connection"]:
        """A connection with these views, as of `manifest`, committed or not."""
        with self.connect() as connection:
            load_views(connection, self.root, self.manifest, names)
            yield connection

    def commit(self, spare_readers: bool = True) -> None:
        """Files that go out of use stay until the next commit, unless readers are not spared."""
        manifest, files = self.manifest, self.manifest.files()
        added = [self.root / name for name in files - self._committed]
        for path in [*added, *{path.parent for path in added}]:
            flush(path)
        manifest.sizes = {
            name: manifest.sizes.get(name) or (self.root / name).stat().st_size
            for name in sorted(manifest.data_files())
        }
        retired = self._committed - files
        journal.note_files(self.root, [*retired, *manifest.retired])
        manifest.retired = sorted(retired or manifest.retired) if spare_readers else []
        manifest.count_commits += 1
        self._write_fixed_files()
        self._committed = files

    def tidy(self) -> None:
        """Remove what the store wrote and no longer needs, and finish an interrupted commit."""
        journal.remove_leftovers(self.root, self._committed | set(self.manifest.retired))
        shutil.rmtree(self.spill, ignore_errors=True)
        if self.manifest.format_version == FORMAT_VERSION:
            self._write_fixed_files()
            for spare in sorted(self.root.glob(_SPARES))[:-1]:
                spare.unlink()

    def _write_fixed_files(self) -> None:
        """All are drafted first, so that a full disk stops the whole commit or none of it."""
        manifest, current = self.manifest, self.manifest.current
        originals = {
            LEXICON: current.file if current else None,
            LATEST_REPORT: next(reversed(manifest.reports), None),
        }
        contents = {
            name: (self.root / file).read_bytes()
            for name, file in originals.items()
            if file and self.is_sound(file)
        }
        contents[_VIEWS] = views_script(self.root, manifest).encode()
        spare = _SPARE.format(f"{manifest.count_commits:08}")
        # The draft that is entered last takes its place first.
        contents |= dict.fromkeys([spare, STORE_MANIFEST], manifest.to_json().encode())
        with ExitStack() as drafts:
            for name, content in contents.items():
                path = self.root / name
                if not path.is_file() or path.read_bytes() != content:
                    drafts.enter_context(atomic(path)).write_bytes(content)
        if manifest.runs and not manifest.reports:
            (self.root / LATEST_REPORT).unlink(missing_ok=True)

    def is_sound(self, file: str) -> bool:
        path, size = self.root / file, self.manifest.sizes.get(file)
        return path.is_file() and size in (None, path.stat().st_size)


def manifest_paths(root: Path) -> list[Path]:
    return [path for path in (root / STORE_MANIFEST, *root.glob(_SPARES)) if path.is_file()]


def _newest_manifest(root: Path) -> Manifest:
    """A spare stands in for a manifest that is lost, damaged or restored from an old backup."""
    sound, faults = [], []
    for path in manifest_paths(root):
        try:
            sound.append(Manifest.read(path))
        except InputError:
            raise
        except (LexadaptError, FileNotFoundError) as fault:  # A run may have just removed a spare.
            faults.append(fault)
    if not sound:
        raise faults[0]
    return max(sound, key=lambda manifest: manifest.count_commits)
