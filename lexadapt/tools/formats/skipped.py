"""The report of the entries that could not be carried over."""

import logging
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexadapt.io.output.writing import write_frames

log = logging.getLogger(__name__)

_SHOWN = 5


class Skipped(NamedTuple):
    """An entry that was left out. `place` is its file and row, or on export its word class."""

    place: str
    entry: str
    reason: str


def report_skipped(skipped: list[Skipped], path: str | Path | None = None) -> None:
    """Log a line for each reason, and write every entry to `path` if there is one."""
    table = pl.DataFrame(skipped, dict.fromkeys(Skipped._fields, pl.String), orient="row")
    for (reason,), group in table.group_by("reason", maintain_order=True):
        shown = [f"{entry[:60]!r} ({place})" for place, entry, _ in group.head(_SHOWN).rows()]
        more = ", ..." if len(group) > _SHOWN else ""
        log.warning(f"Left out {len(group):,}, as {reason}: {', '.join(shown)}{more}")
    if path:
        write_frames([table], path)
