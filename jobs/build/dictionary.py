"""The steps of building words.parquet that both languages share."""

import re
from collections import Counter

import polars as pl

from jobs.build.treebanks import Sentence
from lexadapt.languages.forms import fold, lower
from lexadapt.languages.morphology import WORD_CLASSES, Morphology, read_rules
from lexadapt.runtime.resources import DATA, read_list

Lemmas = Counter[tuple[str, str]]  # lemma and entry
Forms = Counter[tuple[str, str, str, str]]  # word, word class or tag, lemma and verb form

TAGS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
SUPERLATIVE_SPELLINGS = {"c": "qu", "g": "gu", "z": "c", "bl": "bil"}


class Dictionary:
    """The table as it grows: a lemma and a count for each accentless word and entry."""

    def __init__(self, language: str, lemmas: Lemmas) -> None:
        self.language = language
        self.rows: dict[tuple[str, str], tuple[str, int]] = {}
        for (lemma, entry), count in lemmas.most_common():
            self.add(fold(lemma), entry, lemma, count)

    def add(self, word: str, entry: str, lemma: str, count: int) -> None:
        self.rows.setdefault((word, entry), (lemma, count))

    def table(self) -> pl.DataFrame:
        rows = sorted(self.rows.items(), key=lambda row: (-row[1][1], row[0][::-1]))
        return pl.DataFrame(
            [(word, entry, None if lemma == word else lemma) for (word, entry), (lemma, _) in rows],
            schema=dict.fromkeys(("word", "entry", "lemma"), pl.String),
            orient="row",
        )

    def morphology(self) -> Morphology:
        return Morphology(self.table(), read_rules(self.language))


def finish(dictionary: Dictionary, forms: Forms, sentences: list[Sentence]) -> Dictionary:
    """Add what the rules get wrong, the rated words that are still unknown, and the spellings."""
    for row in read_list(DATA / dictionary.language / "irregular.tsv"):
        dictionary.add(fold(row["word"]), row["entry"], row["lemma"], 100)
    add_irregular_forms(dictionary, forms)
    morphology = dictionary.morphology()
    for word, name in rated_words(dictionary.language):
        if not morphology.readings(fold(word), name) and (word, "spelling") not in dictionary.rows:
            dictionary.add(fold(word), name if name in TAGS else "spelling", word, 1)
    add_spellings(dictionary, sentences)
    return dictionary


def add_irregular_forms(dictionary: Dictionary, forms: Forms) -> None:
    morphology = dictionary.morphology()
    likeliest: dict[tuple[str, str], str] = {}
    for (word, name, lemma, verb_form), count in forms.most_common():
        key = fold(word)
        if likeliest.setdefault((key, name), lemma) != lemma:
            continue
        if name not in TAGS:
            if lemma != key and count >= 2:
                dictionary.add(key, name, lemma, count)
            continue
        is_known = (fold(lemma), name) in dictionary.rows
        readings = morphology.readings(key, name)
        is_regular = readings and fold(morphology.lemma(word, TAGS[name])) == fold(lemma)
        # A sighting or two does not outweigh a rule, except for WordNet's verbs and adjectives.
        is_sure = count > 2 or not readings or (dictionary.language == "en" and name != "noun")
        if dictionary.language == "es" and verb_form in ("Sub", "Cnd") and count > 4:
            is_regular = is_regular and verb_form in {reading[2] for reading in readings}
        if is_known and is_sure and not is_regular:
            has_entry = dictionary.language == "es" and verb_form not in ("", "Inf", "Part")
            dictionary.add(key, f"{name} {verb_form if has_entry else 'form'}", lemma, count)


def add_spellings(dictionary: Dictionary, sentences: list[Sentence]) -> None:
    """Common words as they are, and accentless forms that can only mean an accented word."""
    counts = Counter(
        lower(word.form) for words in sentences for word in words if word.lemma and word.tag != "X"
    )
    analyses = Counter(
        (lower(w.form), fold(w.lemma)) for words in sentences for w in words if w.lemma
    )
    lemmas = dict(analysis for analysis, _ in reversed(analyses.most_common()))
    plain_words = {lemma for lemma, count in dictionary.rows.values() if count > 2}
    morphology = dictionary.morphology()
    for (_, entry), (lemma, _) in list(dictionary.rows.items()):
        if entry in TAGS and not lemma.isascii():
            endings = ["o", "a", "os", "as"] if entry == "adj" and lemma[-1] == "o" else []
            endings += [lemma[-1], lemma[-1] + "s"] if lemma[-1] in "aeo" else [lemma[-1]]
            counts.update({lemma[:-1] + ending: 1 for ending in endings})
    for word, name in rated_words(dictionary.language):
        if name == "adj" and dictionary.language == "es":
            counts.update(superlatives(word))
    for word, count in counts.most_common():
        plain = fold(word)
        if not word.isalpha() or re.search(r"(.)\1\1", word):
            continue
        if plain != word and dictionary.language == "es":
            # "compre" and "compro" are words, however rare beside "compré" and "compró".
            is_verb = word[-1] in "éóá" and any(
                reading[0] == 1 for reading in morphology.readings(plain, "verb")
            )
            # Many leave accents off, so a plain form is a word only if it has a lemma of its own.
            is_word = lemmas.get(plain, plain) != lemmas.get(word) and counts[plain] > max(
                (0.03 if plain in plain_words else 0.15) * count, count > 1
            )
            if not is_verb and not is_word and counts[plain] < count:
                dictionary.add(plain, "spelling", word, 0)
        without_tilde = plain.replace("ñ", "n")
        if (
            counts[without_tilde] <= 0.05 * count
            and not morphology.readings(without_tilde)
            and "ñ" in word
        ):
            dictionary.add(without_tilde, "spelling", word, 0)
        if count >= (3 if dictionary.language == "en" else 8):
            dictionary.add(word, "spelling", word, 0)


def superlatives(adjective: str) -> list[str]:
    stem = fold(adjective).rstrip("oe").removesuffix("i")
    stem = re.sub("(c|g|z|bl)$", lambda end: SUPERLATIVE_SPELLINGS[end[0]], stem)
    return [f"{stem}ísim{ending}" for ending in ("o", "a", "os", "as")]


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


def rated_words(language: str) -> list[tuple[str, str]]:
    """The single words of the model-labelled ratings, with their word class."""
    paths = sorted((DATA / language / "ratings").glob("*.tsv"))
    rows = (row for path in paths for row in read_list(path))
    return [(row["term"], row["pos"]) for row in rows if row.get("term", "").isalpha()]
