"""An older store as it will be once migrated, made in a temporary folder."""

import os
import shutil
from pathlib import Path

from lexadapt.runtime.files import STORE_MANIFEST
from lexadapt.store.folder import Store
from lexadapt.store.migration.files import upgrade_files
from lexadapt.store.runs import begin
from lexadapt.store.update import Update


def preview(store: Store, folder: Path, with_scores: bool) -> Store:
    link = os.symlink if os.name == "posix" else shutil.copyfile
    for file in [STORE_MANIFEST, *store.manifest.data_files()]:
        (folder / file).parent.mkdir(exist_ok=True)
        link(store.root / file, folder / file)
    copy = Store(folder)
    manifest = copy.manifest
    upgrade_files(copy)
    files = {name: getattr(manifest.settings, name) for name in ("base", "pins", "aspects")}
    gone = (
        name for name, path in files.items() if path and os.sep in path and not Path(path).exists()
    )
    manifest.settings = manifest.settings.merged(dict.fromkeys(gone))
    update = Update(copy, begin(copy, "run"))
    update.settle()
    if with_scores:
        manifest.scored_version = manifest.version or 0
        update.report(manifest.runs[-1])
    return copy
