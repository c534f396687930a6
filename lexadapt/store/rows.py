"""Every row of every dump: a file for each dump, with the cells as they were read.

Texts are kept once, under their hashes: in the shard of a review that has them, or as spare texts.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path

import polars as pl

from lexadapt.io.options import SHARD_BYTES
from lexadapt.runtime.memory import among, copied
from lexadapt.store.folder import Store
from lexadapt.store.records import Dump

BATCH_ROWS = 400_000  # About how many are in memory at once.
# What a row has besides its cells, until it is placed. Only a migrated one has an `old_key`.
UNPLACED = {
    **dict.fromkeys(["old_key", "review"], pl.lit(None, pl.UInt64)),
    "fate": pl.lit(None, pl.String),
    "is_forgotten": pl.lit(False),
}
# A forgotten row keeps only its hashes and its date, by which it is known again.
_ERASED = (
    *("id", "id_number", "item", "kept", "stated_language"),
    *("rating_cell", "label_cell", "rating", "label"),
)
_ABOUT_DUMPS = pl.Schema(
    {"dump": pl.String(), "status": pl.String(), "arrived": pl.Date(), "is_forced": pl.Boolean()}
    | dict.fromkeys(["number", "bars_after", "cut_row"], pl.Int64())
)
_MAX_SMALL_FILES = 6


def scan_rows(store: Store, dumps: Iterable[Dump] | None = None) -> pl.LazyFrame:
    """The rows of these dumps, or of all. There must be one."""
    return store.scan(each.rows for each in (store.manifest.dumps if dumps is None else dumps))


def reviews_of(store: Store, dumps: Sequence[Dump]) -> pl.Series:
    if not dumps:
        return pl.Series("review", [], pl.UInt64)
    return scan_rows(store, dumps).select("review").drop_nulls().collect()["review"]


def with_dumps(store: Store, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with what the manifest says of their dumps now. The oldest has `turn` 0."""
    about = [
        vars(each) | {"dump": each.id, "arrived": date.fromisoformat(each.arrived)}
        for each in store.manifest.dumps
    ]
    dumps = pl.DataFrame(about, _ABOUT_DUMPS).with_row_index("turn").cast({"turn": pl.Int32})
    return rows.join(dumps, on="dump", maintain_order="left")


def write_rows(store: Store, dump: Dump, rows: pl.DataFrame) -> None:
    erased = (pl.when(~pl.col("is_forgotten")).then(name) for name in _ERASED if name in rows)
    rows = rows.drop("turn", *_ABOUT_DUMPS.names()[1:], strict=False).with_columns(erased)
    dump.rows = store.write("rows", rows.select(sorted(rows.columns)))


def batches(dumps: Iterable[Dump]) -> Iterator[list[Dump]]:
    batch: list[Dump] = []
    size = 0
    for dump in dumps:
        if batch and size + dump.count_rows > BATCH_ROWS:
            yield batch
            batch, size = [], 0
        batch.append(dump)
        size += dump.count_rows
    if batch:
        yield batch


def read_texts(file: Path, hashes: pl.Series) -> pl.DataFrame:
    """`text_hash` and `text`, from any file that holds texts."""
    texts = pl.read_parquet(file, columns=["text_hash", "text"], glob=False)
    is_wanted = pl.col("text_hash").is_in(hashes.implode())
    return texts.filter(is_wanted, pl.col("text_hash").is_first_distinct())


class Texts:
    """Finds texts by their hashes. `staged` has the files of the dumps that this run has read."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.staged: dict[str, list[str]] = {}

    def locate(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The `text_hash` of each of the rows, and a `file` that has it unless that was lost."""
        manifest = self._store.manifest
        staged = [file for dump in rows["dump"].unique() for file in self.staged.get(dump, ())]
        others = [file for files in self.staged.values() for file in files]
        places = (sorted(staged), manifest.spare_texts, [each.reviews for each in manifest.shards])
        found, wanted = [], rows["text_hash"].unique()
        for files in (*places, others):
            found.append(self._find(files, wanted))
            wanted = wanted.filter(~wanted.is_in(found[-1]["text_hash"].implode()))
        return pl.concat(found)

    def fetch(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows with their `text`."""
        return rows.join(pl.concat(self._read(rows)), on="text_hash", maintain_order="left")

    def keep(self, rows: pl.DataFrame) -> None:
        """Make spare texts of those of the rows."""
        spare = self._store.manifest.spare_texts
        rows = rows.join(self._find(spare, rows["text_hash"]), on="text_hash", how="anti")
        if not rows.is_empty():
            spare += self._write(self._read(rows))
        small = [file for file in spare if (self._store.root / file).stat().st_size < 1 << 18]
        if len(small) > _MAX_SMALL_FILES:
            self._replace(small, (self._store.read(file).collect() for file in small))

    def erase_unused(self) -> None:
        """Remove the spare texts that only forgotten rows had."""
        for file in list(self._store.manifest.spare_texts):
            texts = self._store.read(file).collect()
            is_here = pl.col("text_hash").is_in(texts["text_hash"].implode())
            used = scan_rows(self._store).filter(is_here, ~pl.col("is_forgotten"))
            kept = texts.join(used.select("text_hash").collect(), on="text_hash", how="semi")
            if len(kept) < len(texts):
                self._replace([file], [kept])

    def _find(self, files: Sequence[str], hashes: pl.Series) -> pl.DataFrame:
        if not files or hashes.is_empty():
            return pl.DataFrame(schema={"text_hash": pl.UInt64, "file": pl.String})
        found = among(self._store.scan(files, "file").select("text_hash", "file"), hashes)
        return found.unique("text_hash", keep="first")

    def _read(self, rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
        yield pl.DataFrame(schema={"text_hash": pl.UInt64, "text": pl.String})
        for (file,), own in self.locate(rows).group_by("file"):
            texts = read_texts(Path(str(file)), own["text_hash"])
            yield copied(texts)

    def _write(self, frames: Iterable[pl.DataFrame]) -> Iterator[str]:
        held: list[pl.DataFrame] = []
        for frame in frames:
            held += [frame] * (not frame.is_empty())
            if sum(each.estimated_size() for each in held) >= SHARD_BYTES:
                yield self._store.write("texts", pl.concat(held))
                held = []
        if held:
            yield self._store.write("texts", pl.concat(held))

    def _replace(self, files: list[str], frames: Iterable[pl.DataFrame]) -> None:
        spare = self._store.manifest.spare_texts
        spare[:] = [*(each for each in spare if each not in files), *self._write(frames)]
