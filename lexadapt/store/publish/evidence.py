"""The bounded set of whole reviews that candidates are fitted to and judged on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from lexadapt.adapting import Summary
from lexadapt.adapting.sample import CLASS, SAMPLE_SIZE
from lexadapt.lexicon.file import Lexicon
from lexadapt.runtime.memory import among, copied
from lexadapt.runtime.parallel import map_ordered
from lexadapt.scoring.plan import plan_scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.store.deriving import OpenShard, open_shard
from lexadapt.store.folder import Store
from lexadapt.store.publish.summaries import REVIEWS_TABLE
from lexadapt.text.tagging.joining import join_tokens
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

_HELD_OUT_PER_CLASS = 2_500
_SPOT_CHECKS = 2_000  # Of each label, shared among the new dumps.
_TEXT = ("text_hash", "language")
_TEXTS = pl.Schema({"text_hash": pl.UInt64(), "language": pl.String(), "text": pl.String()})
_KEPT_TEXTS = "cache_texts"
_TEXTS_AT_ONCE = 4_000

_Part = tuple[pl.DataFrame, list[Tokens]]


@dataclass(frozen=True)
class Evidence:
    """`texts` has each one's `text_hash` and `language`, and the `tokens` point into it."""

    texts: pl.DataFrame
    tokens: list[Tokens]

    def judged_by(self, lexicons: list[Lexicon], checks: pl.DataFrame) -> list[pl.DataFrame]:
        """For each lexicon, `checks` with the `sentiment` and `probability` that it gives them."""
        is_wanted = self.texts["text_hash"].is_in(checks["text_hash"].implode()).to_numpy()
        language = lexicons[0].language
        own = [chunk for chunk in _only(self.tokens, is_wanted) if chunk.language == language]
        # Joined, they bring only their own words for each lexicon to look up.
        tokens = [join_tokens(own, language)] if own else []

        def judge(lexicon: Lexicon) -> pl.DataFrame:
            scores = score_reviews(tokens, len(is_wanted), plan_scoring(lexicon))
            verdicts = self.texts.hstack(scores["sentiment", "probability"])
            return checks.join(verdicts, _TEXT, "left", maintain_order="left")

        return list(map(judge, lexicons))


def choose_checks(store: Store, language: str, checked_run: int) -> pl.DataFrame:
    """The reviews that a language's gate looks at, chosen by hash: as many of each class.

    `is_held_out` marks the first held-out ones, and `is_trusted` the first of those that the
    published lexicon's gate had passed. `is_spot_check` marks the first of each newer dump.
    """
    is_new, is_held_out = pl.col("since_run") > checked_run, pl.col("is_held_out")
    label = pl.col("is_positive").replace_strict({True: "pos", False: "neg"}, default=None)
    dump = pl.col("dump").cast(pl.Categorical)  # In a first run, every review is new.
    reviews = (
        store.scan_shards(REVIEWS_TABLE)
        .filter(pl.col("is_positive").is_not_null() | pl.col("is_unrated"), language=language)
        .filter(is_held_out | is_new)
        .select("text_hash", *CLASS, "review", dump, is_held_out, is_new=is_new)
        .collect(engine="streaming")
    )

    def first(count: int, among: pl.Expr, *groups: str) -> pl.Expr:
        lowest = pl.col("review").bottom_k_by(["text_hash", "review"], count)
        chosen = reviews.filter(among).group_by(*CLASS, *groups).agg(lowest)
        return pl.col("review").is_in(chosen["review"].explode().implode())

    count_new = reviews.filter("is_new")["dump"].n_unique()
    per_dump = int(np.clip(_SPOT_CHECKS // max(count_new, 1), 15, 250))
    flags = {
        "is_held_out": first(_HELD_OUT_PER_CLASS, is_held_out),
        "is_trusted": first(_HELD_OUT_PER_CLASS, is_held_out & ~pl.col("is_new")),
        "is_spot_check": first(per_dump, pl.col("is_new") & ~pl.col("is_unrated"), "dump"),
    }
    checks = reviews.with_columns(**flags).filter(pl.any_horizontal(*flags))
    return checks.select(
        "text_hash", dump.cast(pl.String), *flags, language=pl.lit(language), label=label
    )


def load_evidence(
    store: Store, tagging: Tagging, wanted: pl.DataFrame, total: Summary, changed: list[str]
) -> Evidence:
    """The `wanted` texts of the `changed` languages, by their `text_hash` and `language`."""
    wanted = wanted.select(_TEXT).unique()
    if tagging.tagger == "builtin":  # Quicker than to open the tokens of every shard for a few.
        texts = _texts(store, wanted, total, changed)
        parts = map_ordered(_tag, texts.iter_slices(_TEXTS_AT_ONCE))
    else:
        parts = map_ordered(partial(_read_tokens, tagging), _by_shard(store, wanted))
    frames, tokens, first = [wanted.clear()], [], 0
    for frame, chunks in parts:
        frames.append(frame)
        tokens += [replace(chunk, rows=chunk.rows + first) for chunk in chunks]
        first += len(frame)
    return Evidence(pl.concat(frames), tokens)


def _texts(store: Store, wanted: pl.DataFrame, total: Summary, changed: list[str]) -> pl.DataFrame:
    """A large store keeps them together, so that a night opens only the shards of the new ones."""
    kept = store.read_table(_KEPT_TEXTS)
    kept = _TEXTS.to_frame() if kept is None else kept
    missing = _by_shard(store, wanted.join(kept, _TEXT, "anti"))
    texts = pl.concat([kept.join(wanted, _TEXT, "semi"), *map_ordered(_read_texts, missing)])
    others = kept.filter(pl.col("language").is_in(set(total.languages) - set(changed)))
    is_large = total.days["size"].sum() > 3 * SAMPLE_SIZE
    store.write_table(_KEPT_TEXTS, pl.concat([texts, others]) if is_large else kept.clear())
    return texts


def _by_shard(store: Store, wanted: pl.DataFrame) -> Iterator[tuple[OpenShard, pl.DataFrame]]:
    """For each text, the `review` of one copy, with the shard that holds it."""
    files = store.shard_files(REVIEWS_TABLE)
    shards = {str(store.root / file): at for at, file in enumerate(files)}
    found = (
        among(store.scan(files, "file").select(*_TEXT, "review", "file"), wanted["text_hash"])
        .select(*_TEXT, "review", shard=pl.col("file").replace_strict(shards))
        .join(wanted, _TEXT, "semi")
        .sort("shard", descending=True)
        .unique(_TEXT, keep="first")
    )
    for (at,), own in found.group_by("shard"):
        yield open_shard(store, store.manifest.shards[at]), own


def _read_texts(located: tuple[OpenShard, pl.DataFrame]) -> pl.DataFrame:
    shard, wanted = located
    return copied(wanted.join(shard.columns("review", "text"), "review").select(_TEXTS.names()))


def _tag(texts: pl.DataFrame) -> _Part:
    chunks = tag_texts(texts["text"], Tagging(), texts["language"])
    return texts.select(_TEXT), [chunk.without_origin() for chunk in chunks]


def _read_tokens(tagging: Tagging, located: tuple[OpenShard, pl.DataFrame]) -> _Part:
    shard, wanted = located
    reviews = shard.columns("review")
    is_wanted = reviews["review"].is_in(wanted["review"].implode()).to_numpy()
    places = is_wanted.cumsum() - 1
    chunks = [
        replace(each, rows=places[each.rows]) for each in _only(shard.tokens(tagging), is_wanted)
    ]
    texts = reviews.filter(is_wanted).join(wanted, "review", maintain_order="left")
    return texts.select(_TEXT), chunks


def _only(tokens: list[Tokens], is_wanted: np.ndarray) -> list[Tokens]:
    chunks = ((chunk, is_wanted[chunk.rows]) for chunk in tokens)
    return [chunk.filter(is_kept) for chunk, is_kept in chunks if is_kept.any()]
