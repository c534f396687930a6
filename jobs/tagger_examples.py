"""Training sentences for the tagger: the treebanks, retyped the ways that reviewers type."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from jobs.treebanks import Sentence, Word, as_tokenised
from lexadapt.tagging.morphology import WORD_CLASSES, Morphology
from lexadapt.tokenising.forms import fold

CASES = {str: 3, str.lower: 5, str.upper: 1, str.capitalize: 1}
EMOJI = ["👍", "😀", "😡", "❤", "⭐", "😍", "👎", ":)", ":("]
# Runs of tags, by first letter (R is an adverb), that reviewers write as whole sentences.
FRAGMENT = re.compile(r"R?A(?:CR?A)?N+|N+R?A(?:CA)?(?!N)|R?A(?!N)")
FRAGMENT_LETTERS = {"ADV": "R", "ADJ": "A", "NOUN": "N", "CCONJ": "C"}
DEGREE_WORDS = {"muy", "tan", "más", "menos", "bastante", "demasiado", "poco", "algo", "nada"}
EXAMPLES_PER_WORD = 12


def gold_examples(gold: list[Sentence], language: str, rng: random.Random) -> Iterator[Sentence]:
    """Each sentence as it is, then retyped in our tokens, then its verbless fragments."""
    for sentence in gold:
        yield sentence
        words = as_tokenised(sentence, language)
        yield retyped(words, rng)
        yield from fragments(words, rng)


def review_examples(
    reviews: list[Sentence], gold: list[Sentence], morphology: Morphology, rng: random.Random
) -> Iterator[Sentence]:
    """Machine-tagged Spanish, keeping a sample of the tags that can be trusted for each word."""
    gold_tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word in (word for sentence in gold for word in sentence):
        gold_tags[word.form.lower()][word.tag] += 1
    sentences = [
        as_tokenised(list(corrected(sentence, gold_tags, morphology)), "es") for sentence in reviews
    ]
    counts = Counter(word.form.lower() for words in sentences for word in words if word.tag)
    for words in sentences:
        # Frequent words are thinned out, so that rare ones fit in; moods are scarce and all kept.
        sample = [
            word
            if word.mood not in (None, "Ind")
            or rng.random() ** 1.5 * counts[word.form.lower()] < EXAMPLES_PER_WORD
            else Word(word.form)
            for word in words
        ]
        yield retyped(sample, rng) if rng.random() < 0.5 else sample
        if rng.random() < 0.25:
            yield from fragments(words, rng)


def corrected(
    sentence: Sentence, gold_tags: dict[str, Counter[str]], morphology: Morphology
) -> Iterator[Word]:
    """FreeLing's tags in the treebanks' conventions, and no tag where it is often wrong."""
    edged = [Word(""), *sentence, Word("")]
    for before, word, after in zip(edged, sentence, edged[2:], strict=False):
        spelling = word.form.lower()
        seen = gold_tags.get(spelling, Counter())
        if word.tag in ("VERB", "AUX"):
            yield corrected_verb(before, word, after, morphology)
        elif word.tag == "PROPN":
            is_name = before.form and word.form.istitle() and seen.total() == seen["PROPN"]
            yield word if is_name else word._replace(tag="")
        elif word.tag in ("NOUN", "ADJ") or spelling.endswith("mente"):
            is_known = morphology.readings(fold(spelling), WORD_CLASSES.get(word.tag, "any"))
            is_usual = seen[word.tag] or seen.total() < 6
            is_sure = is_usual and (is_known or word.tag == "ADV")
            yield word if is_sure else word._replace(tag="")
        else:
            yield (
                word
                if seen.total() < 6 or seen[word.tag] == seen.total()
                else word._replace(tag="")
            )


def corrected_verb(before: Word, word: Word, after: Word, morphology: Morphology) -> Word:
    spelling = word.form.lower()
    if morphology.lemma(spelling, "VERB") != word.lemma:
        return word._replace(tag="")
    if word.verb_form == "Part":
        if before.lemma == "haber" or after.form == "por":
            return word
        is_graded = before.form.lower() in DEGREE_WORDS or before.lemma in ("resultar", "parecer")
        stands_alone = after.tag in ("PUNCT", "CCONJ", "NOUN") and before.lemma != "ser"
        is_adjective = is_graded or stands_alone or (before.form == "es" and after.tag != "ADP")
        return word._replace(tag="ADJ" if is_adjective else "", verb_form="")
    if word.verb_form == "Imp" and not after.is_attached:
        inflections = {reading[2] for reading in morphology.readings(fold(spelling), "verb")}
        # FreeLing takes an opening "Funciona" for an order; in a review it is a statement.
        if "Ind/Imp" in inflections:
            return word._replace(verb_form="Ind")
    if word.verb_form in ("Sub", "Imp") and before.tag in ("DET", "ADP", "ADJ"):
        return word._replace(tag="")
    return word._replace(tag="AUX") if word.lemma in ("poder", "deber") else word


def retyped(words: Sentence, rng: random.Random) -> Sentence:
    """In another case, often without accents or the last stop, now and then with an emoji."""
    [case] = rng.choices(list(CASES), list(CASES.values()))
    if rng.random() < 0.6:
        words = [word._replace(form=without_accents(word.form)) for word in words]
    words = [word._replace(form=case(word.form)) for word in words]
    if len(words) > 1 and words[-1].form == "." and rng.random() < 0.4:
        words.pop()
    if rng.random() < 0.03:
        words.append(Word(rng.choice(EMOJI), tag="SYM"))
    return words


def fragments(words: Sentence, rng: random.Random) -> Iterator[Sentence]:
    letters = "".join(FRAGMENT_LETTERS.get(word.tag, " ") for word in words)
    for found in FRAGMENT.finditer(letters):
        if rng.random() < 0.4:
            first, *rest = words[found.start() : found.end()]
            end = Word(rng.choice(".!,"))
            yield retyped([first._replace(form=first.form.capitalize()), *rest, end], rng)


def without_accents(form: str) -> str:
    return (
        form
        if form.isascii()
        else "".join(
            fold(letter.lower()).upper() if letter.isupper() else fold(letter) for letter in form
        )
    )
