"""Groups terms into topics. Each joins the topic whose mentions are like its own, or starts one."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexadapt.grouping.naming import name_topics
from lexadapt.grouping.table import TERMS_SCHEMA, by_topics
from lexadapt.grouping.terms import Terms, choose

_MOST_TERMS = 5_000
_LEAST_PAIR = 0.2  # Of the reviews that make a topic.
_ALIKE, _ALIKE_IF_PLAIN, _ALIKE_IF_SMALL = 0.8, 0.65, 0.4  # Cosines.


def group_terms(
    sample: pl.DataFrame, senses: pl.DataFrame, earlier: pl.DataFrame, least: float
) -> pl.DataFrame:
    """The `TERMS_SCHEMA` of a sample. A topic needs `least` reviews, unless it is in `earlier`."""
    numbering, old = Terms(senses), earlier.unique(["sense", "other"], maintain_order=True)
    matrix = numbering.matrix(sample)
    choices = numbering.choices(matrix)
    reviews = sample["lot"].rank("dense").to_numpy()

    terms = numbering.numbers(old["sense"], old["other"])
    new = np.setdiff1d(_candidates(choices, numbering, least), terms)
    sizes = _count_reviews(choose(choices, np.append(new, terms)), reviews, len(new))
    largest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_TERMS)]
    terms = np.append(terms, new[largest])
    at = choose(choices, terms)

    likeness = _likeness(matrix, at, len(terms))
    # "Wifi fast" may join "wifi", but not "wifi slow".
    sides = np.where(sample["kind"] == "praise", 1, -1)
    is_praise = np.bincount(at + 1, sides, len(terms) + 1)[1:] > 0
    sense, other = numbering.parts(terms)
    likeness[(is_praise[:, None] != is_praise) & (sense != other)] = 0
    is_broad = numbering.senses["is_broad"].to_numpy()
    # "Driver asks for money" shares no more than a driver with "driver not showing".
    likeness[(likeness < _ALIKE) & is_broad[sense] & is_broad[other]] = 0
    # A topic is known by its leader: the place of its first term.
    settled = old.select(pl.int_range(pl.len()).alias("at"), "topic")
    settled = settled.select(pl.col("at").min().over("topic"))
    is_plain = (sense == other) | (is_broad[sense] != is_broad[other])
    needed = np.where(is_plain, _ALIKE_IF_PLAIN, _ALIKE)
    needed[_count_reviews(at, reviews, len(terms)) < least] = _ALIKE_IF_SMALL
    leaders = _follow_leaders(likeness, settled["at"].to_numpy(), needed)
    sizes = _count_reviews(np.append(leaders, -1)[at], reviews, len(terms))[leaders]

    names = numbering.senses["sense"]
    found = pl.DataFrame(
        {"leader": leaders, "sense": names[sense], "other": names[other], "size": sizes / least}
    ).filter(is_kept := (sizes >= least) | (leaders < len(old)))
    at = choose(choices, terms[is_kept])
    members = sample.filter(at >= 0).hstack(found[at[at >= 0]])
    rows = name_topics(members, senses, dict(enumerate(old["topic"]))).with_columns(is_added=False)
    rows = pl.concat([earlier, rows.select(TERMS_SCHEMA.names()).cast(TERMS_SCHEMA)])
    return by_topics(
        rows.with_columns(pl.col("size").last().over("topic")).unique(maintain_order=True)
    )


def _candidates(choices: np.ndarray, numbering: Terms, least: float) -> np.ndarray:
    """Every sense that is not too broad, and the pairs that several mentions lead with."""
    pairs, counts = np.unique(choices[:, :2][choices[:, :2] >= 0], return_counts=True)
    alone = np.flatnonzero(~numbering.senses["is_broad"].to_numpy()) * (numbering.size + 1)
    return np.concatenate([alone, pairs[counts >= max(2, least * _LEAST_PAIR)]])


def _count_reviews(groups: np.ndarray, reviews: np.ndarray, size: int) -> np.ndarray:
    """How many reviews have a mention in each of the first `size` groups."""
    is_counted = (groups >= 0) & (groups < size)
    distinct = np.unique((reviews.astype(np.int64) * size + groups)[is_counted])
    return np.bincount(distinct % max(size, 1), minlength=size)


def _likeness(matrix: csr_array, at: np.ndarray, size: int) -> np.ndarray:
    """The cosine between the mean mentions of any two terms."""
    rows = np.flatnonzero(at >= 0)
    members = csr_array((np.ones(len(rows), np.float32), (at[rows], rows)), (size, len(at)))
    centres = _unit_rows(members @ _unit_rows(matrix))
    return (centres @ centres.T).toarray()


def _unit_rows(matrix: csr_array) -> csr_array:
    return csr_array(matrix.multiply(1 / np.sqrt(matrix.power(2).sum(axis=1) + 1e-9)[:, None]))


def _follow_leaders(likeness: np.ndarray, settled: np.ndarray, needed: np.ndarray) -> np.ndarray:
    """The leader of each term, in order. One too small to be a topic follows more readily."""
    leaders = np.append(settled, np.arange(len(settled), len(likeness))).astype(np.int64)
    is_leader = np.zeros(len(likeness), bool)
    is_leader[settled] = True
    for term in range(len(settled), len(likeness)):
        near = likeness[term] * is_leader
        if near.max() > needed[term]:
            leaders[term] = near.argmax()
        else:
            is_leader[term] = True
    return leaders
