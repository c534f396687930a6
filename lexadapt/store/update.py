"""The steps that every verb takes, from new dumps to a commit."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np
import polars as pl

from lexadapt.adapting import Settings
from lexadapt.mentions.sets import load_aspects
from lexadapt.scoring.plan import Scoring, plan_scoring
from lexadapt.store.alerts.refreshing import refresh_alerts
from lexadapt.store.digests import digest
from lexadapt.store.folder import Store
from lexadapt.store.ingest.conventions import settle_conventions
from lexadapt.store.ingest.gate import Gate
from lexadapt.store.ingest.placing import place_rows
from lexadapt.store.ingest.settling import settle
from lexadapt.store.publish.candidates import propose
from lexadapt.store.publish.scores import choose_scored_version, refresh_scores, version_scoring
from lexadapt.store.publish.summaries import refresh_summaries
from lexadapt.store.publish.versions import Publisher
from lexadapt.store.records import LanguageResult, Run
from lexadapt.store.report import write_report
from lexadapt.store.rows import Texts
from lexadapt.store.runs import describe_held, held_dumps, summarise_run
from lexadapt.store.shards import ShardWriter
from lexadapt.store.soundness import Soundness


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
        self.texts = Texts(store)

    def settle(self, touched: pl.Series | None = None, force: bool = False) -> None:
        """Work out which reviews count: those of new dumps, and any others that are `touched`."""
        store, run = self._store, self._run
        soundness = Soundness(store, self.texts, self._judges)
        settle_conventions(self._manifest, soundness.is_praised)
        placed, moved = place_rows(store, run.number)
        judged = Gate(store, soundness).judge(placed, force)
        reviews = pl.concat([judged, moved, moved if touched is None else touched])
        writer = ShardWriter(store, run, self._tagging, self._cluster)
        settle(store, reviews, self.texts, writer)
        writer.tidy()
        refresh_summaries(store, self._settings, self._tagging, self._cluster)
        totals = sum(self._totals().values(), np.zeros(4, int))
        run.count_reviews, run.count_pos, run.count_neg, _ = totals.tolist()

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
        """Score, report and commit. An ordinary run changes only reviews, and no setting."""
        store, manifest, run = self._store, self._manifest, self._run
        run.version = manifest.version
        run.message = run.message or "No review that counts has changed."
        if held := [each for each in held_dumps(store) if each["id"] in run.inputs]:
            run.status, run.suspects = "rejected", [*held, *run.suspects]
            run.message = "\n".join([*describe_held(held), run.message])
            manifest.held_back = None if not run.count_reviews else manifest.held_back
        choose_scored_version(store, run, is_ordinary)
        manifest.runs.append(run)
        self.report(run)
        if not spare_readers:
            store.erase_old_tables()
        elapsed = datetime.now(UTC) - datetime.fromisoformat(run.started_at)
        run.seconds = round(elapsed.total_seconds(), 2)
        store.commit(spare_readers)
        return summarise_run(store, run)

    def report(self, run: Run) -> None:
        """Bring the scores, the alerts and the report up to date."""
        refresh_scores(self._store, self._aspects, self._cluster)
        refresh_alerts(self._store, self._cluster)
        if run.count_reviews:
            write_report(self._store, run, self._cluster)

    def _judges(self) -> list[Scoring]:
        """Samples of dumps are judged with the built-in tagger, which is always quick."""
        judges = [plan_scoring("general", lang=self._manifest.settings.lang)]
        if self._manifest.version:
            published = version_scoring(self._store, self._manifest.version)
            judges.append(replace(published, tagging=replace(published.tagging, tagger="builtin")))
        return judges

    def _totals(self) -> dict[str, np.ndarray]:
        totals: dict[str, np.ndarray] = {}
        for shard in self._manifest.shards:
            for language, counts in shard.totals.items():
                totals[language] = totals.get(language, 0) + np.array(counts)
        return totals

    def _languages(self) -> dict[str, str]:
        """Lists them in the run, most labelled first, and gives a digest of each one's inputs."""
        totals = {code: each.tolist() for code, each in self._totals().items() if code}
        codes = sorted(totals, key=lambda code: (-sum(totals[code][1:3]), -totals[code][0], code))
        self._run.languages = [
            LanguageResult(code, "unchanged", *totals[code][1:3]) for code in codes
        ]
        return {code: digest([totals[code], self._digests["recipe"]]) for code in codes}
