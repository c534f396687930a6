"""`forget`: reviews leave every file of a store, and only hashes stay to keep them out."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.lexicon.file import load_lexicon
from lexadapt.runtime.errors import InputError
from lexadapt.store import ledger
from lexadapt.store.folder import Store, writing
from lexadapt.store.manifest import Shard
from lexadapt.store.nightly import begin, record, summarise
from lexadapt.store.update import Update

log = logging.getLogger(__name__)

# A text of this many tokens is one person's, whatever date or rating it comes with.
_PERSONAL_TOKENS = 20


def forget(reviews: str | int | Sequence[str | int], store: str | Path) -> dict[str, Any]:
    """Erase reviews for good, named by id or by the store's key, and adapt without them."""
    names = [
        str(name).strip() for name in ([reviews] if isinstance(reviews, str | int) else reviews)
    ]
    with writing(store) as opened:
        manifest, this = opened.manifest, begin(opened, "forget")
        update = Update(opened, this)
        found = _find(opened, pl.DataFrame({"name": names}, {"name": pl.String}).unique())
        tombstones = pl.concat([ledger.tombstones(opened), _marks(opened, found)]).unique()
        manifest.tombstones = opened.new_file("state")
        tombstones.write_parquet(opened.root / manifest.tombstones)
        before = list(manifest.shards)
        ledger.settle(opened, this)
        words = _vanished_words(opened, before, found)
        _clean_reports(opened, _clean_versions(opened, words), set(found["key"]))
        update.publish()
        this.message = f"Forgot {found['identity'].n_unique():,} review(s). {this.message}"
        record(opened, this)
        opened.commit(spare_readers=False)
        return summarise(opened, this)


def _find(store: Store, names: pl.DataFrame) -> pl.DataFrame:
    found = ledger.ask(store, "named_reviews", names=names) if store.manifest.ledger else None
    if found is None or found.is_empty():
        raise InputError("The store holds none of these reviews. Are they forgotten already?")
    if len(shared := found.filter(pl.col("identity").n_unique().over("name") > 1)):
        raise InputError(
            f"The id {shared['name'][0]} is only a row number, which several reviews have. "
            "Name the one to forget by its key: the column `review` of the view `reviews`."
        )
    if len(absent := names.join(found, on="name", how="anti")):
        log.warning(f"{len(absent):,} not in the store, such as {absent['name'][0]!r}.")
    return found


def _marks(store: Store, found: pl.DataFrame) -> pl.DataFrame:
    """Hashes by which sql/store/ledger.sql knows the reviews if they come again."""
    # Tomorrow's dump may number its rows alike, so a small number alone must bar nothing.
    dense = [dump.id for dump in store.manifest.dumps if dump.is_dense]
    is_sure = pl.col("has_true_id") & ~pl.col("dump").is_in(dense)
    marks = found.select(
        "id",
        "content",
        with_id=pl.col("id_hash").xor(pl.col("key")),
        by_id=pl.when(is_sure).then("id_hash"),
        by_text=pl.when(pl.col("count_tokens") >= _PERSONAL_TOKENS).then("key"),
    )
    return marks.unpivot(value_name="mark").select("mark").drop_nulls()


def _vanished_words(store: Store, before: list[Shard], found: pl.DataFrame) -> pl.Series | None:
    """The words that only these reviews had, or None if no review is left."""
    if not store.manifest.shards:
        return None
    replaced = [shard.tokens for shard in before if shard not in store.manifest.shards]
    return ledger.ask(
        store,
        "vanished_words",
        erased=found.select("id"),
        tokens=ledger.patterns(store, replaced),
        counted_tags=list(WORD_CLASSES),
    )["word"]


def _clean_versions(store: Store, words: pl.Series | None) -> set[int]:
    """Take out of every lexicon the terms that it learned with these words, or with any."""
    is_erased = (pl.col("base_polarity").fill_null(0) == 0) & (pl.col("df") > 0)
    is_erased &= pl.col("source").ne_missing("pin")
    if words is not None:
        is_erased &= (
            pl.col("term").str.split(" ").list.eval(pl.element().is_in(words.implode())).list.any()
        )
    versions = store.manifest.versions
    cleaned = {file: file for version in versions for file in (version.file, version.fitted)}
    for file in cleaned:
        lexicon = load_lexicon(store.root / file)
        if len(kept := lexicon.table.remove(is_erased)) < len(lexicon.table):
            cleaned[file] = store.new_file("versions")
            replace(lexicon, table=kept).write(store.root / cleaned[file])
    changed = {version.number for version in versions if cleaned[version.file] != version.file}
    for version in versions:
        version.file, version.fitted = cleaned[version.file], cleaned[version.fitted]
    return changed


def _clean_reports(store: Store, cleaned: set[int], keys: set[int]) -> None:
    """Remove the reports that quote the reviews, or may chart a term that was taken out."""
    for run in store.manifest.runs:
        charted = {run.candidate, run.version, run.previous_version}
        if keys.intersection(run.quoted) or cleaned & charted:
            run.report, run.quoted = None, []
