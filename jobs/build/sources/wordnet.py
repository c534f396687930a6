"""Lemmas and irregular forms from Princeton's WordNet, in `corpora/wordnet` of NLTK's data."""

import re
from collections import Counter
from pathlib import Path

from jobs.build.word_table import TAGS, Findings, Lemmas, count_lemmas
from lexadapt.languages.packs import Pack

CLASS_LETTERS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_TYPES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}


def add_words(findings: Findings, pack: Pack, treebanks: Path, nltk_data: Path) -> None:
    wordnet, forms = nltk_data / "corpora/wordnet", findings.forms
    findings.lemmas = lemmas = read_wordnet(wordnet)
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
