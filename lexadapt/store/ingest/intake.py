"""Takes dumps in. Each leaves a listing of its reviews, and only unknown reviews are passed on."""

import hashlib
import logging
from dataclasses import replace
from typing import Any

import polars as pl

from lexadapt.io import Reader
from lexadapt.runtime.errors import InputError
from lexadapt.store.folder import Store
from lexadapt.store.ingest.arrivals import Arrival
from lexadapt.store.ingest.copies import number_copies
from lexadapt.store.ingest.dumps import needs_a_look, stale_dumps
from lexadapt.store.ingest.inputs import ID_LENGTH, Input
from lexadapt.store.ingest.known import Known
from lexadapt.store.ingest.reading import DumpReader
from lexadapt.store.ingest.screening import Screen
from lexadapt.store.ingest.sources import Placement
from lexadapt.store.ingest.staging import Staged, contained
from lexadapt.store.kept import kept_names, sql_type
from lexadapt.store.records import Dump, Location, Run
from lexadapt.store.settings import Reading

log = logging.getLogger(__name__)


class Intake:
    """Records dumps in the store's manifest, and inputs and faults in the run.

    `source` is the name that the run gave its dumps, and `flags` belong to their sources.
    """

    def __init__(
        self, store: Store, run: Run, screen: Screen, source: str | None, flags: dict[str, Any]
    ) -> None:
        self._store, self._manifest, self._run = store, store.manifest, run
        self._screen, self._source, self._flags = screen, source, flags
        self._reader, self._known = DumpReader(store, screen, flags), Known(store)
        self._faults: dict[str, dict[str, str]] = {}
        self.arrivals: list[Arrival] = []
        self.absent_columns: set[str] | None = None  # Asked for, and in none of the dumps read.

    def take(self, inputs: list[Input]) -> None:
        self._take_all(inputs)
        if self._run.inputs:  # One dump may have shown the rating scale or date order of another.
            self._take_all([each for each in inputs if each.files])
        self._run.skipped = list(self._faults.values())

    def _take_all(self, inputs: list[Input]) -> None:
        for given in needs_a_look(self._manifest, inputs, self._source):
            try:
                self._take(given)
                self._faults.pop(given.location, None)
            except InputError as error:
                self._faults[given.location] = {"name": given.name, "reason": str(error)}

    def _take(self, given: Input) -> None:
        manifest, run = self._manifest, self._run
        with contained(given.name):
            stamp, content_id = given.stamp(), given.content_id()
        old = self._find(content_id) if given.files else None  # A frame gets its id once read.
        dump = old or Dump(
            content_id,
            given.name,
            given.location,
            given.size,
            given.modified,
            run.number,
            arrived=run.started_at[:10],
            series=[given.series],
        )
        if not old or old.id in stale_dumps(manifest) or self._source not in (None, old.source):
            dump, id_flag = replace(dump, is_outdated=False), dump.reading.id
            if old:  # If new flags do not suit it, it stays as it was and is not tried again.
                old.reading, old.is_outdated = manifest.reading_of(old.source), False
            staged, reader = self._reader.read(given, dump, self._source or dump.source)
            if given.stamp() != stamp:
                raise InputError("it changed while it was being read.")
            if not given.files:
                rows = staged.rows.select(pl.coalesce("with_id", "without_id")).to_series()
                dump.id = hashlib.sha256(rows.to_numpy().tobytes()).hexdigest()[:ID_LENGTH]
                if (old := self._find(dump.id)) and self._source in (None, old.source):
                    return
            is_placed = old and old.status != "held" and self._source in (None, old.source)
            self._admit(dump, old, staged, not is_placed or id_flag != dump.reading.id)
            self._note_columns(dump, reader)
        if given.files:
            self._note_location(given, dump, stamp)

    def _admit(self, dump: Dump, old: Dump | None, staged: Staged, needs_placing: bool) -> None:
        manifest, near = self._manifest, self._known.near(staged.rows)
        count_blanked = 0
        if needs_placing:
            placement = Placement(manifest, dump, staged, self._known, near)
            count_blanked = placement.decide(self._source).count_blanked
            self._note_row_numbers(dump)
        rows = number_copies(staged.rows, near, dump.has_row_numbers)
        if dump.status != "dropped":
            passed = near.filter(pl.col("is_accepted") | pl.col("shard").is_null())
            new = rows.join(passed, on="content", how="anti")
            dump.reason = self._screen.fault(staged, new, count_blanked)
            dump.status = "held" if dump.reason else "accepted"
        if dump.status == "accepted":
            self._end_holds(dump, near)

        dump.listing = self._store.write("listings", rows.select("review", "place"))
        if old:
            manifest.dumps[manifest.dumps.index(old)] = dump
        else:
            manifest.dumps.append(dump)
        if self._flags:
            own = manifest.source_flags.get(dump.source, Reading())
            manifest.source_flags[dump.source] = replace(own, **self._flags)
        self._run.inputs[dump.id] = dump.name

        unknown = rows.join(near, on="review", how="anti", maintain_order="left")
        unknown = unknown.filter(pl.col("review").is_first_distinct())
        self._known.add(unknown, dump.id, staged.parts)
        self.arrivals.append(Arrival.of(staged, unknown, dump.has_row_numbers))

    def _note_row_numbers(self, dump: Dump) -> None:
        """Said once for a source. Rewritten reviews under ids 1, 2, 3 would look just the same."""
        own = (each for each in self._manifest.dumps if each.source == dump.source)
        if dump.has_row_numbers and not any(each.has_row_numbers for each in own):
            log.warning(
                f"The ids of {dump.name} seem to number its rows, so its reviews replace no "
                f"others. If they are edits, run it alone with --source {dump.source} --id COLUMN."
            )

    def _end_holds(self, dump: Dump, near: pl.DataFrame) -> None:
        """A held dump is dropped once a sound one has brought most of its reviews."""
        for held in self._manifest.dumps:
            if held.status == "held" and held.id != dump.id and held.source == dump.source:
                is_replaced = 2 * len(near.filter(dump=held.id)) > held.count_rows
                held.status = "dropped" if is_replaced else "held"

    def _note_columns(self, dump: Dump, reader: Reader) -> None:
        absent = self.absent_columns
        self.absent_columns = set(reader.absent) if absent is None else absent & reader.absent
        types = self._manifest.kept_types
        for name in kept_names(dump.reading.keep):
            if name not in reader.absent:
                types[name] = sql_type(reader.schema[name], types.get(name))

    def _note_location(self, given: Input, dump: Dump, stamp: str) -> None:
        manifest = self._manifest
        dump.series = list(dict.fromkeys([*dump.series, given.series]))
        seen = manifest.locations.get(given.location)
        manifest.locations[given.location] = Location(stamp, dump.id)
        earlier = self._find(seen.dump) if seen and seen.dump != dump.id else None
        if not earlier:
            return
        # Also when the file has gone back to a content that it had before.
        dump.modified = max(given.modified, earlier.modified + 1)
        is_needed = (
            earlier.status != dump.status
            or earlier.source != dump.source
            or any(each.dump == earlier.id for each in manifest.locations.values())
        )
        if (
            not is_needed
            and earlier.size < given.size
            and given.content_id(earlier.size) == earlier.id
        ):
            # The file has grown, and its earlier self may have ended in the middle of a review.
            manifest.dumps.remove(earlier)
            self._known.rename_dump(earlier.id, dump.id)

    def _find(self, dump_id: str) -> Dump | None:
        return next((each for each in self._manifest.dumps if each.id == dump_id), None)
