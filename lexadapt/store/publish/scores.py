"""Every stored review's score and mentions, all by one version of the lexicon."""

from dataclasses import replace
from functools import partial

import polars as pl

from lexadapt.grouping.finding import worded_mentions
from lexadapt.grouping.sample import with_lots
from lexadapt.mentions.extraction import ASPECT_SCHEMA, Extraction
from lexadapt.mentions.sets import AspectSet
from lexadapt.scoring.plan import Scoring, plan_scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.store.deriving import OpenShard, derive, open_shard
from lexadapt.store.digests import digest, release
from lexadapt.store.folder import Store
from lexadapt.store.records import Run
from lexadapt.store.settings import DEFAULT_PERIOD, PERIODS
from lexadapt.store.topics import refresh_topics, with_reviews

# One night seldom changes a large store's lexicon enough to be worth scoring all of it again.
_ALWAYS_CURRENT_REVIEWS = 50_000
_MAX_GROWTH = 0.1
_MAX_RUNS_BEHIND = 30
_COMPARED_REVIEWS = 2_000
_MAX_DISAGREEMENT = 0.02
# A target or a term that is its aspect is stored as null.
_ONLY_DIFFERENCES = [
    pl.when(pl.col(name) != pl.col("aspect")).then(name) for name in ("target", "term")
]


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
    for record in reversed(manifest.shards):
        shard = open_shard(store, record)
        reviews, tokens = shard.reviews, shard.tokens(new.tagging)
        by_new, by_old = (score_reviews(tokens, len(reviews), each) for each in (new, old))
        count_different += int(by_new["sentiment"].ne_missing(by_old["sentiment"]).sum())
        count_compared += len(reviews)
        if count_compared >= _COMPARED_REVIEWS:
            break
    return count_different / max(count_compared, 1)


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
    scoring, period = version_scoring(store, manifest.scored_version), manifest.settings.period
    derive(store, "scores", made_from, partial(_score, scoring, aspects), cluster)
    sum_trends = partial(_sum_trends, PERIODS[period or DEFAULT_PERIOD])
    derive(store, "trends", digest(period), sum_trends, cluster, after="scores")
    refresh_topics(store, scoring, cluster)


def _score(scoring: Scoring, aspects: AspectSet, shard: OpenShard) -> dict[str, pl.DataFrame]:
    reviews, tokens = shard.reviews, shard.tokens(replace(scoring.tagging, any_language=True))
    judged, worded = [ASPECT_SCHEMA.to_frame()], []
    for chunk in tokens:
        extraction = None
        if scoring.can_score(chunk.language):
            calculator = scoring.calculator(chunk.language)
            extraction = Extraction(chunk, reviews["text"], calculator, aspects)
            judged.append(extraction.aspects())
        worded.append(
            worded_mentions(chunk, reviews, scoring, extraction if aspects.is_found else None)
        )
    mentions = with_lots(worded, reviews["text"])
    return {
        "scores": score_reviews(tokens, len(reviews), scoring),
        "mentions": with_reviews(pl.concat(judged).with_columns(_ONLY_DIFFERENCES), reviews),
        "worded": mentions,
        "words": mentions.select("language", word="near").explode("word").unique(),
    }


def _sum_trends(period: str, shard: OpenShard) -> dict[str, pl.DataFrame]:
    """Sums by period, item and aspect. A null aspect stands for whole reviews."""
    scores, sentiment = shard.read("scores"), pl.col("sentiment")
    reviews = shard.columns("item", "date", "rating")
    sides = {"is_pos": sentiment == "pos", "is_neg": sentiment == "neg"}
    whole = scores.with_row_index("row").drop_nulls("score")
    whole = whole.select("row", "score", "stars", **sides)
    whole = whole.with_columns(rating=reviews["rating"].gather(whole["row"]))
    by_aspect = shard.read("mentions", "row", "aspect", "score", "sentiment").group_by(
        "row", "aspect"
    )
    verdicts = by_aspect.agg(pl.col("score").mean(), **{n: e.any() for n, e in sides.items()})
    verdicts = pl.concat([whole, verdicts], how="diagonal")
    keys = reviews.select("item", period=pl.col("date").dt.truncate(period))
    stars, rating = pl.col("stars"), pl.col("rating").cast(pl.Float64)
    sums = verdicts.hstack(keys[verdicts["row"]]).group_by("period", "item", "aspect")
    trends = sums.agg(
        count_reviews=pl.len(),
        count_pos=pl.col("is_pos").sum(),
        count_neg=pl.col("is_neg").sum(),
        sum_scores=pl.col("score").sum(),
        count_stars=stars.count(),
        sum_stars=stars.sum(),
        count_rated=rating.count(),
        sum_ratings=rating.sum(),
    )
    return {"trends": trends.sort("aspect", "period", "item")}
