"""The nightly job: re-adapt on the dumps, then score whatever the published lexicon has not.

    python -m jobs.nightly DUMPS STORE [--scores DIR]

It prints the run's summary as JSON and exits as `lexadapt run` does. Settings are the store's own.
"""

import argparse
import json
import sys
from pathlib import Path

import lexadapt
from jobs.bulk_score import exit_with, score_archive


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps")
    parser.add_argument("store", type=Path)
    parser.add_argument("--scores", type=Path, help="Keep the dumps' scores in this folder.")
    parser.add_argument("--cluster", metavar="ADDRESS")
    args = parser.parse_args()

    summary = lexadapt.run(args.dumps, args.store, cluster=args.cluster)
    print(json.dumps(summary), flush=True)
    failed = 0
    if args.scores and summary["lexicon"]:
        failed = score_archive([args.dumps], args.scores, summary["lexicon"], args.cluster)
    return summary["exit_code"] or (2 if failed else 0)


if __name__ == "__main__":
    sys.exit(exit_with(main))
