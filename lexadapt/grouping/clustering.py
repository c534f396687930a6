"""Groups terms into topics. Each joins the topic whose mentions are like its own, or starts one."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexadapt.grouping.naming import name_topics
from lexadapt.grouping.table import TERMS_SCHEMA, by_topics
from lexadapt.grouping.terms import Terms, choose

_MOST_TERMS = 5_000
_EVERYWHERE = 0.05  # Of the mentions.
_EVERYWHERE_WEIGHT = 0.3
_LEAST_PAIR = 0.2  # Of the reviews that make a topic.
_ALIKE, _ALIKE_IF_SMALL = 0.8, 0.4  # Cosines.


def group_terms(
    sample: pl.DataFrame, senses: pl.DataFrame, earlier: pl.DataFrame, least: float
) -> pl.DataFrame:
    """The `TERMS_SCHEMA` of a sample. A topic needs `least` reviews, unless it is in `earlier`."""
    numbering, old = Terms(senses), earlier.unique(["sense", "other"], maintain_order=True)
    matrix = numbering.matrix(sample)
    choices = numbering.choices(matrix)
    reviews = sample["lot"].rank("dense").to_numpy()

    # A broad sense that is in many mentions names what is reviewed, and so tells none apart.
    uses = np.bincount(matrix.indices, minlength=numbering.size)
    is_everywhere = numbering.is_broad & (uses > _EVERYWHERE * len(sample))
    terms = numbering.numbers(old["sense"], old["other"])
    new = np.setdiff1d(_candidates(choices, numbering, is_everywhere, least), terms)
    sizes = _count_reviews(choose(choices, np.append(new, terms)), reviews, len(new))
    # A sense that often leads goes first, so that the pairs that hold it can gather around it.
    leading = choices[:, 2] // (numbering.size + 1)
    sense, other = numbering.parts(new)
    sizes += len(sample) * (
        (sense == other) & (_count_reviews(leading, reviews, numbering.size)[sense] >= least)
    )
    largest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_TERMS)]
    terms = np.append(terms, new[largest])
    at = choose(choices, terms)

    sense, other = numbering.parts(terms)
    likeness = _likeness(
        csr_array(matrix * np.where(is_everywhere, _EVERYWHERE_WEIGHT, 1)), at, sense, other
    )
    # "Wifi fast" may join "wifi", but not "wifi slow".
    sides = np.where(sample["kind"] == "praise", 1, -1)
    is_praise = np.bincount(at + 1, sides, len(terms) + 1)[1:] > 0
    likeness[(is_praise[:, None] != is_praise) & (sense != other)] = 0
    is_broad = numbering.is_broad
    # "Driver asks for money" shares no more than a driver with "driver not showing".
    likeness[:, is_broad[sense] & is_broad[other]] = 0
    # A topic is known by its leader: the place of its first term.
    settled = old.select(pl.int_range(pl.len()).alias("at"), "topic")
    settled = settled.select(pl.col("at").min().over("topic"))
    is_large = _count_reviews(at, reviews, len(terms)) >= least
    is_large[len(old) :] |= sizes[largest] >= len(sample)
    needed = np.where(is_large, _ALIKE, _ALIKE_IF_SMALL)
    leaders = _follow_leaders(likeness, settled["at"].to_numpy(), needed, sense == other)
    sizes = _count_reviews(np.append(leaders, -1)[at], reviews, len(terms))[leaders]

    names = numbering.senses["sense"]
    found = pl.DataFrame(
        {"leader": leaders, "sense": names[sense], "other": names[other], "size": sizes / least}
    ).filter(is_kept := (sizes >= least) | (leaders < len(old)))
    at = choose(choices, terms[is_kept])
    members = sample.filter(at >= 0).hstack(found[at[at >= 0]])
    rows = name_topics(members, found, senses, dict(enumerate(old["topic"]))).with_columns(
        is_added=False
    )
    rows = pl.concat([earlier, rows.select(TERMS_SCHEMA.names()).cast(TERMS_SCHEMA)])
    return by_topics(
        rows.with_columns(pl.col("size").last().over("topic")).unique(maintain_order=True)
    )


def _candidates(
    choices: np.ndarray, numbering: Terms, is_everywhere: np.ndarray, least: float
) -> np.ndarray:
    """Every sense that is not too broad, and the pairs that several mentions lead with."""
    alone = np.flatnonzero(~numbering.is_broad) * (numbering.size + 1)
    pairs, counts = np.unique(choices[:, :2][choices[:, :2] >= 0], return_counts=True)
    is_vague = is_everywhere[np.array(numbering.parts(pairs))].all(axis=0)  # "Cab driver"
    return np.append(alone, pairs[(counts >= max(2, least * _LEAST_PAIR)) & ~is_vague])


def _count_reviews(groups: np.ndarray, reviews: np.ndarray, size: int) -> np.ndarray:
    """How many reviews have a mention in each of the first `size` groups."""
    is_counted = (groups >= 0) & (groups < size)
    distinct = np.unique((reviews.astype(np.int64) * size + groups)[is_counted])
    return np.bincount(distinct % max(size, 1), minlength=size)


def _likeness(
    matrix: csr_array, at: np.ndarray, sense: np.ndarray, other: np.ndarray
) -> np.ndarray:
    """The cosine between the mean mentions of any two terms."""
    rows, size = np.flatnonzero(at >= 0), len(sense)
    members = csr_array((np.ones(len(rows), np.float32), (at[rows], rows)), (size, len(at)))
    # One more mention of just its senses stands for a term that has none.
    places = np.tile(np.arange(size), 2), np.append(sense, other)
    bare = csr_array((np.full(2 * size, 0.1, np.float32), places), (size, matrix.shape[1]))
    centres = _unit_rows(members @ _unit_rows(matrix) + bare)
    return (centres @ centres.T).toarray()


def _unit_rows(matrix: csr_array) -> csr_array:
    return csr_array(matrix.multiply(1 / np.sqrt(matrix.power(2).sum(axis=1) + 1e-9)[:, None]))


def _follow_leaders(
    likeness: np.ndarray, settled: np.ndarray, needed: np.ndarray, is_single: np.ndarray
) -> np.ndarray:
    """Each term in turn follows the most alike leader, if as alike as `needed`, or else leads."""
    leaders = np.append(settled, np.arange(len(settled), len(likeness))).astype(np.int64)
    is_open = np.zeros(len(likeness), bool)
    # A settled topic may be named after a pair, and have gathered around one sense.
    is_open[: len(settled)] = is_single[: len(settled)]
    is_open[settled] = True
    for term in range(len(settled), len(likeness)):
        near = likeness[term] * is_open
        if near.max() > needed[term]:
            leaders[term] = leaders[near.argmax()]
        else:
            is_open[term] = True
    return leaders
