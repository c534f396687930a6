"""Gives a separable verb the lemma of the whole: "stürzt ... ab" is "abstürzen"."""

from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from lexadapt.languages.packs import Pack, load_pack
from lexadapt.runtime.growing import GrowingTable
from lexadapt.runtime.kernels import kernel
from lexadapt.runtime.memo import IntMap
from lexadapt.text.tagging.tokens import Tokens, Word, Words

# A tagger often takes the verb that opens a sentence for another word: "Stürzt ständig ab".
_OTHER, _VERB, _VERB_IF_FIRST, _PARTICLE, _CONJUNCTION, _PUNCTUATION = range(6)
_KINDS = dict.fromkeys(("NOUN", "PROPN", "ADJ"), _VERB_IF_FIRST) | {
    "VERB": _VERB,
    "CCONJ": _CONJUNCTION,
    "SCONJ": _CONJUNCTION,
}
_REACH = 16
# Each word's kind, and the word that each pair of a verb and a particle gives.
_known: WeakKeyDictionary[Words, tuple[GrowingTable[Word], IntMap]] = WeakKeyDictionary()


def join_particles(tokens: Tokens) -> Tokens:
    words, stream, pack = tokens.words, tokens.stream, load_pack(tokens.language)
    if not pack.settings.separable_particles:
        return tokens
    fresh = GrowingTable(words.values, partial(_kinds, pack)), IntMap()
    kinds, joined = _known.setdefault(words, fresh)
    verbs, particles = _find_pairs(kinds.rows(), stream.ids, stream.sentences)
    pairs = stream.ids[verbs].astype(np.int64) << 32 | stream.ids[particles]
    ids = stream.ids.copy()
    ids[verbs] = joined.get(pairs, lambda new: _join(words, pairs[new].tolist(), pack))
    return replace(tokens, stream=replace(stream, ids=ids))


def _kinds(pack: Pack, words: list[Word]) -> np.ndarray:
    particles = set(pack.settings.separable_particles)

    def kind(word: Word) -> int:
        if word.spelling in particles:
            return _PARTICLE
        return _KINDS.get(word.tag, _OTHER) if word.form[0].isalnum() else _PUNCTUATION

    return np.array(list(map(kind, words)), np.uint8)


def _join(words: Words, pairs: list[int], pack: Pack) -> list[int]:
    """For each pair: a new word if the dictionary has the two as one verb, and else the verb."""
    numbers = [pair >> 32 for pair in pairs]
    verbs = [words.values[number] for number in numbers]
    lemmas = pack.morphology.lemmas([verb.spelling for verb in verbs], ["VERB"] * len(verbs))
    particles = (words.values[pair & 0xFFFFFFFF].spelling for pair in pairs)
    wholes = list(map(str.__add__, particles, lemmas))
    rows = pack.morphology.dictionary.rows_of(list(map(pack.fold, wholes)), ["verb"] * len(wholes))
    for at in np.flatnonzero(rows >= 0).tolist():
        form, spelling, _, _, mood = verbs[at]
        (numbers[at],) = words.add([form], ["VERB"], [mood], [spelling], [wholes[at]])
    return numbers


@kernel
def _find_pairs(
    kinds: np.ndarray, ids: np.ndarray, sentences: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The particles that close a clause, and the first verb of the last clause that has one."""
    verbs, particles = np.empty((2, len(ids)), np.int32)
    count, verb, has_verb = 0, -1, False
    for at in range(len(ids)):
        kind = kinds[ids[at]]
        if not at or sentences[at] != sentences[at - 1]:
            verb, has_verb = at if kind == _VERB_IF_FIRST else -1, False
        if kind == _VERB and not has_verb:
            verb, has_verb = at, True
        elif _ends_clause(kinds, ids, sentences, at):
            has_verb = False
        elif kind == _PARTICLE and verb >= max(at - _REACH, 0):
            is_last = at + 1 == len(ids) or sentences[at + 1] != sentences[at]
            if is_last or _ends_clause(kinds, ids, sentences, at + 1):
                verbs[count], particles[count] = verb, at
                count, verb = count + 1, -1
    return verbs[:count], particles[:count]


@kernel
def _ends_clause(kinds: np.ndarray, ids: np.ndarray, sentences: np.ndarray, at: int) -> bool:
    """A conjunction between two particles does not: "ab und zu"."""
    kind = kinds[ids[at]]
    if kind == _CONJUNCTION and 0 < at < len(ids) - 1 and sentences[at - 1] == sentences[at + 1]:
        return not kinds[ids[at - 1]] == kinds[ids[at + 1]] == _PARTICLE
    return kind >= _CONJUNCTION
