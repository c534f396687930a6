"""Score an archive into partitioned Parquet, carrying on where an earlier run stopped.

    python -m jobs.bulk_score ARCHIVE... -o DIR [--lexicon FILE] [--keep COLUMN]

It does what `lexadapt score ARCHIVE... -o DIR/` does.
"""

import argparse
import sys

from jobs.exiting import exit_with
from lexadapt.store.bulk import score_archive


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="+")
    parser.add_argument("-o", "--output", dest="folder", metavar="DIR", required=True)
    parser.add_argument("--lexicon", default="general")
    parser.add_argument("--text", action="append", metavar="COLUMN")
    parser.add_argument("--id", metavar="COLUMN")
    parser.add_argument("--keep", action="append", metavar="COLUMN")
    parser.add_argument("--cluster", metavar="ADDRESS")
    return 2 if score_archive(**vars(parser.parse_args())) else 0


if __name__ == "__main__":
    sys.exit(exit_with(main))
