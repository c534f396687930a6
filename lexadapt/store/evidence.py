"""What a candidate is fitted to and judged on: the summed counts, and a bounded set of reviews."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from lexadapt.adapting import COUNTS, SAMPLE_PER_CLASS, Settings, choose_language, draw_sample
from lexadapt.adapting.counts import class_sizes
from lexadapt.lexicon.file import Lexicon, load_lexicon
from lexadapt.scoring.plan import plan_scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.store import ledger, shards
from lexadapt.store.folder import Store
from lexadapt.text.tagging.texts import Tagging
from lexadapt.text.tagging.tokens import Tokens

log = logging.getLogger(__name__)

_HELD_OUT_PER_CLASS = 2_500
_SPOT_CHECKS = 10_000  # Of each label, shared among the new dumps.
_CHECKS = ["is_held_out", "is_trusted", "is_spot_check"]
_ROLES = pl.Schema(
    {"review": pl.UInt64(), "shard": pl.String(), "dump": pl.String()}
    | dict.fromkeys([*_CHECKS, "is_training"], pl.Boolean())
)
_LEDGER_ROWS = 100_000


@dataclass(frozen=True)
class Evidence:
    """`reviews` has the flags of sql/store/checks.sql and `is_training`; `tokens` are theirs."""

    language: str
    counts: pl.DataFrame
    reviews: pl.DataFrame
    tokens: list[Tokens]
    _judged: dict[Lexicon, pl.DataFrame] = field(default_factory=dict)

    def tokens_of(self, condition: pl.Expr) -> list[Tokens]:
        is_wanted = self.reviews.select(condition).to_series().to_numpy()
        chunks = ((chunk, is_wanted[chunk.rows]) for chunk in self.tokens)
        return [chunk.filter(is_kept) for chunk, is_kept in chunks if is_kept.any()]

    def judged_by(self, lexicon: Lexicon) -> pl.DataFrame:
        """The reviews that the gate looks at, with the `sentiment` that the lexicon gives."""
        if lexicon not in self._judged:
            is_checked = pl.any_horizontal(_CHECKS)
            chunks, scoring = self.tokens_of(is_checked), plan_scoring(lexicon)
            sentiments = score_reviews(chunks, len(self.reviews), scoring)["sentiment"]
            self._judged[lexicon] = self.reviews.with_columns(sentiments).filter(is_checked)
        return self._judged[lexicon]


def gather_evidence(store: Store, settings: Settings, tagging: Tagging) -> Evidence:
    manifest, current = store.manifest, store.manifest.current
    counts = COUNTS.to_frame().with_columns(is_held_out=False)
    if manifest.ledger:
        counts = ledger.ask(store, "counts", with_words=settings.needs_word_counts)
    language = choose_language(counts, tagging)
    if current and not tagging.language:  # A flood of other reviews must not change it.
        language = load_lexicon(store.root / current.file).language
    if left_out := sum(class_sizes(counts.filter(pl.col("language") != language)).values()):
        log.warning(f"{left_out:,} labelled reviews are not in {language}, and were left out.")
    roles = _roles(store, language) if manifest.ledger else _ROLES.to_frame()
    if roles.is_empty():
        manifest.sample = None
        reviews = pl.DataFrame(
            schema={
                "id": pl.UInt64,
                "key": pl.UInt64,
                "label": pl.String,
                "rating": pl.Float32,
                "text": pl.String,
            }
        )
        tokens: list[Tokens] = []
    else:
        reviews, tokens = _load(store, roles)
    reviews = reviews.join(
        roles, left_on="id", right_on="review", how="left", maintain_order="left"
    )
    return Evidence(language, counts.filter(language=language), reviews, tokens)


def _roles(store: Store, language: str) -> pl.DataFrame:
    current = store.manifest.current
    checked_run = current.checked_run if current else 0
    new = ledger.scan(store).filter(pl.col("since") > checked_run, status="live")
    count_dumps = new.select(pl.col("dump").n_unique()).collect().item()
    checks = ledger.ask(
        store,
        "checks",
        language=language,
        checked_run=checked_run,
        held_out_one_in=shards.HELD_OUT_ONE_IN,
        per_class=_HELD_OUT_PER_CLASS,
        per_dump=int(np.clip(_SPOT_CHECKS // max(count_dumps, 1), 15, 250)),
    )
    training = _training_sample(store, language).select("review", "shard", is_training=True)
    roles = checks.join(training, on=["review", "shard"], how="full", coalesce=True)
    return roles.with_columns(pl.col(*_CHECKS, "is_training").fill_null(False))


def _training_sample(store: Store, language: str) -> pl.DataFrame:
    sample = ledger.scan(store).head(0).collect()
    with pq.ParquetFile(store.root / str(store.manifest.ledger)) as file:
        for batch in file.iter_batches(_LEDGER_ROWS):
            rows = pl.DataFrame(batch).filter(~shards.IS_HELD_OUT, status="live", language=language)
            if len(sample) == 2 * SAMPLE_PER_CLASS:  # Only a smaller key can still get in.
                rows = rows.filter(pl.col("key") <= pl.lit(sample["key"].max(), pl.UInt64))
            sample = draw_sample(pl.concat([sample, rows]))
    return sample


def _load(store: Store, roles: pl.DataFrame) -> tuple[pl.DataFrame, list[Tokens]]:
    """The chosen reviews lie all over the store, so last run's are kept together in one shard."""
    manifest, parts = store.manifest, []
    missing = roles.select("review", "shard")
    if manifest.sample:
        held = shards.read_keys(store.root, manifest.sample)
        parts.append((manifest.sample, roles["review"]))
        missing = missing.filter(~pl.col("review").is_in(held.implode()))
    by_name = {Path(shard.reviews).name: shard for shard in manifest.shards}
    parts += [(by_name[name], rows["review"]) for (name,), rows in missing.group_by("shard")]
    manifest.sample = shards.extract(store.root, parts)
    return shards.read_shard(store.root, manifest.sample)
