"""Score an archive into partitioned Parquet, carrying on where an earlier run stopped.

    python -m jobs.bulk_score ARCHIVE... -o DIR [--lexicon FILE] [--keep COLUMN]

Each input file gets DIR/dump=NAME/part-N.parquet. A part is written whole or not at all, and is
made again only when its file, the lexicon or the options have changed.
"""

import argparse
import json
import logging
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl
from filelock import FileLock, Timeout

from lexadapt.io.options import read_options
from lexadapt.lexicon.file import is_built_in
from lexadapt.pipeline.batches import Batch, map_batches
from lexadapt.pipeline.scoring import score_batch
from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.files import DRAFT_SUFFIX, atomic
from lexadapt.scoring.plan import Scoring, plan_scoring
from lexadapt.store.dumps import find_inputs
from lexadapt.store.settings import digest, file_digest, release

log = logging.getLogger("lexadapt.jobs")

STARTED, DONE = "_started.json", "_SUCCESS"


def score_archive(
    archive: Sequence[str], out: Path, lexicon: str, cluster: str | None = None, **columns: Any
) -> int:
    """Returns the number of files that could not be read."""
    made_with = lexicon if is_built_in(lexicon) else file_digest(lexicon, "--lexicon")
    scoring, options = plan_scoring(lexicon), read_options(**columns)
    out, failed = out.resolve(), 0
    inputs = [
        each for each in find_inputs(archive) if out not in Path(each.location).resolve().parents
    ]
    out.mkdir(parents=True, exist_ok=True)
    with FileLock(out / ".lock", blocking=False):
        for each in inputs:
            # The hash keeps apart files of one name in different folders.
            name = f"{quote(Path(each.location).name, safe='')[:200]}-{digest(each.location)[:8]}"
            folder = out / f"dump={name}"
            recipe = [each.location, each.size, each.modified, made_with, repr(options), release()]
            _start(folder, json.dumps(recipe))
            if (folder / DONE).exists():
                continue
            work = partial(_score_part, folder=folder, scoring=scoring, keep=options.keep)
            try:
                count = sum(map_batches(work, each.files, options, scoring.tagging, cluster))
            except InputError as error:
                log.warning(f"Left {each.name} for next time: {error}")
                failed += 1
                continue
            (folder / DONE).touch()
            log.info(f"{each.name}: scored {count:,} reviews.")
    return failed


def _start(folder: Path, recipe: str) -> None:
    """Keep only the finished parts that were made in the same way."""
    marker = folder / STARTED
    for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
        draft.unlink()
    if not marker.exists() or marker.read_text() != recipe:
        for stale in [marker, folder / DONE, *folder.glob("part-*.parquet")]:
            stale.unlink(missing_ok=True)
        with atomic(marker) as draft:
            draft.write_text(recipe)


def _score_part(batch: Batch, folder: Path, scoring: Scoring, keep: Sequence[str]) -> int:
    part = folder / f"part-{batch.number:06}.parquet"
    if part.exists():
        return 0
    # Ids are text, so that all partitions have one schema.
    scores = score_batch(batch, scoring, keep).frame.cast({"id": pl.String})
    with atomic(part) as draft:
        scores.write_parquet(draft)
    return len(scores)


def exit_with(main: Callable[[], int]) -> int:
    """A job's exit code, with messages and errors as the command line gives them."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("lexadapt").setLevel(logging.INFO)
    try:
        return main()
    except Timeout:
        log.error("Error: another job is writing these scores.")
        return 1
    except (LexadaptError, OSError) as error:
        log.error(f"Error: {error}")
        return 2 if isinstance(error, InputError) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--lexicon", default="general")
    parser.add_argument("--text", action="append", metavar="COLUMN")
    parser.add_argument("--id", metavar="COLUMN")
    parser.add_argument("--keep", action="append", metavar="COLUMN")
    parser.add_argument("--cluster", metavar="ADDRESS")
    args = parser.parse_args()
    columns = {"text": args.text, "id": args.id, "keep": args.keep}
    return (
        2 if score_archive(args.archive, args.output, args.lexicon, args.cluster, **columns) else 0
    )


if __name__ == "__main__":
    sys.exit(exit_with(main))
