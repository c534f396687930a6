"""Where the shipped `data/` and `sql/` folders are."""

import csv
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries both folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
SQL = _ROOT / "sql"


def read_list(path: Path) -> list[dict[str, str]]:
    """The rows of a shipped word list: tab-separated, with a header, never quoted."""
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
