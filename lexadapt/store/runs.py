"""A run's record, and its summary for people and schedulers."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from lexadapt.store.folder import LEXICON, Store
from lexadapt.store.records import Run

_EXIT_CODES = {"rejected": 1, "waiting": 2}
_NAMED_DUMPS = 10


def begin(store: Store, action: str) -> Run:
    """A run that finds things as the last one left them."""
    manifest = store.manifest
    started_at = datetime.now(UTC).isoformat(timespec="milliseconds")
    run = Run(len(manifest.runs) + 1, action, started_at, settings=manifest.settings.given())
    run.version = run.previous_version = manifest.version
    for last in manifest.runs[-1:]:
        run.count_reviews = last.count_reviews
        run.count_pos, run.count_neg = last.count_pos, last.count_neg
    return run


def held_dumps(store: Store) -> list[dict[str, str]]:
    return [
        {"id": dump.id, "name": dump.name, "reason": str(dump.reason)}
        for dump in store.manifest.dumps
        if dump.status == "held"
    ]


def describe_held(held: Sequence[dict[str, str]]) -> list[str]:
    lines = [f"Held back {each['name']}: {each['reason']}" for each in held[:_NAMED_DUMPS]]
    return lines + [f"So are {len(held) - len(lines):,} more."] * (len(held) > len(lines))


def summarise_run(store: Store, run: Run) -> dict[str, Any]:
    """A rejection is repeated until something is done about it."""
    manifest, held = store.manifest, held_dumps(store)
    status, suspects, lines = run.status, run.suspects, [run.message or "Nothing new."]
    if manifest.held_back not in (None, run.number):
        earlier = manifest.runs[(manifest.held_back or 0) - 1]
        status, suspects = earlier.status, earlier.suspects
        lines[0] += f" Since run {earlier.number}: {earlier.message}"
    # Those of a run that is over are held or dropped by now, unless its lexicon was rejected.
    accepted = {dump.id for dump in manifest.dumps if dump.status == "accepted"}
    suspects = [each for each in suspects if each["id"] in accepted]
    if suspects:
        lines.append(f"Suspect: {', '.join(each['name'] for each in suspects)}.")
    lines += [line for line in describe_held(held) if line not in lines[0]]
    if run.rows["read"]:
        parts = (f"{count:,} {name}" for name, count in run.rows.items() if name != "read")
        lines.append(f"Read {run.rows['read']:,} rows = {' + '.join(parts)}.")
    lines += [each["message"] for each in run.doubts[:_NAMED_DUMPS]]
    status = "rejected" if held else status
    if suspects := [*held, *suspects]:
        ids, root = " ".join(each["id"] for each in suspects), shlex.quote(str(store.root))
        lines.append(f"To leave out: lexadapt drop {ids} --store {root}")
    if status == "rejected":
        lines.append("To go ahead all the same, run again with --force.")
    fields = asdict(run)
    del fields["number"]
    return (
        {"run": run.number if run.number <= len(manifest.runs) else None}
        | fields
        | {
            "status": status,
            "message": "\n".join(lines),
            "inputs": list(run.inputs.values()),
            "suspects": suspects,
            "report": run.report and str(store.root / run.report),
            "lexicon": str(store.root / LEXICON) if manifest.version else None,
            "exit_code": _EXIT_CODES.get(status, 2 if run.skipped else 0),
            "scored_version": manifest.scored_version,
            "alerts": [],
            "undelivered": [],
        }
    )
