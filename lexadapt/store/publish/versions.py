"""Records lexicons as versions, with the pins on, and publishes those that passed their gates."""

from dataclasses import replace

import polars as pl

from lexadapt.adapting import HELD_OUT_ONE_IN, Settings
from lexadapt.lexicon.file import Lexicon, load_lexicon
from lexadapt.lexicon.pins import apply_pins
from lexadapt.store.folder import Store
from lexadapt.store.publish.candidates import Candidate
from lexadapt.store.records import LanguagePart, Run, Version
from lexadapt.tools.formats import read_entries, report_skipped

_FIGURES = ("accuracy", "previous_accuracy", "base_accuracy")


class Publisher:
    """Records versions in the store's manifest, and what became of them in the run."""

    def __init__(self, store: Store, run: Run, pins_digest: str) -> None:
        self._store, self._manifest, self._run = store, store.manifest, run
        self._pins, self._pins_digest = _read_pins(store.manifest.settings.pins), pins_digest

    def decide(self, candidates: list[Candidate], made_from: dict[str, str], force: bool) -> None:
        """`made_from` has a digest for each language of the store, the main one first."""
        run, main = self._run, next(iter(made_from), None)
        for each in candidates:
            # A small language that the base serves better is nothing to wake anybody for.
            is_minor = each.is_worse_than_base and each.result.language != main and not force
            each.lexicon = None if is_minor else each.lexicon
            is_passed = force or not each.fault
            each.result.status = (
                "waiting" if not each.lexicon else "published" if is_passed else "rejected"
            )
        fitted = [each for each in candidates if each.lexicon]
        passed = [each for each in fitted if each.result.status == "published"]
        failed = [each for each in fitted if each.result.status == "rejected"]
        self._note_figures(fitted)
        self._manifest.held_back = None
        if not self._parts(fitted, made_from):
            self._wait(candidates)
        elif not failed and self._changes(fitted, made_from):
            forced = " ".join(
                f"Forced through, though {each.fault}" for each in fitted if each.fault
            )
            self._publish(version := self._add_parts(fitted, made_from), forced)
            run.candidate = version.number
        elif failed:
            run.candidate = self._add_parts(fitted, made_from).number
            if passed:
                languages = ", ".join(each.result.language for each in passed)
                self._publish(self._add_parts(passed, made_from), f"It is new for {languages}.")
            self._reject(failed, names_language=len(made_from) > 1)

    def repin(self) -> None:
        """Publish the current lexicon with today's pins. They are the user's word, so no gate."""
        current, before = self._manifest.current, replace(self._run)
        if current and current.pins_digest != self._pins_digest:
            note = f"It is version {current.number} with the changed pins."
            self._publish(self._add_again(current), note)
            if before.status != "unchanged":
                self._run.status = before.status
                self._run.message += f" {before.message}"

    def go_back(self, version: Version) -> None:
        self._manifest.held_back, self._run.status = None, "published"
        self._manifest.version = version.number
        self._run.message = f"Went back to version {version.number}."
        if version.pins_digest != self._pins_digest:
            pinned = self._add_again(version)
            pinned.restores = version.restores or version.number
            self._publish(pinned, f"It is version {version.number} with today's pins.")

    def record_base(self, settings: Settings, languages: list[str]) -> None:
        """Version 0 stays as it was once something is published, but gains new languages."""
        manifest = self._manifest
        is_fixed = manifest.base and any(each.is_published for each in manifest.versions)
        old = [self._store.lexicon(0)] if is_fixed else []
        new = [each for each in dict.fromkeys(languages) if not old or each not in old[0].languages]
        if new or not manifest.base:
            parts = [*old, *map(settings.base_for, new)] or [load_lexicon(settings.base)]
            manifest.base = self._store.write_lexicon(Lexicon.join(parts))

    def _parts(
        self, candidates: list[Candidate], made_from: dict[str, str]
    ) -> dict[str, LanguagePart]:
        """The candidates' languages, and the published ones that still have enough reviews."""
        current = self._manifest.current
        gone = {each.language for each in self._run.languages if each.status == "waiting"}
        parts = {
            code: part
            for code, part in (current.parts if current else {}).items()
            if code not in gone
        }
        for each in candidates:
            code = each.result.language
            parts[code] = LanguagePart(made_from[code], self._run.number)
        return {code: parts[code] for code in made_from if code in parts}

    def _changes(self, candidates: list[Candidate], made_from: dict[str, str]) -> bool:
        current = self._manifest.current
        return not current or self._parts(candidates, made_from) != current.parts

    def _add_parts(self, candidates: list[Candidate], made_from: dict[str, str]) -> Version:
        current, parts = self._manifest.current, self._parts(candidates, made_from)
        new = {each.result.language: each.lexicon for each in candidates}
        old = self._store.root / current.fitted if current else ""
        fitted = Lexicon.join([new.get(code) or load_lexicon(old, code) for code in parts])
        figures = _mean_figures(candidates)
        unnumbered = Version(
            number=0,
            run=0,
            file="",
            fitted=self._store.write_lexicon(fitted),
            pins_digest="",
            parts=parts,
            accuracy=figures["accuracy"],
            base_accuracy=figures["base_accuracy"],
        )
        return self._add_again(unnumbered)

    def _add_again(self, version: Version) -> Version:
        """A new version with the same fit."""
        file, versions = version.fitted, self._manifest.versions
        if len(self._pins):
            file = self._store.write_lexicon(
                apply_pins(load_lexicon(self._store.root / file), self._pins)
            )
        used = [each.number for each in versions]
        used += [run.version or 0 for run in self._manifest.runs]
        added = replace(
            version,
            number=max(used, default=0) + 1,
            run=self._run.number,
            file=file,
            pins_digest=self._pins_digest,
            is_published=False,
        )
        versions.append(added)
        return added

    def _publish(self, version: Version, note: str) -> None:
        version.is_published, self._manifest.version = True, version.number
        self._run.status = "published"
        self._run.message = f"Published version {version.number}. {note}".strip()

    def _reject(self, failed: list[Candidate], names_language: bool) -> None:
        run, self._manifest.held_back = self._run, self._run.number
        faults = [
            f"for {each.result.language}, " * names_language + str(each.fault) for each in failed
        ]
        run.status = "rejected"
        run.message = (
            f"{run.message} Version {run.candidate} was not published: {' '.join(faults)}".strip()
        )
        reasons = {dump: str(each.fault) for each in failed for dump in each.suspects}
        run.suspects = [
            {"id": dump.id, "name": dump.name, "reason": reasons[dump.id]}
            for dump in self._manifest.dumps
            if dump.id in reasons
        ]

    def _wait(self, candidates: list[Candidate]) -> None:
        run, self._manifest.held_back = self._run, self._run.number
        run.status, run.message = "waiting", "The store has no reviews yet."
        if run.count_reviews:
            unread = "No review is in a language that is known. Name it with --lang."
            run.message = (
                f"{candidates[0].fault} One review in {HELD_OUT_ONE_IN} is held out besides. "
                "The reviews are stored, and a run with more will try again."
                if candidates
                else unread
            )

    def _note_figures(self, candidates: list[Candidate]) -> None:
        run = self._run
        run.accuracy, run.previous_accuracy, run.base_accuracy = _mean_figures(candidates).values()
        run.count_held_out = sum(each.result.count_held_out for each in candidates)
        run.p_value = min((each.result.p_value or 0 for each in candidates), default=None)


def _mean_figures(candidates: list[Candidate]) -> dict[str, float | None]:
    """Over the languages, each weighing as much as its held-out reviews."""
    means = {}
    for name in _FIGURES:
        pairs = [(getattr(each.result, name), each.result.count_held_out) for each in candidates]
        known = [(value, weight) for value, weight in pairs if value is not None]
        total = sum(weight for _, weight in known)
        means[name] = sum(value * (weight / total) for value, weight in known) if total else None
    return means


def _read_pins(path: str | None) -> pl.DataFrame:
    if not path:
        return pl.DataFrame()
    entries = read_entries(path)
    report_skipped(entries.skipped)
    return entries.table
