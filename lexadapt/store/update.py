"""The steps that every verb takes, from new dumps to a commit."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import polars as pl

from lexadapt.adapting import Settings
from lexadapt.mentions.sets import load_aspects
from lexadapt.scoring.plan import plan_scoring
from lexadapt.store.announcing import announce
from lexadapt.store.digests import digest
from lexadapt.store.folder import Store
from lexadapt.store.ingest import ledger
from lexadapt.store.ingest.arrivals import Arrival
from lexadapt.store.ingest.screening import Screen
from lexadapt.store.ingest.storing import refresh_summaries, store_reviews
from lexadapt.store.publish.candidates import propose
from lexadapt.store.publish.scores import choose_scored_version, refresh_scores, version_scoring
from lexadapt.store.publish.versions import Publisher
from lexadapt.store.records import LanguageResult, Run
from lexadapt.store.runs import describe_held, held_dumps, summarise_run


class Update:
    """Checks the store's settings, pins and aspects before any review is read."""

    def __init__(self, store: Store, run: Run, cluster: str | None = None) -> None:
        self._store, self._manifest, self._run, self._cluster = store, store.manifest, run, cluster
        given = store.manifest.settings
        self._digests = given.fingerprints()
        self._settings = Settings(
            given.base or "general", given.method, given.select, given.half_life
        )
        self._tagging = self._settings.tagging(given.tagger, given.lang)
        self._aspects = load_aspects(given.aspects)
        self.publisher = Publisher(store, run, self._digests["pins"])
        self._states = pl.DataFrame()
        if self._manifest.shards and not self._manifest.ledger:  # It was damaged.
            self.settle()

    def screen(self) -> Screen:
        """A sample is judged with the built-in tagger, which is always quick."""
        judges = [plan_scoring("general", lang=self._manifest.settings.lang)]
        if self._manifest.version:
            published = version_scoring(self._store, self._manifest.version)
            judges.append(replace(published, tagging=replace(published.tagging, tagger="builtin")))
        return Screen(judges, self._manifest.runs)

    def settle(self, arrivals: Iterable[Arrival] = ()) -> None:
        """Store the arrivals, and work out which reviews count."""
        store, run = self._store, self._run
        run.count_tagged += store_reviews(
            store, arrivals, self._tagging, self._settings, self._cluster
        )
        self._states = states = ledger.settle(store, run.number)
        refresh_summaries(store, states, self._tagging, self._settings)
        run.count_reviews, run.count_pos, run.count_neg = (
            int(states[name].sum()) for name in ("count_live", "count_pos", "count_neg")
        )

    def publish(self, force: bool = False) -> None:
        """Adapt each language whose reviews or settings have changed."""
        manifest, run, current = self._manifest, self._run, self._manifest.current
        made_from = self._languages()
        if force or digest(made_from) != manifest.digests.get("candidate") or not manifest.base:
            published = (
                {code: part.made_from for code, part in current.parts.items()} if current else {}
            )
            changed = [
                each
                for each in run.languages
                if force or published.get(each.language) != made_from[each.language]
            ]
            candidates = (
                propose(self._store, changed, self._settings, self._tagging) if changed else []
            )
            adapted = [each.result.language for each in candidates if each.lexicon]
            self.publisher.record_base(self._settings, [*published, *adapted])
            self.publisher.decide(candidates, made_from, force)
        self.publisher.repin()
        manifest.digests |= self._digests | {"candidate": digest(made_from)}

    def commit(self, is_ordinary: bool = False, spare_readers: bool = True) -> dict[str, Any]:
        """Score, report and commit. An ordinary night is one that only adds reviews."""
        store, manifest, run = self._store, self._manifest, self._run
        run.version = manifest.version
        run.message = run.message or "No review that counts has changed."
        if held := [each for each in held_dumps(store) if each["id"] in run.inputs]:
            run.status, run.suspects = "rejected", [*held, *run.suspects]
            run.message = "\n".join([*describe_held(held), run.message])
            manifest.held_back = None if not run.count_reviews else manifest.held_back
        choose_scored_version(store, run, is_ordinary)
        refresh_scores(store, self._aspects, self._cluster)
        manifest.runs.append(run)
        alerts = announce(store, run)
        if not spare_readers:
            store.erase_old_tables()
        elapsed = datetime.now(UTC) - datetime.fromisoformat(run.started_at)
        run.seconds = round(elapsed.total_seconds(), 2)
        store.commit(spare_readers)
        return summarise_run(store, run, alerts)

    def _languages(self) -> dict[str, str]:
        """Lists them in the run, most labelled first, and gives a digest of each one's inputs."""
        live = self._states.filter(pl.col("count_live") > 0).drop_nulls("language")
        results = []
        for (code,), rows in live.group_by("language"):
            counts = (int(rows[name].sum()) for name in ("count_pos", "count_neg"))
            made_from = digest([ledger.live_digest(rows), self._digests["recipe"]])
            results.append((LanguageResult(str(code), "unchanged", *counts), made_from))
        results.sort(key=lambda each: (-each[0].count_pos - each[0].count_neg, each[0].language))
        self._run.languages = [result for result, _ in results]
        return {result.language: made_from for result, made_from in results}
