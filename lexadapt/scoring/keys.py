"""The numbers by which a word is looked up among parsed terms."""

from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from lexadapt.languages.morphology import WORD_CLASSES
from lexadapt.languages.packs import Pack
from lexadapt.lexicon.schema import PARTS_OF_SPEECH
from lexadapt.lexicon.terms import ANY_WORD
from lexadapt.scoring.phrases import NONE
from lexadapt.text.tagging.tokens import Word

_ANY = PARTS_OF_SPEECH.index("any")
_CLASS_OF_TAG = {tag: PARTS_OF_SPEECH.index(name) for tag, name in WORD_CLASSES.items()}


class WordKeys(NamedTuple):
    """A key is `NONE` where no term has it."""

    spelling: np.ndarray
    lemma: np.ndarray
    word_class: np.ndarray
    in_phrases: np.ndarray  # Four for each word, the most exact first.


def word_keys(words: list[Word], keys: dict[str, int], pack: Pack) -> WordKeys:
    def look_up(names: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(keys.get, names, repeat(NONE)), np.int32)

    forms, spellings, lemmas, tags, _ = zip(*words, strict=True) if words else [()] * 5
    spelling = look_up(pack.settings.fold_each(spellings))
    lemma = look_up(pack.settings.fold_each(map(str.lower, lemmas)))
    word_class = np.fromiter(map(_CLASS_OF_TAG.get, tags, repeat(_ANY)), np.int64)
    key_of_tag = {tag: keys.get(f"<{tag.lower()}>", NONE) for tag in set(tags)}
    by_tag = np.fromiter(map(key_of_tag.__getitem__, tags), np.int32)
    is_word = np.array([form[0].isalnum() for form in forms], bool)
    by_any = np.where(is_word, np.int32(keys.get(ANY_WORD, NONE)), NONE)
    other_lemma = np.where(lemma != spelling, lemma, NONE)
    return WordKeys(
        spelling, lemma, word_class, np.stack([spelling, other_lemma, by_tag, by_any], 1)
    )
