"""Which source a dump belongs to, and whether its ids name reviews or only number rows.

The name and the columns propose a source, and the contents may say otherwise. Only a shared id
within a source can make one review replace another, so each doubt ends in keeping both.
"""

from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

import polars as pl

from lexadapt.io import source_name
from lexadapt.runtime.errors import InputError
from lexadapt.store.ingest.dumps import known_conventions, sources_by_name
from lexadapt.store.ingest.known import Known
from lexadapt.store.ingest.overlap import Overlap, compare
from lexadapt.store.ingest.staging import Staged
from lexadapt.store.manifest import Manifest
from lexadapt.store.records import Dump

_MANY = 10  # More reviews than people rewrite beyond recognition in one dump.
_TOO_MANY = 25
_READ_SOURCES = 4  # Of how many other sources the texts are compared, and not just the hashes.
_SPARSEST = 20  # Row numbers may have gaps, but one in this many is left.


@dataclass(frozen=True)
class _Numbering:
    """What a dump's ids look like."""

    is_numeric: bool
    is_dense: bool
    starts_low: bool

    @classmethod
    def of(cls, rows: pl.DataFrame) -> "_Numbering":
        numbers = rows["number"].drop_nulls()
        if 2 * len(numbers) <= rows["id_hash"].count():
            return cls(False, False, False)
        size, highest, lowest = len(numbers), numbers.top_k(1).item(), numbers.bottom_k(10).sort()
        # A few ids, such as those of a handful of edits, must be closer together to count.
        is_dense = highest <= size * min(size, _SPARSEST)
        # Whether the first ids come about as early as the usual gap between ids predicts.
        return cls(
            True, is_dense, is_dense and lowest[-1] <= 3 * len(lowest) * (highest + 1) / size
        )


class Placement:
    """Compares one dump with the reviews that are `near` it, and fills in the dump's record."""

    def __init__(
        self, manifest: Manifest, dump: Dump, staged: Staged, known: Known, near: pl.DataFrame
    ) -> None:
        self._manifest, self._dump, self._rows = manifest, dump, staged.rows
        self._numbering = _Numbering.of(staged.rows)
        self._own_texts = staged.texts
        self._known = known
        others = near.filter("is_accepted", pl.col("dump") != dump.id)
        self._near = {str(source): rows for (source,), rows in others.group_by("source")}

    def decide(self, named: str | None, is_from_format_1: bool = False) -> Overlap:
        """Returns the overlap with its source. An ambiguous dump is an error.

        Format 1 took any shared id for an edit. That stands, but for the signs of two sources.
        """
        dump, manifest = self._dump, self._manifest
        proposed = [named] if named else sources_by_name(manifest, dump, dump.layout)
        overlaps = self._overlaps(proposed, with_others=not named)
        most_rewritten = _MANY * (is_from_format_1 and not self._numbering.starts_low)
        agreeing = [
            source
            for source, overlap in overlaps.items()
            if overlap.agrees or 0 < overlap.count_different < most_rewritten
        ]
        agreeing.sort(key=lambda source: (source not in proposed, -overlaps[source].count_same))
        fitting = [each for each in proposed if named or self._fits(each, overlaps[each])]
        # A new name that shares only the ids of forgotten reviews must not bring them back.
        returning = [
            source
            for source, overlap in overlaps.items()
            if overlap.count_forgotten and not (proposed or overlap.differs)
        ]
        choices = [
            *(each for each in agreeing if each in proposed),
            *fitting,
            *agreeing,
            *returning,
        ]
        dump.source = choices[0] if choices else self._new_source()
        overlap = overlaps.get(dump.source, Overlap())

        is_vouched_for = bool(named and dump.reading.id)
        dump.has_row_numbers = not is_vouched_for and (
            self._repeats_ids()
            or any(map(self._renumbers, overlaps.values()))
            or self._counts_rows(dump.source, overlap)
        )
        if dump.has_row_numbers:
            dump.linked_sources, dump.continues_numbering = [], False
            return Overlap()
        if not (named or is_from_format_1) and _is_ambiguous(overlap):
            raise InputError(
                f"{dump.name} has other texts under {overlap.count_contested:,} ids of the source "
                f"{dump.source}. If they are edits, run it alone with --source {dump.source}. "
                "If they are other reviews, give --source a new name."
            )
        dump.linked_sources = [source for source in agreeing if source != dump.source]
        dump.continues_numbering = self._numbering.is_dense and not self._numbering.starts_low
        return overlap

    def _overlaps(self, proposed: list[str], with_others: bool) -> dict[str, Overlap]:
        overlaps = dict.fromkeys(proposed, Overlap())
        if not self._rows["id_hash"].count():
            return overlaps
        others = sorted(self._near.keys() - set(proposed)) if with_others else []
        shared = partial(_count_shared_texts, self._rows)
        others.sort(key=lambda source: -shared(self._near[source]))
        for rank, source in enumerate([*proposed, *others], -len(proposed)):
            if source in self._near and (rank < _READ_SOURCES or shared(self._near[source])):
                texts = (self._own_texts, self._known.texts) if rank < _READ_SOURCES else None
                overlaps[source] = compare(self._rows, self._near[source], texts)
        return overlaps

    def _fits(self, source: str, overlap: Overlap) -> bool:
        """Whether nothing in the dump says that it is from another source."""
        dump, known = self._dump, known_conventions(self._manifest, source)
        scales = {known.scale, None if dump.is_scale_doubtful else dump.scale} - {None}
        orders = {known.date_order, dump.date_order} - {None}
        clashes = overlap.differs and overlap.count_different >= _MANY and self._covers(overlap)
        is_other = clashes and not self._numbering.starts_low
        return not (is_other or len(scales) > 1 or len(orders) > 1)

    def _covers(self, overlap: Overlap) -> bool:
        """Whether it would rewrite nearly all of an earlier dump."""
        sizes = {each.id: each.count_rows for each in self._manifest.dumps}
        return overlap.count_different > 0.8 * sizes.get(overlap.most_contested_dump or "", 0)

    def _counts_rows(self, source: str, overlap: Overlap) -> bool:
        """Whether numbers that the source has used stand for other reviews here."""
        if not (overlap.differs and self._numbering.is_numeric):
            return False
        earlier = [each for each in self._manifest.dumps if each.source == source]
        if any(each.has_row_numbers and each.id != self._dump.id for each in earlier):
            return True
        has_true_ids = overlap.keeps_dates or any(each.continues_numbering for each in earlier)
        are_edits = has_true_ids and overlap.count_different < _TOO_MANY
        return self._numbering.starts_low and (self._covers(overlap) or not are_edits)

    def _renumbers(self, overlap: Overlap) -> bool:
        """Whether the same texts have come under other numbers."""
        is_shifted = 2 * overlap.count_swapped > overlap.count_contested
        has_slid = overlap.differs and overlap.count_renumbered > 0.02 * len(self._rows)
        return self._numbering.is_dense and (is_shifted or has_slid)

    def _repeats_ids(self) -> bool:
        """Whether the dump itself gives one id to several reviews, as joined files do."""
        rows = self._rows.drop_nulls("id_hash")
        if rows["id_hash"].n_unique() == len(rows):
            return False
        is_first = pl.col("id_hash").is_first_distinct()
        first = rows.filter(is_first).with_columns(shard=0, dump=pl.lit(None, pl.String))
        overlap = compare(rows.remove(is_first), first, (self._own_texts, self._own_texts))
        count = overlap.count_different + overlap.count_blanked
        is_much = count >= _MANY or (count > 1 and 4 * count >= len(rows))
        return is_much and count > overlap.count_edited

    def _new_source(self) -> str:
        words = source_name(Path(self._dump.name).name).split() or self._dump.series[0].split()[-1:]
        name = "-".join(words) or "reviews"
        taken = {each.source for each in self._manifest.dumps} | set(self._manifest.source_flags)
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        return next(each for each in names if each not in taken)


def _is_ambiguous(overlap: Overlap) -> bool:
    has_edit_dates = overlap.keeps_dates or overlap.has_later_dates
    return overlap.differs and overlap.count_different >= _TOO_MANY and not has_edit_dates


def _count_shared_texts(rows: pl.DataFrame, known: pl.DataFrame) -> int:
    return int(known["key"].is_in(rows["key"].implode()).sum())
