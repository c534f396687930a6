"""`adapt`."""

import logging
from typing import Unpack

from lexadapt.adapting import Settings, adapt_lexicon, choose_language
from lexadapt.io.options import ColumnOptions, Source, read_options
from lexadapt.lexicon.file import Lexicon, LexiconLike
from lexadapt.pipeline.adapting import gather, report

log = logging.getLogger(__name__)


def adapt(
    source: Source,
    base: LexiconLike = "general",
    method: str | None = None,
    select: str | None = None,
    *,
    tagger: str | None = None,
    lang: str | None = None,
    **columns: Unpack[ColumnOptions],
) -> Lexicon:
    """`base` adapted to the labelled reviews, in the language that most of them have.

    `method` is fit by default, or delta-score if there is a `select`.
    """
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
