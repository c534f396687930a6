"""From a sample of mentions to topics, as they are found before `Edits.apply`."""

import polars as pl

from lexadapt.grouping.clustering import group_terms
from lexadapt.grouping.edits import Edits
from lexadapt.grouping.senses import learn_senses
from lexadapt.grouping.table import Topics

# The reviews that make a topic. More reviews give more topics, but far from as many more.
_LEAST_REVIEWS, _LEAST_BY_ROOT = 2, 0.25
# One that arises must stand out more, or every night would find some by chance.
_LEAST_NEW, _LEAST_NEW_SHARE = 8, 0.01


def learn_topics(sample: pl.DataFrame, edits: Edits, earlier: Topics | None = None) -> Topics:
    """The topics of `earlier` keep their names and terms."""
    earlier = earlier or Topics.none()
    senses = edits.without_hidden(learn_senses(sample, earlier.senses))
    is_known = pl.all_horizontal(pl.col("sense", "other").is_in(senses["sense"].implode()))
    least = max(_LEAST_REVIEWS, _LEAST_BY_ROOT * _count_reviews(sample) ** 0.5)
    return Topics(senses, group_terms(sample, senses, earlier.terms.filter(is_known), least))


def with_new_topics(topics: Topics, latest: pl.DataFrame, edits: Edits) -> Topics:
    """`topics` itself, unless many of the `latest` mentions are of something that it lacks."""
    latest = latest.filter(pl.col("kind") != "praise")
    senses = pl.concat([topics.senses, edits.without_hidden(learn_senses(latest, topics.senses))])
    senses = senses.with_columns(
        pl.col("weight").max().over("sense"), pl.col("is_broad").first().over("sense")
    ).unique(["language", "word"], keep="first", maintain_order=True)
    least = max(_LEAST_NEW, _LEAST_NEW_SHARE * _count_reviews(latest))
    terms = group_terms(latest, senses, topics.terms, least)
    if (new := terms.join(topics.terms, on="topic", how="anti", maintain_order="left")).is_empty():
        return topics
    # Only the senses of the new topics change, so that the others keep their reviews.
    changed = senses.filter(
        pl.col("sense").is_in(pl.concat([new["sense"], new["other"]]).implode())
    )
    senses = pl.concat([changed, topics.senses]).unique(
        ["language", "word"], keep="first", maintain_order=True
    )
    return Topics(senses, pl.concat([topics.terms, new]))


def _count_reviews(sample: pl.DataFrame) -> int:
    return sample.filter(pl.col("kind") != "praise")["lot"].n_unique()
