"""Training sentences from MuchoCine's machine-tagged film reviews."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from jobs.build.sources.freeling import read_muchocine
from jobs.build.sources.freeling_corrections import corrected, inflections
from jobs.build.tagger_examples import fragments, retyped
from jobs.build.treebanks import GoldWord, Sentence, as_tokenised
from lexadapt.languages.morphology import Morphology
from lexadapt.languages.packs import Pack

BEFORE_ADJECTIVES = {"muy", "tan", "bastante", "demasiado", "es", "son", "era", "está", "estaba"}
EXAMPLES_PER_WORD = 5
BEFORE_FIRST_PERSON = {"", ",", "y", "pero", "me", "yo", "ya", "no", "lo", "le", "cuando", "porque"}
PAST_ENDINGS = {"car": "que", "gar": "gue", "zar": "ce"}


def add_examples(
    gold: list[Sentence], pack: Pack, treebanks: Path, rng: random.Random
) -> Iterator[Sentence]:
    """The reviews, with a sample of the tags that can be trusted for each word."""
    reviews, morphology, fold = read_muchocine(treebanks), pack.morphology, pack.fold
    gold_tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word in (word for sentence in gold for word in sentence):
        gold_tags[word.form.lower()][word.tag] += 1
    sentences = [
        as_tokenised(list(corrected(sentence, gold_tags, morphology)), pack) for sentence in reviews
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
            else GoldWord(word.form)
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
        [GoldWord(word.form) for word in words[place - 2 : place + 3]]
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
            readings = inflections(form, morphology)
            if readings and not readings[0].startswith(("adj", "participle", "Cnd")):
                for context in rng.sample(places, min(4 * count, 60)):
                    is_casual = context[1].form == "muy" and rng.random() < 0.3
                    before = GoldWord("súper", tag="ADV") if is_casual else context[1]
                    yield [context[0], before, GoldWord(form, lemma, "ADJ"), *context[3:]]


def first_person_pasts(words: Sentence) -> Iterator[Sentence]:
    """Verbs made over into "me quede": without its accent, that past looks like a subjunctive."""
    forms = ["", "", *(word.form.lower() for word in words)]
    for place, word in enumerate(words):
        is_suited = forms[place + 1] in BEFORE_FIRST_PERSON and forms[place] != "que"
        if is_suited and word.mood == "Ind" and word.tag == "VERB" and word.lemma.endswith("ar"):
            past = word.lemma[:-3] + PAST_ENDINGS.get(word.lemma[-3:], word.lemma[-3] + "e")
            context = [GoldWord(other.form) for other in words]
            context[place] = word._replace(form=past if place else past.capitalize())
            yield context[max(place - 2, 0) : place + 3]
