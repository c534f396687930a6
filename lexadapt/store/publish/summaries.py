"""Each shard's summary, and their total. A night adds the new shards to last night's total."""

from functools import partial

import polars as pl

from lexadapt.adapting import Settings, Summary, summarise
from lexadapt.adapting.summary import REVIEWS, count_lemmas
from lexadapt.store.deriving import OpenShard, derive
from lexadapt.store.folder import Store
from lexadapt.text.tagging.texts import Tagging

REVIEWS_TABLE = "fit_reviews"
_FILES = {"words": "fit_words", "reviews": REVIEWS_TABLE}
_COVERED = "cache_shards"


def refresh_summaries(
    store: Store, settings: Settings, tagging: Tagging, cluster: str | None = None
) -> None:
    work = partial(_summarise_shard, settings, tagging)
    derive(store, "summaries", settings.summary_recipe, work, cluster)


def _summarise_shard(
    settings: Settings, tagging: Tagging, shard: OpenShard
) -> dict[str, pl.DataFrame]:
    reviews, tokens = shard.reviews, shard.tokens(tagging)
    summary = summarise(reviews, tokens, settings, keep=("review", "dump", "since_run"))
    return {
        "fit_words": summary.words.sort("language", "key", "pos", "quarter"),
        REVIEWS_TABLE: summary.reviews,
        "counts": count_lemmas(reviews, tokens),
    }


def total_summary(store: Store) -> Summary:
    """That of all the shards. It is kept in the store, with the names of the files that it sums."""
    files = pl.DataFrame({name: store.shard_files(table) for name, table in _FILES.items()})
    covered = store.read_table(_COVERED)
    kept = [store.read_table(f"cache_{name}") for name in Summary._fields]
    gone = files.clear() if covered is None else covered.join(files, "words", "anti")
    can_subtract = 2 * len(gone) < len(files) and all(
        store.is_sound(file) for row in gone.rows() for file in row
    )
    if covered is None or not can_subtract or any(table is None for table in kept):
        total = Summary.merge(_read(store, *row) for row in files.rows())
    else:
        old, new = Summary(*kept), files.join(covered, "words", "anti")  # type: ignore[arg-type]
        if len(gone):  # Others may take the place of their reviews in the sample.
            others = store.scan(files.join(covered, "words", "semi")["reviews"])
            old = old._replace(reviews=others.select(REVIEWS.names()).collect())
        taken_out = [_read(store, *row).negated() for row in gone.rows()]
        total = Summary.merge([old, *taken_out], (_read(store, *row) for row in new.rows()))
    for name, table in total._asdict().items():
        store.write_table(f"cache_{name}", table)
    store.write_table(_COVERED, files)
    return total


def _read(store: Store, words: str, reviews: str) -> Summary:
    tables = store.read(words), store.read(reviews).select(REVIEWS.names())
    return Summary.of(*pl.collect_all(tables))
