"""A store's folder: one writer at a time, and one file whose replacement commits everything.

Other files get a new name, are never changed, and mean nothing until the manifest lists them.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from polars.exceptions import PolarsError

from lexadapt.errors import InputError, LexadaptError
from lexadapt.files import DRAFT_SUFFIX, STORE_MANIFEST, atomic, flush
from lexadapt.store.manifest import Manifest
from lexadapt.store.views import views_script

LEXICON = "lexicon.parquet"
VIEWS = "views.sql"
_LOCK = ".lock"
_SPILL = ".spill"
_FOLDERS = ("reviews", "tokens", "counts", "sightings", "state", "versions", "reports")


class Store:
    """The committed state of a folder. A writer changes `manifest` and then calls `commit`."""

    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).expanduser().resolve()
        if not (self.root / STORE_MANIFEST).is_file():
            raise InputError(f"{root} is not a store. `lexadapt run DUMPS --store DIR` makes one.")
        self.manifest = Manifest.read(self.root / STORE_MANIFEST)
        self.spill = self.root / _SPILL
        self._committed = self.manifest.files()

    def new_file(self, folder: str) -> str:
        return new_file(self.root, folder)

    def owns(self, location: str) -> bool:
        path = Path(location).resolve()
        own = (STORE_MANIFEST, LEXICON, VIEWS, *_FOLDERS)
        return any(path.is_relative_to(self.root / name) for name in own)

    def commit(self, spare_readers: bool = True) -> None:
        """Files that go out of use stay until the next commit, unless readers are not spared."""
        files = self.manifest.files()
        added = [self.root / name for name in files - self._committed]
        for path in [*added, *{path.parent for path in added}]:
            flush(path)
        retired = self._committed - files
        self.manifest.retired = sorted(retired or self.manifest.retired) if spare_readers else []
        # The copies are drafted first, so that a full disk stops all of the commit or none.
        with self._copies(), atomic(self.root / STORE_MANIFEST) as draft:
            draft.write_text(self.manifest.to_json(), encoding="utf-8")
        self._committed = files

    def tidy(self) -> None:
        """Remove what the manifest does not list, and finish a commit that was cut short."""
        kept = self._committed | set(self.manifest.retired)
        for folder in _FOLDERS:
            for path in (self.root / folder).glob("*"):
                if f"{folder}/{path.name}" not in kept and path.is_file():
                    path.unlink()
        for path in self.root.glob(f".*{DRAFT_SUFFIX}"):
            path.unlink()
        shutil.rmtree(self.spill, ignore_errors=True)
        with self._copies():
            pass

    @contextmanager
    def _copies(self) -> Iterator[None]:
        """On leaving, bring the two files with fixed names into line with the manifest."""
        contents = {VIEWS: views_script(self.root).encode()}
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
    return f"{folder}/{uuid.uuid4().hex}.parquet"


@contextmanager
def writing(folder: str | Path, create: bool = False) -> Iterator[Store]:
    """The store, locked. Whatever is not committed inside the block is undone."""
    root = Path(folder).expanduser().resolve()
    if not create or (root / STORE_MANIFEST).exists():
        Store(folder)
    elif root.is_file() or _holds_other_files(root):
        raise InputError(f"{folder} is not a store and is not empty. Name a new or empty folder.")
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(root / _LOCK, blocking=False):
            if not (root / STORE_MANIFEST).exists():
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
