"""Rebuild data/<language>/words.parquet, the dictionary behind spellings and lemmas.

    python -m jobs.build_words TREEBANKS NLTK_DATA

NLTK_DATA holds corpora/wordnet and corpora/omw-1.4. Retrain the tagger afterwards.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import typer

from jobs.treebanks import Sentence, read_muchocine, read_training
from lexadapt.resources import DATA, read_list
from lexadapt.tagging.morphology import WORD_CLASSES, Morphology, read_rules
from lexadapt.tokenising.forms import fold, lower

Lemmas = Counter[tuple[str, str]]  # lemma and entry
Forms = Counter[tuple[str, str, str, str]]  # word, word class or tag, lemma and verb form

TAGS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
CLASS_LETTERS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_TYPES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
STEM_CHANGES = [("e", "ie"), ("o", "ue"), ("e", "i"), ("o", "u"), ("u", "ue")]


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


def main(treebanks: Path, nltk_data: Path) -> None:
    english = build_english(read_training(treebanks, "en"), nltk_data / "corpora/wordnet")
    spanish = build_spanish(
        read_training(treebanks, "es"),
        read_muchocine(treebanks),
        nltk_data / "corpora/omw-1.4/mcr/wn-data-spa.tab",
    )
    for dictionary in (english, spanish):
        path = DATA / dictionary.language / "words.parquet"
        dictionary.table().write_parquet(path, compression_level=19)
        print(f"{path.name} ({dictionary.language}): {len(dictionary.rows):,} entries")


def build_english(gold: list[Sentence], wordnet: Path) -> Dictionary:
    forms = count_forms(gold)
    lemmas = read_wordnet(wordnet)
    for (lemma, name), count in count_lemmas(forms).items():
        if count >= 3 or (lemma, name) in lemmas:
            lemmas[lemma, name] += count
    for name in TAGS:
        for line in (wordnet / f"{name}.exc").read_text().splitlines():
            word, lemma, *_ = line.split()
            if word.isalpha() and (lemma, name) in lemmas and lemmas[word, name] < 2:
                forms[word, name, lemma, ""] += 1
    for lemma, name in list(lemmas):
        # "taped" is of "tape": "tap" would have doubled its last letter.
        if name == "verb" and re.search(r"[^aeiou][aeiou][^aeiouwxy]e$", lemma):
            forms.update((lemma[:-1] + ending, name, lemma, "") for ending in ("ed", "ing"))
    return finish(Dictionary("en", lemmas), forms, gold)


def build_spanish(gold: list[Sentence], reviews: list[Sentence], wordnet: Path) -> Dictionary:
    listed = read_spanish_wordnet(wordnet)
    forms = trusted_forms(count_forms(reviews), listed)
    forms += Counter({form: 2 * count for form, count in count_forms(gold).items()})
    lemmas = count_lemmas(forms)
    lemmas.update(listed)
    participles: Counter[str] = Counter()
    for (word, _, _, verb_form), count in forms.items():
        if verb_form == "Part" and re.search("[oa]s?$", word):
            participles[re.sub("[oa]s?$", "o", word)] += count
    for lemma, name in list(lemmas):
        if name == "verb":
            participles[lemma[:-2] + ("ado" if lemma.endswith("ar") else "ido")] += 0
        is_feminine = lemma.endswith("a") and name in ("noun", "adj")
        masculine = lemmas[lemma[:-1] + "o", "adj"] if is_feminine else 0
        if masculine > (20 if name == "noun" else 0.5) * lemmas[lemma, name]:
            del lemmas[lemma, name]
        elif re.search("[ií]sim[oa]s?$", lemma) or (name == "verb" and lemma[-1] != "r"):
            lemmas.pop((lemma, name))
    lemmas.update({(word, "adj participle"): count for word, count in participles.items()})
    dictionary = Dictionary("es", lemmas)
    for changed, verb in changed_stems(forms, [word for word, name in lemmas if name == "verb"]):
        dictionary.add(fold(changed), "verb", verb, lemmas[verb, "verb"])
    return finish(dictionary, forms, gold + reviews)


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
        # One sighting does not outweigh a rule, unless it comes from WordNet's own lists.
        is_sure = count > 2 or not readings or dictionary.language == "en"
        if is_known and is_sure and not is_regular:
            has_entry = dictionary.language == "es" and verb_form not in ("", "Inf", "Part")
            dictionary.add(key, f"{name} {verb_form if has_entry else 'form'}", lemma, count)


def add_spellings(dictionary: Dictionary, sentences: list[Sentence]) -> None:
    """Common words as they are, and accentless forms that can only mean an accented word."""
    counts = Counter(
        lower(word.form) for words in sentences for word in words if word.lemma and word.tag != "X"
    )
    plain_words = {lemma for lemma, count in dictionary.rows.values() if count > 2}
    morphology = dictionary.morphology()
    for (_, entry), (lemma, _) in list(dictionary.rows.items()):
        if entry in TAGS and not fold(lemma) == lemma:
            endings = ["o", "a", "os", "as"] if entry == "adj" and lemma[-1] == "o" else []
            endings += [lemma[-1], lemma[-1] + "s"] if lemma[-1] in "aeo" else [lemma[-1]]
            counts.update({lemma[:-1] + ending: 1 for ending in endings})
    for word, count in counts.most_common():
        plain = fold(word)
        if not word.isalpha() or re.search(r"(.)\1\1", word):
            continue
        if plain != word and dictionary.language == "es":
            # "compre" and "compro" are words, however rare beside "compré" and "compró".
            is_verb = word[-1] in "éóá" and any(
                reading[0] == 1 for reading in morphology.readings(plain, "verb")
            )
            is_word = plain in plain_words and counts[plain] > 0.03 * count
            if not is_verb and not is_word and counts[plain] <= max(0.15 * count, count > 1):
                dictionary.add(plain, "spelling", word, 0)
        if count >= (3 if dictionary.language == "en" else 8):
            dictionary.add(word, "spelling", word, 0)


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


def trusted_forms(forms: Forms, listed: Lemmas) -> Forms:
    """FreeLing's analyses, less its guesses at unknown words, with "niña" as its own lemma."""
    spellings = Counter(
        (lemma, name) for _, name, lemma in {(fold(w), name, lemma) for w, name, lemma, _ in forms}
    )
    trusted: Forms = Counter()
    for (word, name, lemma, verb_form), count in forms.items():
        is_inflected = spellings[lemma, name] >= (3 if name == "verb" else 2)
        if (lemma, name) in listed or is_inflected or (name != "verb" and count >= 3):
            is_feminine = name == "noun" and re.search("as?$", word) and lemma[-1] not in "as"
            trusted[word, name, word.removesuffix("s") if is_feminine else lemma, verb_form] += (
                count
            )
    return trusted


def changed_stems(forms: Forms, verbs: list[str]) -> Iterator[tuple[str, str]]:
    """Made-up infinitives, such as "recomiendar", from which stem-changing verbs are regular."""
    found = set()
    for word, name, lemma, _ in forms:
        for old, new in STEM_CHANGES if name == "verb" else []:
            head, vowel, tail = lemma[:-2].rpartition(old)
            is_last_vowel = vowel and not re.search("[aeio]", tail)
            if is_last_vowel and tail and fold(word).startswith(head + new + tail[0]):
                found.add((lemma, head + new + tail + lemma[-2:]))
    for lemma, changed in sorted(found):
        for verb in verbs:
            if verb == lemma or (len(lemma) > 5 and verb.endswith(lemma)):
                yield verb.removesuffix(lemma) + changed, verb


def read_wordnet(folder: Path) -> Lemmas:
    """WordNet's single words, names left out, with how often their senses were seen."""
    lemmas: Lemmas = Counter()
    for name in TAGS:
        for line in (folder / f"data.{name}").read_text().splitlines():
            fields = line.split()
            words = [] if line.startswith(" ") else fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            for word in (word.split("(")[0] for word in words):
                if word.isalpha() and len(word) > 1 and (word.islower() or name == "adj"):
                    lemmas[word.lower(), name] = 0
    for line in (folder / "cntlist.rev").read_text().splitlines():
        sense, _, count = line.split()
        word, place = sense.split("%")
        if (word, SENSE_TYPES[place[0]]) in lemmas:
            lemmas[word, SENSE_TYPES[place[0]]] += int(count)
    return lemmas


def read_spanish_wordnet(path: Path) -> Lemmas:
    lemmas: Lemmas = Counter()
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        synset, _, word = line.split("\t")[:3]
        name = CLASS_LETTERS[synset[-1]]
        if word.isalpha() and word.islower() and len(word) > 2:
            lemmas[word.removesuffix("se") if name == "verb" else word, name] = 1
    return lemmas


def rated_words(language: str) -> list[tuple[str, str]]:
    """The single words of the model-labelled ratings, with their word class."""
    paths = sorted((DATA / language / "ratings").glob("*.tsv"))
    rows = (row for path in paths for row in read_list(path))
    return [(row["term"], row["pos"]) for row in rows if row.get("term", "").isalpha()]


if __name__ == "__main__":
    typer.run(main)
