"""Incidents as rows of `alerts`: their numbers, the terms that set them apart, and quotations."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from lexadapt.alerts.quoting import EXAMPLE, USES, Sample
from lexadapt.alerts.signs import rarest_words, sentences_of
from lexadapt.runtime import database

ALERTS = pl.Schema(
    {
        "period": pl.Date(),
        "item": pl.String(),
        "aspect": pl.String(),
        "before": pl.Float64(),
        "after": pl.Float64(),
        "count_reviews": pl.Int64(),
        "q_value": pl.Float64(),
        "examples": pl.List(pl.Struct(EXAMPLE)),
        "kind": pl.String(),
        "count_complaints": pl.Int64(),
        "count_reviews_before": pl.Int64(),
        "since": pl.Date(),
        "reasons": pl.List(pl.String()),
        "alert": pl.String(),
        "until": pl.Date(),
        "segment": pl.String(),
        "is_muted": pl.Boolean(),
        "is_ongoing": pl.Boolean(),
    }
)
ALERT_REVIEWS = pl.Schema({"alert": pl.String(), **USES})
_SAMPLE, _PRAISE = 75, 50  # Reviews that are read for an incident.
_AT_ONCE = 300_000  # Reviews are counted for a few incidents at a time, to fit in memory.


@dataclass(frozen=True)
class Reviews:
    signs: pl.LazyFrame
    days: pl.DataFrame  # The `sum_days` of any parts of the signs.
    read: Callable[[pl.Series], pl.DataFrame]  # Gives these reviews as `read_signs` had them.


def describe(reviews: Reviews, incidents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`ALERTS` and `ALERT_REVIEWS`. An incident may turn out to be nothing."""
    rows, behind = [], [ALERT_REVIEWS.to_frame()]
    is_overall, cost = pl.col("item").is_null(), pl.col("cost").clip(_AT_ONCE // 50)
    batch = (cost.cum_sum() // _AT_ONCE).alias("batch")
    for _, some in incidents.sort(is_overall, "until").group_by(is_overall, batch):
        counted, risen = _count(reviews, some)
        if counted.is_empty():
            continue
        # The first reviews show how it began, and the last how it stands.
        telling = pl.col("telling").list
        counted = counted.with_columns(
            sample=telling.head(_SAMPLE).list.concat(telling.tail(_SAMPLE))
        )
        texts = reviews.read(counted["sample"].explode().unique())
        for incident in counted.iter_rows(named=True):
            own = texts.filter(pl.col("review").is_in(incident["sample"]))
            sample = Sample(own, incident, risen.filter(alert=incident["alert"]))
            if sample.aspect or incident["family"] != "cause":
                rows.append(incident | sample.quote())
                behind.append(sample.uses().select(pl.lit(incident["alert"]).alias("alert"), *USES))
    days = dict.fromkeys(["since", "until"], pl.Int32())
    return pl.DataFrame(rows, {**ALERTS, **days}).cast(ALERTS), pl.concat(behind)


def _count(reviews: Reviews, incidents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The incidents that hold, with their numbers, and the terms that rose in each."""
    days = incidents.select(pl.int_ranges("baseline_since", pl.col("until") + 1, dtype=pl.Int32))
    signs = reviews.signs.filter(pl.col("day").is_in(days.to_series().explode().unique().implode()))
    if not incidents["item"].has_nulls():
        signs = signs.filter(pl.col("item").is_in(incidents["item"].implode()))
    in_scope = database.run("alerts/in_scope", incidents=incidents, signs=signs.collect())
    praise = _praise(reviews, in_scope)
    risen = database.run("alerts/risen", in_scope=in_scope, incidents=incidents, praise=praise)
    # With no cause left, it may still be a change in the reviews as a whole.
    causes = risen.filter("is_cause").group_by("alert").agg(risen="term")
    is_lost = pl.col("causes").list.set_intersection("risen").list.len() == 0
    is_vague = (pl.col("family") == "cause") & is_lost
    incidents = (
        incidents.join(causes, on="alert", how="left")
        .with_columns(pl.col("risen").fill_null([]))
        .filter(~is_vague | pl.col("terms").list.contains(0))
        .with_columns(family=pl.when(is_vague).then(pl.lit("negative")).otherwise("family"))
    )
    counts = database.run("alerts/counts", in_scope=in_scope, incidents=incidents)
    return incidents.join(counts, on="alert"), risen


def _praise(reviews: Reviews, in_scope: pl.DataFrame) -> pl.DataFrame:
    """The `share` of each incident's first positive reviews that have a word outside complaints."""
    positive = in_scope.filter("is_positive", "is_now").group_by("alert").head(_PRAISE)
    positive = positive.select("alert", "review", size=pl.len().over("alert") + 3)
    if positive.is_empty():
        return positive.select("alert", term=0, share=0.0).clear()
    sentences = sentences_of(reviews.read(positive["review"].unique()))
    uses = positive.join(rarest_words(sentences.filter(~pl.col("is_said"))), on="review")
    return uses.group_by("alert", "term").agg(share=pl.len() / pl.col("size").first())
