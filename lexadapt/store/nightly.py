"""`run`. Engines are loaded only once there is something to do."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from lexadapt.io.options import Source
from lexadapt.runtime.errors import InputError
from lexadapt.store.alerts.giving import give_alerts
from lexadapt.store.ingest.dumps import needs_a_look
from lexadapt.store.ingest.inputs import Input, find_inputs
from lexadapt.store.locking import writing
from lexadapt.store.manifest import Manifest
from lexadapt.store.records import Run
from lexadapt.store.runs import begin, summarise_run
from lexadapt.store.settings import (
    CONVENTION_FLAGS,
    READING_FLAGS,
    Reading,
    SettingKeywords,
    changed_settings,
)

if TYPE_CHECKING:
    from lexadapt.store.ingest.intake import Intake

log = logging.getLogger(__name__)


def run(
    dumps: Source,
    store: str | Path,
    *,
    source: str | None = None,
    force: bool = False,
    cluster: str | None = None,
    show: Callable[[dict[str, Any]], None] | None = None,
    **settings: Unpack[SettingKeywords],
) -> dict[str, Any]:
    """Take in what is new, adapt, check, score, and publish `store`/lexicon.parquet.

    `source` names the source of these dumps, and the keywords that describe them are then for it
    alone. The store remembers its settings. A rejection and a skipped dump raise nothing: see
    `status`, `suspects`, `skipped` and `exit_code` in the summary. An alert counts as given once
    `show` has had the summary.
    """
    if not str(store):
        raise InputError("run takes the dumps, and then the folder of the store.")
    source = str(source or "").strip() or None
    changes, inputs = changed_settings(settings), find_inputs(dumps)
    flags = {
        name: changes.pop(name) if source else changes[name]
        for name in changes.keys() & (READING_FLAGS if source else CONVENTION_FLAGS)
    }
    with writing(store, create=True, force=force) as opened:
        manifest = opened.manifest
        before, manifest.settings = manifest.settings, manifest.settings.merged(changes)
        own = [getattr(manifest.settings, name) for name in ("pins", "base", "aspects", "topics")]
        inputs = [
            each for each in inputs if each.location not in own and not opened.owns(each.location)
        ]
        has_new_flags = _set_source_flags(manifest, inputs, source, flags)
        has_new_flags |= before.reading(Reading()) != manifest.settings.reading(Reading())
        is_due = force or has_new_flags or before != manifest.settings
        is_due |= not manifest.settings.fingerprints().items() <= manifest.digests.items()
        this = begin(opened, "run")
        if not is_due and not needs_a_look(manifest, inputs, source):
            return give_alerts(opened, summarise_run(opened, this), show)

        from lexadapt.store.ingest.intake import Intake
        from lexadapt.store.rows import reviews_of
        from lexadapt.store.update import Update

        update = Update(opened, this, cluster)
        intake = Intake(opened, this, update.texts, source, flags, cluster)
        intake.take(inputs)
        _check_intake(intake, this, has_new_flags or not manifest.dumps)
        if not is_due and all(each.placed_as for each in manifest.dumps):
            opened.commit()  # Files were only touched, renamed or unreadable.
            return give_alerts(opened, summarise_run(opened, this), show)
        forced = [each for each in manifest.dumps if force and each.status == "held"]
        for dump in forced:
            dump.take_in()
        update.settle(reviews_of(opened, [*forced, *intake.extended]), force)
        intake.account()
        update.publish(force)
        return give_alerts(opened, update.commit(is_ordinary=not is_due), show)


def _set_source_flags(
    manifest: Manifest, inputs: list[Input], source: str | None, flags: dict[str, Any]
) -> bool:
    """Give the flags to the named source, or else to those of the inputs that the store has."""
    seen = {
        manifest.locations[each.location].dump
        for each in inputs
        if each.location in manifest.locations
    }
    sources = {source} if source else {dump.named for dump in manifest.dumps if dump.id in seen}
    is_changed = False
    if source and source not in manifest.named_sources:
        manifest.named_sources.append(source)
        is_changed = any(each.named == source for each in manifest.dumps)
    for name in sources if flags else ():
        before = manifest.source_flags.get(name, Reading())
        manifest.source_flags[name] = replace(before, **flags)
        is_changed |= manifest.source_flags[name] != before
    return is_changed


def _check_intake(intake: "Intake", this: Run, may_be_mistyped: bool) -> None:
    """A flag that suits no dump must not be remembered."""
    if may_be_mistyped and this.skipped and not this.inputs:
        raise InputError(this.skipped[0]["reason"])
    if may_be_mistyped and intake.absent_columns:
        raise InputError(f"None of these dumps has a column {min(intake.absent_columns)!r}.")
    for fault in this.skipped:
        log.warning(f"Left {fault['name']} for next time: {fault['reason']}")
