"""Training sentences for the tagger: the treebanks, retyped the ways that reviewers type."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from jobs.build.treebanks import Sentence, Word, as_tokenised
from lexadapt.languages.forms import fold
from lexadapt.languages.morphology import WORD_CLASSES, Morphology

CASES: dict[Callable[[str], str], int] = {str: 3, str.lower: 5, str.upper: 1, str.capitalize: 1}
EMOJI = ["👍", "😀", "😡", "❤", "⭐", "😍", "👎", ":)", ":("]
# Runs of tags, by first letter (R is an adverb), that reviewers write as whole sentences.
FRAGMENT = re.compile(r"R?A(?:CR?A)?N+|N+R?A(?:CA)?(?!N)|R?A(?!N)")
FRAGMENT_LETTERS = {"ADV": "R", "ADJ": "A", "NOUN": "N", "CCONJ": "C"}
DEGREE_WORDS = {"muy", "tan", "más", "menos", "bastante", "demasiado", "poco", "algo", "nada"}
BEFORE_ADJECTIVES = {"muy", "tan", "bastante", "demasiado", "es", "son", "era", "está", "estaba"}
EXAMPLES_PER_WORD = 5
BEFORE_FIRST_PERSON = {"", ",", "y", "pero", "me", "yo", "ya", "no", "lo", "le", "cuando", "porque"}
# Words that look like subjunctives, as parts of FreeLing's set phrases ("fuera_de", "pese_a").
IN_SET_PHRASES = {"fuera": "ADV", "pese": "ADP"}
PAST_ENDINGS = {"car": "qué", "gar": "gué", "zar": "cé"}


def gold_examples(
    gold: list[Sentence], morphology: Morphology, language: str, rng: random.Random
) -> Iterator[Sentence]:
    """Each sentence as it is, then retyped in our tokens, then its verbless fragments."""
    for sentence in gold:
        if language == "es":
            sentence = [
                word._replace(tag="") if is_misread(word, morphology) else word for word in sentence
            ]
            sentence = [*map(as_affirmation, sentence)]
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
        as_tokenised(list(map(as_affirmation, corrected(sentence, gold_tags, morphology))), "es")
        for sentence in reviews
    ]
    keys = {word: fold(word.form.lower()) for word in set(chain.from_iterable(sentences))}
    counts = Counter(keys[word] for words in sentences for word in words if word.tag)
    tags = Counter(
        key for key, *_ in {(key, word.tag, word.mood) for word, key in keys.items() if word.tag}
    )
    for words in sentences:
        # Frequent words with one tag are thinned out most, so that the rest fit in.
        sample = [
            word
            if rng.random() ** 1.5 * counts[keys[word]] < EXAMPLES_PER_WORD * tags[keys[word]] ** 2
            else Word(word.form)
            for word in words
        ]
        yield retyped(sample, rng) if rng.random() < 0.5 else sample
        if rng.random() < 0.4:
            yield from fragments(words, rng)
        if rng.random() < 0.4:
            yield from (retyped(past, rng) for past in first_person_pasts(words))
    yield from (retyped(words, rng) for words in lookalike_adjectives(sentences, morphology, rng))


def lookalike_adjectives(
    sentences: list[Sentence], morphology: Morphology, rng: random.Random
) -> Iterator[Sentence]:
    """Adjectives that mostly spell something else ("cara", "limpia"), put where adjectives go."""
    places = [
        [Word(word.form) for word in words[place - 2 : place + 3]]
        for words in sentences
        for place in range(2, len(words))
        if words[place].form.endswith(("a", "as"))
        and words[place].tag == "ADJ"
        and (
            words[place - 1].form in BEFORE_ADJECTIVES
            or (words[place - 2].tag == "ADJ" and words[place - 1].form == "y")
        )
    ]
    counts = Counter(
        w.lemma for words in sentences for w in words if w.tag == "ADJ" and w.lemma.endswith("o")
    )
    for lemma, count in counts.items():
        for form in (lemma, lemma + "s", lemma[:-1] + "a", lemma[:-1] + "as"):
            readings = morphology.readings(fold(form))
            if readings and not min(readings)[2].startswith(("adj", "participle", "Cnd")):
                for context in rng.sample(places, min(4 * count, 60)):
                    is_casual = context[1].form == "muy" and rng.random() < 0.3
                    before = Word("súper", tag="ADV") if is_casual else context[1]
                    yield [context[0], before, Word(form, lemma, "ADJ"), *context[3:]]


def first_person_pasts(words: Sentence) -> Iterator[Sentence]:
    """Verbs made over into "me quede": without its accent, that past looks like a subjunctive."""
    forms = ["", "", *(word.form.lower() for word in words)]
    for place, word in enumerate(words):
        is_suited = forms[place + 1] in BEFORE_FIRST_PERSON and forms[place] != "que"
        if is_suited and word.mood == "Ind" and word.tag == "VERB" and word.lemma.endswith("ar"):
            past = word.lemma[:-3] + PAST_ENDINGS.get(word.lemma[-3:], word.lemma[-3] + "é")
            context = [Word(other.form) for other in words]
            context[place] = word._replace(form=fold(past) if place else fold(past).capitalize())
            yield context[max(place - 2, 0) : place + 3]


def corrected(
    sentence: Sentence, gold_tags: dict[str, Counter[str]], morphology: Morphology
) -> Iterator[Word]:
    """FreeLing's tags in the treebanks' conventions, and no tag where it is often wrong."""
    edged = [Word(""), *sentence, Word("")]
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
            is_known = morphology.readings(fold(spelling), WORD_CLASSES.get(word.tag, "any"))
            is_usual = seen[word.tag] or seen.total() < 6
            is_sure = is_usual and (is_known or word.tag == "ADV")
            yield word if is_sure else word._replace(tag="")
        else:
            is_sure = seen.total() < 6 or word.tag in (usual, IN_SET_PHRASES.get(spelling))
            yield word if is_sure else word._replace(tag="")


def as_affirmation(word: Word) -> Word:
    """Only its tag tells "sí" from the "si" that blocks sentiment, so it is always an adverb."""
    return word._replace(tag="ADV") if word.form.lower() == "sí" else word


def is_misread(word: Word, morphology: Morphology) -> bool:
    """Whether a verb was taken for another: "recomiendo" as the gerund of "recomer"."""
    is_verb = word.tag == "VERB" and word.verb_form != "Part"
    return is_verb and morphology.lemma(word.form.lower(), "VERB") != word.lemma


def corrected_verb(before: Word, word: Word, after: Word, morphology: Morphology) -> Word:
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
    if word.verb_form == "Imp" and not after.is_attached:
        inflections = {reading[2] for reading in morphology.readings(fold(spelling), "verb")}
        # FreeLing takes an opening "Funciona" for an order; in a review it is a statement.
        if "Ind/Imp" in inflections:
            return word._replace(verb_form="Ind")
    if word.verb_form in ("Sub", "Imp") and before.tag in ("DET", "ADP", "ADJ"):
        return word._replace(tag="")
    return word._replace(tag="AUX") if word.lemma in ("poder", "deber") else word


def retyped(words: Sentence, rng: random.Random) -> Sentence:
    """In another case, often without accents or the last stop, with the odd slip or emoji."""
    [case] = rng.choices(list(CASES), list(CASES.values()))
    if rng.random() < 0.6:
        words = [word._replace(form=without_accents(word.form)) for word in words]
    words = [mistyped(word, rng) if rng.random() < 0.06 else word for word in words]
    words = [word._replace(form=case(word.form)) for word in words]
    if len(words) > 1 and words[-1].form == "." and rng.random() < 0.4:
        words.pop()
    if rng.random() < 0.03:
        words.append(Word(rng.choice(EMOJI), tag="SYM"))
    return words


def mistyped(word: Word, rng: random.Random) -> Word:
    """A long word with a wrong letter. Nothing else teaches what to do with unknown words."""
    if len(word.form) < 6 or word.tag not in WORD_CLASSES or word.mood not in (None, "Ind"):
        return word
    return word._replace(form=word.form[:2] + rng.choice("bdjkvxz") + word.form[3:])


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
