"""Every stored review's score and mentions, all by one version of the lexicon."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from lexadapt.mentions.rows import SCHEMA, find_mentions
from lexadapt.mentions.sets import AspectSet
from lexadapt.runtime.memory import release_memory
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.plan import Scoring, plan_scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.store import shards
from lexadapt.store.digests import digest, release
from lexadapt.store.folder import Store
from lexadapt.store.journal import new_file
from lexadapt.store.records import Run, StoredShard

# One night seldom changes a large store's lexicon enough to be worth scoring all of it again.
_ALWAYS_CURRENT_REVIEWS = 50_000
_MAX_GROWTH = 0.1
_MAX_RUNS_BEHIND = 30
_COMPARED_REVIEWS = 2_000
_MAX_DISAGREEMENT = 0.02


def choose_scored_version(store: Store, run: Run, is_ordinary: bool) -> None:
    """An ordinary night is one that only adds reviews."""
    manifest = store.manifest
    current, scored = manifest.current, manifest.find_version(manifest.scored_version)
    manifest.count_tagged_since += run.count_tagged
    may_stay = (
        is_ordinary
        and current
        and scored
        and scored.parts.keys() == current.parts.keys()
        and scored.pins_digest == current.pins_digest
        and run.count_reviews > _ALWAYS_CURRENT_REVIEWS
        and manifest.count_tagged_since < _MAX_GROWTH * run.count_reviews
        and run.number - scored.run < _MAX_RUNS_BEHIND
        and (scored is current or _disagreement(store) <= _MAX_DISAGREEMENT)
    )
    if not may_stay:
        manifest.scored_version, manifest.count_tagged_since = manifest.version or 0, 0


def _disagreement(store: Store) -> float:
    """The share of the newest reviews that the published version gives another sentiment."""
    manifest, count_compared, count_different = store.manifest, 0, 0
    new, old = (
        version_scoring(store, each) for each in (manifest.version, manifest.scored_version)
    )
    for shard in reversed(manifest.shards):
        reviews = shards.read_reviews(store.root, shard)
        tokens = shards.read_tokens(store.root, shard, reviews, new.tagging)
        by_new, by_old = (score_reviews(tokens, len(reviews), each) for each in (new, old))
        count_different += int(by_new["sentiment"].ne_missing(by_old["sentiment"]).sum())
        count_compared += len(reviews)
        if count_compared >= _COMPARED_REVIEWS:
            break
    return count_different / count_compared


def version_scoring(store: Store, number: int | None) -> Scoring:
    """As `score` would score with this version, or with the base while there is none."""
    settings = store.manifest.settings
    scoring = plan_scoring(store.lexicon(number) if number else settings.base or "general")
    tagging = replace(scoring.tagging, tagger=settings.tagger or scoring.tagging.tagger)
    if settings.lang:
        tagging = plan_scoring(tagger=tagging.tagger, lang=settings.lang).tagging
    return replace(scoring, tagging=tagging)


def refresh_scores(store: Store, aspects: AspectSet, cluster: str | None = None) -> None:
    manifest = store.manifest
    version = manifest.find_version(manifest.scored_version)
    lexicon = version.file if version else manifest.digests.get("recipe")
    made_from = digest([lexicon, aspects.digest, release()])
    stale = [each for each in manifest.shards if each.scores_digest != made_from]
    if not stale:
        return
    release_memory()
    work = partial(_score, store.root, version_scoring(store, manifest.scored_version), aspects)
    for shard, files in zip(stale, map_ordered(work, stale, cluster), strict=True):
        (shard.scores, shard.mentions), shard.scores_digest = files, made_from


def _score(root: Path, scoring: Scoring, aspects: AspectSet, shard: StoredShard) -> tuple[str, str]:
    reviews = shards.read_reviews(root, shard)
    tokens = shards.read_tokens(root, shard, reviews, scoring.tagging)
    keys = reviews["id"].alias("review")
    scores = score_reviews(tokens, len(reviews), scoring).with_columns(keys)
    found = (
        find_mentions(chunk, reviews["text"], scoring.calculator(chunk.language), aspects)
        for chunk in scoring.readable(tokens)
    )
    mentions = pl.concat([SCHEMA.to_frame(), *found])
    mentions = mentions.with_columns(keys.gather(mentions["row"])).drop("row")
    files = new_file(root, "scores"), new_file(root, "mentions")
    for table, file in zip((scores, mentions), files, strict=True):
        table.write_parquet(root / file, statistics=False)
    release_memory()
    return files
