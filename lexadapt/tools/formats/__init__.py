"""Lexicons to and from CSV, TSV, workbooks, plain Parquet, VADER, AFINN and SO-CAL files.

`sheet` and `socal` make `entries` of a file's rows, `reading` chooses between
them, and `importing` and `exporting` are the two verbs.
"""

from lexadapt.tools.formats.entries import Entries, Skipped, report_skipped
from lexadapt.tools.formats.reading import read_entries

__all__ = ["Entries", "Skipped", "read_entries", "report_skipped"]
