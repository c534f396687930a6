"""Brings FreeLing's tags into the treebanks' conventions."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from jobs.build.treebanks import GoldWord, Sentence
from lexadapt.languages.morphology import WORD_CLASSES, Morphology

DEGREE_WORDS = {"muy", "tan", "más", "menos", "bastante", "demasiado", "poco", "algo", "nada"}
# Words that look like subjunctives, as parts of FreeLing's set phrases ("fuera_de", "pese_a").
IN_SET_PHRASES = {"fuera": "ADV", "pese": "ADP"}

knows = cache(Morphology.knows)


@cache
def inflections(spelling: str, morphology: Morphology) -> tuple[str, ...]:
    return morphology.dictionary.inflections([morphology.fold(spelling)])[0]


def corrected(
    sentence: Sentence, gold_tags: dict[str, Counter[str]], morphology: Morphology
) -> Iterator[GoldWord]:
    """FreeLing's tags in the treebanks' conventions, and no tag where it is often wrong."""
    edged = [GoldWord(""), *sentence, GoldWord("")]
    for before, word, after in zip(edged, sentence, edged[2:], strict=False):
        spelling = word.form.lower()
        seen = gold_tags.get(spelling, Counter())
        usual = next((tag for tag, count in seen.items() if count > 0.8 * seen.total()), "")
        if not word.tag and word.form.islower():
            yield word._replace(
                tag=IN_SET_PHRASES.get(spelling, "" if usual in ("VERB", "AUX") else usual)
            )
        elif word.tag in ("VERB", "AUX"):
            yield corrected_verb(before, word, after, morphology)
        elif word.tag == "PROPN":
            is_name = before.form and word.form.istitle() and seen.total() == seen["PROPN"]
            yield word if is_name else word._replace(tag="")
        elif word.tag in ("NOUN", "ADJ") or spelling.endswith("mente"):
            is_known = knows(morphology, spelling, WORD_CLASSES.get(word.tag))
            is_usual = seen[word.tag] or seen.total() < 6
            is_sure = is_usual and (is_known or word.tag == "ADV")
            yield word if is_sure else word._replace(tag="")
        else:
            is_sure = seen.total() < 6 or word.tag in (usual, IN_SET_PHRASES.get(spelling))
            yield word if is_sure else word._replace(tag="")


@cache
def is_misread(word: GoldWord, morphology: Morphology) -> bool:
    """Whether a verb was taken for another: "recomiendo" as the gerund of "recomer"."""
    is_verb = word.tag == "VERB" and word.verb_form != "Part"
    return is_verb and morphology.lemma(word.form.lower(), "VERB") != word.lemma


def corrected_verb(
    before: GoldWord, word: GoldWord, after: GoldWord, morphology: Morphology
) -> GoldWord:
    spelling = word.form.lower()
    if is_misread(word, morphology):
        return word._replace(tag="")
    if word.verb_form == "Part":
        if before.lemma == "haber" or after.form == "por":
            return word
        is_graded = before.form.lower() in DEGREE_WORDS or before.lemma in ("resultar", "parecer")
        stands_alone = after.tag in ("PUNCT", "CCONJ", "NOUN") and before.lemma != "ser"
        is_adjective = is_graded or stands_alone or (before.form == "es" and after.tag != "ADP")
        return word._replace(tag="ADJ" if is_adjective else "", verb_form="")
    # FreeLing takes an opening "Funciona" for an order; in a review it is a statement.
    is_bare_order = word.verb_form == "Imp" and after.typed != ""
    if is_bare_order and "Ind/Imp" in inflections(spelling, morphology):
        return word._replace(verb_form="Ind")
    if word.verb_form in ("Sub", "Imp") and before.tag in ("DET", "ADP", "ADJ"):
        return word._replace(tag="")
    return word._replace(tag="AUX") if word.lemma in ("poder", "deber") else word
