"""`run`. Engines are loaded only once there is something to do."""

from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lexadapt.store.dumps import find_inputs, needs_a_look
from lexadapt.store.folder import LEXICON, Store, writing
from lexadapt.store.manifest import Run
from lexadapt.store.settings import COLUMNS, fingerprints, merge, pick

_EXIT_CODES = {"rejected": 1, "waiting": 2}


def run(
    source: Any,
    store: str | Path,
    *,
    force: bool = False,
    cluster: str | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """Take in what is new, adapt, check, and publish `store`/lexicon.parquet.

    `settings` are `base`, `method`, `select`, `tagger`, `lang`, `window`, `pins` and the keywords
    that describe the input. The store remembers them. A rejected candidate and a skipped dump
    raise nothing: see `status`, `skipped` and `exit_code` in the summary.
    """
    inputs = find_inputs(source)
    with writing(store, create=True) as opened:
        manifest = opened.manifest
        before, manifest.settings = manifest.settings, merge(manifest.settings, settings)
        own = {manifest.settings.get(name) for name in ("pins", "base")}
        inputs = [
            each for each in inputs if each.location not in own and not opened.owns(each.location)
        ]
        is_due = force or before != manifest.settings
        is_due |= not fingerprints(manifest.settings).items() <= manifest.digests.items()
        this = begin(opened, "run")
        if not is_due and not needs_a_look(manifest, inputs):
            return summarise(opened, this)

        from lexadapt.store.ledger import settle
        from lexadapt.store.update import Update

        dumps, shards = {dump.id: dump.modified for dump in manifest.dumps}, manifest.shards
        update = Update(opened, this)
        update.take_in(inputs, cluster, pick(before, COLUMNS) != pick(manifest.settings, COLUMNS))
        if is_due or this.inputs or dumps != {dump.id: dump.modified for dump in manifest.dumps}:
            settle(opened, this)
            update.publish(force)
            record(opened, this)
        else:  # Files were only touched, renamed or unreadable.
            manifest.shards = shards
        opened.commit()
        return summarise(opened, this)


def begin(store: Store, action: str) -> Run:
    """A run that finds things as the last one left them."""
    manifest = store.manifest
    started_at = datetime.now(UTC).isoformat(timespec="milliseconds")
    this = Run(len(manifest.runs) + 1, action, started_at, settings=manifest.settings)
    this.version = this.previous_version = manifest.version
    for last in manifest.runs[-1:]:
        this.count_reviews = last.count_reviews
        this.count_pos, this.count_neg = last.count_pos, last.count_neg
    return this


def record(store: Store, this: Run) -> None:
    elapsed = datetime.now(UTC) - datetime.fromisoformat(this.started_at)
    this.seconds = round(elapsed.total_seconds(), 2)
    store.manifest.runs.append(this)


def summarise(store: Store, this: Run) -> dict[str, Any]:
    """The run as schedulers see it. A rejection is repeated until something is done about it."""
    manifest = store.manifest
    summary: dict[str, Any] = asdict(this) | {
        "inputs": list(this.inputs.values()),
        "lexicon": str(store.root / LEXICON) if manifest.version else None,
        "report": this.report and str(store.root / this.report),
    }
    del summary["number"], summary["quoted"]
    if manifest.held_back not in (None, this.number):
        held = manifest.runs[(manifest.held_back or 0) - 1]
        summary |= {"status": held.status, "suspects": held.suspects}
        summary["message"] = (
            f"{this.message or 'Nothing new.'} Since run {held.number}: {held.message}"
        )
    summary["message"] = summary["message"] or "Nothing new."
    summary["exit_code"] = _EXIT_CODES.get(summary["status"], 2 if this.skipped else 0)
    return {"run": this.number if this.number <= len(manifest.runs) else None} | summary
