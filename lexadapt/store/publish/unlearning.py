"""Takes out of every version the learned terms that only forgotten reviews had."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import polars as pl

from lexadapt.languages.packs import load_pack
from lexadapt.lexicon.file import load_lexicon
from lexadapt.lexicon.terms import NEGATED, OF, term_keys
from lexadapt.store.deriving import open_shard
from lexadapt.store.folder import Store
from lexadapt.store.records import StoredShard
from lexadapt.store.shards import read_tokens
from lexadapt.text.tagging.tokens import Tokens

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
        (str(language), term): key.removeprefix(NEGATED).replace(OF, " ").split()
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
    for shard in shards:
        if not terms:
            break
        wanted = sorted({word for each in terms.values() for word in each})
        own = open_shard(store, shard).columns("review")["review"] if reviews is None else reviews
        for chunk in read_tokens(store.root, shard, own):
            used = _keys_used(chunk, wanted)
            words.update(used["word"])
            pairs.update(used.rows())
        terms = {
            term: own
            for term, own in terms.items()
            # A word may stand anywhere near its target.
            if not (words.issuperset(own) and (OF in term[1] or pairs.issuperset(pairwise(own))))
        }
    return terms


def _keys_used(tokens: Tokens, wanted: list[str]) -> pl.DataFrame:
    """Each of the `wanted` keys that a token has, with any that the `next` token has."""
    used, ids = tokens.used_words()
    fold = load_pack(tokens.language).fold
    rows = [(at, fold(key)) for at, word in enumerate(used) for key in {word.spelling, word.lemma}]
    keys = pl.DataFrame(rows, {"id": pl.Int64, "word": pl.String}, orient="row")
    keys = keys.filter(pl.col("word").is_in(wanted))
    stream = pl.DataFrame({"id": ids, "review": tokens.stream.reviews()})
    following = pl.when(pl.col("review") == pl.col("review").shift(-1)).then(pl.col("id").shift(-1))
    found = stream.select("id", following=following).join(keys, "id").unique()
    found = found.join(keys.rename({"id": "following", "word": "next"}), "following", "left")
    return found.select("word", "next")
