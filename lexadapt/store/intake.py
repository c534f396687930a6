"""Reads dumps. Each leaves a list of its reviews, and only unknown reviews are passed on."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from lexadapt.adapting import review_keys
from lexadapt.io import Shard, read_shards
from lexadapt.io.options import read_options
from lexadapt.runtime import database
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.memo import IntMap
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store.dumps import ID_LENGTH, Input, is_stale, layout_lessons, needs_a_look
from lexadapt.store.folder import Store
from lexadapt.store.ledger import tombstones
from lexadapt.store.manifest import Dump, Run
from lexadapt.store.settings import COLUMNS, digest, pick
from lexadapt.store.shards import read_keys

_SIGHTINGS = pa.schema({"review": pa.uint64(), "place": pa.uint32()})
# Row numbers may have gaps, but one in this many is left.
_SPARSEST = 20
_LOWEST = 10


class Intake:
    """`new_reviews` records dumps in the store's manifest, and inputs and faults in the run."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._manifest, self._run = store, store.manifest, run
        self._known = IntMap()
        self._count = 0
        for shard in self._manifest.shards:
            self._is_new(read_keys(store.root, shard))
        self._is_new(tombstones(store)["mark"])

    def new_reviews(self, inputs: list[Input]) -> Iterator[pl.DataFrame]:
        faults: dict[str, dict[str, str]] = {}
        lessons = layout_lessons(self._manifest)
        yield from self._take_all(inputs, faults)
        # One dump may have shown the rating scale or the date order of another.
        has_learned = lessons != layout_lessons(self._manifest)
        again = [
            each for each in inputs if each.files and (has_learned or each.location not in faults)
        ]
        yield from self._take_all(again, faults)
        self._run.skipped = list(faults.values())

    def _take_all(
        self, inputs: list[Input], faults: dict[str, dict[str, str]]
    ) -> Iterator[pl.DataFrame]:
        for each in needs_a_look(self._manifest, inputs):
            try:
                yield from self._take(each)
                faults.pop(each.location, None)
            except InputError as error:
                faults[each.location] = {"name": each.name, "reason": str(error)}

    def _take(self, source: Input) -> Iterator[pl.DataFrame]:
        manifest = self._manifest
        stamp, content_id = source.stamp(), source.content_id()
        # A frame gets its id once it is read.
        old = next(
            (each for each in manifest.dumps if source.files and each.id == content_id), None
        )
        dump = old or Dump(
            content_id, source.name, source.location, source.size, source.modified, self._run.number
        )
        if not old or is_stale(old, manifest, layout_lessons(manifest)):
            dump = replace(dump, sightings=self._store.new_file("sightings"))
            if old:  # If new flags do not suit it, it stays as it was and is not tried again.
                old.columns = pick(manifest.settings, COLUMNS)
            yield from self._read(source, dump)
            if source.stamp() != stamp:
                raise InputError("it changed while it was being read.")
            if any(each.id == dump.id and each is not old for each in manifest.dumps):
                return  # A frame that was given before.
            manifest.dumps = [each for each in manifest.dumps if each is not old] + [dump]
            self._run.inputs[dump.id] = source.name
        if source.files:
            self._place(source, dump, stamp)

    def _place(self, source: Input, dump: Dump, stamp: str) -> None:
        """Note what a location holds now."""
        manifest = self._manifest
        before = manifest.locations.get(source.location, {}).get("dump")
        manifest.locations[source.location] = {"stamp": stamp, "dump": dump.id}
        earlier = next((each for each in manifest.dumps if each.id == before != dump.id), None)
        if not earlier:
            return
        # Also when the file has gone back to a content that it had before.
        dump.modified = max(source.modified, earlier.modified + 1)
        is_needed = (
            earlier.is_dropped
            or dump.is_dropped
            or any(seen["dump"] == before for seen in manifest.locations.values())
        )
        if (
            not is_needed
            and earlier.size < source.size
            and source.content_id(earlier.size) == before
        ):
            # The file has grown, and its earlier self may have ended in the middle of a review.
            manifest.dumps.remove(earlier)
            dump.taught = earlier.taught | dump.taught

    def _read(self, source: Input, dump: Dump) -> Iterator[pl.DataFrame]:
        columns = pick(self._manifest.settings, COLUMNS)
        lessons = layout_lessons(self._manifest)
        dump.offered = {key: value for each in lessons.values() for key, value in each.items()}
        dump.offered |= lessons.get(dump.layout, {})
        reader = read_shards(
            source.files or source.frame, read_options(labels=True, **columns), dump.offered
        )
        dump.taught = (dump.taught if dump.columns == columns else {}) | dict(
            reader.settled.items() - dump.offered.items()
        )
        dump.columns, dump.layout, dump.settled = columns, digest(reader.layouts), reader.settled
        dump.count_rows = 0
        numbers, content = _Numbers(), hashlib.sha256()
        with pq.ParquetWriter(self._store.root / dump.sightings, _SIGHTINGS) as sightings:
            for reviews in map_ordered(_identify, reader):
                keys = reviews["id"].to_numpy()
                places = np.arange(dump.count_rows, dump.count_rows + len(keys), dtype=np.uint32)
                sightings.write_table(pa.table([keys, places], schema=_SIGHTINGS))
                content.update(keys.tobytes())
                numbers.add(reviews["source_id"])
                dump.count_rows += len(keys)
                yield reviews.filter(self._is_new(reviews["id"]))
        dump.is_dense, dump.starts_low = numbers.are_dense(), numbers.start_low()
        if not source.files:
            dump.id = content.hexdigest()[:ID_LENGTH]

    def _is_new(self, keys: pl.Series) -> np.ndarray:
        places = np.arange(self._count, self._count + len(keys))
        self._count += len(keys)
        return (
            self._known.get(keys.to_numpy().view(np.int64).copy(), lambda new: places[new].tolist())
            == places
        )


def _identify(shard: Shard) -> pl.DataFrame:
    reviews = shard.load()
    described = reviews.select(
        "rating",
        "label",
        "date",
        source_id=pl.when("has_id").then(pl.col("id").cast(pl.String).str.strip_chars()),
        key=review_keys(reviews["text"]),
    )
    return database.run("store/identify", reviews=described).with_columns(reviews["text"])


class _Numbers:
    """Whether a dump's ids could be mere row numbers."""

    def __init__(self) -> None:
        self._count = self._highest = self._others = 0
        self._lowest: list[int] = []

    def add(self, ids: pl.Series) -> None:
        numbers = ids.str.strip_suffix(".0").cast(pl.UInt32, strict=False).drop_nulls()
        self._count += len(numbers)
        self._others += ids.count() - len(numbers)
        self._highest = max([self._highest, *numbers.top_k(1)])
        self._lowest = sorted([*self._lowest, *numbers.bottom_k(_LOWEST)])[:_LOWEST]

    def are_dense(self) -> bool:
        # A few ids, such as those of a handful of edits, must be closer together to count.
        reach = self._count * min(self._count, _SPARSEST)
        return self._count > self._others and self._highest <= reach

    def start_low(self) -> bool:
        """Whether the first ids come about as early as the usual gap between ids predicts."""
        expected = len(self._lowest) * (self._highest + 1) / max(self._count, 1)
        return self.are_dense() and self._lowest[-1] <= 3 * expected
