"""`forget`: reviews leave every file of a store, and only hashes stay to keep them out."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from lexadapt.runtime.errors import InputError
from lexadapt.store.folder import Store
from lexadapt.store.ingest.identity import IS_COUNTED
from lexadapt.store.locking import writing
from lexadapt.store.publish.unlearning import unlearn
from lexadapt.store.rows import scan_rows, write_rows
from lexadapt.store.runs import begin
from lexadapt.store.tombstones import add_tombstones
from lexadapt.store.update import Update

log = logging.getLogger(__name__)


def forget(
    reviews: str | int | Sequence[str | int], store: str | Path, *, source: str | None = None
) -> dict[str, Any]:
    """Erase reviews for good, named by id or by the store's key, and adapt without them.

    `source` says whose ids they are, where sources share ids.
    """
    given = [reviews] if isinstance(reviews, str | int) else reviews
    names = pl.Series("name", [str(name).strip() for name in given], pl.String).unique()
    with writing(store) as opened:
        manifest, this = opened.manifest, begin(opened, "forget")
        update = Update(opened, this)
        update.settle()
        found = _find(opened, names, source)
        erased, before = found["review"].unique(), list(manifest.shards)
        _erase_rows(opened, erased)
        update.settle(erased)
        update.texts.erase_unused()
        unlearn(opened, erased, [each for each in before if each not in manifest.shards])
        for run in manifest.runs:  # Any of them may quote the reviews, or name what they said.
            run.report = None
        update.publish()
        this.message = f"Forgot {found['name'].n_unique():,} review(s). {this.message}".strip()
        return update.commit(is_ordinary=True, spare_readers=False)


def _find(store: Store, names: pl.Series, source: str | None) -> pl.DataFrame:
    """Each `name` with the `review` that it names."""
    known = [pl.LazyFrame(schema={"id": pl.String, "review": pl.UInt64, "source": pl.String})]
    if store.manifest.dumps:
        rows = scan_rows(store).filter(is_forgotten=False)
        known.append(rows.select("id", "review", "source", does_count=IS_COUNTED))
    if store.manifest.shards:  # They outlive a damaged file of rows.
        known.append(store.scan_reviews().select("id", "review", "source", does_count=True))
    rows = pl.concat(known, how="diagonal").with_columns(name="id")
    by_id = rows.filter(pl.col("id").is_in(names.implode()), **{"source": source} if source else {})
    keys = names.cast(pl.UInt64, strict=False).drop_nulls()
    by_key = rows.filter(pl.col("review").is_in(keys.implode()))
    found = pl.concat([by_id, by_key.with_columns(name=pl.col("review").cast(pl.String))]).collect()
    if found.is_empty():
        raise InputError("The store holds none of these reviews. Are they forgotten already?")
    shared = found.filter("does_count").filter(pl.col("review").n_unique().over("name") > 1)
    if len(shared):
        name = shared["name"][0]
        sources = shared.filter(name=name)["source"].unique().sort()
        raise InputError(
            f"The id {name} is used by the sources {', '.join(sources)}. Choose with --source."
            if len(sources) > 1
            else f"The id {name} is only a row number, which several reviews have. "
            "Name the one to forget by its key: the column `review` of the view `reviews`."
        )
    if len(absent := names.filter(~names.is_in(found["name"].implode()))):
        log.warning(f"{len(absent):,} not in the store, such as {absent[0]!r}.")
    return found


def _erase_rows(store: Store, reviews: pl.Series) -> None:
    is_theirs = pl.col("review").is_in(reviews.implode())
    if not store.manifest.dumps:
        return
    theirs = scan_rows(store).filter(is_theirs).collect()
    add_tombstones(store, theirs)
    for dump in (each for each in store.manifest.dumps if each.id in theirs["dump"]):
        rows = store.read(dump.rows).with_columns(is_forgotten=pl.col("is_forgotten") | is_theirs)
        write_rows(store, dump, rows.collect())
