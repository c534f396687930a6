"""The reviews behind each incident: how many tell of it, and which words set them apart."""

import polars as pl

from lexadapt.alerts.signs import is_first_copy
from lexadapt.alerts.windows import log_likelihood_ratio

_BLOCK_DAYS = 32  # Reviews meet the incidents of their own item and block of days alone.
_READ, _COMPARED, _BACKGROUND = 150, 500, 3_000  # Reviews.
_BACKGROUND_WEIGHT = 30  # An item with few earlier complaints is compared with all items.
_LEAST_EVIDENCE, _LEAST_LIFT, _MOST_WORDS = 5, 2, 24


def reviews_in_scope(signs: pl.LazyFrame, incidents: pl.DataFrame) -> pl.DataFrame:
    """Each `alert`'s reviews and its baseline's, in order of day, with whether each `tells`."""
    family, segment = pl.col("family"), pl.col("counted_segment")
    first, last = (pl.col(name) // _BLOCK_DAYS for name in ("baseline_since", "until"))
    blocks = incidents.with_columns(block=pl.int_ranges(first, last + 1, dtype=pl.Int32))
    blocks = blocks.explode("block").rename({"words": "own_words", "topics": "own_topics"})
    signs = _around(signs, incidents).with_columns(block=pl.col("day") // _BLOCK_DAYS)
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
        .select("alert", "review", "day", "copy", "is_complaint", is_now=is_now, tells=tells)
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


def telling_words(
    signs: pl.LazyFrame, reviews: pl.DataFrame, incidents: pl.DataFrame
) -> pl.DataFrame:
    """Each `alert`'s `sample` of reviews to read, and the `words` and `topic` that rose most.

    The sample is the first reviews to tell of it, so it stays the same as an incident goes on.
    """
    review, is_now = pl.col("review"), pl.col("is_now")
    chosen = reviews.group_by("alert").agg(
        sample=review.filter(is_now & pl.col("tells")).head(_READ),
        earlier=review.filter(~is_now & pl.col("is_complaint")).tail(_COMPARED),
    )
    wanted = pl.concat([chosen["sample"].explode(), chosen["earlier"].explode()]).implode()
    signs = _around(signs, incidents).select(
        "review", "language", "is_complaint", "words", "topics"
    )
    known = signs.filter(review.is_in(wanted)).collect()
    background = signs.filter("is_complaint").bottom_k(_BACKGROUND, by="review").collect()
    rows = []
    for incident in incidents.join(chosen, on="alert").iter_rows(named=True):
        now, earlier = (
            known.filter(review.is_in(incident[name])) for name in ("sample", "earlier")
        )
        usual = background.filter(
            pl.col("language").is_in(now["language"].mode().implode()),
            ~review.is_in(incident["sample"]),
        )
        words, topics = (
            []
            if incident["family"] == "better"
            else _rank(name, incident[name], now, earlier, usual)
            for name in ("words", "topics")
        )
        rows.append((incident["alert"], incident["sample"], words, next(iter(topics), None)))
    types = pl.String(), pl.List(pl.UInt64), pl.List(pl.Int32), pl.Int32()
    return pl.DataFrame(
        rows, [*zip(("alert", "sample", "words", "topic"), types, strict=True)], orient="row"
    )


def _rank(
    name: str, tested: list[int], now: pl.DataFrame, earlier: pl.DataFrame, background: pl.DataFrame
) -> list[int]:
    """The terms that are commoner here than in earlier complaints, the clearest first."""
    counts, before, elsewhere = (
        dict(each[name].explode().drop_nulls().value_counts().iter_rows())
        for each in (now, earlier, background)
    )
    evidence = {}
    for term, count in counts.items():
        if count < max(3, len(now) / (10 if name == "words" else 4)):
            continue
        prior = _BACKGROUND_WEIGHT * (elsewhere.get(term, 0) + 0.5) / (len(background) + 1)
        usual = (before.get(term, 0) + prior + 0.5) / (len(earlier) + _BACKGROUND_WEIGHT + 1)
        own = log_likelihood_ratio(count, len(now), usual)
        if term in tested or (own >= _LEAST_EVIDENCE and count / len(now) >= _LEAST_LIFT * usual):
            evidence[term] = own
    return sorted(evidence, key=lambda term: (-evidence[term], term))[:_MOST_WORDS]


def _around(signs: pl.LazyFrame, incidents: pl.DataFrame) -> pl.LazyFrame:
    first, last = incidents["baseline_since"].min(), incidents["until"].max()
    return signs.filter(pl.col("day").is_between(first, last))
