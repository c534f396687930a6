"""Score an archive into partitioned Parquet, carrying on where an earlier run stopped.

    python -m jobs.bulk_score ARCHIVE... -o DIR [--lexicon FILE] [--keep COLUMN]

It is `lexadapt score ARCHIVE... -o DIR/`, and takes all of that command's options.
"""

import argparse
import sys

from lexadapt.cli import main as lexadapt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("-o", "--output", metavar="DIR", required=True)
    args, others = parser.parse_known_args()
    sys.argv[1:] = ["score", *others, "--output", f"{args.output}/"]
    lexadapt()


if __name__ == "__main__":
    main()
