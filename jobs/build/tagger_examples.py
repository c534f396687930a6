"""Training sentences for the tagger: the treebanks, retyped the ways that reviewers type."""

import random
import re
from collections.abc import Callable, Iterator

from jobs.build.spellings import without_accents
from jobs.build.treebanks import GoldWord, Sentence, as_tokenised
from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.languages.packs import Pack

CASES: dict[Callable[[str], str], int] = {str: 3, str.lower: 5, str.upper: 1, str.capitalize: 1}
EMOJI = ["👍", "😀", "😡", "❤", "⭐", "😍", "👎", ":)", ":("]
# Runs of tags, by first letter (R is an adverb), that reviewers write as whole sentences.
FRAGMENT = re.compile(r"R?A(?:CR?A)?N+|N+R?A(?:CA)?(?!N)|R?A(?!N)")
FRAGMENT_LETTERS = {"ADV": "R", "ADJ": "A", "NOUN": "N", "CCONJ": "C"}
WEIGHT_OF_OWN_EXAMPLES = 5


def gold_examples(gold: list[Sentence], pack: Pack, rng: random.Random) -> Iterator[Sentence]:
    """Each sentence as it is, then retyped in our tokens, then its verbless fragments."""
    for sentence in gold:
        yield sentence
        words = as_tokenised(sentence, pack)
        yield retyped(words, rng)
        yield from fragments(words, rng)


def own_examples(pack: Pack, rng: random.Random) -> Iterator[Sentence]:
    """The pack's `examples.txt`, whose tokens are `form`, `form/TAG` or `form/TAG:Mood`."""
    path = pack.file("examples.txt")
    for line in path.read_text(encoding="utf-8").splitlines() if path else []:
        tokens = re.findall(r"(\S+?)(?:/([A-Z]+)(?::(\w+))?)?(?!\S)", line)
        words = [GoldWord(form, "", tag, mood) for form, tag, mood in tokens]
        yield words
        yield from (retyped(words, rng) for _ in range(WEIGHT_OF_OWN_EXAMPLES - 1))


def retyped(words: Sentence, rng: random.Random) -> Sentence:
    """In another case, often without accents or the last stop, with the odd slip or emoji."""
    [case] = rng.choices(list(CASES), list(CASES.values()))
    accents = without_accents if rng.random() < 0.6 else str
    words = [mistyped(word, rng) if rng.random() < 0.06 else word for word in words]
    words = [GoldWord(case(accents(word.form)), *word[1:]) for word in words]
    if len(words) > 1 and words[-1].form == "." and rng.random() < 0.4:
        words.pop()
    if rng.random() < 0.03:
        words.append(GoldWord(rng.choice(EMOJI), tag="SYM"))
    return words


def mistyped(word: GoldWord, rng: random.Random) -> GoldWord:
    """A long word with a wrong letter. Nothing else teaches what to do with unknown words."""
    if len(word.form) < 6 or word.tag not in WORD_CLASSES or word.mood not in (None, "Ind"):
        return word
    return word._replace(form=word.form[:2] + rng.choice("bdjkvxz") + word.form[3:])


def fragments(words: Sentence, rng: random.Random) -> Iterator[Sentence]:
    letters = "".join(FRAGMENT_LETTERS.get(word.tag, " ") for word in words)
    for found in FRAGMENT.finditer(letters):
        if rng.random() < 0.4:
            first, *rest = words[found.start() : found.end()]
            end = GoldWord(rng.choice(".!,"))
            yield retyped([first._replace(form=first.form.capitalize()), *rest, end], rng)
