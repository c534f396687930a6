"""Reads MuchoCine's film reviews, which FreeLing tagged, with the tags made Universal."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import polars as pl

from jobs.build.treebanks import GoldWord, Sentence

# The start of an EAGLES tag, longest first. Dates and interjections are too unreliable to use.
_EAGLES_TAGS = {"NP": "PROPN", "VM": "VERB", "CC": "CCONJ", "CS": "SCONJ", "N": "NOUN", "V": "AUX"}
_EAGLES_TAGS |= {"A": "ADJ", "R": "ADV", "D": "DET", "P": "PRON", "S": "ADP", "F": "PUNCT"}
_EAGLES_VERB_FORMS = {"I": "Ind", "S": "Sub", "M": "Imp", "N": "Inf", "G": "Ger", "P": "Part"}
_CLITICS = {"me", "te", "se", "nos", "os", "lo", "la", "le", "los", "las", "les"}
_ENTITY_REMAINS = re.compile(r"&|.*quo$|.*acute|hellip|ndash")


def read_muchocine(folder: Path) -> list[Sentence]:
    table = pl.read_parquet(folder / "es-muchocine-freeling.parquet")
    rows = table.select("sentence", "form", "lemma", "tag").iter_rows()
    return [_freeling_words(group) for _, group in groupby(rows, lambda row: row[0])]


def _freeling_words(rows: Iterator[tuple[int, str, str, str]]) -> Sentence:
    words: Sentence = []
    takes_clitic, last_form = False, ""
    for _, form, lemma, fine_tag in rows:
        tag = _EAGLES_TAGS.get(fine_tag[:2]) or _EAGLES_TAGS.get(fine_tag[0], "")
        is_clitic = takes_clitic and tag == "PRON" and form in _CLITICS
        verb_form = ""
        if tag in ("VERB", "AUX"):
            verb_form = "Cnd" if fine_tag[2:4] == "IC" else _EAGLES_VERB_FORMS[fine_tag[2]]
        if "_" in form:
            words += [GoldWord(part) for part in form.split("_") if part]
        elif not _ENTITY_REMAINS.match(form):
            is_article = form == "el" and last_form in ("de", "a")
            is_attached = bool(words) and (is_clitic or is_article)
            if is_attached:
                host = max(at for at, word in enumerate(words) if word.typed != "")
                typed = (words[host].typed or words[host].form) + ("l" if is_article else form)
                words[host] = words[host]._replace(typed=typed)
            words.append(GoldWord(form, lemma, tag, verb_form, "" if is_attached else None))
        takes_clitic, last_form = is_clitic or verb_form in ("Inf", "Ger", "Imp"), form.lower()
    return words
