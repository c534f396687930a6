"""Takes out of every version the learned terms that only forgotten reviews had."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import polars as pl

from lexadapt.lexicon.file import load_lexicon
from lexadapt.lexicon.terms import NEGATED, term_keys
from lexadapt.runtime import database
from lexadapt.store.folder import Store

_IS_LEARNED = (
    (pl.col("base_polarity").fill_null(0) == 0)
    & (pl.col("df").fill_null(0) > 0)
    & pl.col("source").ne_missing("pin")
)

# The words of each term, by its language and its spelling.
_Terms = dict[tuple[str, str], list[str]]


def unlearn(store: Store, erased: pl.Series, old_tokens: Iterable[str]) -> None:
    """`old_tokens` are the files that held the `erased` reviews."""
    versions = store.manifest.versions
    files = {file: file for version in versions for file in (version.file, version.fitted)}
    if not files:
        return
    learned = pl.concat(
        store.read(file).filter(_IS_LEARNED).select("language", "term") for file in files
    )
    theirs = _used(store, _with_words(learned.unique().collect()), old_tokens, erased)
    others = _used(store, theirs, [shard.tokens for shard in store.manifest.shards])
    if not (gone := [term for _, term in theirs.keys() - others.keys()]):
        return
    for file in files:
        lexicon = load_lexicon(store.root / file)
        if len(kept := lexicon.table.remove(_IS_LEARNED, pl.col("term").is_in(gone))) < len(
            lexicon.table
        ):
            files[file] = store.new_file("versions")
            replace(lexicon, table=kept).write(store.root / files[file])
    for version in versions:
        version.file, version.fitted = files[version.file], files[version.fitted]


def _with_words(terms: pl.DataFrame) -> _Terms:
    return {
        (str(language), term): key.removeprefix(NEGATED).split()
        for (language,), own in terms.group_by("language")
        for term, key in zip(own["term"], term_keys(own["term"], str(language)), strict=True)
    }


def _used(
    store: Store, terms: _Terms, tokens: Iterable[str], reviews: pl.Series | None = None
) -> _Terms:
    """The terms whose words these reviews use, side by side. By default, all in the files."""
    if not terms or not (files := store.patterns(tokens)):
        return {}
    with store.connect() as connection:
        rows = database.run(
            "store/word_pairs",
            connection,
            tokens=files,
            words=pl.DataFrame(
                {"word": sorted({word for each in terms.values() for word in each})}
            ),
            reviews=pl.DataFrame({"review": reviews}, {"review": pl.UInt64}),
            of_all=reviews is None,
        )
    words, pairs = set(rows["word"]), set(rows.rows())
    return {
        term: own
        for term, own in terms.items()
        if words >= set(own) and pairs >= set(pairwise(own))
    }
