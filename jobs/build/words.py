"""Rebuild data/<language>/words.parquet, the dictionary behind spellings and lemmas.

    python -m jobs.build.words TREEBANKS NLTK_DATA

NLTK_DATA holds corpora/wordnet and corpora/omw-1.4. Retrain the tagger afterwards.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import typer

from jobs.build.dictionary import (
    TAGS,
    Dictionary,
    Forms,
    Lemmas,
    count_forms,
    count_lemmas,
    finish,
    rated_words,
)
from jobs.build.treebanks import Sentence, read_muchocine, read_training
from lexadapt.languages.forms import fold
from lexadapt.runtime.resources import DATA, read_list

CLASS_LETTERS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_TYPES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
GENDER = re.compile("[oa]s?$")
STEM_CHANGES = [("e", "ie"), ("o", "ue"), ("e", "i"), ("o", "u"), ("u", "ue")]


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
    for lemma, name in list(lemmas):
        # WordNet lists some plurals ("amenities"); the treebank puts back the likes of "news".
        singular = re.sub("(?<![isu])s$", "", re.sub("ies$", "y", lemma))
        if name == "noun" and singular != lemma and (singular, name) in lemmas:
            del lemmas[lemma, name]
    for (lemma, name), count in count_lemmas(forms).items():
        if count >= 2 or (lemma, name) in lemmas:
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
    lemmas.update(
        {rated: 1 for rated in rated_words("es") if re.fullmatch(".*r verb", " ".join(rated))}
    )
    verbs = [lemma for lemma, name in lemmas if name == "verb" and lemma.endswith("r")]
    lemmas.update(
        {(re.sub("[eií]r$", "ir", verb)[:-1] + "do", "adj participle"): 0 for verb in verbs}
    )
    for (word, _, _, verb_form), count in forms.items():
        if verb_form == "Part" and GENDER.search(word):
            lemmas[GENDER.sub("o", word), "adj participle"] += count
    dictionary = Dictionary("es", without_inflected(lemmas))
    for stem, entry, verb in irregular_stems(forms, verbs):
        dictionary.add(fold(stem), entry, verb, lemmas[verb, "verb"])
    return finish(dictionary, forms, gold + reviews)


def without_inflected(lemmas: Lemmas) -> Lemmas:
    """The sources list some superlatives, diminutives and feminines ("buenas") as lemmas."""
    adjectives: Counter[str] = Counter()
    for (lemma, entry), count in lemmas.items():
        adjectives[fold(lemma)] += count * entry.startswith("adj")
    kept: Lemmas = Counter()
    for (lemma, entry), count in lemmas.items():
        plain = re.sub("(as?|os)$" if entry == "noun" else "(as?|os|ito)$", "o", lemma)
        masculine = adjectives[fold(plain)] if plain != lemma else 0
        is_inflected = masculine > (5 if entry == "noun" else 0.5) * count
        is_misread = entry == "verb" and not lemma.endswith("r")
        if not (
            is_misread
            or (is_inflected and entry in ("noun", "adj"))
            or re.search("[ií]sim[oa]s?$", lemma)
        ):
            kept[lemma, entry] = count
    return kept


def trusted_forms(forms: Forms, listed: Lemmas) -> Forms:
    """FreeLing's analyses, less its guesses at unknown words, with "niña" as its own lemma."""
    spellings = Counter(
        (lemma, name) for _, name, lemma in {(fold(w), name, lemma) for w, name, lemma, _ in forms}
    )
    trusted: Forms = Counter()
    for (word, name, lemma, verb_form), count in forms.items():
        is_inflected = spellings[lemma, name] >= (3 if name == "verb" else 2)
        if name == "adj" and fold(word[:2]) != fold(lemma[:2]):
            trusted[word, name, GENDER.sub("o", word), ""] += count  # "pésima" is not "malo"
        elif name == "PRON":
            continue  # the treebanks' lemmas differ, and are used
        elif (lemma, name) in listed or is_inflected or (name != "verb" and count >= 3):
            is_feminine = name == "noun" and re.search("as?$", word) and lemma[-1] not in "as"
            trusted[word, name, word.removesuffix("s") if is_feminine else lemma, verb_form] += (
                count
            )
    return trusted


def irregular_stems(forms: Forms, verbs: list[str]) -> Iterator[tuple[str, str, str]]:
    """The stems from which irregular verbs and their compounds are regular, with entry and verb.

    A verb that changes its vowel gets a made-up infinitive, such as "recomiendar".
    """
    listed = read_list(DATA / "es" / "irregular.tsv")
    found = {(row["word"], row["entry"], row["lemma"]) for row in listed if "stem" in row["entry"]}
    for word, name, lemma, _ in forms:
        for old, new in STEM_CHANGES if name == "verb" else []:
            head, vowel, tail = lemma[:-2].rpartition(old)
            is_last_vowel = vowel and not re.search("[aeio]", tail)
            if is_last_vowel and tail and fold(word).startswith(head + new + tail[0]):
                found.add((head + new + tail + lemma[-2:], "verb", lemma))
    for stem, entry, lemma in sorted(found):
        for verb in verbs:
            if verb == lemma or (verb.endswith(lemma) and (len(lemma) > 5 or entry != "verb")):
                yield verb.removesuffix(lemma) + stem, entry, verb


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


if __name__ == "__main__":
    typer.run(main)
