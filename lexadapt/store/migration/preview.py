"""A store of format 1 as it will be once migrated, made in a temporary folder."""

import os
import shutil
from pathlib import Path

from lexadapt.mentions.sets import load_aspects
from lexadapt.runtime.files import STORE_MANIFEST
from lexadapt.store.announcing import announce
from lexadapt.store.folder import Store
from lexadapt.store.migration.files import upgrade_files
from lexadapt.store.publish.scores import refresh_scores


def preview(store: Store, folder: Path, with_scores: bool) -> Store:
    link = os.symlink if os.name == "posix" else shutil.copyfile
    for file in [STORE_MANIFEST, *store.manifest.data_files()]:
        (folder / file).parent.mkdir(exist_ok=True)
        link(store.root / file, folder / file)
    copy = Store(folder)
    upgrade_files(copy)
    if with_scores:
        copy.manifest.scored_version = copy.manifest.version or 0
        refresh_scores(copy, load_aspects(None))
        announce(copy, copy.manifest.runs[-1])
    return copy
