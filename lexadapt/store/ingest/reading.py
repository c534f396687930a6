"""Reads a dump with its source's flags, rating scale and date order, and with no other's."""

from dataclasses import replace
from typing import Any

import polars as pl
from scipy.special import bdtrc

from lexadapt.io import Conventions, Reader, read_shards
from lexadapt.store.folder import Store
from lexadapt.store.ingest.dumps import known_conventions, sources_by_name
from lexadapt.store.ingest.inputs import Input
from lexadapt.store.ingest.screening import Screen
from lexadapt.store.ingest.staging import Staged, contained, stage
from lexadapt.store.records import Dump

_STARS = "1-5"


class DumpReader:
    """`flags` are those of this run that belong to the sources of its dumps."""

    def __init__(self, store: Store, screen: Screen, flags: dict[str, Any]) -> None:
        self._store, self._manifest, self._screen = store, store.manifest, screen
        self._flags = flags

    def read(self, given: Input, dump: Dump, source: str | None) -> tuple[Staged, Reader]:
        """Records in `dump` how it was read. With no `source`, its name suggests one."""
        manifest = self._manifest
        guess = source or next(iter(sources_by_name(manifest, dump)), None)
        reader = self._open(given, dump, guess, self._expected(guess))
        by_columns = source or next(iter(sources_by_name(manifest, dump, dump.layout)), None)
        if by_columns != guess:
            reader = self._open(given, dump, by_columns, self._expected(by_columns))
        expected = self._expected(by_columns)
        staged = stage(reader, given.name, dump.reading.keep, self._store.spill)

        may_be_stars = reader.shown.scale == _STARS and not dump.reading.scale
        if may_be_stars and dump.scale != _STARS:
            praised, judged = self._praise(staged, dump)
            if praised and bdtrc(praised - 1, judged, 0.6) < 0.01:  # 4 of 10 is no praise.
                reader = self._open(given, dump, by_columns, replace(expected, scale=None))
                staged = stage(reader, given.name, dump.reading.keep, self._store.spill)
        dump.is_scale_doubtful = may_be_stars and not expected.scale and self._is_low(staged, dump)
        dump.has_unordered_dates = reader.has_unordered_dates and not expected.date_order
        dump.count_rows = len(staged.rows)
        return staged, reader

    def _expected(self, source: str | None) -> Conventions:
        """Flags that were given for the whole store are a first guess for a new source."""
        settings = self._manifest.settings
        if any(each.source == source for each in self._manifest.dumps):
            return known_conventions(self._manifest, source)
        return Conventions(settings.scale, settings.date_order)

    def _open(self, given: Input, dump: Dump, source: str | None, known: Conventions) -> Reader:
        dump.reading = replace(self._manifest.reading_of(source), **self._flags)
        with contained(given.name):
            reader = read_shards(given.files or given.frame, dump.reading.options(), known)
        dump.layout = sorted({name for layout in reader.layouts for name in layout})
        dump.scale, dump.date_order = reader.conventions.scale, reader.conventions.date_order
        return reader

    def _praise(self, staged: Staged, dump: Dump) -> tuple[int, int]:
        """How the texts read that were given a 4 or a 5, whatever the scale."""
        top = int(str(dump.scale).rpartition("-")[2]) if dump.scale else 5
        rows = staged.rows.filter(pl.col("rating") * top / 5 >= 3.9)
        return self._screen.count_praise(staged, rows)

    def _is_low(self, staged: Staged, dump: Dump) -> bool:
        praised, judged = self._praise(staged, dump)
        if judged >= 3:
            return praised < 0.6 * judged
        labels = staged.rows["is_pos"]
        return labels.sum() < max(3, labels.count() / 3)
