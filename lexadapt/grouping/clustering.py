"""Groups terms into topics. Each joins the topic whose mentions are like its own, or starts one."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexadapt.grouping.sample import is_subject
from lexadapt.grouping.spelling import with_terms
from lexadapt.grouping.terms import Terms, choose

_MOST_TERMS = 5_000
_EVERYWHERE = 0.05  # Of the mentions.
_EVERYWHERE_WEIGHT = 0.3
_LEAST_PAIR = 0.2  # Of the reviews that make a topic.
_LEAST_IN_PHRASE, _LEAST_WITH_HEAD = 0.25, 0.6  # Of a term's mentions, and of a topic's.
_HUGE, _LEAST_PART = 15, 40  # Times the reviews that make a topic, and reviews.
_ALIKE_IF_SMALL, _ALIKE, _ALIKE_IF_HUGE = 0.4, 0.8, 0.95  # Cosines.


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
    leads = _count_reviews(choices[:, 2] // (numbering.size + 1), reviews, numbering.size) / least
    sense, other = numbering.parts(new)
    is_first = (sense == other) & (leads[sense] >= 1)
    largest = np.lexsort([-sizes, ~is_first])[
        : min(np.count_nonzero(sizes + is_first), _MOST_TERMS)
    ]
    terms = np.append(terms, new[largest])
    at = choose(choices, terms)
    if not (at >= 0).any():
        return earlier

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
    counts = _count_reviews(at, reviews, len(terms))
    is_large = counts >= least
    is_large[len(old) :] |= is_first[largest]
    # Two words that only share a clause, such as "cancel" and "delay", are no thing of their own.
    rows = np.flatnonzero(at >= 0)
    is_quoted = [numbering.is_quoted(matrix, rows, each[at[rows]]) for each in (sense, other)]
    is_together = np.all(is_quoted, 0) | sample.select(is_subject()).to_series().to_numpy()[rows]
    is_phrase = np.bincount(at[rows], is_together - _LEAST_IN_PHRASE, len(terms)) > 0
    is_phrase |= sense == other
    # A very large topic is split by what is said of it: "dirty bathroom" leaves "bathroom".
    is_huge = (leads[[sense, other]] >= _HUGE).any(0) & ~is_broad[[sense, other]].any(0)
    is_huge &= counts >= _LEAST_PART
    needed = np.select(
        [~(is_phrase & is_large), is_huge], [_ALIKE_IF_SMALL, _ALIKE_IF_HUGE], _ALIKE
    )
    leaders = _follow_leaders(likeness, settled["at"].to_numpy(), needed, sense == other)
    sizes = _count_reviews(np.append(leaders, -1)[at], reviews, len(terms))[leaders]

    is_kept = ((sizes >= least) & is_phrase[leaders]) | (leaders < len(old))
    groups = np.append(leaders[is_kept], -1)[choose(choices, terms[is_kept])]

    # A topic's head is the one sense that most of its mentions have, or else its leader.
    shares = _share_with_sense(matrix[groups >= 0], groups[groups >= 0], len(terms))[leaders, sense]
    shares *= (sense == other) & (shares >= _LEAST_WITH_HEAD)
    names = numbering.senses["sense"]
    found = {"leader": leaders, "sense": names[sense], "other": names[other], "size": sizes / least}
    order = np.lexsort([-shares, leaders, -sizes])
    sample = sample.with_columns(leader=groups)
    return with_terms(earlier, pl.DataFrame(found)[order[is_kept[order]]], sample, senses)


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


def _share_with_sense(matrix: csr_array, groups: np.ndarray, size: int) -> csr_array:
    """For each group of mentions, the share that has each sense."""
    shares = 1 / np.bincount(groups)[groups]
    return csr_array((shares, (groups, np.arange(len(groups)))), (size, len(groups))) @ (matrix > 0)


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
