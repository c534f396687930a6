"""The test of one term in the windows of one length, as compiled loops.

A window is a range of places that ends with a day. Its baseline is the range just before it.
"""

import math
from typing import NamedTuple

import numpy as np

from lexadapt.runtime.kernels import kernel

# Talk drifts, and with enough reviews any drift is significant. So a p-value is multiplied by the
# cube of how many times smaller than this its rise is: by 64 for a rise of 10 points.
_LARGE_RISE = 0.4
_FADED = 1 / 3  # A rise has not begun, or is over, where it has less than this of its share.


class Places(NamedTuple):
    """What is known of each place."""

    days: np.ndarray
    windows: np.ndarray  # The window that its day ends, or -1 if that is not to be tested.
    terms_before: np.ndarray  # How many words, or topics, the earlier places have.
    strata: np.ndarray
    by_stratum: np.ndarray  # Every `stratum << 32 | place`, in order.


class Limits(NamedTuple):
    least_hits: int
    least_rise: float
    # When more reviews complain, or at more length, every term rises. A cause outgrows the others.
    least_lift: float = 0.0
    least_evidence: float = 0.0  # Of that, as a log likelihood ratio.
    assumed_terms: int = 0  # A term that nobody used counts as missing from at least so many.


class Windows(NamedTuple):
    bases: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    most_p: np.ndarray
    least_odds_ratio: np.ndarray


@kernel
def find_uses(
    terms: np.ndarray, starts: np.ndarray, counts: np.ndarray, part: int, count_parts: int
) -> np.ndarray:
    """Each `term << 32 | place` in a part of the vocabulary, from each place's run of `terms`."""
    uses, size = np.empty(counts.sum(), np.int64), 0  # Pages that stay unwritten take no memory.
    for place in range(len(starts)):
        for term in terms[starts[place] : starts[place] + counts[place]]:
            if term % count_parts == part:
                uses[size] = np.int64(term) << 32 | place
                size += 1
    return uses[:size]


@kernel
def find_rises(
    uses: np.ndarray, places: Places, windows: Windows, limits: Limits
) -> list[tuple[int, int, int, int, float, float]]:
    """`uses` holds each `term << 32 | place`, in order.

    A rise gives its window, its first use and the end of its uses, the first place of its first
    day, the share of reviews that had the term before, and a p-value.
    """
    rises, first = [(0, 0, 0, 0, 0.0, 0.0)][:0], 0
    for last in range(len(uses)):
        term, place = uses[last] >> 32 << 32, uses[last] & 0xFFFFFFFF
        if uses[first] < term:
            first = last
        window = places.windows[place]
        if window < 0 or last - first < limits.least_hits - 1:
            continue
        base, start, end = windows.bases[window], windows.starts[window], windows.ends[window]
        is_last_of_day = last + 1 == len(uses) or uses[last + 1] >= term + end
        if not is_last_of_day or uses[last - limits.least_hits + 1] < term + start:
            continue
        own = uses[first : last + 1]
        earlier, now = np.searchsorted(own, term + base), np.searchsorted(own, term + start)
        hits, hits_before = len(own) - now, now - earlier
        after, before = hits / (end - start), hits_before / (start - base)
        least_ratio = windows.least_odds_ratio[window]
        if after <= before or after * (1 - before) < least_ratio * before * (1 - after):
            continue
        if _chance(hits, end - start, hits + hits_before, end - base) > windows.most_p[window]:
            continue
        if not _outgrew_others(hits, hits_before, places, (base, start, end), limits):
            continue
        found = own[earlier:] - term
        p_value, odds_ratio = _compare_within_strata(found, places, base, start, end)
        if p_value > windows.most_p[window] or odds_ratio < least_ratio:
            continue
        usual = (hits_before + 0.5) / (start - base + 1)
        onset, since = _onset(found[hits_before:], places.days, start, end, usual)
        telling = found[hits_before + onset :]
        share = len(telling) / (end - since)
        if len(telling) < limits.least_hits or share - before < limits.least_rise:
            continue
        p_value *= max(_LARGE_RISE / (share - before), 1) ** 3
        is_high = _is_still_high(telling, places.days, end, _floor(usual, share))
        if is_high and p_value <= windows.most_p[window]:
            rises.append((window, first + now + onset, last + 1, since, usual, p_value))
    return rises


@kernel
def _outgrew_others(
    hits: int, hits_before: int, places: Places, edges: tuple[int, int, int], limits: Limits
) -> bool:
    base, start, end = edges
    size = places.terms_before[end] - places.terms_before[start]
    size_before = places.terms_before[start] - places.terms_before[base]
    if hits * size_before < limits.least_lift * hits_before * size:
        return False
    usual = (hits_before + 0.5) / (max(size_before, 0 if hits_before else limits.assumed_terms) + 1)
    least = limits.least_evidence
    return not least or log_likelihood_ratio(hits, size, usual) >= least


@kernel
def _compare_within_strata(
    found: np.ndarray, places: Places, base: int, start: int, end: int
) -> tuple[float, float]:
    """A p-value, and Mantel and Haenszel's odds ratio. A stratum with no past has no say.

    The p-value is Fisher's, on one table that expects as many hits as the strata's tables do. It
    is exact for one stratum, and errs on the safe side for several.
    """
    uses = np.sort(places.strata[found].astype(np.int64) << 32 | found)
    first, hits, marked, total, expected, above, below = 0, 0, 0, 0, 0.0, 0.0, 0.0
    while first < len(uses):
        stratum = uses[first] >> 32 << 32
        edges = np.searchsorted(places.by_stratum, stratum + np.array([base, start, end]))
        middle, stop = np.searchsorted(uses, stratum + start), np.searchsorted(uses, stratum + end)
        size_before, size = edges[1] - edges[0], edges[2] - edges[1]
        own_before, own = middle - first, stop - middle
        first = stop
        if size and size_before:
            both = size + size_before
            hits, marked, total = hits + own, marked + own + own_before, total + both
            expected += (own + own_before) * size / both
            above += own * (size_before - own_before) / both
            below += own_before * (size - own) / both
    if hits <= expected:
        return 1.0, 1.0
    draws = max(total * expected / marked, hits)
    return _upper_tail(hits, draws, marked, total), above / below if below else np.inf


@kernel
def _chance(hits: int, draws: float, marked: int, total: int) -> float:
    """Of exactly `hits` in `draws` from a `total` that holds `marked`."""
    ways = _log_choose(marked, hits) + _log_choose(total - marked, draws - hits)
    return math.exp(ways - _log_choose(total, draws))


@kernel
def _log_choose(n: float, k: float) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


@kernel
def _upper_tail(hits: int, draws: float, marked: int, total: int) -> float:
    tail = 1e-300
    for more in range(hits, min(int(draws + 1e-9), marked) + 1):
        chance = _chance(more, draws, marked, total)
        tail += chance
        if chance < 1e-12 * tail:
            break
    return tail


@kernel
def _onset(
    found: np.ndarray, days: np.ndarray, start: int, end: int, usual: float
) -> tuple[int, int]:
    """The first use and the first place of the day on which the rise most likely began."""
    best, onset, since = -1.0, 0, start
    for use in range(len(found)):
        if use == 0 or days[found[use]] != days[found[use - 1]]:
            place = start + np.searchsorted(days[start:end], days[found[use]])
            evidence = log_likelihood_ratio(len(found) - use, end - place, usual)
            if evidence > best:
                best, onset, since = evidence, use, place
    # A few stray uses of a rare word are evidence too, but they are not where it began.
    floor, best = _floor(usual, (len(found) - onset) / (end - since)), -np.inf
    for use in range(onset, len(found)):
        if use == 0 or days[found[use]] != days[found[use - 1]]:
            place = start + np.searchsorted(days[start:end], days[found[use]])
            if len(found) - use - floor * (end - place) > best:
                best, onset, since = len(found) - use - floor * (end - place), use, place
    return onset, since


@kernel
def _floor(usual: float, share: float) -> float:
    return usual + _FADED * (share - usual)


@kernel
def log_likelihood_ratio(hits: int, size: int, usual: float) -> float:
    """The evidence that `hits` in `size` is more than the `usual` share."""
    share = hits / size
    if share <= usual:
        return 0.0
    misses = (size - hits) * math.log((1 - share) / (1 - usual)) if hits < size else 0.0
    return hits * math.log(share / usual) + misses


@kernel
def _is_still_high(found: np.ndarray, days: np.ndarray, end: int, floor: float) -> bool:
    """A window that holds an old burst stays significant. Its last days must be high as well."""
    for use in range(len(found) - 1):
        if days[found[use]] != days[found[use + 1]]:
            later = found[use] + np.searchsorted(days[found[use] : end], days[found[use]] + 1)
            if len(found) - use - 1 < floor * (end - later):
                return False
    return True
