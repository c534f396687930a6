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

    spelling = look_up([pack.fold(word.spelling) for word in words])
    lemma = look_up([pack.fold(word.lemma.lower()) for word in words])
    tags = [word.tag for word in words]
    word_class = np.fromiter(map(_CLASS_OF_TAG.get, tags, repeat(_ANY)), np.int64)
    slot_of_tag = {tag: f"<{tag.lower()}>" for tag in set(tags)}
    by_tag = look_up(map(slot_of_tag.__getitem__, tags))
    by_any = look_up([ANY_WORD if word.form[0].isalnum() else "" for word in words])
    other_lemma = np.where(lemma != spelling, lemma, NONE)
    return WordKeys(
        spelling, lemma, word_class, np.stack([spelling, other_lemma, by_tag, by_any], 1)
    )
