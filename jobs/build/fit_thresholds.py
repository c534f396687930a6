"""Tune data/fit.toml by cross-validation on the train files.

    python -m jobs.build.fit_thresholds CORPORA [--corpus NAME]... [CHANGE]...

A CHANGE is `name=value`, or several with `;` between them, in TOML. Each is tried on its own. With
none, each threshold is tried a step lower and a step higher, and kept where it helps. Put the
printed values into the file, unless they make the lexicon less true: see jobs.benchmarks.fit.
"""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import polars as pl
import typer

from jobs.benchmarks.corpora import ENGLISH_AND_SPANISH, read_corpus
from lexadapt.adapting import Plan, Settings, Summary, plan_adapting, summarise, text_hashes
from lexadapt.adapting.settings import fit_settings
from lexadapt.scoring.plan import plan_scoring
from lexadapt.scoring.scores import score_reviews
from lexadapt.text.tagging.texts import tag_texts
from lexadapt.text.tagging.tokens import Tokens

TUNED = (
    *("min_z_with_few", "phrase_z_factor", "word_ratio", "phrase_ratio", "half_z", "phrase_share"),
    *("reach", "few_texts", "few_cue_texts", "min_change", "prior", "variance"),
)
STEP = 1.5
LEAST_GAIN = 0.0005  # In log loss, which is steadier than accuracy.
MAX_REVIEWS = 4_000
# A small corpus is quick to fit, and noisy to measure.
FOLDS, FOLDS_OF_LARGE, LARGE = 3, 2, 2_500


@dataclass(frozen=True)
class Corpus:
    """Tagged and summarised once. Each plan leaves out the reviews that its mask marks."""

    reviews: pl.DataFrame
    tokens: list[Tokens]
    folds: list[tuple[Plan, np.ndarray]]

    @classmethod
    def of(cls, reviews: pl.DataFrame, language: str) -> "Corpus":
        settings = Settings()
        reviews = reviews.select("text", "label", text_hashes(reviews["text"]), rating=None)
        tokens = list(tag_texts(reviews["text"], settings.tagging(lang=language)))
        count, folds = FOLDS if len(reviews) < LARGE else FOLDS_OF_LARGE, []
        for fold in range(count):
            is_unseen = (reviews["text_hash"] % count == fold).to_numpy()
            seen = [chunk.filter(~is_unseen[chunk.rows]) for chunk in tokens]
            summary = Summary.merge([summarise(reviews, seen, settings)])
            folds.append((plan_adapting(summary, settings, language), is_unseen))
        return cls(reviews, tokens, folds)

    def measure(self) -> tuple[float, float]:
        """Accuracy in percent, where no verdict is a miss, and log loss."""
        chances = np.empty(len(self.reviews))
        for plan, is_unseen in self.folds:
            scoring = plan_scoring(plan.adapt(self.reviews["text_hash"], self.tokens))
            scored = score_reviews(self.tokens, len(is_unseen), scoring)
            chances[is_unseen] = scored["probability"].fill_null(0.5).to_numpy()[is_unseen]
        right = np.where(self.reviews["label"] == "pos", chances, 1 - chances)
        return 100 * (right > 0.5).mean(), -np.log(right.clip(1e-3)).mean()


def main(
    corpora: Path,
    changes: Annotated[list[str] | None, typer.Argument()] = None,
    corpus: list[str] | None = None,
) -> None:
    prepared = [
        Corpus.of(read_corpus(corpora, f"{name}-train").head(MAX_REVIEWS), name[:2])
        for name in corpus or ENGLISH_AND_SPANISH
    ]

    def loss_with(values: dict[str, Any]) -> float:
        with changed(values):
            accuracies, losses = np.array([each.measure() for each in prepared]).T
        each = " ".join(f"{accuracy:.1f}" for accuracy in accuracies)
        print(f"{accuracies.mean():.2f}%, loss {losses.mean():.4f} ({each}) {values}", flush=True)
        return losses.mean()

    best: dict[str, Any] = {}
    least = loss_with(best)
    for change in changes or ():
        loss_with(tomllib.loads(change.replace(";", "\n")))
    for name in () if changes else TUNED:
        for factor in (1 / STEP, STEP):
            value = np.round(np.multiply(fit_settings()["evidence"][name], factor), 3).tolist()
            if (loss := loss_with(best | {name: value})) < least - LEAST_GAIN:
                least, best[name] = loss, value
                break
    for name, value in best.items():
        print(f"{name} = {value}")


@contextmanager
def changed(values: dict[str, Any]) -> Iterator[None]:
    """Each value goes into the first table that has its name."""
    for name, value in values.items():
        next(table for table in fit_settings().values() if name in table)[name] = value
    yield
    fit_settings.cache_clear()


if __name__ == "__main__":
    typer.run(main)
