"""`evaluate`."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Unpack

from lexadapt.evaluation.metrics import Agreement, measure_agreement
from lexadapt.io.options import ColumnOptions, Source, read_options
from lexadapt.lexicon.file import LexiconLike
from lexadapt.pipeline.batches import Batch, map_batches
from lexadapt.pipeline.scoring import report_foreign
from lexadapt.scoring.plan import RuleOptions, Scoring, plan_scoring


class EvaluateOptions(RuleOptions, ColumnOptions, total=False):
    translate: bool
    svm: bool


def evaluate(
    source: Source,
    lexicon: LexiconLike = "general",
    *,
    scorer: str | None = None,
    without: Sequence[str] = (),
    translate: bool = False,
    svm: bool = False,
    tagger: str | None = None,
    lang: str | None = None,
    **columns: Unpack[ColumnOptions],
) -> dict[str, Any]:
    """Accuracy, balanced accuracy, coverage, precision, recall, confusion and the error in stars.

    `svm` adds the figures of a unigram SVM, cross-validated on the same reviews.
    """
    scoring = plan_scoring(lexicon, scorer, without, tagger=tagger, lang=lang, translate=translate)
    work = partial(_measure_batch, scoring=scoring, with_sample=svm)
    total = Agreement()
    for part in map_batches(work, source, read_options(labels=True, **columns), scoring.tagging):
        total += part
    report = total.report()
    if svm:
        from lexadapt.evaluation.svm import cross_validate

        report["svm"] = cross_validate(total.sample)
    report_foreign(total.count_foreign)
    return report


def _measure_batch(batch: Batch, scoring: Scoring, with_sample: bool) -> Agreement:
    return measure_agreement(
        batch.reviews, batch.tokens, scoring, seed=batch.number if with_sample else None
    )
