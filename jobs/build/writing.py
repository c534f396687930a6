"""Where and how the jobs write the tables of `data/`."""

from pathlib import Path

import polars as pl

from lexadapt.languages.packs import Pack
from lexadapt.runtime.files import atomic


def pack_path(pack: Pack, name: str) -> Path:
    if not pack.folder:
        raise SystemExit(f"There is no data/{pack.code}/pack.toml.")
    return pack.folder / name


def write_table(table: pl.DataFrame, path: Path) -> None:
    """As small as can be, since it ships in the wheel."""
    with atomic(path) as draft:
        table.write_parquet(draft, compression_level=19)
