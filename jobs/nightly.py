"""The nightly job: re-adapt on the dumps, then score whatever the published lexicon has not.

    python -m jobs.nightly DUMPS STORE [--scores DIR] [--keep COLUMN]

It prints the run's summary as JSON and exits as `lexadapt run` does. Settings are the store's own.
"""

import argparse
import json
import sys

import lexadapt
from jobs.exiting import exit_with
from lexadapt.store.bulk import score_archive


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps")
    parser.add_argument("store")
    parser.add_argument("--scores", metavar="DIR", help="Keep the dumps' scores in this folder.")
    parser.add_argument("--keep", action="append", metavar="COLUMN")
    parser.add_argument("--cluster", metavar="ADDRESS")
    args = parser.parse_args()

    summary = lexadapt.run(args.dumps, args.store, keep=args.keep, cluster=args.cluster)
    print(json.dumps(summary), flush=True)
    count_failed = 0
    if args.scores and summary["lexicon"]:
        shared = {name: summary["settings"].get(name) for name in ("text", "id", "keep", "table")}
        count_failed = score_archive(
            [args.dumps],
            args.scores,
            summary["lexicon"],
            cluster=args.cluster,
            is_lenient=True,
            **shared,
        )
    return summary["exit_code"] or (2 if count_failed else 0)


if __name__ == "__main__":
    sys.exit(exit_with(main))
