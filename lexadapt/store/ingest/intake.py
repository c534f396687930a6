"""Takes dumps in: each becomes a record in the manifest, and a file of its rows."""

import hashlib
import logging
import shlex
from dataclasses import replace
from typing import Any

import polars as pl

from lexadapt.io import Reader, read_shards
from lexadapt.io.shards import KEPT
from lexadapt.runtime.errors import InputError
from lexadapt.store.folder import Store
from lexadapt.store.ingest.conventions import count_cells, expected_of
from lexadapt.store.ingest.dumps import is_stale, needs_a_look, oldest_first, source_by_path
from lexadapt.store.ingest.inputs import ID_LENGTH, Input
from lexadapt.store.ingest.reading import contained, stage
from lexadapt.store.kept import kept_names, sql_type
from lexadapt.store.records import FATES, Dump, Location, Run, Shown
from lexadapt.store.rows import UNPLACED, Texts, scan_rows, write_rows
from lexadapt.store.settings import Reading

log = logging.getLogger(__name__)

_DOUBTS = {
    "id": "share an id with another text. Both count. If they are edits, run it with --source "
    "{source} --id COLUMN. If it is another shop's, give --source a new name.",
    "text": "may be copies or edits of stored reviews. Both count. Ids in the dumps would settle "
    "it, with --id COLUMN.",
}


class Intake:
    """`source` is the name that the run gave its dumps, and `flags` belong to their sources."""

    def __init__(
        self,
        store: Store,
        run: Run,
        texts: Texts,
        source: str | None,
        flags: dict[str, Any],
        cluster: str | None,
    ) -> None:
        self._store, self._manifest, self._run, self._texts = store, store.manifest, run, texts
        self._source, self._flags, self._cluster = source, flags, cluster
        self.absent_columns: set[str] | None = None  # Asked for, and in none of the dumps read.
        self.extended: list[Dump] = []  # Those whose files have grown.

    def take(self, inputs: list[Input]) -> None:
        manifest = self._manifest
        faults: dict[str, str] = {}
        before = [each.id for each in manifest.dumps]
        for attempt in range(2):  # One dump may show the scale without which another is unreadable.
            for given in needs_a_look(manifest, inputs, self._source):
                if attempt and not (self._run.inputs and given.name in faults):
                    continue
                try:
                    self._take(given)
                    faults.pop(given.name, None)
                except InputError as error:
                    faults[given.name] = str(error)
        self._run.skipped = [{"name": name, "reason": reason} for name, reason in faults.items()]
        manifest.dumps = oldest_first(manifest.dumps)
        old = [each for each in manifest.dumps if each.id in before]
        for dump, was_here in zip(old, before, strict=True):
            dump.placed_as = dump.placed_as if dump.id == was_here else ""

    def account(self) -> None:
        """Say in the run what became of the rows that it read."""
        run, dumps = (
            self._run,
            [each for each in self._manifest.dumps if each.id in self._run.inputs],
        )
        if not dumps:
            return
        rows = scan_rows(self._store, dumps).group_by("dump", "fate", "doubt").len().collect()
        run.rows["read"] = sum(each.count_rows for each in dumps)
        for fate, count in rows.group_by("fate").agg(pl.col("len").sum()).rows():
            run.rows[FATES[fate]] = count
        doubted = rows.filter(fate="new").drop_nulls("doubt").sort("doubt")
        for dump in dumps:
            for _, _, kind, count in doubted.filter(dump=dump.id).rows():
                advice = _DOUBTS[kind].format(source=shlex.quote(dump.named))
                message = f"{count:,} row(s) of {dump.name} {advice}"
                run.doubts.append(
                    {"dump": dump.id, "kind": kind, "count": count, "message": message}
                )
                log.info(message)

    def _take(self, given: Input) -> None:
        manifest, run = self._manifest, self._run
        with contained(given.name):
            stamp, content_id = given.stamp(), given.content_id()
        old = self._find(content_id) if given.files else None  # A frame gets its id once read.
        dump = old or Dump(
            *(content_id, given.name, given.location, given.size, given.modified, run.number),
            arrived=run.started_at[:10],
            series=given.series,
            named=source_by_path(manifest, given),
        )
        if not old or is_stale(manifest, old, self._source):
            dump = replace(dump, named=self._source or dump.named, is_outdated=False, placed_as="")
            dump.reading = replace(manifest.reading_of(dump.named), **self._flags)
            if old:  # If new flags do not suit it, it stays as it was and is not tried again.
                old.reading, old.is_outdated = manifest.reading_of(old.named), False
            rows, texts = self._read(given, dump)
            if given.stamp() != stamp:
                raise InputError("it changed while it was being read.")
            if not given.files:
                content = rows.drop("start", "item_hash").write_csv().encode()
                dump.id = hashlib.sha256(content).hexdigest()[:ID_LENGTH]
                if old := self._find(dump.id):
                    if not is_stale(manifest, old, self._source):
                        return
                    dump = replace(old, named=dump.named, reading=dump.reading, placed_as="")
            self._record(dump, old, rows)
            self._texts.staged[dump.id] = texts
        if given.files:
            self._note_location(given, dump, stamp)

    def _read(self, given: Input, dump: Dump) -> tuple[pl.DataFrame, list[str]]:
        expected = expected_of(self._manifest, dump.named)
        cluster = self._cluster if given.size > 1 << 20 else None  # Less is not worth a call.
        with contained(given.name):
            reader = read_shards(given.files or given.frame, dump.reading.options(), expected)
        rows, texts = stage(reader, given.name, self._store.spill, cluster)
        dump.scale, dump.date_order = reader.conventions.scale, reader.conventions.date_order
        dump.count_rows, dump.shown = (
            len(rows),
            Shown(
                reader.rating_header,
                reader.is_label,
                count_cells(rows["rating_cell"]),
                reader.shown.scale or dump.scale,
                reader.shown.date_order,
            ),
        )
        self._note_columns(reader)
        return rows, texts

    def _record(self, dump: Dump, old: Dump | None, rows: pl.DataFrame) -> None:
        manifest, rows = self._manifest, rows.with_columns(**UNPLACED)
        if old:  # Its rows keep their keys, and the forgotten ones stay so.
            carried = ("row", "old_key", "review", "is_forgotten")
            rows = rows.update(self._store.read(old.rows).select(carried).collect(), on="row")
            manifest.dumps[manifest.dumps.index(old)] = dump
            if dump.status == "accepted" and not dump.is_forced and dump.reading != old.reading:
                dump.status = "new"
        else:
            manifest.dumps.append(dump)
        write_rows(self._store, dump, rows)
        if self._flags:
            own = manifest.source_flags.get(dump.named, Reading())
            manifest.source_flags[dump.named] = replace(own, **self._flags)
        self._run.inputs[dump.id] = dump.name

    def _note_columns(self, reader: Reader) -> None:
        absent = self.absent_columns
        self.absent_columns = set(reader.absent) if absent is None else absent & reader.absent
        types = self._manifest.kept_types
        for name in kept_names(reader.schema):
            if name not in reader.absent:
                types[name] = sql_type(reader.schema[KEPT + name], types.get(name))

    def _note_location(self, given: Input, dump: Dump, stamp: str) -> None:
        seen = self._manifest.locations.get(given.location)
        self._manifest.locations[given.location] = Location(stamp, dump.id)
        if not (earlier := self._find(seen.dump) if seen and seen.dump != dump.id else None):
            return
        # Also when the file has gone back to a content that it had before.
        dump.modified = max(given.modified, earlier.modified + 1)
        has_grown = earlier.size < given.size and given.content_id(earlier.size) == earlier.id
        if has_grown and 0 < earlier.count_rows <= dump.count_rows:
            last = earlier.count_rows - 1
            ends = scan_rows(self._store, [earlier]), scan_rows(self._store, [dump])
            texts = {each.filter(row=last).select("text_hash").collect().item() for each in ends}
            if len(texts) > 1:
                earlier.cut_row = last
                self.extended.append(earlier)

    def _find(self, dump_id: str) -> Dump | None:
        return next((each for each in self._manifest.dumps if each.id == dump_id), None)
