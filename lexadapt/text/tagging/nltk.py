"""`--tagger nltk`: NLTK's averaged perceptron over our tokens, with our lemmas."""

import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import polars as pl

from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.languages.packs import load_pack
from lexadapt.runtime.errors import InputError
from lexadapt.text.tagging.external import MissingModel, Tagged, tag_sentences

if TYPE_CHECKING:
    from nltk.tag import PerceptronTagger


def token_table(texts: list[str], language: str) -> pl.DataFrame:
    """The token table of `texts`."""
    if not _universal_tags(language):
        raise MissingModel(
            f"NLTK's tagger has no model for {load_pack(language).settings.name or language}. "
            "Use the built-in tagger or --tagger stanza."
        )
    perceptron = _load_perceptron()

    def tag(sentences: list[list[str]]) -> list[Tagged]:
        pairs = (pair for forms in sentences for pair in perceptron.tag(forms))
        return [_universal(form, penn_tag, language) for form, penn_tag in pairs]

    return tag_sentences(texts, language, tag)


@cache
def _universal_tags(language: str) -> dict[tuple[str, str], str]:
    """A row with lemmas holds for those alone: Penn tags do not tell "be" from other verbs."""
    return {
        (penn_tag, lemma): row["tag"]
        for row in load_pack(language).rows("penn_tags.tsv")
        for penn_tag in row["penn_tags"].split()
        for lemma in row["lemmas"].split() or [""]
    }


@cache
def _load_perceptron() -> "PerceptronTagger":
    from nltk.tag import PerceptronTagger

    try:
        return PerceptronTagger()
    except LookupError:
        raise InputError(
            "NLTK's tagger data is missing. Get it with "
            "`python -m nltk.downloader averaged_perceptron_tagger_eng`, "
            "or set NLTK_DATA to a folder that holds taggers/averaged_perceptron_tagger_eng."
        ) from None


@lru_cache(maxsize=100_000)
def _universal(form: str, penn_tag: str, language: str) -> Tagged:
    morphology, tags = load_pack(language).morphology, _universal_tags(language)
    tag = tags.get((penn_tag, ""), "X")
    if tag in WORD_CLASSES and not any(map(str.isalnum, form)):
        # The perceptron never saw curly quotes or emoji, and takes them for words.
        tag = "PUNCT" if unicodedata.category(form[0]).startswith("P") else "SYM"
    lemma = morphology.lemma(morphology.spelling(form), tag)
    return lemma, tags.get((penn_tag, lemma), tag), None
