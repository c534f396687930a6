"""Tagged text for building and measuring the tagger, as sentences of `GoldWord`."""

import lzma
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jobs.build.recipe import read_recipe
from lexadapt.languages.cleaning import clean
from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.languages.packs import Pack

MOODS = ("Ind", "Sub", "Cnd", "Imp")
_VERB_FORM = re.compile(r"Mood=(\w+)|VerbForm=(Inf|Ger|Part)")


class GoldWord(NamedTuple):
    form: str
    lemma: str = ""  # empty where unknown, or where the form is a typing mistake
    tag: str = ""  # empty where the word is only context for its neighbours
    verb_form: str = ""  # a mood, or Inf, Ger or Part
    # What is typed for several words: the "de" of "del" has "del", and its "el" has "".
    typed: str | None = None

    @property
    def mood(self) -> str | None:
        return self.verb_form if self.verb_form in MOODS else None


Sentence = list[GoldWord]


def read_treebank(folder: Path, name: str) -> list[Sentence]:
    """The gold tokens of a CoNLL-U file."""
    text = lzma.decompress((folder / f"{name}.conllu.xz").read_bytes()).decode()
    return [list(_conllu_words(block)) for block in text.strip().split("\n\n")]


def read_training(folder: Path, pack: Pack) -> list[Sentence]:
    """The pack's training treebanks, in the conventions that its recipe asks for."""
    recipe = read_recipe(pack)

    @cache
    def evened(word: GoldWord) -> GoldWord:
        form = word.form.lower()
        tag = recipe.retag.get(f"{form}/{word.tag}") or recipe.retag.get(form, word.tag)
        # As an adverb, "sí" is no form of the pronoun "él".
        is_new_word = tag in WORD_CLASSES and word.tag not in WORD_CLASSES
        mood = recipe.renamed_moods.get(word.verb_form, word.verb_form)
        return word._replace(lemma=form if is_new_word else word.lemma, tag=tag, verb_form=mood)

    treebanks = {name: read_treebank(folder, name) for name in set(recipe.train)}
    return [list(map(evened, words)) for name in recipe.train for words in treebanks[name]]


def as_tokenised(sentence: Sentence, pack: Pack) -> Sentence:
    """The sentence in our tokens: "del" and "verlo" whole, joining hyphens gone."""
    words: Sentence = []
    for place, word in enumerate(sentence):
        if word.typed == "":
            continue
        parts = [word]
        while place + len(parts) < len(sentence) and sentence[place + len(parts)].typed == "":
            parts.append(sentence[place + len(parts)])
        typed = word.typed or word.form
        forms = _split(typed.strip("-") or typed, pack)
        if len(forms) in (1, len(parts)):
            words += [GoldWord(form, *part[1:4]) for form, part in zip(forms, parts, strict=False)]
        else:
            words += map(GoldWord, forms)
    return words


@cache
def _split(form: str, pack: Pack) -> list[str]:
    return pack.split(form)


def _conllu_words(block: str) -> Iterator[GoldWord]:
    typed: dict[int, str] = {}
    for line in block.splitlines():
        if line.startswith("#"):
            continue
        number, form, lemma, tag, fine_tag, features, *_ = line.split("\t")
        form = clean(form).strip() or form
        if "-" in number:
            first, last = map(int, number.split("-"))
            typed = dict.fromkeys(range(first, last + 1), "") | {first: form}
        elif number.isdigit():
            found = _VERB_FORM.search(features) if tag in ("VERB", "AUX") else None
            is_misspelt = "Typo=Yes" in features or "Style=Expr" in features
            yield GoldWord(
                form,
                "" if is_misspelt or lemma == "_" else lemma.lower(),
                tag.strip("_"),
                (found[1] or found[2]) if found else "",
                "" if fine_tag == "HYPH" and form == "-" else typed.get(int(number)),
            )
