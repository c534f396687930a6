"""`tag`."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Unpack

from lexadapt.io.options import ColumnOptions, Source, read_options
from lexadapt.lexicon.languages import language_code
from lexadapt.pipeline.batches import Batch, map_batches
from lexadapt.runtime.files import atomic, local_path
from lexadapt.text.tagging.folder import folder_shard, refuse_other_content, write_manifest
from lexadapt.text.tagging.texts import Tagging

log = logging.getLogger(__name__)


def tag(
    source: Source,
    output: str | Path,
    *,
    tagger: str | None = None,
    lang: str | None = None,
    keep: str | Sequence[str] | None = None,
    cluster: str | None = None,
    **columns: Unpack[ColumnOptions],
) -> None:
    """Write the reviews' tokens to the folder `output`, which the other verbs take as `source`."""
    folder = local_path(output, "A tagged folder")
    refuse_other_content(folder)
    tagging = Tagging(tagger or "builtin", lang and language_code(lang), is_forced=bool(lang))
    options = read_options(labels=True, keep=keep, **columns)
    with atomic(folder) as draft:
        (draft / "reviews").mkdir(parents=True)
        work = partial(_write_tagged, folder=draft.absolute())
        sizes, tokens, foreign = zip(
            *map_batches(work, source, options, tagging, cluster), strict=True
        )
        write_manifest(draft, tagging.tagger, sizes)
    log.info(f"Tagged {sum(tokens):,} tokens in {sum(sizes):,} reviews.")
    if sum(foreign):
        log.warning(f"{sum(foreign):,} reviews are in an unknown language and have no tokens.")


def _write_tagged(batch: Batch, folder: Path) -> tuple[int, int, int]:
    stored = folder_shard(folder, batch.number, batch.tagger).write(batch.reviews, batch.tokens)
    return len(stored), int(stored["count_tokens"].sum()), stored["language"].null_count()
