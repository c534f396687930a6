"""Lexicons to and from CSV, TSV, workbooks, plain Parquet, VADER, AFINN and SO-CAL files.

`sheet` and `socal` make `entries` of a file's rows, and `reading` chooses between them.
`importing` and `exporting` are the two verbs.
"""

from lexadapt.tools.formats.entries import report_skipped
from lexadapt.tools.formats.reading import read_entries

__all__ = ["read_entries", "report_skipped"]
