"""Tagged text for building and measuring the tagger, as sentences of `Word`."""

import lzma
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexadapt.languages.forms import split_forms

TRAIN_FILES = {"en": ["en-ewt-train"], "es": ["es-gsd-dev", "es-pud"]}
TEST_FILES = {"en": "en-ewt-test", "es": "es-gsd-test"}

# The start of an EAGLES tag, longest first. Dates and interjections are too unreliable to use.
_EAGLES_TAGS = {"NP": "PROPN", "VM": "VERB", "CC": "CCONJ", "CS": "SCONJ", "N": "NOUN", "V": "AUX"}
_EAGLES_TAGS |= {"A": "ADJ", "R": "ADV", "D": "DET", "P": "PRON", "S": "ADP", "F": "PUNCT"}
_EAGLES_VERB_FORMS = {"I": "Ind", "S": "Sub", "M": "Imp", "N": "Inf", "G": "Ger", "P": "Part"}
_VERB_FORM = re.compile(r"Mood=(\w+)|VerbForm=(Inf|Ger|Part)")
_CLITICS = {"me", "te", "se", "nos", "os", "lo", "la", "le", "los", "las", "les"}
_ENTITY_REMAINS = re.compile(r"&|.*quo$|.*acute|hellip|ndash")


class Word(NamedTuple):
    form: str
    lemma: str = ""  # empty where unknown, or where the form is a typing mistake
    tag: str = ""  # empty where the word is only context for its neighbours
    verb_form: str = ""  # a mood, or Inf, Ger or Part
    is_attached: bool = False  # written as one word with the last: the "el" of "del"

    @property
    def mood(self) -> str | None:
        return self.verb_form if self.verb_form in ("Ind", "Sub", "Cnd", "Imp") else None


Sentence = list[Word]


def read_treebank(folder: Path, name: str) -> list[Sentence]:
    """The gold tokens of a CoNLL-U file."""
    text = lzma.decompress((folder / f"{name}.conllu.xz").read_bytes()).decode()
    return [list(_conllu_words(block)) for block in text.strip().split("\n\n")]


def read_training(folder: Path, language: str) -> list[Sentence]:
    return [sentence for name in TRAIN_FILES[language] for sentence in read_treebank(folder, name)]


def read_muchocine(folder: Path) -> list[Sentence]:
    """Spanish film reviews, machine-tagged by FreeLing, with the tags made Universal."""
    table = pl.read_parquet(folder / "es-muchocine-freeling.parquet")
    rows = table.select("sentence", "form", "lemma", "tag").iter_rows()
    return [list(_freeling_words(group)) for _, group in groupby(rows, lambda row: row[0])]


def as_tokenised(sentence: Sentence, language: str) -> Sentence:
    """The sentence in our tokens: "del" and "verlo" whole, joining hyphens gone."""
    words: Sentence = []
    for word in sentence:
        if word.is_attached and words and language == "es":
            ending = "l" if word.form.lower() == "el" else word.form
            words[-1] = words[-1]._replace(form=words[-1].form + ending)
        elif word.form != "-" or not word.is_attached:
            forms = [word.form] if word.form.isalpha() else split_forms(word.form)
            words += [word._replace(form=forms[0])] if len(forms) == 1 else map(Word, forms)
    return words


def _conllu_words(block: str) -> Iterator[Word]:
    attached = range(0)
    for line in block.splitlines():
        if line.startswith("#"):
            continue
        number, form, lemma, tag, fine_tag, features, *_ = line.split("\t")
        if "-" in number:
            first, last = map(int, number.split("-"))
            attached = range(first + 1, last + 1)
        elif number.isdigit():
            found = _VERB_FORM.search(features) if tag in ("VERB", "AUX") else None
            is_misspelt = "Typo=Yes" in features or "Style=Expr" in features
            yield Word(
                form,
                "" if is_misspelt or lemma == "_" else lemma.lower(),
                tag,
                (found[1] or found[2]) if found else "",
                int(number) in attached or fine_tag == "HYPH",
            )


def _freeling_words(rows: Iterator[tuple[int, str, str, str]]) -> Iterator[Word]:
    takes_clitic, last_form = False, ""
    for _, form, lemma, fine_tag in rows:
        tag = _EAGLES_TAGS.get(fine_tag[:2]) or _EAGLES_TAGS.get(fine_tag[0], "")
        is_clitic = takes_clitic and tag == "PRON" and form in _CLITICS
        verb_form = ""
        if tag in ("VERB", "AUX"):
            verb_form = "Cnd" if fine_tag[2:4] == "IC" else _EAGLES_VERB_FORMS[fine_tag[2]]
        if "_" in form:
            yield from (Word(part) for part in form.split("_") if part)
        elif not _ENTITY_REMAINS.match(form):
            is_article = form == "el" and last_form in ("de", "a")
            yield Word(form, lemma, tag, verb_form, is_clitic or is_article)
        takes_clitic, last_form = is_clitic or verb_form in ("Inf", "Ger", "Imp"), form.lower()
