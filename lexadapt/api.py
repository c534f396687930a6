"""The verbs. `source` is a frame (Polars, pandas, Arrow, DuckDB) or paths, as on the command line.

`columns` are the keywords that describe the input:
`text`, `id`, `rating`, `label`, `date`, `scale` and `date_order`.
"""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from lexadapt.evaluation import metrics
from lexadapt.lexicon.file import Lexicon, LexiconLike
from lexadapt.pipeline.batches import Batch, map_batches, read_options
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.files import atomic
from lexadapt.scoring import explanation
from lexadapt.scoring.scores import Scoring, plan_scoring, score_reviews, score_sentences
from lexadapt.text.tagging.folder import folder_shard, refuse_other_content, write_manifest
from lexadapt.text.tagging.texts import Tagging, tag_texts

log = logging.getLogger(__name__)


def score(source: Any, lexicon: LexiconLike = "general", **options: Any) -> pl.DataFrame:
    """A row for each review, in input order: `id`, `score`, `sentiment`, `probability`, `matches`.

    It takes the options of `score_batches`.
    """
    return pl.concat(score_batches(source, lexicon, **options))


def score_batches(
    source: Any,
    lexicon: LexiconLike = "general",
    *,
    scorer: str | None = None,
    by: str = "review",
    keep: str | Sequence[str] | None = None,
    neutral: float = 0.0,
    without: Sequence[str] = (),
    translate: bool = False,
    tagger: str | None = None,
    lang: str | None = None,
    cluster: str | None = None,
    **columns: Any,
) -> Iterator[pl.DataFrame]:
    """The rows of `score` a shard at a time, in flat memory."""
    if by not in ("review", "sentence"):
        raise InputError(f"--by is review or sentence, not {by!r}.")
    scoring = plan_scoring(lexicon, scorer, without, neutral, tagger, lang, translate)
    options = read_options(keep=keep, **columns)
    work = partial(
        score_reviews if by == "review" else score_sentences, scoring=scoring, keep=options.keep
    )
    reviews = foreign = 0
    for scored in map_batches(work, source, options, scoring.tagging, cluster):
        reviews, foreign = reviews + scored.reviews, foreign + scored.foreign
        yield scored.frame
    log.info(f"Scored {reviews - foreign:,} of {reviews:,} reviews.")
    _report_foreign(foreign, scoring)


def evaluate(
    source: Any,
    lexicon: LexiconLike = "general",
    *,
    scorer: str | None = None,
    without: Sequence[str] = (),
    translate: bool = False,
    svm: bool = False,
    tagger: str | None = None,
    lang: str | None = None,
    **columns: Any,
) -> dict[str, Any]:
    """Accuracy, balanced accuracy, coverage, precision, recall and the confusion table.

    `svm` adds the figures of a unigram SVM, cross-validated on the same reviews.
    """
    scoring = plan_scoring(lexicon, scorer, without, tagger=tagger, lang=lang, translate=translate)
    options = read_options(labels=True, **columns)
    run = partial(map_batches, source=source, options=options, tagging=scoring.tagging)
    if svm:
        from lexadapt.evaluation.svm import sample, summarise

        report = summarise(run(partial(sample, scoring=scoring)))
    else:
        report = metrics.summarise(run(partial(metrics.tally, scoring=scoring)))
    _report_foreign(report["other_language"], scoring)
    return report


def explain(
    text: str,
    lexicon: LexiconLike = "general",
    *,
    scorer: str | None = None,
    without: Sequence[str] = (),
    tagger: str | None = None,
    lang: str | None = None,
) -> pl.DataFrame:
    """A row for each term found in `text`. The `contribution` column adds up to its score."""
    scoring = plan_scoring(lexicon, scorer, without, tagger=tagger, lang=lang)
    # A shell can pass bytes that are not text.
    texts = pl.Series([text.encode(errors="replace").decode()])
    for tokens in tag_texts(texts, scoring.tagging):
        return explanation.explain_tokens(tokens, scoring).drop("review")
    _report_foreign(1, scoring)
    return explanation.SCHEMA.to_frame().drop("review")


def adapt(
    source: Any,
    base: LexiconLike = "general",
    method: str | None = None,
    select: str | None = None,
    *,
    tagger: str | None = None,
    lang: str | None = None,
    **columns: Any,
) -> Lexicon:
    """`base` adapted to the labelled reviews, in the language that most of them have.

    `method` is fit by default, or delta-score if there is a `select`.
    """
    from lexadapt.adapting import Settings, adapt_lexicon, choose_language
    from lexadapt.pipeline.adapting import gather, report

    settings = Settings(base, method, select)
    tagging = settings.tagging(tagger, lang)
    options = read_options(labels=True, **columns)
    found = gather(source, options, tagging, settings.needs_word_counts)
    language = choose_language(found.counts, tagging)
    report(found, language)
    lexicon = adapt_lexicon(
        found.counts, found.reviews, found.tokens, settings, language, found.tagger
    )
    changed = lexicon.table["polarity"] != lexicon.table["base_polarity"]
    log.info(f"{settings.method} changed {changed.sum():,} of {len(changed):,} {language} terms.")
    return lexicon


def tag(
    source: Any,
    output: str | Path,
    *,
    tagger: str | None = None,
    lang: str | None = None,
    keep: str | Sequence[str] | None = None,
    cluster: str | None = None,
    **columns: Any,
) -> None:
    """Write the reviews' tokens to the folder `output`, which the other verbs take as `source`."""
    folder = Path(output).resolve()
    refuse_other_content(folder)
    tagging = Tagging(tagger or "builtin", lang, is_forced=bool(lang))
    options = read_options(labels=True, keep=keep, **columns)
    with atomic(folder) as draft:
        (draft / "reviews").mkdir(parents=True)
        work = partial(_write_tagged, folder=draft.absolute())
        sizes, tokens, foreign = zip(
            *map_batches(work, source, options, tagging, cluster), strict=True
        )
        write_manifest(draft, tagging.tagger, sizes)
    log.info(f"Tagged {sum(tokens):,} tokens in {sum(sizes):,} reviews.")
    if sum(foreign):
        log.warning(
            f"{sum(foreign):,} reviews are in neither English nor Spanish and have no tokens."
        )


def _write_tagged(batch: Batch, folder: Path) -> tuple[int, int, int]:
    stored = folder_shard(folder, batch.number, batch.tagger).write(batch.reviews, batch.tokens)
    return len(stored), int(stored["count_tokens"].sum()), stored["language"].null_count()


def _report_foreign(count: int, scoring: Scoring) -> None:
    if count:
        language = scoring.tagging.language or "en or es"
        log.warning(
            f"No sentiment for {count:,} review{'s' * (count > 1)} in a language other than "
            f"{language}. --lang takes every review as one language."
        )
