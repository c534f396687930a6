"""`--tagger nltk`: NLTK's averaged perceptron over our tokens, with our lemmas."""

import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import polars as pl

from lexadapt.languages.morphology import WORD_CLASSES, load_morphology
from lexadapt.runtime.errors import InputError
from lexadapt.runtime.resources import DATA, read_list
from lexadapt.text.tagging.external import Tagged, tag_sentences

if TYPE_CHECKING:
    from nltk.tag import PerceptronTagger

# A row with lemmas holds for those words alone: Penn tags do not tell "be" from other verbs.
_UNIVERSAL_TAGS = {
    (penn_tag, lemma): row["tag"]
    for row in read_list(DATA / "en" / "penn_tags.tsv")
    for penn_tag in row["penn_tags"].split()
    for lemma in row["lemmas"].split() or [""]
}


def tag_texts(texts: list[str], language: str) -> pl.DataFrame:
    """The token table of `texts`."""
    if language != "en":
        raise InputError(
            f"NLTK's tagger has a model for English but none for {language!r}. "
            "Use the built-in tagger or --tagger stanza."
        )
    perceptron = _load_perceptron()

    def tag(sentences: list[list[str]]) -> list[list[Tagged]]:
        return [[_universal(*pair) for pair in perceptron.tag(forms)] for forms in sentences]

    return tag_sentences(texts, tag)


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
def _universal(form: str, penn_tag: str) -> Tagged:
    morphology = load_morphology("en")
    tag = _UNIVERSAL_TAGS.get((penn_tag, ""), "X")
    if tag in WORD_CLASSES and not any(map(str.isalnum, form)):
        # The perceptron never saw curly quotes or emoji, and takes them for words.
        tag = "PUNCT" if unicodedata.category(form[0]).startswith("P") else "SYM"
    lemma = morphology.lemma(morphology.spelling(form), tag)
    return lemma, _UNIVERSAL_TAGS.get((penn_tag, lemma), tag), None
