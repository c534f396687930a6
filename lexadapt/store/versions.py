"""Brings the published lexicon up to date: adapt a candidate, judge it, and put the pins on."""

import shlex
from dataclasses import replace

import polars as pl

from lexadapt.adapting import COUNTS, Settings, adapt_lexicon
from lexadapt.lexicon.file import Lexicon, load_lexicon
from lexadapt.lexicon.pins import apply_pins
from lexadapt.runtime.errors import InputError
from lexadapt.store import gate
from lexadapt.store.evidence import Evidence
from lexadapt.store.folder import Store
from lexadapt.store.manifest import Run, Version
from lexadapt.store.shards import HELD_OUT_ONE_IN


class Publisher:
    """Records versions in the store's manifest, and what became of them in the run."""

    def __init__(
        self, store: Store, run: Run, evidence: Evidence, settings: Settings, pins: pl.DataFrame
    ) -> None:
        self._store, self._manifest, self._run = store, store.manifest, run
        self._evidence, self._settings, self._pins = evidence, settings, pins
        self._base = load_lexicon(settings.base, evidence.language)
        self._by_base = evidence.judged_by(self._base)
        run.base_accuracy = gate.accuracy(self._by_base)
        run.count_held_out = int(evidence.reviews["is_held_out"].sum())
        if published := self._published("file"):
            run.previous_accuracy = gate.accuracy(evidence.judged_by(published))
        if not self._manifest.current:
            self._manifest.base = self._write(self._base)

    def propose(self, tagger: str, force: bool) -> None:
        run, evidence = self._run, self._evidence
        self._manifest.held_back = run.number
        try:
            fitted = adapt_lexicon(
                evidence.counts.filter(is_held_out=False).select(COUNTS.names()),
                evidence.reviews,
                evidence.tokens_of(pl.col("is_training")),
                self._settings,
                evidence.language,
                tagger,
            )
        except InputError as error:
            run.status = "waiting"
            run.message = (
                f"{error} One review in {HELD_OUT_ONE_IN} is held out besides. "
                "The reviews are stored, and a run with more will try again."
                if self._manifest.ledger
                else "The store has no reviews yet."
            )
            return
        fault = self._fault(fitted)
        version = self._add(fitted, self._write(fitted), run.number)
        run.candidate, run.accuracy = version.number, version.accuracy
        if fault and not force:
            run.status = "rejected"
            run.message = f"Version {version.number} was not published: {fault}{self._advice()}"
        else:
            run.suspects, self._manifest.held_back = [], None
            self._publish(version, f"Forced through, though {fault}" if fault else "")

    def repin(self) -> None:
        """Publish the current lexicon with today's pins. They are the user's word, so no gate."""
        if current := self._manifest.current:
            fitted = load_lexicon(self._store.root / current.fitted)
            version = self._add(fitted, current.fitted, current.checked_run)
            held_back = replace(self._run)
            self._publish(version, f"It is version {current.number} with the changed pins.")
            if held_back.status == "unchanged":
                self._run.accuracy = version.accuracy
            else:
                self._run.status = held_back.status
                self._run.message += f" {held_back.message}"

    def _fault(self, fitted: Lexicon) -> str | None:
        """Why the candidate must not be published, if so. Pins play no part in it."""
        evidence, current = self._evidence, self._published("fitted")
        by_candidate = evidence.judged_by(fitted)
        by_current = evidence.judged_by(current) if current else self._by_base
        # The second test holds however many bad reviews have come.
        self._run.p_value = min(
            gate.p_worse(by_candidate, by_current, among) for among in ("is_held_out", "is_trusted")
        )
        by_general = evidence.judged_by(load_lexicon("general", evidence.language))
        if inverted := gate.inverted_dumps([by_general, by_current]):
            self._suspect(inverted)
            return "some new ratings say the opposite of their texts."
        if self._run.p_value < gate.SIGNIFICANCE:
            shares = gate.agreements(by_current)
            self._suspect(sorted(shares, key=shares.__getitem__)[:1])
            rival = "published" if current else "base"
            return (
                f"it is worse than the {rival} lexicon on held-out reviews "
                f"(p = {self._run.p_value:.2g})."
            )
        return None

    def _suspect(self, ids: list[str]) -> None:
        dumps = self._manifest.dumps
        self._run.suspects = [
            {"id": each.id, "name": each.name} for each in dumps if each.id in ids
        ]

    def _advice(self) -> str:
        store, suspects = shlex.quote(str(self._store.root)), self._run.suspects
        names, ids = (", ".join(each[field] for each in suspects) for field in ("name", "id"))
        drop = (
            f" Suspect: {names}. To leave out: lexadapt drop {ids.replace(',', '')} --store {store}"
        )
        return f"{drop if suspects else ''}\nTo publish all the same, run again with --force."

    def _published(self, field: str) -> Lexicon | None:
        """The published lexicon, if there is one for this language."""
        current = self._manifest.current
        lexicon = load_lexicon(self._store.root / getattr(current, field)) if current else None
        return lexicon if lexicon and lexicon.language == self._evidence.language else None

    def _add(self, fitted: Lexicon, fitted_file: str, checked_run: int) -> Version:
        pinned = apply_pins(fitted, self._pins)
        is_comparable = pinned.language == self._evidence.language
        version = Version(
            number=len(self._manifest.versions) + 1,
            run=self._run.number,
            file=fitted_file if pinned is fitted else self._write(pinned),
            fitted=fitted_file,
            is_published=False,
            checked_run=checked_run,
            accuracy=gate.accuracy(self._evidence.judged_by(pinned)) if is_comparable else None,
            base_accuracy=self._run.base_accuracy,
        )
        self._manifest.versions.append(version)
        return version

    def _publish(self, version: Version, note: str) -> None:
        version.is_published, self._manifest.version = True, version.number
        self._run.status = "published"
        self._run.message = f"Published version {version.number}. {note}".strip()

    def _write(self, lexicon: Lexicon) -> str:
        file = self._store.new_file("versions")
        lexicon.write(self._store.root / file)
        return file
