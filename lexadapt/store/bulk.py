"""`score -o DIR/`: an archive's scores as partitioned Parquet, carrying on after any stop.

Each input gets DIR/dump=NAME/part-N.parquet. A part is written whole or not at all, and is made
again only when its input, the lexicon or the options have changed.
"""

import io
import json
import logging
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Unpack
from urllib.parse import quote

import polars as pl
from filelock import FileLock, Timeout

from lexadapt.io import InputFile, write_bytes
from lexadapt.lexicon.file import is_built_in
from lexadapt.pipeline.batches import Batch
from lexadapt.pipeline.scoring import ScoreJob, ScoreOptions, plan_score_job, report_foreign
from lexadapt.runtime.errors import InputError, LexadaptError
from lexadapt.runtime.files import DRAFT_SUFFIX, local_path
from lexadapt.store.digests import digest, release
from lexadapt.store.ingest.inputs import Input, find_inputs
from lexadapt.text.tagging.folder import is_tagged_folder

log = logging.getLogger(__name__)

# The first says what the parts are made from, and the second holds a hash of their texts.
STARTED, DONE = "_started.json", "_SUCCESS"
# Parts that are to replace finished ones wait in a folder of this name, and end in it too, so that
# no reader of *.parquet sees them.
_NEXT = ".next"


def score_archive(
    archive: Sequence[str],
    folder: str | Path,
    lexicon: str = "general",
    *,
    is_lenient: bool = False,
    **options: Unpack[ScoreOptions],
) -> int:
    """Returns how many inputs could not be read. With `is_lenient`, they may lack kept columns."""
    out, job = local_path(folder, "A folder of scores"), plan_score_job(lexicon, **options)
    job = replace(job, reading=replace(job.reading, is_lenient=is_lenient))
    terms = digest(own.table.write_csv()) if (own := job.scoring.lexicon) else ""
    made_with = digest([repr(job.scoring), terms, repr(job.reading), job.by, release()])
    inputs = _inputs(archive, out, None if is_built_in(lexicon) else lexicon)
    out.mkdir(parents=True, exist_ok=True)
    count_failed = 0
    try:
        with FileLock(out / ".lock", blocking=False):
            for given in inputs:
                try:
                    _score_input(given, out, made_with, job)
                except InputError as error:
                    log.warning(f"Left {given.name} for next time: {error}")
                    count_failed += 1
            _remove_renamed(out, inputs)
    except Timeout:
        raise LexadaptError(f"Another job is writing the scores in {folder}.") from None
    return count_failed


def _inputs(archive: Sequence[str], out: Path, lexicon: str | None) -> list[Input]:
    """A tagged folder is one input. Earlier scores and the lexicon are none."""
    inputs = find_inputs([each for each in archive if not is_tagged_folder(each)])
    for name in filter(is_tagged_folder, archive):
        status, location = Path(name).stat(), str(Path(name).absolute())
        inputs.append(
            Input(name, location, [InputFile(name, location, 0, status.st_mtime_ns)], name)
        )

    def is_output(path: Path) -> bool:
        is_part = path.parent.parent == out and path.parent.name.startswith("dump=")
        return is_part or (lexicon is not None and path == Path(lexicon).resolve())

    return [each for each in inputs if not is_output(Path(each.location).resolve())]


def _partition(out: Path, given: Input) -> Path:
    # The hash keeps apart files of one name in different folders.
    name = quote(Path(given.location).name, safe="")[:200]
    return out / f"dump={name}-{digest(given.location)[:8]}"


def _score_input(given: Input, out: Path, made_with: str, job: ScoreJob) -> None:
    folder = work = _partition(out, given)
    recipe = json.dumps([given.location, given.size, given.modified, made_with])
    if _read(folder / STARTED) != recipe and (folder / DONE).exists():
        work = folder / _NEXT  # The old scores stay until the input has been read to its end.
        if not (given.size or given.frame) and json.loads(_read(folder / STARTED) or "[0, 0]")[1]:
            raise InputError("it is empty, as a failed export is. Its earlier scores stay.")
    if _read(work / STARTED) != recipe:
        _clear(work)
        _write(work / STARTED, recipe)
    if _read(work / DONE).partition(" ")[0] != str(len(_parts(work))):
        _remove_drafts(work)
        parts = list(job.map(partial(_score_part, work, job), given.frame or given.files))
        count_scored, count_foreign, texts = map(sum, zip(*parts, strict=True))
        _write(work / DONE, f"{len(parts)} {texts % 2**64:x}")
        log.info(f"{given.name}: scored {count_scored - count_foreign:,} reviews.")
        report_foreign(count_foreign)
    if work != folder:
        _clear(folder)
        for path in [work / STARTED, *_parts(work), work / DONE]:
            path.replace(folder / path.name.removesuffix(_NEXT))
    shutil.rmtree(folder / _NEXT, ignore_errors=True)


def _score_part(folder: Path, job: ScoreJob, batch: Batch) -> tuple[int, int, int]:
    """How many reviews it read, how many of them have no lexicon, and a hash of all its texts."""
    part = folder / f"part-{batch.number:06}.parquet{_NEXT if folder.name == _NEXT else ''}"
    texts = int(batch.reviews["text"].hash().sum())
    if part.exists():
        return 0, 0, texts
    scored = job.score(batch)
    # Ids are text, so that all partitions have one schema.
    scored.frame.cast({"id": pl.String}).write_parquet(content := io.BytesIO())
    write_bytes(part, content.getvalue())
    return scored.count_reviews, scored.count_foreign, texts


def _remove_renamed(out: Path, inputs: list[Input]) -> None:
    """Scores outlive their dump, unless it is here under another name and would count twice."""
    given = {_partition(out, each) for each in inputs}
    finished = defaultdict(list)
    for folder in given:
        for mark in _marks(folder) if (folder / DONE).exists() else ():
            finished[mark].append(folder)
    for folder in set(out.glob("dump=*")) - given:
        if any(_is_renamed(folder, twin) for mark in _marks(folder)[:1] for twin in finished[mark]):
            _clear(folder)
            with suppress(OSError):  # It may hold a user's file.
                folder.rmdir()


def _marks(folder: Path) -> list[str]:
    """The hash of an input's texts, once they have all been read; then its size and time."""
    with suppress(ValueError):
        _, size, modified, *_ = json.loads(_read(folder / STARTED))
        return [*_read(folder / DONE).split()[1:], f"{size} {modified}"]
    return []


def _is_renamed(old: Path, new: Path) -> bool:
    """Whether the old input is gone, and its reviews are the first of the new one."""
    if Path(json.loads(_read(old / STARTED))[0]).exists():
        return False
    if not (parts := _parts(old)):
        return True
    rows, twins = pl.scan_parquet(parts, glob=False), pl.scan_parquet(_parts(new), glob=False)
    # A text file's id is its path. With no hash of the texts, the scores must agree too.
    ids = pl.col("id").str.replace(r".*[/\\](.*\.txt)$", "$1")
    cells = [ids] if _read(old / DONE).split()[1:] else [ids, pl.exclude("id")]
    digest_rows = pl.struct(cells).hash().sum()
    count, own = rows.select(pl.len(), digest_rows).collect().row(0)
    return own == twins.head(count).select(digest_rows).collect().item()


def _clear(folder: Path) -> None:
    """The marker goes last, so that a stop leaves no part that passes for a good one."""
    _remove_drafts(folder)
    for path in [folder / DONE, *_parts(folder), folder / STARTED]:
        path.unlink(missing_ok=True)


def _remove_drafts(folder: Path) -> None:
    for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
        draft.unlink()


def _parts(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"part-??????.parquet{_NEXT if folder.name == _NEXT else ''}"))


def _write(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.is_file() else ""
