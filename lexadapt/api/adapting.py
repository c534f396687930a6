"""`adapt`."""

import logging
from typing import Unpack

from lexadapt.adapting import Settings
from lexadapt.io.options import ColumnOptions, Source, read_options
from lexadapt.lexicon.file import Lexicon, LexiconLike
from lexadapt.pipeline.adapting import adapt_reviews

log = logging.getLogger(__name__)


def adapt(
    source: Source,
    base: LexiconLike = "general",
    method: str | None = None,
    select: str | None = None,
    *,
    half_life: str | None = None,
    tagger: str | None = None,
    lang: str | None = None,
    **columns: Unpack[ColumnOptions],
) -> Lexicon:
    """`base` adapted to the labelled reviews, in each language that has enough of them.

    `method` is fit by default, or delta-score if there is a `select`.
    """
    settings = Settings(base, method, select, half_life)
    tagging = settings.tagging(tagger, lang)
    options = read_options(labels=True, **columns)
    lexicon = adapt_reviews(source, options, settings, tagging)
    for language in lexicon.languages:
        table = lexicon.part(language).table
        changed = (table["polarity"] != table["base_polarity"]).sum()
        log.info(f"{settings.method} changed {changed:,} of {len(table):,} {language} terms.")
    return lexicon
