"""The reviews behind each incident, and how many of them tell of it."""

import polars as pl

from lexadapt.alerts.signs import is_first_copy

_BLOCK_DAYS = 32  # Reviews meet the incidents of their own item and block of days alone.


def reviews_in_scope(signs: pl.LazyFrame, incidents: pl.DataFrame) -> pl.DataFrame:
    """Each `alert`'s reviews and its baseline's, in order of day, with whether each `tells`."""
    family, segment = pl.col("family"), pl.col("counted_segment")
    first, last = (pl.col(name) // _BLOCK_DAYS for name in ("baseline_since", "until"))
    blocks = incidents.with_columns(block=pl.int_ranges(first, last + 1, dtype=pl.Int32))
    blocks = blocks.explode("block").rename({"words": "own_words", "topics": "own_topics"})
    signs = around(signs, incidents).with_columns(block=pl.col("day") // _BLOCK_DAYS)
    of_items = blocks.drop_nulls("item")
    pairs = [
        signs.filter(pl.col("item").is_in(of_items["item"].unique().implode())).join(
            of_items.lazy(), on=["item", "block"]
        )
    ]
    if len(of_all := blocks.filter(pl.col("item").is_null()).drop("item")):
        pairs.append(signs.join(of_all.lazy(), on="block"))
    is_now = pl.col("day") >= pl.col("since")
    column = segment.str.split("=").list.first() + "="
    has_column = pl.col("segments").list.join("\n").str.contains(column, literal=True)
    is_past = pl.col("is_inherited") & ~is_now & has_column
    is_own = segment.is_null() | pl.col("segments").list.contains(segment) | is_past
    shared = [pl.col(name).list.set_intersection(f"own_{name}") for name in ("words", "topics")]
    tells = (
        pl.when(family == "cause")
        .then(shared[0].list.len() + shared[1].list.len() > 0)
        .otherwise((family == "surge") | (pl.col("is_negative") == (family == "negative")))
    )
    found = (
        pl.concat(pairs, how="diagonal")
        .filter(pl.col("day").is_between("baseline_since", "until"))
        .filter(is_own, (family != "surge") | ~pl.col("is_rated"))
        .with_columns(is_now=is_now, tells=tells)
        .select("is_now", "tells", "alert", "review", "day", "copy", "is_complaint", "is_rated")
    )
    return found.collect().sort("day", "review").filter(is_first_copy("alert")).drop("copy")


def count_reviews(reviews: pl.DataFrame, incidents: pl.DataFrame) -> pl.DataFrame:
    """The incidents with their `kind` and their numbers."""
    is_now, tells, family = pl.col("is_now"), pl.col("tells"), pl.col("family")
    counts = reviews.group_by("alert").agg(
        count_reviews=is_now.sum(),
        count_complaints=(is_now & tells).sum(),
        count_reviews_before=(~is_now).sum(),
        told_before=(~is_now & tells).sum(),
    )
    counted = incidents.join(counts, on="alert").filter(pl.col("count_reviews_before") > 0)
    now, earlier = pl.col("count_reviews"), pl.col("count_reviews_before")
    is_better, is_surge = family == "better", family == "surge"
    counted = counted.with_columns(
        pl.when(is_better).then(total - pl.col(name)).otherwise(name).alias(name)
        for name, total in (("count_complaints", now), ("told_before", earlier))
    )
    days, days_before = (
        pl.col("until") - pl.col("since") + 1,
        pl.col("since") - pl.col("baseline_since"),
    )
    before = pl.col("told_before") / pl.when(is_surge).then(days_before).otherwise(earlier)
    after = pl.col("count_complaints") / pl.when(is_surge).then(days).otherwise(now)
    is_new = (family == "cause") & (before <= after / 10)
    kind = pl.when(is_better | is_surge).then(family).when(is_new).then(pl.lit("new complaint"))
    return counted.with_columns(before=before, after=after, kind=kind.otherwise(pl.lit("worse")))


def around(signs: pl.LazyFrame, incidents: pl.DataFrame) -> pl.LazyFrame:
    first, last = incidents["baseline_since"].min(), incidents["until"].max()
    return signs.filter(pl.col("day").is_between(first, last))
