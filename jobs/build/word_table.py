"""A dictionary as it is being built, and the counts that it is built from."""

from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from jobs.build.treebanks import Sentence
from lexadapt.languages.morphology import WORD_CLASSES, WORDS_SCHEMA, Morphology
from lexadapt.languages.packs import Pack
from lexadapt.languages.spelling import lower

Lemmas = Counter[tuple[str, str]]  # lemma and entry
Forms = Counter[tuple[str, str, str, str]]  # word, word class or tag, lemma and verb form

TAGS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}


@dataclass
class Findings:
    """What the treebanks show of a language's words. Each source adds to it."""

    sentences: list[Sentence]
    forms: Forms
    lemmas: Lemmas
    stems: list[tuple[str, str, str]] = field(default_factory=list)  # stem, entry and verb
    # Forms that count only where the dictionary has no reading, as (word, word class, lemma).
    last_resorts: list[tuple[str, str, str]] = field(default_factory=list)
    more_spellings: Counter[str] = field(default_factory=Counter)
    odbl_entries: set[tuple[str, str]] = field(default_factory=set)  # folded word and entry


class WordTable:
    """A lemma and a count for each folded word and entry. The first to be added stays."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.rows: dict[tuple[str, str], tuple[str, int]] = {}

    def add(self, word: str, entry: str, lemma: str, count: int) -> None:
        # Spellings are looked up as they are typed.
        key = word if entry == "spelling" else self.pack.fold(word)
        self.rows.setdefault((key, entry), (lemma, count))

    def table(self) -> pl.DataFrame:
        rows = sorted(self.rows.items(), key=lambda row: (-row[1][1], row[0][::-1]))
        return pl.DataFrame(
            [(word, entry, None if lemma == word else lemma) for (word, entry), (lemma, _) in rows],
            schema=WORDS_SCHEMA,
            orient="row",
        )

    def morphology(self) -> Morphology:
        return self.pack.morphology_of(self.table())


def count_forms(sentences: list[Sentence]) -> Forms:
    forms: Forms = Counter()
    for word, count in Counter(word for words in sentences for word in words).items():
        if word.lemma.isalpha() and word.tag not in ("", "PROPN", "X", "SYM", "NUM"):
            name = WORD_CLASSES.get(word.tag, word.tag)
            forms[lower(word.form), name, word.lemma, word.verb_form] += count
    return forms


def count_lemmas(forms: Forms) -> Lemmas:
    lemmas: Lemmas = Counter()
    for (_, name, lemma, _), count in forms.items():
        if name in TAGS:
            lemmas[lemma, name] += count
    return lemmas
