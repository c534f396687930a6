"""The summary that lexicons are adapted to. A night adds its new shards to last night's."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import polars as pl

from lexadapt.adapting import Settings, Summary, summarise
from lexadapt.adapting.summary import REVIEWS, count_lemmas
from lexadapt.runtime import database
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store.deriving import OpenShard, derive, open_shard
from lexadapt.store.digests import digest, release
from lexadapt.store.folder import Store
from lexadapt.store.records import StoredShard
from lexadapt.text.tagging.texts import Tagging

REVIEWS_TABLE = "fit_reviews"
_WORDS_TABLE = "fit_words"  # A shard keeps it only until it is in the total.
_COVERED = "cache_shards"
_SHARD = pl.Schema(dict.fromkeys(["reviews", "tokens", "made_from"], pl.String()))
_DESCRIBED = ("text_hash", "label", "rating", "date", "item", "is_held_out")
_SHARDS_AT_ONCE = 4


def refresh_summaries(
    store: Store, settings: Settings, tagging: Tagging, cluster: str | None = None
) -> None:
    """Bring the total up to date, while the files of the shards that have gone are still there."""
    made_from, shards = digest([settings.summary_recipe, release()]), store.manifest.shards
    derive(store, "summaries", made_from, partial(_tables, settings, tagging), cluster)
    now = [(each.reviews, each.tokens, made_from) for each in shards]
    names = [_COVERED, *(f"cache_{name}" for name in Summary._fields)]
    has_total = all(name in store.manifest.tables for name in names)
    before = set(store.read(store.manifest.tables[_COVERED]).collect().rows() if has_total else ())
    if has_total and before == set(now):
        return

    def summaries(records: Sequence[StoredShard]) -> Iterator[Summary]:
        opened = [open_shard(store, each) for each in records]
        groups = [opened[at:][:_SHARDS_AT_ONCE] for at in range(0, len(opened), _SHARDS_AT_ONCE)]
        return map_ordered(partial(_merged, settings, tagging), groups, cluster if groups else None)

    gone = [StoredShard(row[0], row[1], "", 0) for row in before.difference(now)]
    can_subtract = all(store.is_sound(file) for each in gone for file in each.files())
    if 2 * len(gone) >= min(len(before), len(shards)) or not can_subtract:
        database.close_shared()
        total = Summary.merge(summaries(shards))
    else:
        old = total_summary(store)
        new = [each for each, row in zip(shards, now, strict=True) if row not in before]
        if gone:  # Others may take the place of their reviews in the sample.
            others = store.scan(each.derived[REVIEWS_TABLE] for each in shards if each not in new)
            old = old._replace(reviews=others.select(REVIEWS.names()).collect())
        total = old.plus(chain(map(Summary.negated, summaries(gone)), summaries(new)))
    for name, table in zip(names, [pl.DataFrame(now, _SHARD, orient="row"), *total], strict=True):
        store.write_table(name, table, is_lasting=True)
    for shard in shards:
        shard.derived.pop(_WORDS_TABLE, None)


def total_summary(store: Store) -> Summary:
    files = (store.manifest.tables[f"cache_{name}"] for name in Summary._fields)
    return Summary(*pl.collect_all(map(store.read, files)))


def _tables(settings: Settings, tagging: Tagging, shard: OpenShard) -> dict[str, pl.DataFrame]:
    keep = ("review", "dump", "since_run")
    reviews, tokens = shard.columns(*_DESCRIBED, *keep), shard.tokens(tagging)
    summary = summarise(reviews, tokens, settings, keep)
    return {
        _WORDS_TABLE: summary.words,
        REVIEWS_TABLE: summary.reviews,
        "counts": count_lemmas(reviews, tokens),
    }


def _merged(settings: Settings, tagging: Tagging, shards: Sequence[OpenShard]) -> Summary:
    def summary_of(shard: OpenShard) -> Summary:
        if _WORDS_TABLE not in shard.record.derived:
            return summarise(shard.columns(*_DESCRIBED), shard.tokens(tagging), settings)
        reviews = shard.read(REVIEWS_TABLE).select(REVIEWS.names())
        return Summary.of(shard.read(_WORDS_TABLE), reviews)

    return Summary.merge(list(map(summary_of, shards)))
