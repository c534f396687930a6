"""The reviews that count, a few megabytes to a shard, each shard with its tokens."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from pathlib import Path

import numpy as np
import polars as pl

from lexadapt.adapting import is_held_out
from lexadapt.io.formats.table import ROW_BYTES
from lexadapt.io.options import SHARD_BYTES
from lexadapt.runtime.memory import among
from lexadapt.runtime.parallel import map_ordered
from lexadapt.store.digests import digest, release
from lexadapt.store.folder import Store
from lexadapt.store.journal import new_file
from lexadapt.store.records import Run, StoredShard
from lexadapt.store.rows import Texts, read_texts
from lexadapt.text.tagging import table_by_review
from lexadapt.text.tagging.texts import Tagging, tag_texts
from lexadapt.text.tagging.tokens import Tokens

# What the rows say of a review. A shard adds `since_run`, `text` and what tagging finds.
VALUES = (
    *("review", "text_hash", "stated_language", "id", "date", "rating", "label"),
    *("item", "item_hash", "kept", "dump", "source"),
)
_TAGGED_BY = ("review", "text_hash", "stated_language")
# Every shard has a fixed cost each night, so those of small nights are joined.
_SMALL_BYTES = 1 << 20
_MAX_SMALL_SHARDS = 6


@dataclass(frozen=True)
class _Part:
    """Reviews for a new shard, whose texts are in `file`. Their tokens may be in an `old` shard."""

    file: Path
    reviews: pl.DataFrame | None  # None for all of the old shard, as they are.
    old: StoredShard | None = None


class ShardWriter:
    """Changes the manifest's shards, and counts in the run how many reviews it tagged."""

    def __init__(self, store: Store, run: Run, tagging: Tagging, cluster: str | None) -> None:
        self._store, self._run, self._cluster = store, run, cluster
        self._digest = tagging_digest(tagging)
        self._work = partial(_write_shard, store.root, tagging, self._digest)

    def replace(self, touched: pl.Series, standing: pl.DataFrame, texts: Texts) -> None:
        """Of the `touched` reviews, only the `standing` count, with these values."""
        stored = self._stored(touched, standing)
        same = stored.join(standing, on=VALUES, how="semi", nulls_equal=True)
        stored, standing = (each.join(same, on="review", how="anti") for each in (stored, standing))
        standing = standing.join(
            stored.select("review", "text_hash", "rating", "label", "since_run"),
            on=["review", "text_hash", "rating", "label"],
            how="left",
            nulls_equal=True,
        ).with_columns(pl.col("since_run").fill_null(self._run.number))
        staying = standing.join(stored[*_TAGGED_BY, "file"], on=_TAGGED_BY, nulls_equal=True)
        jobs, shards = [], {str(self._store.root / each.reviews): each for each in self._shards}
        for (file,), leaving in stored.group_by("file"):
            old = shards.pop(str(file))
            others = self._store.read(old.reviews).select(*VALUES, "since_run").collect()
            others = others.join(leaving, on="review", how="anti")
            reviews = pl.concat([others, staying.filter(file=file).select(others.columns)])
            jobs += [[_Part(Path(str(file)), reviews, old)]] * (not reviews.is_empty())
        new = standing.join(staying, on="review", how="anti")
        self._write(shards.values(), [*jobs, *_packed(new.join(texts.locate(new), on="text_hash"))])

    def tidy(self) -> None:
        """Tag again the shards that were tagged in another way, and join the small ones."""
        small = [each for each in self._shards if each.text_bytes < _SMALL_BYTES]
        groups = [small] if len(small) > _MAX_SMALL_SHARDS else []
        others = [each for each in self._shards if not groups or each.text_bytes >= _SMALL_BYTES]
        groups += [[each] for each in others if each.tagging_digest != self._digest]
        root = self._store.root
        jobs = [[_Part(root / each.reviews, None, each) for each in group] for group in groups]
        self._write((each for each in others if each.tagging_digest == self._digest), jobs)

    @property
    def _shards(self) -> list[StoredShard]:
        return self._store.manifest.shards

    def _stored(self, touched: pl.Series, standing: pl.DataFrame) -> pl.DataFrame:
        if not (holders := self._store.shards_with(touched)):
            return standing.clear().with_columns(since_run=pl.lit(0, pl.Int32), file=pl.lit(""))
        stored = self._store.scan((each.reviews for each in holders), "file")
        return among(stored.select(*VALUES, "since_run", "file"), touched.alias("review"))

    def _write(self, kept: Iterable[StoredShard], jobs: list[list[_Part]]) -> None:
        """A shard that is written again keeps its place, so the newest reviews stay last."""
        written = list(map_ordered(self._work, jobs, self._cluster)) if jobs else []
        places = {each.reviews: place for place, each in enumerate(self._shards)}
        shards = [(places[each.reviews], each) for each in kept]
        for parts, (shard, _) in zip(jobs, written, strict=True):
            shards.append((places[parts[-1].old.reviews] if parts[-1].old else len(places), shard))
        self._store.manifest.shards = [shard for _, shard in sorted(shards, key=itemgetter(0))]
        self._run.count_tagged += sum(count for _, count in written)


def tagging_digest(tagging: Tagging) -> str:
    """Tokens with another digest are made again. The built-in tagger changes with a release."""
    tagger = f"builtin {release()}" if tagging.tagger == "builtin" else tagging.tagger
    return digest([tagger, tagging.language, tagging.is_forced, tagging.expected])


def tag_reviews(reviews: pl.DataFrame, tagging: Tagging) -> list[Tokens]:
    stated = reviews["stated_language"]
    return list(tag_texts(reviews["text"], tagging, stated if stated.count() else None))


def read_tokens(root: Path, shard: StoredShard, reviews: pl.Series) -> list[Tokens]:
    """The stored tokens of these reviews of a shard. Their `rows` are places among them."""
    return table_by_review.read_tokens(root / shard.tokens, reviews)


def save_shard(root: Path, reviews: pl.DataFrame, tokens: list[Tokens], tagged: str) -> StoredShard:
    reviews_file, tokens_file = new_file(root, "reviews"), new_file(root, "tokens")
    found = table_by_review.write_tokens(tokens, reviews["review"], root / tokens_file)
    reviews = reviews.select(
        *VALUES, "since_run", "text", *found, is_held_out=is_held_out(pl.col("text_hash"))
    )
    reviews.write_parquet(root / reviews_file)
    size = int(reviews["text"].str.len_bytes().sum()) + ROW_BYTES * len(reviews)
    return StoredShard(reviews_file, tokens_file, tagged, size, totals=_totals(reviews))


def _packed(reviews: pl.DataFrame) -> Iterator[list[_Part]]:
    """The reviews of each file stay together, and those of small files share a shard."""
    size = (pl.col("text_bytes") + ROW_BYTES).cast(pl.Int64)
    parts: list[_Part] = []
    total = 0
    reviews = reviews.sort("review")
    numbered = reviews.with_columns(piece=size.cum_sum().over("file") // int(1.5 * SHARD_BYTES))
    pieces = numbered.partition_by("file", "piece")
    for own in sorted(pieces, key=lambda each: (each["file"][0], each["piece"][0])):
        parts.append(_Part(Path(own["file"][0]), own.select(*VALUES, "since_run")))
        total += own.select(size.sum()).item()
        if total >= SHARD_BYTES / 2:
            yield parts
            parts, total = [], 0
    if parts:
        yield parts


def _write_shard(
    root: Path, tagging: Tagging, tagged: str, parts: Sequence[_Part]
) -> tuple[StoredShard, int]:
    frames = [_with_texts(part).with_columns(part=place) for place, part in enumerate(parts)]
    reviews = pl.concat(frames, how="diagonal")
    tokens, is_new = [], np.ones(len(reviews), bool)
    for place, part in enumerate(parts):
        if part.old and part.old.tagging_digest == tagged:
            is_own = (reviews["part"] == place).to_numpy()
            tokens += _at(read_tokens(root, part.old, reviews["review"].filter(is_own)), is_own)
            is_new &= ~is_own
    tokens += _at(tag_reviews(reviews.filter(is_new), tagging), is_new)
    return save_shard(root, reviews, tokens, tagged), int(is_new.sum())


def _with_texts(part: _Part) -> pl.DataFrame:
    if part.reviews is None:
        return pl.read_parquet(part.file, columns=[*VALUES, "since_run", "text"], glob=False)
    texts = read_texts(part.file, part.reviews["text_hash"])
    return texts.join(part.reviews, on="text_hash", maintain_order="left_right")


def _at(tokens: list[Tokens], is_theirs: np.ndarray) -> list[Tokens]:
    places = np.flatnonzero(is_theirs)
    return [replace(chunk.without_origin(), rows=places[chunk.rows]) for chunk in tokens]


def _totals(reviews: pl.DataFrame) -> dict[str, list[int]]:
    """The hash is of all that a lexicon learns from. Sums of it do not depend on the shards."""
    label = pl.col("label")
    numbers = [
        pl.col("item_hash"),
        pl.col("date").cast(pl.Int64).abs(),
        pl.col("rating") * 100,
        label.replace_strict({"pos": 1, "neg": 2}, default=0),
    ]
    mixed = reviews["text_hash"].to_numpy()
    for number in reviews.select(each.fill_null(0).cast(pl.UInt64) for each in numbers):
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ number.to_numpy()) * np.uint64(
            0xBF58476D1CE4E5B9
        )
    totals = (
        reviews.with_columns(mixed=mixed >> np.uint64(32))
        .group_by(pl.when(pl.col("text") != "").then("language"))  # No text is in no language.
        .agg(
            pl.len(),
            (label == "pos").sum().alias("pos"),
            (label == "neg").sum(),
            pl.col("mixed").sum(),
        )
    )
    return {language or "": counts for language, *counts in totals.rows()}
