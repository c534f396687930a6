"""The bounded set of whole reviews that candidates are fitted to and judged on."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from lexadapt.lexicon.file import Lexicon
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.plan import plan_scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.store import shards
from lexadapt.store.folder import Store
from lexadapt.store.ingest import ledger
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

_HELD_OUT_PER_CLASS = 2_500
_SPOT_CHECKS = 4_000  # Of each label, shared among the new dumps.

_Part = tuple[pl.DataFrame, list[Tokens]]


@dataclass(frozen=True)
class Evidence:
    """`reviews` has each one's `review` and `key`, and the `tokens` point into it."""

    reviews: pl.DataFrame
    tokens: list[Tokens]

    def judged_by(self, lexicon: Lexicon, checks: pl.DataFrame) -> pl.DataFrame:
        """`checks` with the `sentiment` that the lexicon gives each."""
        is_wanted = self.reviews["review"].is_in(checks["review"].implode()).to_numpy()
        scores = score_reviews(_only(self.tokens, is_wanted), len(is_wanted), plan_scoring(lexicon))
        sentiments = self.reviews.select("review", scores["sentiment"])
        return checks.join(sentiments, on="review", how="left")


def choose_checks(store: Store, language: str, checked_run: int) -> pl.DataFrame:
    count_new = sum(dump.run > checked_run for dump in store.manifest.dumps)
    return ledger.ask(
        store,
        "checks",
        language=language,
        checked_run=checked_run,
        held_out_one_in=shards.HELD_OUT_ONE_IN,
        per_class=_HELD_OUT_PER_CLASS,
        per_dump=int(np.clip(_SPOT_CHECKS // max(count_new, 1), 15, 250)),
    )


def load_evidence(store: Store, tagging: Tagging, keys: pl.Series, reviews: pl.Series) -> Evidence:
    """These `reviews`, and for each of the `keys` one review with that text in each language."""
    is_named = pl.col("review").is_in(reviews.implode())
    wanted = (
        store.read(str(store.manifest.ledger))
        .filter(is_named | pl.col("key").is_in(keys.implode()), status="live")
        .select("review", "key", "language", "shard")
        .collect()
        .filter(is_named | pl.struct("key", "language").is_first_distinct())
    )
    by_shard = wanted.sort("shard").partition_by("shard")
    if tagging.tagger == "builtin":  # Quicker than to open the tokens of every shard for a few.
        texts = shards.fill_shards(map_ordered(partial(_read_texts, store), by_shard))
        parts = map_ordered(_tag_as_stored, texts)
    else:
        parts = map_ordered(partial(_read_tokens, store, tagging), by_shard)
    frames, tokens, first = [wanted.select("review", "key").clear()], [], 0
    for frame, chunks in parts:
        frames.append(frame.select("key", review="id")["review", "key"])
        tokens += [replace(chunk, rows=chunk.rows + first) for chunk in chunks]
        first += len(frame)
    return Evidence(pl.concat(frames), tokens)


def _read_texts(store: Store, wanted: pl.DataFrame) -> pl.DataFrame:
    reviews = store.read(store.manifest.shards[wanted["shard"][0]].reviews)
    own = reviews.filter(pl.col("id").is_in(wanted["review"].implode()))
    table = own.select("id", "key", "language", "text").collect()
    # Chosen rows keep the text of their whole shard in memory until they are copied.
    return pl.DataFrame(table.to_arrow(compat_level=pl.CompatLevel.oldest()))


def _tag_as_stored(reviews: pl.DataFrame) -> _Part:
    chunks = tag_texts(reviews["text"], Tagging(), reviews["language"])
    return reviews.drop("text"), [chunk.without_origin() for chunk in chunks]


def _read_tokens(store: Store, tagging: Tagging, wanted: pl.DataFrame) -> _Part:
    shard = store.manifest.shards[wanted["shard"][0]]
    reviews = shards.read_reviews(store.root, shard)
    is_wanted = reviews["id"].is_in(wanted["review"].implode()).to_numpy()
    chunks = _only(shards.read_tokens(store.root, shard, reviews, tagging), is_wanted)
    places = is_wanted.cumsum() - 1
    chunks = [replace(chunk, rows=places[chunk.rows]) for chunk in chunks]
    return reviews.select("id", "key").filter(is_wanted), chunks


def _only(tokens: list[Tokens], is_wanted: np.ndarray) -> list[Tokens]:
    chunks = ((chunk, is_wanted[chunk.rows]) for chunk in tokens)
    return [chunk.filter(is_kept) for chunk, is_kept in chunks if is_kept.any()]
