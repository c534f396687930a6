import polars as pl
import pytest

from lexadapt.mentions.extraction import Extraction
from lexadapt.scoring.plan import plan_scoring
from lexadapt.text.tagging.texts import tag_texts


@pytest.fixture(scope="session")
def extract():
    """Gives the `Extraction` of some texts in one language."""
    scorings = {}

    def extract(texts, lang="en", lexicon="general", *aspects):
        if (lexicon, lang) not in scorings:
            scorings[lexicon, lang] = plan_scoring(lexicon, lang=lang)
        scoring, texts = scorings[lexicon, lang], pl.Series(texts, dtype=pl.String)
        (tokens,) = tag_texts(texts, scoring.tagging)
        return Extraction(tokens, texts, scoring.calculator(lang), *aspects)

    return extract
