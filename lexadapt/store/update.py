"""The work of a run that has something to do: from new dumps to a report, ready to commit."""

import logging

from lexadapt.adapting import Settings
from lexadapt.adapting.counts import class_sizes
from lexadapt.runtime.errors import InputError
from lexadapt.store import ledger
from lexadapt.store.dumps import Input
from lexadapt.store.evidence import gather_evidence
from lexadapt.store.folder import Store
from lexadapt.store.intake import Intake
from lexadapt.store.manifest import Run
from lexadapt.store.pins import read_pins
from lexadapt.store.report import write_report
from lexadapt.store.settings import ADAPTING, digest, fingerprints, pick
from lexadapt.store.versions import Publisher

log = logging.getLogger(__name__)


class Update:
    """Checks the store's settings and pins, before any review is read."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._run = store, run
        remembered = store.manifest.settings
        self._digests = fingerprints(remembered)
        self._settings = Settings(**pick(remembered, ADAPTING))
        self._tagging = self._settings.tagging(remembered.get("tagger"), remembered.get("lang"))
        self._pins = read_pins(remembered.get("pins"))

    def take_in(self, inputs: list[Input], cluster: str | None, has_new_columns: bool) -> None:
        store, run = self._store, self._run
        reviews = Intake(store, run).new_reviews(inputs)
        ledger.add_reviews(store, run, reviews, self._tagging, cluster)
        # A mistyped flag must not be remembered.
        if run.skipped and not run.inputs and (has_new_columns or not store.manifest.dumps):
            raise InputError(run.skipped[0]["reason"])
        for fault in run.skipped:
            log.warning(f"Left {fault['name']} for next time: {fault['reason']}")

    def publish(self, force: bool = False) -> None:
        """The ledger must be settled first."""
        store, manifest, run = self._store, self._store.manifest, self._run
        evidence = gather_evidence(store, self._settings, self._tagging)
        is_undated = len(evidence.reviews) and not evidence.reviews["date"].count()
        if is_undated and "window" in manifest.settings:
            log.warning("The reviews have no dates, so --window leaves none out. See --date.")
        run.count_pos, run.count_neg = class_sizes(evidence.counts).values()
        publisher = Publisher(store, run, evidence, self._settings, self._pins)
        made_from = digest([manifest.digests["reviews"], self._digests["recipe"]])
        if force or made_from != manifest.digests.get("candidate"):
            publisher.propose(self._tagging.tagger, force)
        if run.status != "published" and self._digests["pins"] != manifest.digests.get("pins"):
            publisher.repin()
        manifest.digests |= self._digests | {"candidate": made_from}
        run.version = manifest.version
        run.message = run.message or "No review that counts has changed."
        write_report(store, run, evidence)
