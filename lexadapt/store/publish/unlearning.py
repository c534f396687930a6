"""Takes out of every version the learned terms that only forgotten reviews had."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import polars as pl

from lexadapt.lexicon.file import load_lexicon
from lexadapt.lexicon.terms import NEGATED, term_keys
from lexadapt.runtime import database
from lexadapt.store.folder import Store
from lexadapt.store.records import StoredShard

_IS_LEARNED = (
    (pl.col("base_polarity").fill_null(0) == 0)
    & (pl.col("df").fill_null(0) > 0)
    & pl.col("source").ne_missing("pin")
)

# The words of each term, by its language and its spelling.
_Terms = dict[tuple[str, str], list[str]]


def unlearn(store: Store, erased: pl.Series, old_shards: Iterable[StoredShard]) -> None:
    """`old_shards` are those that held the `erased` reviews."""
    versions = store.manifest.versions
    files = {file: file for version in versions for file in (version.file, version.fitted)}
    if not files:
        return
    learned = pl.concat(
        store.read(file).filter(_IS_LEARNED).select("language", "term") for file in files
    )
    terms = _with_words(learned.unique().collect())
    not_theirs = _unused(store, terms, old_shards, erased)
    theirs = {term: words for term, words in terms.items() if term not in not_theirs}
    if not (gone := [term for _, term in _unused(store, theirs, store.manifest.shards)]):
        return
    for file in files:
        lexicon = load_lexicon(store.root / file)
        kept = lexicon.table.remove(_IS_LEARNED, pl.col("term").is_in(gone))
        if len(kept) < len(lexicon.table):
            files[file] = store.write_lexicon(replace(lexicon, table=kept))
    for version in versions:
        version.file, version.fitted = files[version.file], files[version.fitted]


def _with_words(terms: pl.DataFrame) -> _Terms:
    return {
        (str(language), term): key.removeprefix(NEGATED).split()
        for (language,), own in terms.group_by("language")
        for term, key in zip(own["term"], term_keys(own["term"], str(language)), strict=True)
    }


def _unused(
    store: Store, terms: _Terms, shards: Iterable[StoredShard], reviews: pl.Series | None = None
) -> _Terms:
    """The terms whose words these reviews do not use side by side. By default, all in the shards.

    Most terms turn up in the first shard, so the others are seldom read.
    """
    words: set[str] = set()
    pairs: set[tuple[str, ...]] = set()
    with store.connect() as connection:
        for shard in shards:
            if not terms:
                break
            wanted = sorted({word for each in terms.values() for word in each})
            rows = database.run(
                "store/word_pairs",
                connection,
                tokens=store.patterns([shard.tokens]),
                words=pl.DataFrame({"word": wanted}),
                reviews=pl.DataFrame({"review": reviews}, {"review": pl.UInt64}),
                of_all=reviews is None,
            )
            words.update(rows["word"])
            pairs.update(rows.rows())
            terms = {
                term: own
                for term, own in terms.items()
                if not (words.issuperset(own) and pairs.issuperset(pairwise(own)))
            }
    return terms
