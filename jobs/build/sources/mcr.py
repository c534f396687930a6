"""Lemmas from the Multilingual Central Repository's WordNet, and forms from MuchoCine.

The first is `corpora/omw-1.4/mcr` of NLTK's data. Both have habits that are undone here.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from jobs.build.recipe import rated_words
from jobs.build.sources.freeling import read_muchocine
from jobs.build.sources.wordnet import CLASS_LETTERS
from jobs.build.word_table import TAGS, Findings, Forms, Lemmas, count_forms, count_lemmas
from lexadapt.languages.packs import Pack

SPANISH_WORDNET = "corpora/omw-1.4/mcr/wn-data-spa.tab"
GENDER = re.compile("[oa]s?$")
STEM_CHANGES = [("e", "ie"), ("o", "ue"), ("e", "i"), ("o", "u"), ("u", "ue")]
SUPERLATIVE_SPELLINGS = {"c": "qu", "g": "gu", "z": "c", "bl": "bil"}


def add_words(findings: Findings, pack: Pack, treebanks: Path, nltk_data: Path) -> None:
    listed = read_lemmas(nltk_data / SPANISH_WORDNET)
    reviews, rated = read_muchocine(treebanks), rated_words(pack)
    forms = trusted_forms(count_forms(reviews), listed, pack) + findings.forms + findings.forms
    lemmas = count_lemmas(forms)
    lemmas.update(listed)
    lemmas.update({each: 1 for each in rated if re.fullmatch(".*r verb", " ".join(each))})
    verbs = [lemma for lemma, name in lemmas if name == "verb" and lemma.endswith("r")]
    lemmas.update(
        {(re.sub("[eií]r$", "ir", verb)[:-1] + "do", "adj participle"): 0 for verb in verbs}
    )
    for (word, _, _, verb_form), count in forms.items():
        if verb_form == "Part" and GENDER.search(word):
            lemmas[GENDER.sub("o", word), "adj participle"] += count
    findings.sentences = findings.sentences + reviews
    findings.forms, findings.lemmas = forms, without_inflected(lemmas, pack)
    findings.stems += irregular_stems(forms, verbs, pack)
    for lemma, entry in sorted({*findings.lemmas, *rated}):
        if entry in TAGS and not lemma.isascii() and lemma[-1] in "aeo":
            endings = ["a", "os", "as"] if entry == "adj" and lemma[-1] == "o" else []
            findings.more_spellings.update([lemma + "s", *(lemma[:-1] + end for end in endings)])
    for word, name in rated:
        findings.more_spellings.update(superlatives(pack.fold(word)) if name == "adj" else [])


def without_inflected(lemmas: Lemmas, pack: Pack) -> Lemmas:
    """The sources list some superlatives, diminutives and feminines ("buenas") as lemmas."""
    adjectives: Counter[str] = Counter()
    for (lemma, entry), count in lemmas.items():
        adjectives[pack.fold(lemma)] += count * entry.startswith("adj")
    kept: Lemmas = Counter()
    for (lemma, entry), count in lemmas.items():
        plain = re.sub("(as?|os)$" if entry == "noun" else "(as?|os|ito)$", "o", lemma)
        masculine = adjectives[pack.fold(plain)] if plain != lemma else 0
        is_inflected = masculine > (5 if entry == "noun" else 0.5) * count
        is_misread = entry == "verb" and not lemma.endswith("r")
        if not (
            is_misread
            or (is_inflected and entry in ("noun", "adj"))
            or re.search("[ií]sim[oa]s?$", lemma)
        ):
            kept[lemma, entry] = count
    return kept


def trusted_forms(forms: Forms, listed: Lemmas, pack: Pack) -> Forms:
    """FreeLing's analyses, less its guesses at unknown words, with "niña" as its own lemma."""
    spellings = Counter(
        (lemma, name)
        for _, name, lemma in {(pack.fold(w), name, lemma) for w, name, lemma, _ in forms}
    )
    trusted: Forms = Counter()
    for (word, name, lemma, verb_form), count in forms.items():
        is_inflected = spellings[lemma, name] >= (3 if name == "verb" else 2)
        if name == "adj" and pack.fold(word[:2]) != pack.fold(lemma[:2]):
            trusted[word, name, GENDER.sub("o", word), ""] += count  # "pésima" is not "malo"
        elif name == "PRON":
            continue  # the treebanks' lemmas differ, and are used
        elif (lemma, name) in listed or is_inflected or (name != "verb" and count >= 3):
            is_feminine = name == "noun" and re.search("as?$", word) and lemma[-1] not in "as"
            trusted[word, name, word.removesuffix("s") if is_feminine else lemma, verb_form] += (
                count
            )
    return trusted


def irregular_stems(forms: Forms, verbs: list[str], pack: Pack) -> Iterator[tuple[str, str, str]]:
    """The stems from which irregular verbs and their compounds are regular, with entry and verb.

    A verb that changes its vowel gets a made-up infinitive, such as "recomiendar".
    """
    listed = pack.rows("irregular.tsv")
    found = {(row["word"], row["entry"], row["lemma"]) for row in listed if "stem" in row["entry"]}
    for word, name, lemma, _ in forms:
        for old, new in STEM_CHANGES if name == "verb" else []:
            head, vowel, tail = lemma[:-2].rpartition(old)
            is_last_vowel = vowel and not re.search("[aeio]", tail)
            if is_last_vowel and tail and pack.fold(word).startswith(head + new + tail[0]):
                found.add((head + new + tail + lemma[-2:], "verb", lemma))
    for stem, entry, lemma in sorted(found):
        for verb in verbs:
            if verb == lemma or (verb.endswith(lemma) and (len(lemma) > 5 or entry != "verb")):
                yield verb.removesuffix(lemma) + stem, entry, verb


def superlatives(adjective: str) -> list[str]:
    stem = adjective.rstrip("oe").removesuffix("i")
    stem = re.sub("(c|g|z|bl)$", lambda end: SUPERLATIVE_SPELLINGS[end[0]], stem)
    return [f"{stem}ísim{ending}" for ending in ("o", "a", "os", "as")]


def read_lemmas(path: Path) -> Lemmas:
    lemmas: Lemmas = Counter()
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        synset, _, word = line.split("\t")[:3]
        name = CLASS_LETTERS[synset[-1]]
        if word.isalpha() and word.islower() and len(word) > 2:
            lemmas[word.removesuffix("se") if name == "verb" else word, name] = 1
    return lemmas
