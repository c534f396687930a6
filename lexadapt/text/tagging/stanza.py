"""`--tagger stanza`: Stanza's neural tagger over our tokens, offline, from a model folder."""

import os
import re
import threading
from functools import cache, lru_cache
from typing import Any

import polars as pl

from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.languages.packs import load_pack
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.external import MissingModel, Tagged, tag_sentences

_PROCESSORS = "tokenize,pos,lemma"
_SENTENCES_PER_BATCH = 2_000
_MOOD = re.compile(r"\bMood=(Ind|Sub|Cnd|Imp)\b")
# A pipeline is not made to be shared, and PyTorch already spreads one call over the cores.
_ONE_AT_A_TIME = threading.Lock()


def token_table(texts: list[str], language: str) -> pl.DataFrame:
    """The token table of `texts`."""
    with _ONE_AT_A_TIME:
        pipeline = _load_pipeline(language, os.environ.get("STANZA_RESOURCES_DIR"))

    def tag(sentences: list[list[str]]) -> list[Tagged]:
        tagged = []
        for start in range(0, len(sentences), _SENTENCES_PER_BATCH):
            with _ONE_AT_A_TIME:
                document = pipeline(sentences[start : start + _SENTENCES_PER_BATCH])
            for word in document.iter_words():
                tagged.append(_tagged(word.text, word.lemma, word.upos, word.feats, language))
        return tagged

    return tag_sentences(texts, language, tag)


@cache
def _load_pipeline(language: str, folder: str | None) -> Any:
    try:
        import stanza
        from stanza.resources.common import DEFAULT_MODEL_DIR
    except ImportError:
        raise InputError(
            "Stanza is not installed. In lexadapt's folder, run `pip install '.[stanza]'`."
        ) from None
    folder = folder or DEFAULT_MODEL_DIR
    try:
        return stanza.Pipeline(
            language,
            dir=folder,
            processors=_PROCESSORS,
            tokenize_pretokenized=True,
            download_method=None,
            allow_unknown_language=True,  # the user's own models need no entry in Stanza's index
            logging_level="ERROR",
        )
    # A KeyError is how Stanza meets a missing file for a language that its index does not list.
    except (FileNotFoundError, KeyError) as error:
        raise MissingModel(
            f"Stanza's models for {language!r} are missing from {folder}. Get them with "
            f"""`python -c "import stanza; stanza.download('{language}')"`, """
            "or set STANZA_RESOURCES_DIR to the folder that holds them."
        ) from error


@lru_cache(maxsize=100_000)
def _tagged(form: str, lemma: str | None, tag: str, features: str | None, language: str) -> Tagged:
    pack = load_pack(language)
    spelling = pack.morphology.spelling(form)
    # Lexicons are written in our dictionary's lemmas, so Stanza's are for the words that it lacks.
    is_unknown = tag in WORD_CLASSES and not pack.morphology.knows(spelling)
    if not (is_unknown and lemma and spelling == form.lower()):
        lemma = pack.morphology.lemma(spelling, tag)
    mood = _MOOD.search(features or "") if pack.settings.has_moods else None
    return lemma.lower(), tag, mood[1] if mood else None
