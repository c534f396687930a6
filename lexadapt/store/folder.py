"""A store's folder: one writer at a time, and one file whose replacement commits everything.

Other files get a new name, are never changed, and mean nothing until the manifest lists them.
"""

import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from polars.exceptions import PolarsError

from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.files import DRAFT_SUFFIX, STORE_MANIFEST, atomic, flush
from lexadapt.store.manifest import Manifest
from lexadapt.store.views import views_script

LEXICON = "lexicon.parquet"
VIEWS = "views.sql"
_LOCK = ".lock"
_SPILL = ".spill"
_JOURNAL = ".journal"  # Names the files that may go if the manifest does not list them.
_SPARE = "_store.spare.json"
_OWN_NAME = re.compile(r"[a-z]+/[0-9a-f]{32}\.parquet|reports/run-\d{5,}\.html")


class Store:
    """The committed state of a folder. A writer changes `manifest` and then calls `commit`."""

    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).expanduser().resolve()
        if not _manifests(self.root):
            raise InputError(f"{root} is not a store. `lexadapt run DUMPS --store DIR` makes one.")
        self.manifest = _newest_manifest(self.root)
        self.spill = self.root / _SPILL
        self._committed = self.manifest.files()

    def new_file(self, folder: str) -> str:
        return new_file(self.root, folder)

    def owns(self, location: str) -> bool:
        path = Path(location).resolve()
        name = path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else ""
        return name in (STORE_MANIFEST, _SPARE, LEXICON, VIEWS) or bool(_OWN_NAME.fullmatch(name))

    def commit(self, spare_readers: bool = True) -> None:
        """Files that go out of use stay until the next commit, unless readers are not spared."""
        files = self.manifest.files()
        added = [self.root / name for name in files - self._committed]
        for path in [*added, *{path.parent for path in added}]:
            flush(path)
        retired = self._committed - files
        note_files(self.root, [*retired, *self.manifest.retired])
        self.manifest.count_commits += 1
        self.manifest.retired = sorted(retired or self.manifest.retired) if spare_readers else []
        # The copies are drafted first, so that a full disk stops all of the commit or none.
        with self._copies(), atomic(self.root / STORE_MANIFEST) as draft:
            draft.write_text(self.manifest.to_json(), encoding="utf-8")
        self._committed = files

    def tidy(self) -> None:
        """Remove what the store wrote and no longer needs, and finish an interrupted commit."""
        kept = self._committed | set(self.manifest.retired)
        if (journal := self.root / _JOURNAL).exists():
            for name in set(journal.read_text(encoding="utf-8").split()) - kept:
                if _OWN_NAME.fullmatch(name):
                    (self.root / name).unlink(missing_ok=True)
            journal.unlink()
        for folder in (self.root, self.root / "versions"):
            for path in folder.glob(f".{'[0-9a-f]' * 32}{DRAFT_SUFFIX}"):
                path.unlink()
        shutil.rmtree(self.spill, ignore_errors=True)
        with self._copies(STORE_MANIFEST):
            pass

    @contextmanager
    def _copies(self, *also: str) -> Iterator[None]:
        """On leaving, bring the files with fixed names into line with the manifest."""
        contents = {VIEWS: views_script(self.root).encode()}
        contents |= dict.fromkeys([_SPARE, *also], self.manifest.to_json().encode())
        if current := self.manifest.current:
            contents[LEXICON] = (self.root / current.file).read_bytes()
        with ExitStack() as drafts:
            for name, content in contents.items():
                path = self.root / name
                if not path.is_file() or path.read_bytes() != content:
                    drafts.enter_context(atomic(path)).write_bytes(content)
            yield


def new_file(root: Path, folder: str) -> str:
    (root / folder).mkdir(exist_ok=True)
    note_files(root, [name := f"{folder}/{uuid.uuid4().hex}.parquet"])
    return name


def note_files(root: Path, names: Iterable[str]) -> None:
    """Only files noted here are ever removed: never a user's, nor those of a later commit."""
    with (root / _JOURNAL).open("a", encoding="utf-8") as journal:
        journal.write("".join(f"\n{name}" for name in names))


def _manifests(root: Path) -> list[Path]:
    return [root / name for name in (STORE_MANIFEST, _SPARE) if (root / name).is_file()]


def _newest_manifest(root: Path) -> Manifest:
    """The spare stands in for a manifest that is lost, damaged or restored from an old backup."""
    sound, faults = [], []
    for path in _manifests(root):
        try:
            sound.append(Manifest.read(path))
        except InputError:
            raise
        except LexadaptError as fault:
            faults.append(fault)
    if not sound:
        raise faults[0]
    return max(sound, key=lambda manifest: manifest.count_commits)


@contextmanager
def writing(folder: str | Path, create: bool = False) -> Iterator[Store]:
    """The store, locked. Whatever is not committed inside the block is undone."""
    root = Path(folder).expanduser().resolve()
    if not create or _manifests(root):
        Store(folder)
    elif root.is_file() or _holds_other_files(root):
        raise InputError(f"{folder} is not a store and is not empty. Name a new or empty folder.")
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / _LOCK, blocking=False):
            if not _manifests(root):
                with atomic(root / STORE_MANIFEST) as draft:
                    draft.write_text(Manifest().to_json(), encoding="utf-8")
            (store := Store(root)).tidy()
            try:
                yield store
            except BaseException:
                with suppress(OSError):
                    Store(root).tidy()
                raise
            store.tidy()
    except Timeout:
        raise LexadaptError(
            f"Another run is using {folder}. Try again when it has ended."
        ) from None
    except (OSError, PolarsError) as error:
        raise LexadaptError(f"Cannot update the store {folder}: {error}") from error


def _holds_other_files(root: Path) -> bool:
    names = set(os.listdir(root)) if root.is_dir() else set()  # noqa: PTH208
    others = {name for name in names if not name.startswith(".") and name != "lost+found"}
    # Another first run may have written its manifest a moment ago.
    return bool(others) and STORE_MANIFEST not in names
