"""Where the shipped `data/` and `sql/` folders are."""

import csv
import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries both folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
SQL = _ROOT / "sql"
PACKS_VARIABLE = "LEXADAPT_PACKS"


def pack_roots() -> list[Path]:
    """The folders that hold language packs: ours, then any that the variable lists, as in PATH."""
    own = os.environ.get(PACKS_VARIABLE, "").split(os.pathsep)
    return [DATA, *map(Path, filter(None, own))]


def read_list(path: Path) -> list[dict[str, str]]:
    """The rows of a shipped word list: tab-separated, with a header, never quoted."""
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
